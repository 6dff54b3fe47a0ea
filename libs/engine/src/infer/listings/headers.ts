import type { Element } from 'domhandler';
import { selectAll, tableCells, textOf } from '#recipes';
import { childrenOf, lineage } from '../../page/dom.js';

interface HeadedCell {
  header: string | undefined;
  cell: Element;
}

const GRID_ROLES = /^(table|grid|treegrid)$/;
/** How far above a table's body a table of its headers may be joined to it. */
const LEVELS_TO_HEADERS = 3;

/** The headers that stand apart from their rows, in a table of their own or as roles. Rows of one list share them. */
const headersApart = new WeakMap<Element, string[]>();

function headersFor(holder: Element, isTable: boolean): string[] {
  const line = lineage(holder);
  if (!isTable) {
    const grid = line.find(({ attribs }) => GRID_ROLES.test(attribs.role ?? ''));
    const headers = grid ? selectAll('[role="columnheader"]', grid) : [];
    // A row of headers among the others could be compiled as one of them.
    return headers.some((each) => lineage(each).includes(holder)) ? [] : headers.map((each) => textOf(each));
  }
  const above = line.slice(2, 2 + LEVELS_TO_HEADERS).map((each) => selectAll('table', each));
  const [head, ...others] = above.find(({ length }) => length > 1) ?? [];
  const isOnlyHeaders = head && others.length === 1 && selectAll('td', head).length === 0;
  return isOnlyHeaders ? selectAll('th', head).map((each) => textOf(each)) : [];
}

/** A row's cells with their columns' headers; undefined if it is no row of a table or a grid. */
export function headedCells(row: Element): HeadedCell[] | undefined {
  const isTable = row.name === 'tr';
  if (!isTable && row.attribs.role !== 'row') return undefined;
  const cells = isTable ? tableCells(row) : childrenOf(row).map((cell) => ({ header: undefined, cell }));
  if (cells.some(({ header }) => header)) return cells;
  const holder = row.parent as Element;
  if (!headersApart.has(holder)) headersApart.set(holder, headersFor(holder, isTable));
  const headers = headersApart.get(holder)!;
  if (headers.length === cells.length) return cells.map(({ cell }, at) => ({ header: headers[at], cell }));
  return isTable ? cells : undefined;
}
