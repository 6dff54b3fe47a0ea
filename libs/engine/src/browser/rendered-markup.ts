/** The attribute by which a snapshot keeps what only the browser knows of an element: `unseen` or `struck`. */
export const LOOK_ATTRIBUTE = 'data-tooldrop';

/** Runs in the page, and so can use nothing outside itself. The marks go on a copy, which the page's scripts never see. */
export function renderedMarkup([attribute, prefix]: readonly [string, string]): string {
  const neverDrawn =
    /^(head|script|style|template|noscript|meta|link|title|option|optgroup|datalist|input|source|svg)$/;
  const isForReaders = (element: Element, { position, overflow, clip }: CSSStyleDeclaration): boolean => {
    if (position !== 'absolute' || (overflow === 'visible' && clip === 'auto')) return false;
    const { width, height } = element.getBoundingClientRect();
    return width <= 1 && height <= 1;
  };
  const mark = (element: Element, copy: Element): void => {
    if (neverDrawn.test(element.localName)) return;
    const style = getComputedStyle(element);
    const isInvisible = (each: Element): boolean => getComputedStyle(each).visibility !== 'visible';
    const isUnseen =
      style.display === 'none' ||
      (style.visibility !== 'visible' && [...element.querySelectorAll('*')].every(isInvisible)) ||
      isForReaders(element, style);
    if (isUnseen) return copy.setAttribute(attribute, 'unseen');
    if (style.textDecorationLine.includes('line-through')) copy.setAttribute(attribute, 'struck');
    let twin = copy.firstElementChild;
    for (let child = element.firstElementChild; child && twin; child = child.nextElementSibling) {
      mark(child, twin);
      twin = twin.nextElementSibling;
    }
  };
  const copy = document.implementation.createHTMLDocument().importNode(document.documentElement, true);
  const body = copy.querySelector('body');
  // A page may hide all of itself until its fonts have come.
  if (body && document.body.checkVisibility({ visibilityProperty: true })) mark(document.body, body);
  // A script can nest what no markup can, and parsing would take such rows apart. They go under a name that the parser undoes.
  const misfits =
    'a a, button button, form form, p:has(div, p, ul, ol, dl, table, pre, h1, h2, h3, h4, h5, h6), :is(tr, td, th):not(table *)';
  for (const misfit of copy.querySelectorAll(misfits)) {
    const disguised = copy.ownerDocument.createElement(prefix + misfit.localName);
    for (const each of misfit.attributes) disguised.setAttributeNode(each.cloneNode() as Attr);
    disguised.append(...misfit.childNodes);
    misfit.replaceWith(disguised);
  }
  return (document.doctype ? new XMLSerializer().serializeToString(document.doctype) : '') + copy.outerHTML;
}
