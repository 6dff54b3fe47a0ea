import { createReadStream, existsSync } from 'node:fs';
import { open, readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import semver from 'semver';
import { create, extract } from 'tar';
import { z } from 'zod';
import { codeOf, Failure, messageOf } from '../failure.js';
import { packageVersion } from '../settings.js';

export const FORMAT = 1;
export const MANIFEST = 'manifest.json';
export const DUMP = 'database.dump';

const manifestSchema = z.object({
  format: z.number(),
  /** The version that made it. */
  tooldrop: z.string().refine((text) => semver.valid(text)),
  createdAt: z.iso.datetime(),
  pgDump: z.int(),
  /** Of the newest key, unless whoever made the backup had none. */
  vaultKeyId: z.string().optional(),
});

export type Manifest = z.infer<typeof manifestSchema>;

/** A backup is a gzipped tar of a folder, so that it can be read without toolDrop. */
export async function pack(folder: string, file: string): Promise<void> {
  await create({ file, cwd: folder, gzip: { level: 3 }, portable: true, strict: true }, await readdir(folder));
  const written = await open(file, 'r+');
  try {
    await written.chmod(0o600);
    await written.sync();
  } finally {
    await written.close();
  }
}

export async function unpack(file: string, folder: string, signal?: AbortSignal): Promise<Manifest> {
  await verify(file, signal);
  try {
    // Strict: an entry that leads out of the folder is an error, and is not merely left out.
    await extract({ file, cwd: folder, strict: true, preserveOwner: false });
  } catch (error) {
    if (codeOf(error) === 'ENOSPC') throw new Failure(`There is no room in ${folder} to unpack the backup.`);
    throw new Failure(`${file} is not a toolDrop backup: ${messageOf(error)}.`);
  }
  const found = await readFile(join(folder, MANIFEST), 'utf8')
    .then((text) => JSON.parse(text) as Partial<Manifest> | null)
    .catch(() => null);
  const { data: manifest } = manifestSchema.safeParse(found);
  if (Number(found?.format) > FORMAT || (manifest && semver.gt(manifest.tooldrop, packageVersion()))) {
    throw new Failure(`${file} was made by a later toolDrop than this one (${packageVersion()}). Upgrade first.`);
  }
  if (!manifest) throw new Failure(`${file} is not a toolDrop backup: it has no valid ${MANIFEST}.`);
  if (!existsSync(join(folder, DUMP))) throw new Failure(`${file} is not a whole backup: it has no ${DUMP}.`);
  return manifest;
}

/** Reads it to its end, where gzip keeps the length and the checksum of all that it holds. */
async function verify(file: string, signal?: AbortSignal): Promise<void> {
  try {
    const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
    await pipeline(createReadStream(file), createGunzip(), nowhere, { signal });
  } catch (error) {
    signal?.throwIfAborted();
    const message = messageOf(error);
    if (!codeOf(error)?.startsWith('Z_')) throw new Failure(`Cannot read ${file}: ${message}.`);
    if (message === 'incorrect header check') throw new Failure(`${file} is not a toolDrop backup: it is not gzipped.`);
    const how = codeOf(error) === 'Z_BUF_ERROR' ? 'it is cut short' : message;
    throw new Failure(`${file} is damaged (${how}). Nothing was restored.`);
  }
}
