import type { Element } from 'domhandler';
import { selectAll, tableCells, textOf } from '#recipes';
import { PAGE_HEADINGS } from '../../lexicon/fields.js';
import { containing } from '../../lexicon/match.js';
import { childrenOf, lineage } from '../../page/dom.js';
import { filledFields } from '../../page/filled-fields.js';
import { formOf } from '../../explore/moves/forms.js';
import type { Screen } from '../../page/screen.js';
import { cellsOf } from './cells.js';
import { columnsOf } from './columns.js';
import { isAside } from './lists.js';
import { isLabel } from './names.js';
import type { Cell, Listing } from './types.js';

/** A value is at most a few paragraphs; more is a part of the page. */
const MOST_ELEMENTS = 40;
/** The "Ticket #12: " before a title. */
const SERIAL_PREFIX = /^(\p{L}+ )?#\d+(:| [-–—])? (?=\S)/u;

function isControl(element: Element): boolean {
  return (
    lineage(element).some(({ name }) => name === 'label') || selectAll('input, textarea, select', element).length > 0
  );
}

function formCells(root: Element, screen: Screen): Cell[] {
  const fields = filledFields([root]).filter(({ element }) => screen.isVisible(element));
  // A form with nothing in it is for adding something, such as a comment, and shows no record.
  const showing = new Set(fields.filter(({ text }) => text !== '').map(({ element }) => formOf(element)));
  return fields
    .filter((field) => showing.has(formOf(field.element)))
    .map(({ element, text, css }) => ({
      path: css,
      element,
      text,
      names: [
        { text: screen.labelOf(element).replace(/\s*:$/, ''), source: 'label' },
        { text: element.attribs.name!, source: 'markup' },
      ],
    }));
}

/** Labels and values that a table puts side by side, and a table of one row under its headers. */
function tableFacts(root: Element, screen: Screen): Cell[] {
  const rows = selectAll('tr', root);
  const counts = new Map<unknown, number>();
  for (const { parent } of rows.filter((row) => childrenOf(row).some(({ name }) => name === 'td')))
    counts.set(parent, (counts.get(parent) ?? 0) + 1);
  return rows.flatMap((row, at) => {
    const cells = childrenOf(row);
    const isOnlyRow = counts.get(row.parent) === 1;
    if (isOnlyRow && cells.some(({ name }) => name === 'td') && tableCells(row).some(({ header }) => header))
      return cellsOf([row], screen).map((cell) => ({ ...cell, path: `row${at} ${cell.path}` }));
    return cells.flatMap((cell, column): Cell[] => {
      const label = cells[column - 1];
      const isEmptyValue = label && isLabel(label) && cell.name === 'td' && textOf(cell) === '';
      return isEmptyValue
        ? [{ path: `row${at} ${column}`, element: cell, text: '', names: [{ text: textOf(label), source: 'label' }] }]
        : [];
    });
  });
}

/** The page as one record. `known` are the headings of other pages, which belong to the site and not to a record. */
export function recordOn(screen: Screen, known: string[]): Listing | undefined {
  const [root] = [...screen.visible('main, [role="main"]'), ...selectAll('body', screen.page.html)];
  if (!root) return undefined;
  const facts = [...tableFacts(root, screen), ...formCells(root, screen)];
  const factElements = new Set(facts.map(({ element }) => element));
  const isInFacts = (element: Element): boolean => lineage(element).some((each) => factElements.has(each));
  const cells = cellsOf([root], screen).filter(
    ({ element, text }) =>
      /[\p{L}\d]/u.test(text) &&
      !isAside(element) &&
      !isControl(element) &&
      selectAll('*', element).length <= MOST_ELEMENTS &&
      !isInFacts(element),
  );
  const columns = columnsOf([[...facts, ...cells]], [root]).map((column) => ({ ...column, isHeading: false }));
  const titles = ['h1', 'h2'].map((tag) =>
    columns.filter(
      ({ elements, texts, id }) =>
        !id.endsWith('@href') &&
        !known.includes(texts[0]!) &&
        !containing(PAGE_HEADINGS).test(texts[0]!) &&
        elements.some((each) =>
          lineage(each)
            .slice(0, 2)
            .some(({ name }) => name === tag),
        ),
    ),
  );
  const [title] = titles.find((each) => each.length > 0) ?? [];
  const headings = title?.texts ?? [];
  if (title && screen.visible('h1', root).length <= 2)
    Object.assign(title, { isHeading: true, texts: headings.map((text) => text.replace(SERIAL_PREFIX, '')) });
  return {
    id: 'page',
    returns: 'record',
    rows: [[root]],
    columns,
    headings,
    markup: '',
    isAside: false,
  };
}
