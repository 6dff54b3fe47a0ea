import type { Element } from 'domhandler';
import { selectAll, tableCells, textOf, type Place, type Reader } from '#recipes';
import { unique } from '../values/text.js';
import { childrenOf, parentOf } from './dom.js';

/** The local by which a recipe leaves these rows out. */
export const SUMMARY_LOCAL = 'summary_label';

const LABEL = String.raw`^((grand|sub)[ -]?)?(totals?|sum|summe|gesamt|totaal|totale|合[計计])( \(.*\)| (amount|due|value|price|cost))? ?(:.*)?$`;
const IS_LABEL = new RegExp(LABEL, 'i');

function labelOf(row: Element): Element | undefined {
  const first = row.name === 'tr' ? childrenOf(row).find((cell) => textOf(cell) !== '') : undefined;
  return first && IS_LABEL.test(textOf(first)) ? first : undefined;
}

function isStressed(cell: Element | undefined): boolean {
  return cell !== undefined && (cell.name === 'th' || selectAll('b, strong', cell).length > 0);
}

/** In hundredths or whatever unit the column is written in, since only its sums are compared. */
function digitsOf(text: string): number {
  return /\d/.test(text) ? Number(text.replace(/\D/g, '')) : NaN;
}

function sumsUpOrSkips(row: Element, others: Element[]): boolean {
  const table = others.map((other) => tableCells(other).map(({ cell }) => textOf(cell)));
  return tableCells(row).some(({ cell }, at) => {
    const column = table.map((texts) => texts[at] ?? '');
    if (textOf(cell) === '') return !column.includes('');
    return digitsOf(textOf(cell)) === column.reduce((sum, text) => sum + (digitsOf(text) || 0), 0);
  });
}

/** A table's row that sums up the others. Its label is not enough: a firm may be called Total. */
export function isSummaryRow(row: Element): boolean {
  const label = labelOf(row);
  if (!label) return false;
  const cells = childrenOf(row);
  const siblings = childrenOf(parentOf(row)!);
  const others = siblings.filter((other) => !labelOf(other) && selectAll(':scope > td', other).length > 0);
  if (others.length === 0) return false;
  return (
    /total|sum/i.test(row.attribs.class ?? '') ||
    cells.some(({ attribs }) => Number(attribs.colspan) > 1) ||
    (isStressed(label) && !isStressed(childrenOf(others[0]!)[cells.indexOf(label)])) ||
    (row === siblings.at(-1) && others.length > 1 && sumsUpOrSkips(row, others))
  );
}

/** Reads the label of such rows as these places have, and nothing from any other. */
export function summaryReader(places: Place[]): Reader | undefined {
  const rows = places.flatMap(({ nodes }) => (nodes?.length === 1 && isSummaryRow(nodes[0]!) ? nodes : []));
  if (rows.length === 0) return undefined;
  const areLast = rows.every((row) => childrenOf(parentOf(row)!).at(-1) === row);
  const cells = unique(rows.map((row) => `:nth-child(${childrenOf(row).indexOf(labelOf(row)!) + 1})`));
  return { css: `:scope${areLast ? ':last-child' : ''} > :is(${cells.join(', ')})`, named: `(?i)${LABEL}` };
}
