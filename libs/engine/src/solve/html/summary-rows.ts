import type { Element } from 'domhandler';
import { selectAll, tableCells, textOf, type Place, type Reader } from '#recipes';
import { unique } from '../../values/text.js';
import { childrenOf, parentOf } from '../../page/dom.js';

/** The local by which a recipe leaves these rows out. */
export const SUMMARY_LOCAL = 'summary_label';

const LABEL = String.raw`^((grand|sub)[ -]?)?(totals?|sum|summe|gesamt|totaal|totale|合[計计])( \(.*\)| (amount|due|value|price|cost))? ?(:.*)?$`;
const IS_LABEL = new RegExp(LABEL, 'i');

function labelOf(row: Element): Element | undefined {
  const first = row.name === 'tr' ? childrenOf(row).find((cell) => textOf(cell) !== '') : undefined;
  return first && IS_LABEL.test(textOf(first)) ? first : undefined;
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

/** Selects the label of a row that sums up the others, by what shows that it does. The label alone may be a firm's name. */
function selectorOf(row: Element): string | undefined {
  const label = labelOf(row);
  if (!label) return undefined;
  const at = childrenOf(row).indexOf(label);
  const siblings = childrenOf(parentOf(row)!);
  const others = siblings.filter((other) => !labelOf(other) && selectAll(':scope > td', other).length > 0);
  if (others.length === 0) return undefined;
  const cell = `> :nth-child(${at + 1})`;
  const signs = [
    `:scope:is([class*="total" i], [class*="sum" i]) ${cell}`,
    `:scope:has(> [colspan]:not([colspan="1"])) ${cell}`,
    `:scope ${cell}:is(th, :has(b, strong))`,
  ];
  const shown = signs.find((css) => selectAll(css, row).length > 0 && selectAll(css, others[0]!).length === 0);
  const isLastSum = row === siblings.at(-1) && others.length > 1 && sumsUpOrSkips(row, others);
  return shown ?? (isLastSum ? `:scope:last-child ${cell}` : undefined);
}

export function isSummaryRow(row: Element): boolean {
  return selectorOf(row) !== undefined;
}

/** Reads the label of such rows as these places have, and nothing from any other. */
export function summaryReader(places: Place[]): Reader | undefined {
  const selectors = unique(places.flatMap(({ nodes }) => (nodes?.length === 1 && selectorOf(nodes[0]!)) || []));
  return selectors.length > 0 ? { css: selectors.join(', '), named: `(?i)${LABEL}` } : undefined;
}
