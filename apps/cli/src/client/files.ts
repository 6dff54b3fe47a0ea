import { createReadStream } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { addAbortSignal, type Readable } from 'node:stream';
import type { Json } from '#client';
import { parseJson } from '#recipes/json';
import { codeOf, Failure, messageOf } from '../failure.js';
import { note, print, printableJson } from '../terminal/output.js';

const FILE_LIMIT_BYTES = 16 * 1024 * 1024;

/** Reads a JSON file however an editor or a shell saved it. `-` is standard input. */
export async function readJsonFile(path: string, signal?: AbortSignal): Promise<Json> {
  return parseJsonText(await readTextFile(path, signal), nameOf(path));
}

/** The parser's own message would quote the file. */
export async function readSecretJsonFile(path: string, signal?: AbortSignal): Promise<unknown> {
  const text = await readTextFile(path, signal);
  try {
    return JSON.parse(text);
  } catch {
    throw new Failure(`${nameOf(path)} is not valid JSON.`);
  }
}

export async function readTextFile(path: string, signal?: AbortSignal): Promise<string> {
  return decode(await readBytes(path, nameOf(path), signal), nameOf(path));
}

/** An option's value that is either JSON or the name of a file of it. */
export async function readJsonOption(option: string, value: string, signal?: AbortSignal): Promise<Json> {
  return /^\s*[[{]/.test(value) ? parseJsonText(value, option) : readJsonFile(value, signal);
}

export async function writeOrPrint(value: unknown, path: string | undefined): Promise<void> {
  const text = printableJson(value);
  if (path === undefined) return print(text);
  await save(path, `${text}\n`);
}

export async function save(path: string, contents: string | Uint8Array): Promise<void> {
  await writeFile(path, contents).catch((error: unknown) => {
    throw new Failure(`Cannot write ${path}: ${messageOf(error)}`);
  });
}

export function nameOf(path: string): string {
  return path === '-' ? 'Standard input' : path;
}

async function readBytes(path: string, name: string, signal?: AbortSignal): Promise<Buffer> {
  const stream: Readable = path === '-' ? process.stdin : createReadStream(path);
  if (signal) addAbortSignal(signal, stream);
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of stream as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > FILE_LIMIT_BYTES) break;
      chunks.push(chunk);
    }
  } catch (error) {
    throw new Failure(
      `Cannot read ${name}: ${codeOf(error) === 'ENOENT' ? 'there is no such file' : messageOf(error)}.`,
    );
  }
  if (size > FILE_LIMIT_BYTES) throw new Failure(`${name} is larger than ${FILE_LIMIT_BYTES / 1024 / 1024} MiB.`);
  return Buffer.concat(chunks);
}

async function decode(bytes: Buffer, name: string): Promise<string> {
  const { encodingOfFile, textOfFile } = await import('#recipes/file-text');
  const encoding = encodingOfFile(bytes);
  if (encoding === 'windows-1252')
    note(`${name} is not UTF-8, so it is read as Windows-1252. If that is wrong, save it as UTF-8.`);
  return textOfFile(bytes, encoding);
}

export function parseJsonText(text: string, name: string): Json {
  if (text.trim() === '') throw new Failure(`${name} is empty.`);
  try {
    JSON.parse(text); // for its error, which tells where; `parseJson` keeps long ids exact and limits the depth
    return parseJson(text);
  } catch (error) {
    const lineAt = (_: string, position: string): string =>
      `on line ${text.slice(0, Number(position)).split('\n').length}`;
    throw new Failure(
      `${name} is not valid JSON: ${messageOf(error).replace(/(?:in JSON )?at position (\d+).*/, lineAt)}`,
    );
  }
}
