import { pipeline, type Transform } from 'node:stream';
import { createBrotliDecompress, createInflateRaw, createUnzip } from 'node:zlib';
import pLimit from 'p-limit';
import { ToolError } from '#recipes';
import { tooLarge } from '../limits.js';

const MAX_CODINGS = 3;
/** As many as Node has threads for. More would be no faster, and each may be a bomb. */
const inTurn = pLimit(4);

/** Each is given the first bytes, since servers disagree on whether "deflate" has a zlib header. */
const decompressors = new Map<string, (start: Buffer) => Transform>([
  ['gzip', () => createUnzip()],
  ['x-gzip', () => createUnzip()],
  ['br', () => createBrotliDecompress()],
  ['deflate', (start) => ((start[0]! & 0x0f) === 8 ? createUnzip() : createInflateRaw())],
]);

/** Reads a stream, never holding more than `maxBytes` of it. */
export async function readBody(body: AsyncIterable<Buffer>, maxBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > maxBytes) throw tooLarge('the response', maxBytes);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks, size);
}

/** A header's compressions, in the order to undo them. As in browsers, a name that is none ("identity", "UTF-8") is left out. */
export function codingsIn(contentEncoding = ''): string[] {
  const named: string[] = contentEncoding.toLowerCase().match(/[^\s,]+/g) ?? [];
  if (named.length > MAX_CODINGS) throw new ToolError('limit_exceeded', 'the response is compressed too many times');
  const unasked = named.find((coding) => /^(zstd|(x-)?compress)$/.test(coding));
  if (unasked) throw new ToolError('recipe_failed', `the response uses ${unasked}, which was not asked for`);
  return named.filter((coding) => decompressors.has(coding)).reverse();
}

/** Undoes one compression, only as far as its reader goes. So a bomb ends at the reader's limit. */
export async function* decompressed(body: AsyncIterable<Buffer>, coding: string): AsyncIterable<Buffer> {
  const rest = body[Symbol.asyncIterator]();
  const first = await rest.next();
  if (first.done) return;
  const decompressor = decompressors.get(coding)!(first.value);
  decompressor.write(first.value);
  yield* pipeline({ [Symbol.asyncIterator]: () => rest }, decompressor, () => undefined);
}

/** Undoes the compressions of a body that has all arrived. */
export async function decodeBody(sent: Buffer, contentEncoding: string, maxBytes: number): Promise<Buffer> {
  let bytes = sent;
  for (const coding of sent.length > 0 ? codingsIn(contentEncoding) : []) {
    try {
      bytes = await inTurn(() => readBody(decompressors.get(coding)!(bytes).end(bytes), maxBytes));
    } catch (cause) {
      if (cause instanceof ToolError) throw cause;
      throw new ToolError('site_unavailable', `the response's ${coding} data is damaged`, { cause });
    }
  }
  return bytes;
}
