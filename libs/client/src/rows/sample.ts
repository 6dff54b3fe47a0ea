import { parseJson } from '#recipes/json';
import type { Json, Row } from '../types/index.js';
import { decimalSignOf, readColumn } from './columns.js';
import { readGrid } from './grid.js';
import { SampleError } from './sample-error.js';

const MAX_LENGTH = 1_000_000;
const STARTS_AS_JSON = /^\s*(\{|\[\s*([[{"\]]|$))/;
const COMMENT_LINES = /^(?:[ \t]*(?:(?:\/\/|#).*)?\n){1,100}/;
/** What a copy from a chat or a terminal brings along: code fences, colours and padding. */
const WRAPPING = /^```\w*$|\p{Cc}\[[\d;]{0,20}m|\0/gmu;
const LABELLED = /^([^:,;\t]{1,64}):\s+(.*)$/;

/**
 * A build's `sample`, from JSON, CSV, TSV or text copied from a screen. A table needs a line of names above its rows;
 * lines of `name: value` are one record. `onNote` hears of each choice that the user may want to correct.
 */
export function parseSample(text: string, onNote: (note: string) => void = () => undefined): Row | Row[] {
  if (text.length > MAX_LENGTH) throw new SampleError('The sample is too long. Two or three rows are enough.');
  const body = text
    .replace(/^\ufeff+/, '')
    .replace(/\r\n?/g, '\n')
    .replace(WRAPPING, '');
  if (body.trim() === '') throw new SampleError('The sample is empty.');
  const uncommented = body.replace(COMMENT_LINES, (lines) => lines.replace(/./g, ''));
  if (STARTS_AS_JSON.test(uncommented)) return checked(readJson(uncommented));

  const labelled = body
    .trim()
    .split(/\n\s*/)
    .map((line) => LABELLED.exec(line.trim()));
  if (labelled.every((match) => match !== null)) {
    const [names, values] = [labelled.map((match) => match[1]!.trim()), labelled.map((match) => match[2]!)];
    return sampleOfTable(names, [values], { onNote })[0]!;
  }
  const { names, rows, delimiter } = readGrid(body, onNote);
  return sampleOfTable(names, rows, { delimiter, onNote });
}

/** A sample from cells of text. A name may end in `:string`, `:number` or `:boolean`. */
export function sampleOfTable(
  names: string[],
  rows: string[][],
  { delimiter = '', onNote = () => undefined }: { delimiter?: string; onNote?: (note: string) => void } = {},
): Row[] {
  const decimal = decimalSignOf(rows.flat(), delimiter);
  const columns = names.map((name, at) =>
    readColumn(
      name,
      rows.map((cells) => cells[at] ?? ''),
      decimal,
      onNote,
    ),
  );
  const taken = new Set<string>();
  for (const { name } of columns) {
    if (taken.has(name)) throw new SampleError(`The sample has two fields named "${name}". Rename one.`);
    taken.add(name);
  }
  return rows.map((_, at) => Object.fromEntries(columns.map(({ name, values }) => [name, values[at]!])));
}

/** One value, or one on each line. */
function readJson(text: string): Json {
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  const isOneALine = lines.length > 1 && lines.every((line) => /^\{.*\}$/.test(line.trim()));
  try {
    if (isOneALine) return lines.map(parseJson);
    JSON.parse(text); // for its error, which tells where; `parseJson` keeps long ids exact and limits the depth
    return parseJson(text);
  } catch (error) {
    const lineAt = (_: string, position: string): string =>
      `on line ${text.slice(0, Number(position)).split('\n').length}`;
    const reason = (error as Error).message.replace(/(?:in JSON )?at position (\d+).*/, lineAt);
    throw new SampleError(`The sample is not valid JSON: ${reason}`);
  }
}

function checked(value: Json): Row | Row[] {
  const rows = Array.isArray(value) ? value : [value];
  if (rows.length === 0) throw new SampleError('The sample has no rows.');
  const odd = rows.findIndex((row) => row === null || typeof row !== 'object' || Array.isArray(row));
  if (odd >= 0) throw new SampleError(`Row ${odd + 1} of the sample is not an object, such as {"name": "Fern"}.`);
  return value as Row | Row[];
}
