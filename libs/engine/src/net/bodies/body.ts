import { promisify } from 'node:util';
import zlib from 'node:zlib';
import pLimit from 'p-limit';
import { ToolError } from '#recipes';
import { tooLarge } from '../limits.js';

type Decompress = (bytes: Buffer, options: { maxOutputLength: number }) => Promise<Buffer>;

const gunzip = promisify(zlib.gunzip);
const inflate = promisify(zlib.inflate);
const inflateRaw = promisify(zlib.inflateRaw);
const MAX_CODINGS = 3;
/** As many as Node has threads for. More would be no faster, and each may be a bomb. */
const inTurn = pLimit(4);

const decompressors = new Map<string, Decompress>([
  ['gzip', gunzip],
  ['x-gzip', gunzip],
  ['br', promisify(zlib.brotliDecompress)],
  // Servers disagree on whether "deflate" has a zlib header.
  ['deflate', (bytes, options) => (((bytes[0] ?? 0) & 0x0f) === 8 ? inflate : inflateRaw)(bytes, options)],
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

/** Undoes a body's compressions. */
export async function decodeBody(sent: Buffer, contentEncoding: string, maxBytes: number): Promise<Buffer> {
  if (sent.length === 0) return sent;
  let bytes = sent;
  const codings = contentEncoding.toLowerCase().split(',').reverse();
  if (codings.length > MAX_CODINGS) throw new ToolError('limit_exceeded', 'the response is compressed too many times');
  return inTurn(async () => {
    for (const coding of codings) bytes = await decompress(bytes, coding.trim(), maxBytes);
    return bytes;
  });
}

async function decompress(bytes: Buffer, coding: string, maxBytes: number): Promise<Buffer> {
  if (coding === 'zstd') throw new ToolError('recipe_failed', 'the response uses zstd, which was not asked for');
  try {
    // As in browsers, a name that is no compression ("identity", "UTF-8") changes nothing.
    return (await decompressors.get(coding)?.(bytes, { maxOutputLength: maxBytes })) ?? bytes;
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') throw tooLarge('the response', maxBytes);
    throw new ToolError('site_unavailable', `the response's ${coding} data is damaged`, { cause });
  }
}
