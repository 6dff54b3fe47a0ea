import Papa from 'papaparse';
import { ToolError } from '../errors.js';
import { MAX_JSON_VALUES } from '../json/parse.js';
import type { JsonObject } from '../types.js';
import { LINES_SEARCHED, recordsOf, splitAtHeader, tooManyCells, usualLength } from './grid.js';

/** Of two that fit alike, the one that is rarer in text comes first. */
const DELIMITERS = ['\t', ';', '|', ','];
const NO_DELIMITER = '\u001f';
const START_SEARCHED = 200_000;
const STATED_DELIMITER = /^"?sep=(.)"?[,;]*\n/i;

/** The sign that gives most lines one width, from the earliest line on. With a single column there is none. */
function delimiterOf(text: string): string {
  const readings = DELIMITERS.flatMap((delimiter) => {
    const options = { delimiter, newline: '\n', preview: LINES_SEARCHED, skipEmptyLines: true } as const;
    const { data } = Papa.parse<string[]>(text.slice(0, START_SEARCHED), options);
    const { length, lines } = usualLength(data.filter((cells) => cells.length > 1));
    const start = data.findIndex((cells) => cells.length === length);
    const isTable = start === 0 || (lines > 1 && lines === data.length - start);
    if (isTable) return { delimiter, lines, start };
    return data[0] && data[0].length > 1 ? { delimiter, lines: 1, start: 0 } : [];
  });
  readings.sort((a, b) => b.lines - a.lines || a.start - b.start);
  return readings[0]?.delimiter ?? NO_DELIMITER;
}

/** Checked first, since the parser would hold every cell of a line. */
function checkSize(text: string, delimiter: string): void {
  let cells = 0;
  for (const sign of [delimiter, '\n']) {
    for (let at = text.indexOf(sign); at >= 0; at = text.indexOf(sign, at + 1)) {
      if (++cells > MAX_JSON_VALUES) throw tooManyCells();
    }
  }
}

/** The rows of a CSV or TSV file, by the names in its header. */
export function parseCsv(source: string): JsonObject[] {
  const whole = source.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  const stated = STATED_DELIMITER.exec(whole);
  const text = whole.slice(stated?.[0].length);
  const delimiter = stated?.[1] ?? delimiterOf(text);
  checkSize(text, delimiter);

  const { data, errors } = Papa.parse<string[]>(text, { delimiter, newline: '\n' });
  if (errors[0]?.code === 'MissingQuotes') throw new ToolError('site_unavailable', 'the CSV is cut off inside a value');
  if (errors[0]) throw new ToolError('recipe_failed', `record ${errors[0].row! + 1} of the CSV has a stray quote`);
  const table = splitAtHeader(data.map((cells) => cells.map((cell) => cell.trim())));
  const { header, lines } = table;
  const widths = lines.map(({ length }) => length);
  // Some programs leave out the empty values at the end of a line, but then of other lines too.
  const narrowest = widths.slice(0, -1).reduce((least, width) => Math.min(least, width), header.length);
  if (widths.at(-1)! < narrowest) throw new ToolError('site_unavailable', 'the CSV is cut off in its last row');
  const wide = lines.findIndex((cells) => cells.slice(header.length).some(Boolean));
  if (wide >= 0) throw new ToolError('recipe_failed', `row ${wide + 1} of the CSV has more values than its header`);
  return recordsOf(table);
}
