import { randomBytes } from 'node:crypto';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { create } from 'tar';
import { afterAll, describe, expect, it } from 'vitest';
import { DUMP, MANIFEST, pack, unpack } from './archive.js';
import { connectionOf } from './database.js';

const root = mkdtempSync(join(tmpdir(), 'tooldrop-archive-'));
const newFolder = () => mkdtempSync(join(root, 'folder-'));
afterAll(() => rmSync(root, { recursive: true }));

const VALID = { format: 1, tooldrop: '0.1.0', createdAt: '2027-01-01T00:00:00.000Z', pgDump: 15 };

async function packed(manifest: object = VALID, dumpName = DUMP): Promise<Buffer> {
  const folder = newFolder();
  writeFileSync(join(folder, MANIFEST), JSON.stringify(manifest));
  writeFileSync(join(folder, dumpName), randomBytes(50_000));
  await pack(folder, `${folder}.tar.gz`);
  return readFileSync(`${folder}.tar.gz`);
}

function opened(bytes: Buffer) {
  const folder = newFolder();
  writeFileSync(`${folder}.tar.gz`, bytes);
  return unpack(`${folder}.tar.gz`, folder);
}

describe('a backup file', () => {
  it('opens when it is whole', async () => expect(await opened(await packed())).toEqual(VALID));

  it.each<[string, () => Promise<Buffer> | Buffer, RegExp]>([
    ['is empty', () => Buffer.alloc(0), /cut short/],
    ['lacks its last byte', async () => (await packed()).subarray(0, -1), /cut short/],
    ['has changed bytes', async () => (await packed()).fill(0, 20_000, 20_008), /is damaged/],
    ['is text', () => Buffer.from('SELECT 1;'), /not a toolDrop backup/],
    ['is gzipped text', () => gzipSync('SELECT 1;'.repeat(200)), /not a toolDrop backup/],
    ['has a wrong manifest', () => packed({ format: 1 }), /no valid manifest/],
    ['has no database', () => packed(VALID, 'other'), /no database\.dump/],
    ['has a later format', () => packed({ format: 2 }), /later toolDrop/],
    ['is of a later version', () => packed({ ...VALID, tooldrop: '99.0.0' }), /later toolDrop/],
  ])('is refused when it %s', async (_, make, message) => {
    await expect(opened(await make())).rejects.toThrow(message);
  });

  it('is refused when an entry leads out of its folder', async () => {
    const [outside, file] = [join(root, 'outside'), join(root, 'escaping.tar.gz')];
    writeFileSync(outside, 'text');
    await create({ file, cwd: newFolder(), gzip: true, preservePaths: true }, ['../outside']);
    rmSync(outside);
    await expect(unpack(file, newFolder())).rejects.toThrow(/not a toolDrop backup/);
    expect(existsSync(outside)).toBe(false);
  });
});

it.each([
  ['postgres://me:p%40ss@db:5/app', 'postgres://me@db:5/app', 'p@ss'],
  ['postgres://me@db/app?password=x&sslmode=no-verify', 'postgres://me@db/app?sslmode=require', 'x'],
  ['postgres://db/app?ssl=true&options=-c%20a', 'postgres://db/app?options=-c%20a&sslmode=require', ''],
])("gives Postgres's programs %s without its password", (given, url, password) => {
  expect(connectionOf(given)).toEqual({ url, password });
});
