import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import iconv from 'iconv-lite';
import { expect, it } from 'vitest';
import { scratchFolder } from '../testing/scratch.js';
import { readJsonFile, readJsonOption } from './files.js';

const ROWS = [{ customer: 'Café Léon', total: '12 €' }];
const TEXT = JSON.stringify(ROWS, null, 2).replaceAll('\n', '\r\n');

function saved(content: Buffer | string) {
  const file = join(scratchFolder(), 'sample.json');
  writeFileSync(file, content);
  return file;
}

it.each([
  ['utf-8', false],
  ['utf-8', true],
  ['utf-16le', false],
  ['utf-16le', true],
  ['utf-16be', false],
  ['utf-16be', true],
  ['windows-1252', false],
] as const)('reads %s with CRLF (byte order mark: %s)', async (encoding, addBOM) => {
  expect(await readJsonFile(saved(iconv.encode(TEXT, encoding, { addBOM })))).toEqual(ROWS);
});

it('takes JSON or a file name, and keeps a long id exact', async () => {
  expect(await readJsonOption('--sample', ' {"id": 12345678901234567890}')).toEqual({ id: '12345678901234567890' });
  expect(await readJsonOption('--sample', saved(TEXT))).toEqual(ROWS);
});

it('names the file and what is wrong with it', async () => {
  await expect(readJsonFile(saved('{\n  "a": 1\n  "b": 2\n}'))).rejects.toThrow(
    /sample.json is not valid JSON.* on line 3/,
  );
  await expect(readJsonFile(saved(' \n'))).rejects.toThrow('sample.json is empty');
  await expect(readJsonFile(saved(Buffer.alloc(17 * 1024 * 1024)))).rejects.toThrow('larger than 16 MiB');
  await expect(readJsonFile(saved('['.repeat(100_000) + ']'.repeat(100_000)))).rejects.toThrow(/deep|nest/);
  await expect(readJsonFile('missing.json')).rejects.toThrow('Cannot read missing.json: there is no such file');
});
