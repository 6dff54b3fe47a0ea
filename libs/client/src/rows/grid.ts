import Papa from 'papaparse';
import { valueAmong } from './header.js';
import { SampleError } from './sample-error.js';

export interface Grid {
  names: string[];
  rows: string[][];
  delimiter: string;
}

interface Line {
  number: number;
  cells: string[];
}

interface Reading {
  delimiter: string;
  lines: Line[];
  /** The line on which a quote is opened and not properly closed. */
  badQuote?: number;
}

/** Columns that are lined up with spaces, as a terminal shows them. */
const SPACES = '  ';
/** Of two that fit equally well, the earlier is less likely to be part of the text. */
const DELIMITERS = ['\t', ';', '|', ',', SPACES];
const MAX_COLUMNS = 200;
const TOTAL = /^((grand |sub)?totals?|sum|summe|gesamt):?$/i;
const RULE = /^[-=─:+\s]*[-=─]{2}[-=─:+\s]*$/;

/** The names and rows of a table, without the titles, comments and empty lines or columns around it. */
export function readGrid(text: string, onNote: (note: string) => void): Grid {
  const stated = /^"?sep=(.)"?\n/i.exec(text);
  const body = stated ? text.slice(stated[0].length - 1) : text;
  const readings = (stated ? [stated[1]!] : DELIMITERS).map((delimiter) => split(body, delimiter));
  const best = readings.reduce((one, other) => (fitOf(other) > fitOf(one) ? other : one));
  // With one column, nothing is a delimiter.
  const { delimiter, lines, badQuote } = fitOf(best) > 0 ? best : readings[0]!;
  if (badQuote) throw new SampleError(`Line ${badQuote} of the sample opens a quote and does not close it.`);

  const start = headerIndex(lines);
  const [header, ...rest] = lines.slice(start);
  if (!header || rest.length === 0) {
    throw new SampleError('The sample needs a line that names the fields, and at least one row below it.');
  }
  if (header.cells.length > MAX_COLUMNS) throw new SampleError(`The sample has more than ${MAX_COLUMNS} columns.`);
  if (start > 0) onNote(`The fields are named on line ${header.number}; what is above it is left out.`);
  const rows = rest.filter(({ cells }) => cells.join('\n') !== header.cells.join('\n'));
  const last = rows.at(-1)?.cells ?? [];
  if (rows.length > 1 && TOTAL.test(last.find(Boolean) ?? ''))
    onNote(`Line ${rows.pop()!.number} is a total, and is left out.`);
  for (const row of rows) checkRow(row, header, delimiter);
  const unnamed = valueAmong(header.cells, cellsOf(rows));
  if (unnamed !== undefined) {
    throw new SampleError(
      `Line ${header.number} of the sample must name the fields, and "${unnamed}" looks like a value. Add a line of names above the rows, or, if it is a name, give it a type, as in "${unnamed}:string".`,
    );
  }

  const kept = header.cells.flatMap((name, at) => (name === '' ? [] : at));
  const pick = ({ cells }: Line): string[] => kept.map((at) => cells[at] ?? '');
  return { names: pick(header), rows: rows.map(pick), delimiter };
}

function split(text: string, delimiter: string): Reading {
  const lines: Line[] = [];
  let badQuote: number | undefined;
  let number = 1;
  const add = (found: string[]): void => {
    const cells = found.map((cell) => cell.trim());
    const joined = cells.join('');
    const isComment = /^#[ #]/.test(cells[0]!) && (lines.length === 0 || filled(cells) === 1);
    if (joined !== '' && !isComment && !(joined.length < 2000 && RULE.test(joined))) lines.push({ number, cells });
    number += found.join('').split('\n').length;
  };
  const unquoted = (): void => {
    for (const line of text.split('\n'))
      add(delimiter === SPACES ? line.trim().split(/\s{2,}/) : line.split(delimiter));
  };
  if (delimiter === SPACES) {
    unquoted();
    return { delimiter, lines };
  }
  // People type a space after the delimiter, and before a quote too.
  const spaced = delimiter === '\t' ? text : text.replaceAll(`${delimiter} "`, `${delimiter}"`);
  const isSpaced = text.split('\n', 1)[0]!.includes(`${delimiter} `);
  const { data, errors } = Papa.parse<string[]>(isSpaced ? spaced : text, { delimiter, newline: '\n' });
  // A page's table is copied with tabs and no quoting, so a quote there may be just a character.
  if (errors.length > 0 && delimiter === '\t') unquoted();
  else {
    for (const [at, cells] of data.entries()) {
      if (at === errors[0]?.row) badQuote = number;
      add(cells);
    }
  }
  return { delimiter, lines, badQuote };
}

function cellsOf(lines: Line[]): string[][] {
  return lines.map(({ cells }) => cells);
}

function filled(cells: string[]): number {
  return cells.filter((cell) => cell !== '').length;
}

/** The first line with more than one name; a title fills one cell, or fewer than half of those below it. */
function headerIndex(lines: Line[]): number {
  const widest = lines.reduce((most, { cells }) => Math.max(most, filled(cells)), 0);
  return lines.findIndex(({ cells }) => filled(cells) >= Math.min(widest, 2) && filled(cells) * 2 > widest);
}

/** How many lines are as wide as the header, if that has several columns and rows below it. */
function fitOf({ lines }: Reading): number {
  const [header, ...rows] = lines.slice(headerIndex(lines));
  if (!header || filled(header.cells) < 2) return 0;
  const hasNumber = header.cells.some((name) => /^\d+$/.test(name));
  if (hasNumber && header !== lines[0] && valueAmong(header.cells, cellsOf(rows)) !== undefined) return 0;
  if (rows.length === 0 && header !== lines[0]) return 0;
  return 1 + rows.filter(({ cells }) => cells.length === header.cells.length).length;
}

function checkRow({ number, cells }: Line, header: Line, delimiter: string): void {
  const stray = cells.find((cell, at) => cell !== '' && !header.cells[at]);
  if (stray !== undefined) {
    const fix =
      delimiter === ',' || delimiter === ';' ? `, or put quotes around a value with "${delimiter}" in it` : '';
    throw new SampleError(`Line ${number} of the sample has "${stray}" under no name. Name its column${fix}.`);
  }
  // An empty cell leaves no trace between spaces, so its neighbours would move over.
  const isLoneText = filled(header.cells) > 2 && cells.length === 1;
  if (isLoneText || (delimiter === SPACES && cells.length < header.cells.length)) {
    const counts = `${cells.length} of the ${filled(header.cells)} values that line ${header.number} names`;
    throw new SampleError(
      `Line ${number} of the sample has ${counts}. Remove it, or put commas or tabs between all values.`,
    );
  }
}
