import { toCsv } from '#client';
import { UsageFailure } from '../failure.js';
import { note, oneLine, print, printable, printableJson } from './output.js';
import { formatTable } from './table.js';

export type Format = 'table' | 'json' | 'csv';

export const JSON_OPTION = { json: { type: 'boolean' } } as const;
export const FORMAT_OPTIONS = { ...JSON_OPTION, csv: { type: 'boolean' } } as const;

export function formatOf({ json, csv }: { json?: boolean; csv?: boolean }): Format {
  if (json && csv) throw new UsageFailure('Choose --json or --csv, not both.');
  return json ? 'json' : csv ? 'csv' : 'table';
}

/** Each column's name, and how an item fills it. */
export type Columns<Item> = Record<string, (item: Item) => unknown>;

/** JSON has the whole items. A table leaves out the columns that are empty, and `ifNone` stands in for one without rows. */
export function printList<Item>(items: Item[], format: Format, columns: Columns<Item>, ifNone: string): void {
  if (format === 'json') return print(printableJson(items));
  const rowsOf = (shown: [string, (item: Item) => unknown][]): Record<string, unknown>[] =>
    items.map((item) => Object.fromEntries(shown.map(([name, read]) => [name, read(item)])));
  if (format === 'csv') return printCsv(rowsOf(Object.entries(columns)), Object.keys(columns));
  if (items.length === 0) return note(ifNone);
  const filled = Object.entries(columns).filter(([, read]) => items.some((item) => (read(item) ?? '') !== ''));
  print(formatTable(rowsOf(filled), process.stdout.columns));
}

/** Control characters go first: one in front of a formula would hide it from `toCsv`. */
export function printCsv(rows: object[], columns: string[] = [], verbatim = false): void {
  const cleaned = (value: unknown): unknown => (typeof value === 'string' ? printable(value) : value);
  const clean = (row: object): object =>
    Object.fromEntries(Object.entries(row).map(([name, value]) => [printable(name), cleaned(value)]));
  const text = toCsv(rows.map(clean), columns.map(printable), { verbatim });
  if (text !== '') print(text);
}

/** One thing's facts, a line each. Those without a value are left out. */
export function formatFacts(facts: Record<string, string | number | undefined>): string {
  const known = Object.entries(facts).filter(([, value]) => value !== undefined && value !== '');
  const width = Math.max(...known.map(([name]) => name.length));
  return known.map(([name, value]) => `${name.padEnd(width)}  ${oneLine(String(value))}`).join('\n');
}
