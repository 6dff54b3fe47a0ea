import { createHash } from 'node:crypto';
import { type Download, type Row, ToolError } from '#recipes';
import type { FileHead } from '../../net/bodies/file-names.js';
import { tooLarge } from '../../net/limits.js';
import type { Run } from '../run.js';
import type { FileStore } from '../types.js';
import { standsIn } from './stand-ins.js';

export interface Arriving extends FileHead {
  isOffered: boolean;
  /** As far as it is announced. */
  size?: number;
  bytes: AsyncIterable<Buffer>;
}

/** A file's row, or the start of what came in its place. */
export type Taken = { row: Row } | { standIn: Buffer };

/** Enough to hold a sign-in form. */
const START_BYTES = 256 * 1024;

/** Its cause is the store's own, and nothing that the site did. */
export class StoreFailure extends Error {}

/** Counts bytes, and stops once there are more than `most`. */
export async function discard(bytes: AsyncIterable<Buffer>, most = Infinity): Promise<number> {
  let size = 0;
  for await (const chunk of bytes) if ((size += chunk.length) > most) break;
  return size;
}

async function keep(file: FileHead, bytes: AsyncIterable<Buffer>, store?: FileStore): Promise<string | null> {
  if (!store) return discard(bytes).then(() => null);
  let ofSource: unknown;
  async function* watched(): AsyncGenerator<Buffer> {
    try {
      yield* bytes;
    } catch (error) {
      throw (ofSource = error);
    }
  }
  return store(file, watched()).catch((cause: unknown) => {
    throw cause === ofSource ? cause : new StoreFailure('The file was not kept', { cause });
  });
}

/**
 * Holds only the start of a file in memory. A run that wants no fields reads no further. `checkEnd` may still refuse
 * the file before it is kept.
 */
export async function takeFile(
  { name, mediaType, isOffered, size: announced = 0, bytes }: Arriving,
  example: Download,
  { options, limits }: Pick<Run, 'options' | 'limits'>,
  checkEnd?: (size: number) => Promise<void>,
): Promise<Taken> {
  const source = bytes[Symbol.asyncIterator]();
  const first: Buffer[] = [];
  for (let size = 0; size < START_BYTES; size += first.at(-1)!.length) {
    const next = await source.next();
    if (next.done) break;
    first.push(next.value);
  }
  const start = Buffer.concat(first);
  if (standsIn({ name, mediaType, isOffered, start }, example)) return { standIn: start };
  if (options.fields?.length === 0)
    return { row: { name, mediaType, isDisguised: standsIn({ name, mediaType, isOffered, start }, { mediaType }) } };

  const hash = createHash('sha256');
  const row = { name, mediaType, size: 0, sha256: '' };
  async function* measured(): AsyncGenerator<Buffer> {
    for (let next: IteratorResult<Buffer> = { value: start }; !next.done; next = await source.next()) {
      row.size += next.value.length;
      if (Math.max(row.size, announced) > limits.fileBytes) throw tooLarge('the file', limits.fileBytes);
      hash.update(next.value);
      yield next.value;
    }
    row.sha256 = hash.digest('hex');
    if (row.sha256 === example.placeholder)
      throw new ToolError('not_found', 'the site gives the stand-in that it has for any missing file');
    await checkEnd?.(row.size);
  }
  const url = await keep({ name, mediaType }, measured(), options.files);
  return { row: { ...row, url } };
}
