import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { DataSource } from 'typeorm';
import { withOwnPostgres } from '../../apps/cli/src/backup/local-postgres.js';
import { Home } from '../../apps/cli/src/stack/home.js';

/** Lays out a home as `write.mjs` stored it. `facts` are what its release gave out and answered. */
export async function unpackHome(name: string) {
  const folder = join(import.meta.dirname, name);
  const unzipped = (file: string) => gunzipSync(readFileSync(join(folder, file)));
  const { keys, ...facts } = JSON.parse(readFileSync(join(folder, 'facts.json'), 'utf8'));
  const home = new Home(mkdtempSync(join(tmpdir(), 'tooldrop-test-')));
  for (const key of ['operator', 'vault'] as const) home.writeKeys(key, [keys[key]]);
  for (const file of readdirSync(folder).filter((each) => each.startsWith('temporal.'))) {
    writeFileSync(join(home.folder('temporal'), file.replace(/\.gz$/, '')), unzipped(file));
  }
  await withOwnPostgres({ home, env: process.env, report: console.error }, async (url) => {
    const database = await new DataSource({ type: 'postgres', url }).initialize();
    await database.query(unzipped('postgres.sql.gz').toString()).finally(() => database.destroy());
  });
  return { path: home.path, facts };
}
