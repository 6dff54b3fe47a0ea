import type { Json } from '#recipes';

/** Stands for the record's name in a row's XPath. */
export const ROW_NAME = '%NAME%';

/** The row of a list that a control stands in, known by a text that it has. */
export interface RowSight {
  name: string;
  /** Finds the row that has `ROW_NAME` in the same place. */
  xpath: string;
  /** What the other rows have in that place. */
  peers: string[];
  /** From the row to the control: by its place, and by what it is called. */
  placed: string;
  called?: string;
  /** Most rows have a control that is called so. */
  isUsual: boolean;
}

/** What a person sees of the control that an action is aimed at, and around it, before the action. */
export interface Sight {
  tag: string;
  caption: string;
  /** The pieces of the caption. */
  texts: string[];
  /** A link to another page. */
  isLink: boolean;
  /** It belongs to a form that searches. */
  isInSearch: boolean;
  /** It stands in a row of a list; `rows` has that row once for each of the input's values that it shows. */
  isInRow: boolean;
  rows: RowSight[];
  /** Selectors that find it, and nothing else that is shown, without naming its row. */
  alone: string[];
  isMultiline: boolean;
  maxLength?: number;
  /** What a field holds: its text, the label of what is chosen, a list of labels, or whether it is ticked. */
  held?: Json;
  /** The labels that are ticked in its group of checkboxes. */
  ticked?: string[];
  /** The fields that are sent with it, each with the ways in which a script may spell its value. */
  fields: { name: string; spellings: string[] }[];
}

/** Runs in the page. `values` are the input's, `mark` is `ROW_NAME`, and `searchButtons` a pattern for their captions. */
export function look(element: Element, [values, mark, searchButtons]: readonly [string[], string, string]): Sight {
  type Field = HTMLInputElement;
  const FIELDS = 'textarea, select, input:not([type="hidden"], [type="submit"], [type="button"], [type="password"])';
  const ROWS = 'tr, li, article, [role="row"]';
  const tidy = (text: string | null | undefined): string => (text ?? '').replace(/\s+/g, ' ').trim();
  const all = (root: ParentNode, css: string): Field[] => [...root.querySelectorAll<Field>(css)];
  const control = (element.closest('a, button') ?? element) as Field;
  const field = (element.closest('label')?.control ?? element) as Field;
  const captionOf = (each: Field): string => tidy(each.localName === 'input' ? each.value : each.textContent);
  const caption = captionOf(control).slice(0, 300);
  const ownTexts = (each: Element): string[] =>
    [...each.childNodes].flatMap((node) => (node.nodeType === Node.TEXT_NODE && tidy(node.nodeValue)) || []);

  const labelOf = (box: Field): string => tidy(box.labels?.[0]?.textContent) || box.value;
  const groupOf = (box: Field): Field[] =>
    all(box.form ?? document, 'input').filter(({ name, type }) => name === box.name && type === box.type);
  const heldBy = (each: Field): Json | undefined => {
    if (each instanceof HTMLSelectElement) {
      const labels = [...each.selectedOptions].map(({ text }) => tidy(text));
      return each.multiple ? labels : (labels[0] ?? '');
    }
    const ticked = each.closest('[role="checkbox"], [role="switch"]')?.getAttribute('aria-checked');
    if (each.type === 'checkbox' || ticked) return each.checked ?? ticked === 'true';
    if (each.type === 'radio') return groupOf(each).flatMap((one) => (one.checked ? labelOf(one) : []))[0] ?? '';
    if (each.isContentEditable) return each.innerText.trim();
    return each.matches(FIELDS) ? each.value : undefined;
  };
  const spellingsOf = (each: Field): string[] => {
    if (each.type === 'checkbox') return each.checked ? ['true', '1', each.value] : ['false', '0', ''];
    return each.type === 'radio' && !each.checked ? [] : [each.value, ...[heldBy(each)].flat().map(String)];
  };
  let around: Element = control.closest('form') ?? control;
  while (around.localName !== 'form' && around.parentElement && all(around, FIELDS).length === 0)
    around = around.parentElement;

  const classTest = ({ classList: [first] }: Element): string =>
    first && /^[a-z][a-z_-]*$/i.test(first) ? `[contains(concat(" ",@class," ")," ${first} ")]` : '';
  const peersOf = (row: Element): Element[] =>
    [...(row.parentElement?.children ?? [])].filter(
      (each) =>
        each !== row && each.localName === row.localName && (row.matches(ROWS) || classTest(each) === classTest(row)),
    );
  const isRow = (each: Element): boolean => each.matches(ROWS) || (classTest(each) !== '' && peersOf(each).length > 0);
  const found = (xpath: string, from: Node): Element[] => {
    const result = document.evaluate(xpath, from, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    return Array.from({ length: result.snapshotLength }, (_, at) => result.snapshotItem(at) as Element);
  };
  const pathTo = (inner: Element, row: Element, isExact: boolean): string => {
    if (inner === row) return '.';
    const parent = inner.parentElement!;
    const rank = [...parent.children].filter(({ localName }) => localName === inner.localName).indexOf(inner) + 1;
    const test = isExact || /^t[dh]$/.test(inner.localName) ? `[${rank}]` : parent === row ? classTest(inner) : '';
    const tag = inner instanceof HTMLElement ? inner.localName : `*[local-name()="${inner.localName}"]`;
    return `${pathTo(parent, row, isExact)}/${tag}${test}`;
  };
  const names = ['name', 'title', 'aria-label', ...(control.matches('input[type="submit"]') ? ['value'] : [])]
    .map((name) => [`@${name}`, control.getAttribute(name) ?? ''])
    .concat([['normalize-space()', control.matches('a, button, summary, [role="button"]') ? caption : '']])
    .reverse()
    .flatMap(([what, text = '']) =>
      text === '' || /["\d]/.test(text) || values.some((value) => text.includes(value))
        ? []
        : `${control.localName}[${what}="${text}"]`,
    )
    .concat(classTest(control) ? `${control.localName}${classTest(control)}` : []);
  const lineage: Element[] = [];
  for (let at: Element | null = control; at && at !== document.body; at = at.parentElement) lineage.push(at);

  const rowNamed = (name: string): RowSight[] => {
    const isName = (each: Element): boolean =>
      (tidy(each.textContent) === name || ownTexts(each).includes(name)) &&
      !each.closest('option, textarea, script') &&
      (each.closest(ROWS)?.contains(control) ?? true);
    for (const row of lineage.filter(isRow)) {
      const holder = [row, ...all(row, '*')].findLast((each, at) => at < 500 && isName(each));
      if (!holder) continue;
      const [others, place] = [peersOf(row).slice(0, 50), pathTo(holder, row, false)];
      const isWhole = tidy(holder.textContent) === name;
      const test = `normalize-space()="${mark}" or text()[normalize-space()="${mark}"]`;
      const own = names.map((each) => `.//${each}`).find((xpath) => found(xpath, row).length === 1);
      const sharing = others.filter((other) => own && found(own, other).length > 0);
      const rank = found(place, row).indexOf(holder);
      const peers = others.flatMap((other) => found(place, other)[rank] ?? []);
      const sight = {
        name,
        xpath: `//${row.localName}${row.matches(ROWS) ? '' : classTest(row)}[${place}/self::*[${test}]]`,
        peers: peers.map((each) => (isWhole ? tidy(each.textContent) : (ownTexts(each)[0] ?? ''))),
        placed: pathTo(control, row, true),
        called: own,
        isUsual: 2 * sharing.length > others.length,
      };
      return [sight];
    }
    return [];
  };

  const form = control.closest('form');
  const typed = form && all(form, 'textarea, input:not([type="hidden"], [type="submit"], [type="button"])');
  const searches = 'input[type="search"], input[name="q"], input[name="s"], input[name*="search" i]';
  const row = lineage.find((each) => each.matches(ROWS));
  const isOnlyOne = (xpath: string): boolean =>
    found(xpath, document).filter((each) => each.checkVisibility()).length === 1;
  const alone = [...names, `${row?.localName ?? '*'}//${control.localName}`]
    .map((each) => `//${each}`)
    .filter(isOnlyOne);
  return {
    tag: control.localName,
    caption,
    texts: [control, ...all(control, '*').slice(0, 40)].flatMap(ownTexts).map((text) => text.slice(0, 300)),
    isLink: control.localName === 'a' && !/^(#?$|javascript:)/i.test(control.getAttribute('href') ?? ''),
    isInSearch:
      control.closest('search, [role="search"]') !== null ||
      (typed?.length === 1 && typed[0]!.matches(searches)) ||
      (form?.method === 'get' && new RegExp(searchButtons, 'iu').test(caption)),
    isInRow: lineage.some(isRow),
    rows: values.flatMap(rowNamed),
    alone: [...alone.map((xpath) => `xpath/${xpath}`), ...(document.activeElement === control ? [':focus'] : [])],
    isMultiline: control.localName === 'textarea' || control.isContentEditable,
    maxLength: control.maxLength > 0 ? control.maxLength : undefined,
    held: heldBy(field),
    ticked: field.type === 'checkbox' ? groupOf(field).flatMap((box) => (box.checked ? labelOf(box) : [])) : undefined,
    fields: all(around, FIELDS)
      .slice(0, 200)
      .map((each) => ({ name: each.name || each.id, spellings: spellingsOf(each) })),
  };
}
