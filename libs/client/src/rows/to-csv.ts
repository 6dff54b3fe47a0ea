import Papa from 'papaparse';
import { type Cell, sheetOf } from './sheet.js';

const STARTS_AS_FORMULA = /^[\t\r\n]|^\s*[=+\-@＝＋－＠]/;
/** A signed number, or dashes that stand for no value. */
const NO_OPERATION = /^(?:[+-]\d[\d.,]*%?|\+|-+)$/;
/** A telephone number. It has no name in it to call, and two numbers with no operator between them are no formula. */
const SPACED_DIGITS = /^[+-]\d[\d.-]*(?<=\d) \(?\d[\d ()./-]*$/;
/** A spreadsheet may be set to split at these instead of commas. */
const OTHER_DELIMITER = /[;\t]/;

/**
 * RFC 4180, with a header and no final line break. `columns` come first, and give a header even without rows.
 * A text that a spreadsheet could run as a formula gets a `'` in front, unless the file is to be `verbatim`.
 */
export function toCsv(
  rows: readonly object[],
  columns: readonly string[] = [],
  { verbatim = false, header = true } = {},
): string {
  const sheet = sheetOf(rows, columns);
  const width = sheet[0].length;
  const written = (cell: Cell): Cell => (!verbatim && mayRun(cell) ? `'${cell}` : (cell ?? ''));
  // An empty line would be no row.
  const quotes = (value: unknown): boolean =>
    typeof value === 'string' && (OTHER_DELIMITER.test(value) || value[0] === "'" || (value === '' && width === 1));
  const lines = sheet.slice(header ? 0 : 1).map((line) => line.map(written));
  return width === 0 ? '' : Papa.unparse(lines, { quotes });
}

function mayRun(cell: Cell): boolean {
  return (
    typeof cell === 'string' && STARTS_AS_FORMULA.test(cell) && !NO_OPERATION.test(cell) && !SPACED_DIGITS.test(cell)
  );
}
