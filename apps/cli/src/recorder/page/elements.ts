// These functions run in the site's pages, as text. They can use one another, and nothing else of this module.
import type { Pick, Selectors } from '../types.js';

export function tidy(text: string | null | undefined): string {
  return (text ?? '').replace(/\s+/g, ' ').trim();
}

export function shownText(element: Element | null | undefined): string {
  return tidy(element instanceof HTMLElement ? element.innerText : element?.textContent);
}

export function isTypedInto(element: Element): element is HTMLElement {
  if (element instanceof HTMLInputElement)
    return !/^(button|submit|reset|image|checkbox|radio|file)$/.test(element.type);
  return element instanceof HTMLTextAreaElement || (element instanceof HTMLElement && element.isContentEditable);
}

/** Near enough to its accessible name. A field's own value is never part of it. */
export function labelOf(element: Element): string {
  const named = element
    .getAttribute('aria-labelledby')
    ?.split(' ')
    .map((id) => shownText(document.getElementById(id)));
  const label = (element as HTMLInputElement).labels?.[0];
  const ownLabel =
    label && [...label.childNodes].filter((node) => !node.contains(element)).map((node) => node.textContent);
  const isButton = element instanceof HTMLInputElement && /^(button|submit|reset)$/.test(element.type);
  const isField = isTypedInto(element) || element instanceof HTMLSelectElement;
  const candidates = [
    named?.join(' '),
    element.getAttribute('aria-label'),
    ownLabel?.join(' '),
    isButton ? element.value : isField ? '' : element.textContent,
    ...['alt', 'title', 'placeholder'].map((name) => element.getAttribute(name)),
    element.querySelector('img')?.alt,
  ];
  return (candidates.map(tidy).find(Boolean) ?? '').slice(0, 200);
}

export function roleOf(element: Element): string | undefined {
  const type = element instanceof HTMLInputElement ? element.type : element.localName;
  const roles: Record<string, string> = {
    a: 'link',
    button: 'button',
    submit: 'button',
    checkbox: 'checkbox',
    radio: 'radio',
    select: 'combobox',
    search: 'searchbox',
    text: 'textbox',
    email: 'textbox',
    textarea: 'textbox',
    number: 'spinbutton',
  };
  return element.getAttribute('role') ?? roles[type];
}

/** Within its own document or shadow root: from the nearest id or name that does not look generated. */
export function cssOf(element: Element): string {
  const root = element.getRootNode() as Document | ShadowRoot;
  const { id, localName, parentElement: parent } = element;
  const name = element.getAttribute('name');
  const own = [
    id && !/\d{3}|[:«]/.test(id) ? `#${CSS.escape(id)}` : '',
    name ? `${localName}[name=${JSON.stringify(name)}]` : '',
  ].find((selector) => selector && root.querySelectorAll(selector).length === 1);
  if (own) return own;
  const alike = [...(parent ?? root).children].filter((other) => other.localName === localName);
  const step = CSS.escape(localName) + (alike.length > 1 ? `:nth-of-type(${alike.indexOf(element) + 1})` : '');
  return parent ? `${cssOf(parent)} > ${step}` : step;
}

/** The steps from the page into this document's frame. Undefined if a document of another origin lies on the way. */
export function wayIntoFrame(): string[] | undefined {
  const way: string[] = [];
  for (let inner: Window = window; inner !== top; inner = inner.parent) {
    if (!inner.frameElement) return undefined;
    const { localName, name } = inner.frameElement as HTMLIFrameElement;
    const rank = Array.from(inner.parent).indexOf(inner);
    way.unshift(
      `frame/${localName === 'iframe' ? cssOf(inner.frameElement) : name ? `[name=${JSON.stringify(name)}]` : rank}`,
    );
  }
  return way;
}

export function selectorsOf(element: Element): Selectors {
  const chain = [cssOf(element)];
  for (let root = element.getRootNode(); root instanceof ShadowRoot; root = root.host.getRootNode()) {
    chain.unshift(cssOf(root.host));
  }
  const [label, role] = [labelOf(element), roleOf(element)];
  const named = !label || label.length > 80 ? [] : [[role ? `aria/${label}[role="${role}"]` : `text/${label}`]];
  return [...named, chain].map((each) => [...(wayIntoFrame() ?? []), ...each]);
}

/** What a click is meant for, if anything. A click on plain text is no step: another input's page would lack that text. */
export function controlAt(path: Element[]): Element | undefined {
  const roles =
    'button link tab option menuitem menuitemradio menuitemcheckbox checkbox radio switch combobox treeitem';
  const selector = `a[href], button, input, select, textarea, label, summary, [onclick], [role=${roles.replaceAll(' ', '], [role=')}]`;
  const showsHand = (element?: Element): boolean => !!element && getComputedStyle(element).cursor === 'pointer';
  // The cursor is inherited, so the outermost element that has it is the control.
  return (
    path.find((element) => element.matches(selector)) ??
    path.find((each, at) => showsHand(each) && !showsHand(path[at + 1]))
  );
}

export function pickOf(element: Element): Pick {
  const selection = getSelection();
  const isSelected = selection && !selection.isCollapsed && selection.containsNode(element, true);
  const isField = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  const whole = isField ? tidy(element.value) : shownText(element) || tidy(element.getAttribute('alt'));
  const text = ((isSelected && tidy(selection.toString())) || whole).slice(0, 2000);

  const cell = element.closest<HTMLTableCellElement>('td, th');
  const row = cell?.closest('tr');
  const header = row?.closest('table')?.rows[0];
  const hasHeader = header && header !== row && [...header.cells].every(({ localName }) => localName === 'th');
  if (cell && row && hasHeader && header.cells.length === row.cells.length) {
    // A cell may hold several values, each in an element of its own.
    const part = shownText(cell) === text ? 0 : 1 + [...cell.querySelectorAll('*')].indexOf(element);
    const place = { column: cell.cellIndex * 1000 + part, row: row.rowIndex };
    return { text, label: shownText(header.cells[cell.cellIndex]), cell: place };
  }
  const before = (element.closest('dd, td') ?? element).previousElementSibling;
  const isLabel = before && (before.matches('dt, th, label') || /^.{1,30}:$/.test(shownText(before)));
  const isHeading = element.closest('h1, h2, h3, h4, h5, h6') !== null;
  const hint =
    element.getAttribute('itemprop') ?? [...element.classList].find((name) => /^[a-z][a-z-]{2,20}$/.test(name));
  return { text, label: isLabel ? shownText(before) : isField ? labelOf(element) : isHeading ? 'title' : (hint ?? '') };
}
