import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { liveRecords } from '../processes/records.js';
import { Part } from '../stack/part.js';
import { localDatabaseUrl, preparePostgres } from '../stack/postgres.js';
import type { Home } from '../stack/home.js';
import type { ServiceContext } from '../stack/service.js';

export function hasDatabase(home: Home): boolean {
  return existsSync(join(home.path, 'postgres/data/PG_VERSION'));
}

/** The address of the Postgres that a running toolDrop has started for this home. */
export function runningDatabaseUrl(home: Home): string | undefined {
  const isRunning = liveRecords(home.records).some(({ file }) => basename(file).startsWith('postgres.'));
  if (!isRunning) return undefined;
  // The file's fourth line is the port.
  const port = readFileSync(join(home.path, 'postgres/data/postmaster.pid'), 'utf8').split('\n')[3];
  return localDatabaseUrl(home.key('postgres'), Number(port));
}

/** Runs the home's Postgres alone, with a new cluster if it has none. Nothing else may use the home meanwhile. */
export async function withOwnPostgres<T>(context: ServiceContext, use: (url: string) => Promise<T>): Promise<T> {
  const release = context.home.claim();
  try {
    const { address, plan } = await (await preparePostgres(context))(false);
    const postgres = new Part(plan, context.home);
    try {
      await postgres.start(context.signal);
      return await use(address);
    } finally {
      await postgres.stop();
    }
  } finally {
    release();
  }
}
