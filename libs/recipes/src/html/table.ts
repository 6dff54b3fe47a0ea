import type { Element } from 'domhandler';
import { ToolError } from '../errors.js';
import { memoizeWeakly } from '../memoize.js';
import { collapse } from '../values.js';
import { isElement } from './nodes.js';
import { ancestorOf } from './select.js';
import { textOf } from './text.js';

const MAX_COLSPAN = 1000;
const MAX_SLOTS = 2_000_000;
const SORT_ARROWS = /[▲▼△▽▴▾▵▿↑↓↕⇅⇵⇧⇩⬆⬇⬍⏶⏷⌃⌄˄˅]\p{Variation_Selector}?/gu;

/** A row's cells by column. A merged cell stands in each slot that it covers. */
type Slots = (Element | undefined)[];

type Headers = (string | undefined)[];

interface Line {
  slots: Slots;
  /** A further row of headers begins a table of its own. */
  headers: Headers;
  isHeader: boolean;
  /** The first row with several cells, which in a table without headers may serve as such. */
  plainTitles(): { row: Element; texts: string[] } | undefined;
}

/** A row's cells with their headers; the index is the column's. */
export function tableCells(row: Element): { header: string | undefined; cell: Element }[] {
  const { slots = [], headers = [] } = lineOf(row) ?? {};
  const cells = [];
  for (const cell of slots) {
    if (!cell) break;
    cells.push({ header: headers[cells.length], cell });
  }
  return cells;
}

/** The table has headed columns, and below them nothing but this row of one merged cell. */
export function isLoneMergedRow(row: Element): boolean {
  const { slots = [], headers = [] } = lineOf(row) ?? {};
  const isMerged = slots.length > 1 && new Set(slots).size === 1 && new Set(headers).size > 1;
  return (
    isMerged && [...linesOf(ancestorOf(row, isTable)!)].every(([other, { isHeader }]) => isHeader !== (other === row))
  );
}

/** Finds a row's cell in a column. The header's own rows have none, so that they never pass for data. */
export function compileColumn(column: string | number): (row: Element) => Element | undefined {
  const header = headerText(String(column));
  return (row) => {
    const line = lineOf(row);
    if (!line || line.isHeader) return undefined;
    if (typeof column === 'number') return line.slots[column];
    const titles = line.headers.length > 0 ? undefined : line.plainTitles();
    return titles?.row === row ? undefined : line.slots[(titles?.texts ?? line.headers).indexOf(header)];
  };
}

function headerText(text: string): string {
  return collapse(text.replace(SORT_ARROWS, ''));
}

const isTable = ({ name }: Element): boolean => name === 'table';

function lineOf(row: Element): Line | undefined {
  const table = row.name === 'tr' ? ancestorOf(row, isTable) : undefined;
  return table && linesOf(table).get(row);
}

const linesOf = memoizeWeakly((table: Element): Map<Element, Line> => {
  const rows = new Map<Element, Slots>();
  const sections = childrenNamed(table, 'thead', 'tbody', 'tfoot');
  const budget = { slots: MAX_SLOTS };
  for (const section of sections) layOut(childrenNamed(section, 'tr'), rows, budget);

  const head = sections.find(({ name }) => name === 'thead');
  const headerRows = head ? childrenNamed(head, 'tr') : [];
  const [first] = rows;
  if (headerRows.length === 0 && first?.[1].every((cell) => cell?.name === 'th')) headerRows.push(first[0]);
  const last = headerRows.at(-1);
  const textsOf = (slots: Slots): Headers => Array.from(slots, (cell) => cell && headerText(textOf(cell)));
  const headers = textsOf((last && rows.get(last)) ?? []);
  let titles: ReturnType<Line['plainTitles']> | null;
  const findTitles = (): typeof titles => {
    const [row, slots] = [...rows].find(([, cells]) => new Set(cells).size > 1) ?? [];
    return row ? { row, texts: Array.from(slots!, (cell) => headerText(cell ? textOf(cell) : '')) } : null;
  };
  const plainTitles: Line['plainTitles'] = () => (titles === undefined ? (titles = findTitles()) : titles) ?? undefined;
  const lines = new Map<Element, Line>();
  const inHead = new Set(headerRows);
  let current = headers;
  rows.forEach((slots, row) => {
    const isHeader = inHead.has(row);
    const isLaterHeader = !isHeader && namesColumns(slots);
    lines.set(row, {
      slots,
      headers: isLaterHeader ? headers : current,
      isHeader: isHeader || isLaterHeader,
      plainTitles,
    });
    if (isLaterHeader) current = textsOf(slots);
  });
  return lines;
});

/** A group's title has one cell, and a row of subtotals has digits. */
function namesColumns(slots: Slots): boolean {
  if (!slots.every((cell) => cell?.name === 'th')) return false;
  const texts = [...new Set(slots)].map((cell) => textOf(cell!)).filter(Boolean);
  return texts.length > 1 && !/\d/.test(texts.join());
}

function layOut(section: Element[], rows: Map<Element, Slots>, budget: { slots: number }): void {
  const grid: Slots[] = [];
  section.forEach((row, top) => {
    const cells = childrenNamed(row, 'td', 'th');
    if (!grid[top] && cells.every(({ attribs }) => attribs.colspan === undefined && attribs.rowspan === undefined)) {
      rows.set(row, cells);
      return take(cells.length, budget);
    }
    const slots = (grid[top] ??= []);
    let left = 0;
    for (const cell of cells) {
      while (slots[left]) left++;
      const width = Math.min(Math.max(parseInt(cell.attribs.colspan ?? '', 10) || 1, 1), MAX_COLSPAN);
      const rowspan = parseInt(cell.attribs.rowspan ?? '', 10);
      const bottom = rowspan === 0 ? section.length : Math.min(top + Math.max(rowspan || 1, 1), section.length);
      take(width * (bottom - top), budget);
      for (let line = top; line < bottom; line++) {
        for (let column = left; column < left + width; column++) (grid[line] ??= [])[column] ??= cell;
      }
      left += width;
    }
    rows.set(row, slots);
  });
}

function take(slots: number, budget: { slots: number }): void {
  budget.slots -= slots;
  if (budget.slots < 0) throw new ToolError('limit_exceeded', `a table has more than ${MAX_SLOTS} cells`);
}

function childrenNamed(parent: Element, ...names: string[]): Element[] {
  return parent.children.filter((child): child is Element => isElement(child) && names.includes(child.name));
}
