import { toCsv } from '../rows/to-csv.js';
import { toXlsxStream } from '../rows/to-xlsx.js';
import type { BatchItem, BatchResults, Row } from '../types/index.js';

export const RESULT_FORMATS = ['csv', 'xlsx', 'jsonl'] as const;
export type ResultFormat = (typeof RESULT_FORMATS)[number];

type ReadPage = (cursor?: string) => Promise<BatchResults>;

/**
 * A line for each row: its input, its fields, and how the call went. An input that has failed or has no rows has one
 * line, so that none is missing.
 */
export function resultsTable({ items, columns }: Pick<BatchResults, 'items' | 'columns'>): {
  columns: string[];
  rows: Row[];
} {
  const { inputs, fields } = columns;
  const taken = new Set(fields);
  const free = (name: string, prefix: string): string => {
    while (taken.has(name)) name = prefix + name;
    taken.add(name);
    return name;
  };
  const inputNames = inputs.map((input) => free(input, 'input_'));
  const [outcome, detail] = [free('outcome', 'batch_'), free('detail', 'batch_')];
  const pick = (row: Row, names: string[], titles: string[]): Row =>
    Object.fromEntries(names.map((name, at) => [titles[at]!, Object.hasOwn(row, name) ? row[name]! : null]));
  const rows = items.flatMap((item) => {
    const found = [item.result ?? []].flat();
    const how = { [outcome]: outcomeOf(item, found), [detail]: item.error?.detail ?? null };
    const given = pick(item.input, inputs, inputNames);
    return (found.length > 0 ? found : [{}]).map((row) => ({ ...given, ...pick(row, fields, fields), ...how }));
  });
  return { columns: [...inputNames, ...fields, outcome, detail], rows };
}

function outcomeOf({ error, hasMore }: BatchItem, rows: Row[]): string {
  return error?.code ?? (hasMore ? 'has_more' : rows.length > 0 ? 'ok' : 'no_rows');
}

/** The file of an ended batch, piece by piece: `resultsFile((cursor) => client.batches.results(id, { cursor }), 'csv')`. */
export async function* resultsFile(
  readPage: ReadPage,
  format: ResultFormat,
  { verbatim = false } = {},
): AsyncGenerator<string | Uint8Array<ArrayBuffer>, void> {
  const first = await readPage();
  const pages = pagesFrom(first, readPage);
  const { columns } = resultsTable({ ...first, items: [] });
  if (format === 'xlsx') return yield* toXlsxStream(rowsOf(pages), columns);
  if (format === 'csv') yield `${toCsv([], columns, { verbatim })}\r\n`;
  for await (const page of pages) {
    if (format === 'jsonl') yield page.items.map((item) => `${JSON.stringify(item)}\n`).join('');
    else if (page.items.length > 0) yield `${toCsv(resultsTable(page).rows, columns, { verbatim, header: false })}\r\n`;
  }
}

async function* pagesFrom(first: BatchResults, readPage: ReadPage): AsyncGenerator<BatchResults> {
  for (let page = first; ; page = await readPage(page.next)) {
    if (page.pending > 0) throw new Error('The batch is running, so its results are not whole yet.');
    yield page;
    if (page.next === undefined) return;
  }
}

async function* rowsOf(pages: AsyncIterable<BatchResults>): AsyncGenerator<Row[]> {
  for await (const page of pages) yield resultsTable(page).rows;
}
