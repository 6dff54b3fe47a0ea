import { DISGUISE, FRAME_DOCUMENT } from '#recipes';
import type { Composed } from './composed.js';
import type { Frames } from './frames.js';

/** The attribute by which a snapshot keeps what only the browser knows of an element: `unseen` or `struck`. */
export const LOOK_ATTRIBUTE = 'data-tooldrop';

interface Rendered {
  markup: string;
  url: string;
}

/** The page as it is drawn, with what its shadow roots and its own frames show. */
export async function renderedMarkup(frames: Frames): Promise<string> {
  return (await frames.read(render, [LOOK_ATTRIBUTE, DISGUISE, FRAME_DOCUMENT] as const)).markup;
}

/** Runs in the page, and so can use nothing outside itself. The marks go on a copy, which the page's scripts never see. */
function render(
  { root, originals }: Composed,
  within: (frame: Element) => Rendered | undefined,
  [attribute, prefix, frameAttribute]: readonly [string, string, string],
): Rendered {
  const neverDrawn =
    /^(head|script|style|template|noscript|meta|link|title|option|optgroup|datalist|input|source|svg)$/;
  const isForReaders = (element: Element, { position, overflow, clip }: CSSStyleDeclaration): boolean => {
    if (position !== 'absolute' || (overflow === 'visible' && clip === 'auto')) return false;
    const { width, height } = element.getBoundingClientRect();
    return width <= 1 && height <= 1;
  };
  const mark = (copy: Element): void => {
    const element = originals.get(copy)!;
    if (neverDrawn.test(element.localName)) return;
    const style = getComputedStyle(element);
    const isInvisible = (each: Element): boolean => getComputedStyle(originals.get(each)!).visibility !== 'visible';
    const isUnseen =
      style.display === 'none' ||
      (style.visibility !== 'visible' && [...copy.querySelectorAll('*')].every(isInvisible)) ||
      isForReaders(element, style);
    if (isUnseen) return copy.setAttribute(attribute, 'unseen');
    if (style.textDecorationLine.includes('line-through')) copy.setAttribute(attribute, 'struck');
    for (let child = copy.firstElementChild; child; child = child.nextElementSibling) mark(child);
  };
  const body = root.querySelector('body');
  // A page may hide all of itself until its fonts have come.
  if (body && document.body.checkVisibility({ visibilityProperty: true })) mark(body);

  // In the page around it, a frame's addresses would be read against the wrong one.
  if (window !== window.top) {
    if (/^https?:/.test(location.href))
      for (const form of root.querySelectorAll('form:not([action])')) form.setAttribute('action', location.href);
    for (const name of ['href', 'src', 'action', 'formaction']) {
      for (const copy of root.querySelectorAll(`[${name}]:not([${name}^="#"])`)) {
        const address = copy.getAttribute(name)!;
        if (URL.canParse(address, document.baseURI)) copy.setAttribute(name, new URL(address, document.baseURI).href);
      }
    }
  }
  const documents: string[] = [];
  const placeholder = `frame${Math.random().toString(36).slice(2)}-`;
  for (const frame of root.querySelectorAll('iframe')) {
    const inner = within(originals.get(frame)!);
    frame.setAttribute(frameAttribute, inner ? placeholder + documents.length : '');
    if (inner) documents.push(inner.markup.replaceAll('&', '&amp;').replaceAll('"', '&quot;'));
    if (inner?.url.startsWith('http')) frame.setAttribute('src', inner.url);
  }

  // A script can nest what no markup can, and parsing would take such rows apart. They go under a name that the parser undoes.
  const misfits =
    'a a, button button, form form, p:has(div, p, ul, ol, dl, table, pre, h1, h2, h3, h4, h5, h6), :is(tr, td, th):not(table *)';
  for (const misfit of root.querySelectorAll(misfits)) {
    const disguised = root.ownerDocument.createElement(prefix + misfit.localName);
    for (const each of misfit.attributes) disguised.setAttributeNode(each.cloneNode() as Attr);
    disguised.append(...misfit.childNodes);
    misfit.replaceWith(disguised);
  }
  const doctype = document.doctype ? new XMLSerializer().serializeToString(document.doctype) : '';
  // The browser would escape their tags too, which are counted to see whether a list grows.
  const markup = root.outerHTML.replace(new RegExp(`${placeholder}(\\d+)`, 'g'), (_, at: string) => documents[+at]!);
  return { markup: doctype + markup, url: location.href };
}
