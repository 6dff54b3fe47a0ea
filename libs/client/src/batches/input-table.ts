import Papa from 'papaparse';
import type { InputSchema, Json, JsonObject } from '../types/index.js';

const MAX_BATCH_INPUTS = 10_000;

const DELIMITERS = [',', ';', '\t', '|'];
/** With one column nothing divides a line, so "Smith, Ann" is one value with or without quotes. */
const NO_DELIMITER = '\u001f';
/** The header is sought among so many lines, since an export may have a title above it. */
const LINES_SEARCHED = 20;

/** The file cannot be read as a batch's inputs. */
export class InputTableError extends Error {
  override readonly name = 'InputTableError';
}

export interface InputTable {
  header: string[];
  rows: string[][];
  /** Lines above the header that are not empty. */
  skipped: string[];
  delimiter: string;
}

/** Reads CSV as spreadsheets save it. The header is the first line that has one of `names`, or else the first. */
export function readInputTable(source: string, names: string[]): InputTable {
  if (source.startsWith('PK\u0003\u0004')) throw new InputTableError('It is a workbook. Save its sheet as CSV.');
  const text = source.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  const stated = /^"?sep=(.)"?[,;]*\n/i.exec(text);
  const lines = (stated ? text.slice(stated[0].length - 1) : text).split('\n');
  const delimiters = stated ? [stated[1]!] : [NO_DELIMITER, ...DELIMITERS];
  const { start, delimiter } = findHeader(lines.slice(0, LINES_SEARCHED), delimiters, new Set(names.map(looseName)));

  const { data, errors } = Papa.parse<string[]>(lines.slice(start).join('\n'), { delimiter, newline: '\n' });
  const records: string[][] = [];
  let line = start + 1;
  for (const [at, found] of data.entries()) {
    if (at === errors[0]?.row) throw new InputTableError(`Line ${line} opens a quote and does not close it.`);
    const cells = found.map((cell) => cell.trim());
    const stray = cells.slice(records[0]?.length ?? Infinity).find(Boolean);
    if (stray !== undefined) {
      throw new InputTableError(
        `Line ${line} has more values than the header has names. Put quotes around a value with "${delimiter}" in it.`,
      );
    }
    if (cells.some(Boolean) && records.push(cells) > MAX_BATCH_INPUTS + 1) {
      throw new InputTableError(`It has more than ${MAX_BATCH_INPUTS} rows. Divide it among several batches.`);
    }
    line += found.join('').split('\n').length;
  }
  const [header, ...rows] = records;
  if (!header || rows.length === 0) {
    throw new InputTableError('It needs a line that names the inputs, and at least one row below it.');
  }
  const skipped = lines.slice(0, start).filter((each) => /[^\s,;|]/.test(each));
  return { header, rows, skipped, delimiter };
}

function findHeader(lines: string[], delimiters: string[], names: Set<string>): { start: number; delimiter: string } {
  const readings = lines.map((line, start) => {
    const ways = delimiters.map((delimiter) => {
      const cells = Papa.parse<string[]>(line, { delimiter }).data[0] ?? [];
      const known = cells.filter((cell) => names.has(looseName(cell))).length;
      return { start, delimiter, known, width: cells.length, isFilled: cells.some((cell) => cell.trim()) };
    });
    return ways.toSorted((one, other) => other.known - one.known || other.width - one.width)[0]!;
  });
  return readings.find(({ known }) => known > 0) ?? readings.find(({ isFilled }) => isFilled) ?? readings[0]!;
}

/** "Order ID", "order_id" and "orderId" are one name. */
function looseName(name: string): string {
  return name.toLowerCase().replace(/[\s_-]+/g, '');
}

/** The place of the column that has this name. Two that fit equally are an error, since either might be meant. */
export function findColumn({ header }: InputTable, name: string): number | undefined {
  const placesOf = (fits: (title: string) => boolean): number[] => header.flatMap((each, at) => (fits(each) ? at : []));
  const exact = placesOf((title) => title === name);
  const [place, other] = exact.length > 0 ? exact : placesOf((title) => looseName(title) === looseName(name));
  if (other !== undefined)
    throw new InputTableError(`Columns ${place! + 1} and ${other + 1} are both named "${name}".`);
  return place;
}

/** `columns` has the place of each input's column. An empty cell leaves its input out. */
export function inputsOfTable(table: InputTable, columns: Map<string, number>, schema: InputSchema): JsonObject[] {
  const properties = new Map(Object.entries(schema.properties ?? {}));
  return table.rows.map((cells) => {
    const filled = [...columns].filter(([, at]) => cells[at]);
    return Object.fromEntries(filled.map(([name, at]) => [name, valueOf(cells[at]!, properties.get(name), table)]));
  });
}

/** What does not fit stays text, for its call to refuse by name. */
function valueOf(text: string, schema: JsonObject | undefined, table: InputTable): Json {
  const types = [schema?.type ?? 'string'].flat();
  if (types.includes('string')) return text;
  if (types.includes('boolean') && /^(true|false)$/i.test(text)) return text.toLowerCase() === 'true';
  if (types.includes('array')) return listIn(text) ?? [valueOf(text, schema!.items as JsonObject | undefined, table)];
  // Semicolons come with a decimal comma, and there a point may group thousands.
  if (table.delimiter === ';' && /^-?[1-9]\d{0,2}\.\d{3}$/.test(text)) {
    throw new InputTableError(
      `"${text}" may be ${text.replace('.', '')} or a fraction. Save it without a thousands point, or with a fourth decimal.`,
    );
  }
  // So may a comma before three digits, which is therefore left as text.
  const isDecimal = table.delimiter !== ',' && /^-?\d+,(\d\d?|\d{4,})$/.test(text);
  const digits = isDecimal ? text.replace(',', '.') : text;
  return /^-?(0|[1-9]\d{0,8})(\.\d{1,6})?$/.test(digits) ? Number(digits) : digits;
}

function listIn(text: string): Json[] | undefined {
  try {
    return text.startsWith('[') ? (JSON.parse(text) as Json[]) : undefined;
  } catch {
    return undefined;
  }
}
