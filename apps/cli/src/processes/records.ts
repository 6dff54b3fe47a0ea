import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { identify, isRunning, type ProcessIdentity } from './table.js';

export interface ProcessRecord extends ProcessIdentity {
  /** The signal on which it ends cleanly. */
  stopSignal: NodeJS.Signals;
}

/** Notes a process in a file of its own, and returns the file's path. */
export function writeRecord(folder: string, name: string, record: ProcessRecord): string {
  mkdirSync(folder, { recursive: true });
  const file = join(folder, `${name}.${randomUUID()}.json`);
  writeFileSync(`${file}.new`, JSON.stringify(record));
  renameSync(`${file}.new`, file);
  return file;
}

/** The recorded processes that still run. The files of the others are removed. */
export function liveRecords(folder: string): (ProcessRecord & { file: string })[] {
  mkdirSync(folder, { recursive: true });
  const files = readdirSync(folder).filter((name) => name.endsWith('.json'));
  return files.flatMap((name) => {
    const file = join(folder, name);
    const record = readRecord(file);
    if (record && isRunning(record)) return [{ ...record, file }];
    rmSync(file, { force: true });
    return [];
  });
}

/**
 * A lock that ends with its holder. Each contender records itself and then looks for others, so two can both lose but
 * never both win, and nobody has to break a stale lock.
 */
export function tryLock(folder: string): { release(): void } | { holder: number } {
  const own = writeRecord(folder, 'holder', { ...identify(process.pid)!, stopSignal: 'SIGTERM' });
  const release = (): void => rmSync(own, { force: true });
  const other = liveRecords(folder).find(({ file }) => file !== own);
  if (!other) return { release };
  release();
  return { holder: other.pid };
}

function readRecord(file: string): ProcessRecord | undefined {
  try {
    const record = JSON.parse(readFileSync(file, 'utf8')) as ProcessRecord;
    return Number.isInteger(record.pid) && typeof record.started === 'string' ? record : undefined;
  } catch {
    return undefined; // removed meanwhile, or cut short by a power failure
  }
}
