import type { Element } from 'domhandler';
import { memoizeWeakly, selectAll, tableCells, textOf } from '#recipes';
import { childrenOf, lineage, parentOf } from './dom.js';

const GRID_ROLES = /^(table|grid|treegrid)$/;
/** How far above a table's body a table of its headers may be joined to it. */
const LEVELS_TO_HEADERS = 3;

/** The headers that stand apart from the rows in `holder`, as roles or in a table of their own. */
const headersApart = memoizeWeakly((holder: Element): string[] => {
  const line = lineage(holder);
  if (holder.name !== 'tbody') {
    const grid = line.find(({ attribs }) => GRID_ROLES.test(attribs.role ?? ''));
    const headers = grid ? selectAll('[role="columnheader"]', grid) : [];
    // A row of headers among the others could be compiled as one of them.
    return headers.some((each) => lineage(each).includes(holder)) ? [] : headers.map((each) => textOf(each));
  }
  const above = line.slice(2, 2 + LEVELS_TO_HEADERS).map((each) => selectAll('table', each));
  const [head, ...others] = above.find(({ length }) => length > 1) ?? [];
  const isOnlyHeaders = head && others.length === 1 && selectAll('td', head).length === 0;
  return isOnlyHeaders ? selectAll('th', head).map((each) => textOf(each)) : [];
});

/** A row's cells with their columns' headers. What is no row of a table or a grid has none. */
export const headedCells = memoizeWeakly((row: Element): ReturnType<typeof tableCells> => {
  const own = tableCells(row);
  if (own.some(({ header }) => header) || (row.name !== 'tr' && row.attribs.role !== 'row')) return own;
  const cells = row.name === 'tr' ? own.map(({ cell }) => cell) : childrenOf(row);
  const headers = headersApart(parentOf(row)!);
  return headers.length === cells.length ? cells.map((cell, at) => ({ header: headers[at], cell })) : own;
});

/** The header over a cell that is none itself. */
export function headerOf(element: Element): string | undefined {
  const row = parentOf(element);
  const cells = row ? headedCells(row) : [];
  const isHeader = cells.every(({ cell }) => cell.name === 'th');
  return (!isHeader && cells.find(({ cell }) => cell === element)?.header) || undefined;
}
