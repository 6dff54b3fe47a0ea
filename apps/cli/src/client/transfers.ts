import { createHash } from 'node:crypto';
import { createWriteStream, existsSync, openAsBlob, statSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { basename, join, parse } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { ApiError, type Client, isFileProperty, type InputSchema, type JsonObject, type KeptFile } from '#client';
import { Failure, messageOf } from '../failure.js';

/** A site chooses the name, so it never replaces a file that is there. */
function freePathIn(folder: string, given: string): string {
  const { name, ext } = parse(basename(given).replace(/[<>:"\\|?*]/g, '_'));
  for (let count = 0; ; count++) {
    const path = join(folder, count === 0 ? name + ext : `${name} (${count})${ext}`);
    if (!existsSync(path)) return path;
  }
}

export function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;
}

/** Saves a download in a folder, at a path, or with `-` on standard output. Gives where. */
export async function saveDownload(api: Client, file: KeptFile, target = '.'): Promise<string> {
  const bytes = await api.files.read(file.url);
  async function* checked(): AsyncGenerator<Uint8Array> {
    const hash = createHash('sha256');
    for await (const chunk of bytes as unknown as AsyncIterable<Uint8Array>) {
      hash.update(chunk);
      yield chunk;
    }
    if (hash.digest('hex') !== file.sha256) throw new Error('it did not arrive whole');
  }
  const found = target === '-' ? undefined : statSync(target, { throwIfNoEntry: false });
  const path = found?.isDirectory() ? freePathIn(target, file.name) : target;
  const part = `${path}.${process.pid}.part`;
  try {
    if (target === '-') await pipeline(checked, process.stdout, { end: false });
    else if (found && !found.isFile() && !found.isDirectory()) await pipeline(checked, createWriteStream(path));
    else await pipeline(checked, createWriteStream(part, { flags: 'wx' })).then(() => rename(part, path));
  } catch (error) {
    await rm(part, { force: true }).catch(() => undefined);
    throw error instanceof ApiError ? error : new Failure(`Cannot write ${path}: ${messageOf(error)}`);
  }
  return path;
}

function blobAt(path: string): Promise<Blob> {
  if (statSync(path, { throwIfNoEntry: false })?.isFile()) return openAsBlob(path);
  throw new Failure(`Cannot read ${path}: there is no such file.`);
}

/** The input with each path of a file replaced by that file, which is handed to toolDrop first. */
export async function withFiles(api: Client, input: JsonObject, { properties = {} }: InputSchema): Promise<JsonObject> {
  const result = { ...input };
  for (const [name, path] of Object.entries(input)) {
    if (typeof path === 'string' && isFileProperty(properties[name]))
      result[name] = await api.files.add(basename(path), await blobAt(path));
  }
  return result;
}

/** A build's examples, from `NAME=PATH`. */
export async function readExampleFiles(pairs: string[] = []): Promise<JsonObject> {
  const examples: JsonObject = {};
  for (const pair of pairs) {
    const [, name, path] = /^([^=]+)=(.+)$/s.exec(pair) ?? [];
    if (!name || !path) throw new Failure(`--upload takes name=path, not "${pair}".`);
    const bytes = await (await blobAt(path)).arrayBuffer();
    examples[name] = { name: basename(path), base64: Buffer.from(bytes).toString('base64') };
  }
  return examples;
}
