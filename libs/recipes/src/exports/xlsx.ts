import { messageOf, ToolError } from '../errors.js';
import { MAX_JSON_VALUES } from '../json/parse.js';
import type { Json, JsonObject } from '../types.js';
import { recordsOf, splitAtHeader, tooManyCells } from './grid.js';

export const MAX_UNPACKED_BYTES = 50_000_000;
const MAX_SHEETS = 20;
const MAX_PARTS = 2000;
/** Deflate makes at most a thousand bytes of one, so this bounds how far past the limit unpacking can get. */
const BYTES_AT_ONCE = 4096;

function tooLarge(what: string): ToolError {
  return new ToolError('limit_exceeded', `the workbook has more than ${what}`);
}

/** The archive without compression. The sizes that it states may be false, so what comes out is counted. */
async function unpacked(bytes: Uint8Array): Promise<{ archive: Uint8Array; sheets: number }> {
  const { Unzip, UnzipInflate, unzipSync, zipSync } = await import('fflate');
  // This reads only the directory, which stands at the end and so shows that nothing is missing.
  unzipSync(bytes, { filter: () => false });
  const parts = new Map<string, Uint8Array[]>();
  let size = 0;
  const unzip = new Unzip((part) => {
    const chunks: Uint8Array[] = [];
    if (!/\.(xml|rels)$/.test(part.name)) return;
    if (parts.set(part.name, chunks).size > MAX_PARTS) throw tooLarge(`${MAX_PARTS} parts`);
    part.ondata = (error, chunk): void => {
      if (error) throw error;
      size += chunk.length;
      chunks.push(chunk);
    };
    part.start();
  });
  unzip.register(UnzipInflate);
  for (let at = 0; at < bytes.length; at += BYTES_AT_ONCE) {
    unzip.push(bytes.subarray(at, at + BYTES_AT_ONCE), at + BYTES_AT_ONCE >= bytes.length);
    if (size > MAX_UNPACKED_BYTES) throw tooLarge(`${MAX_UNPACKED_BYTES / 1e6} MB when it is unpacked`);
  }
  const files = Object.fromEntries([...parts].map(([name, chunks]) => [name, Buffer.concat(chunks)]));
  const sheets = [...parts.keys()].filter((name) => /worksheets\/[^/]+\.xml$/.test(name)).length;
  if (sheets > MAX_SHEETS) throw tooLarge(`${MAX_SHEETS} sheets`);
  return { archive: zipSync(files, { level: 0 }), sheets };
}

/** A workbook's times have no zone, and are kept as fractions of a day. */
function plain(cell: Json | Date | undefined): Json {
  if (!(cell instanceof Date)) return typeof cell === 'string' ? cell.trim() : (cell ?? null);
  return new Date(Math.round(cell.getTime() / 1000) * 1000).toISOString().replace(/(T00:00:00)?\.000Z$/, '');
}

async function sheetsOf(bytes: Uint8Array): Promise<JsonObject> {
  const [{ archive, sheets }, { streamXlsxRows }] = await Promise.all([unpacked(bytes), import('hucre/xlsx')]);
  const workbook: JsonObject = {};
  let cells = 0;
  for (let sheet = 0; sheet < sheets; sheet++) {
    const grid: Json[][] = [];
    for await (const { values } of streamXlsxRows(archive, { sheet, readStyles: true })) {
      if ((cells += values.length + 1) > MAX_JSON_VALUES) throw tooManyCells();
      grid.push(Array.from(values, plain));
    }
    workbook[`sheet${sheet + 1}`] = recordsOf(splitAtHeader(grid));
  }
  return workbook;
}

/** The rows of each sheet as JSON, under `sheet1` and so on: a sheet's own name may change with the inputs. */
export async function workbookAsJson(bytes: Uint8Array): Promise<string> {
  try {
    const workbook = await sheetsOf(bytes);
    // One shared string or header may stand in every row.
    let size = 0;
    return JSON.stringify(workbook, (name, value: Json) => {
      size += name.length + (typeof value === 'string' ? value.length : 0);
      if (size > MAX_UNPACKED_BYTES) throw tooLarge(`${MAX_UNPACKED_BYTES / 1e6} MB of text`);
      return value;
    });
  } catch (cause) {
    if (cause instanceof ToolError) throw cause;
    throw new ToolError('site_unavailable', `the workbook is cut off or damaged: ${messageOf(cause)}`, { cause });
  }
}
