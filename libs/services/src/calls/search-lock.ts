import { setTimeout as sleep } from 'node:timers/promises';
import { throwIfAborted } from '#engine/net/cancellation';
import type { LockAmongProcesses } from '#engine/runtime/kept-search/turns';
import { ToolError } from '#recipes';
import { AdvisoryLock } from '../database/advisory-lock.js';

const TRY_EVERY_MS = 25;

/** APIs and workers share a login's session, and so the search that a site keeps in it. */
export function searchLock(databaseUrl: string): LockAmongProcesses {
  return async (site, signal) => {
    let lock: AdvisoryLock | undefined;
    try {
      const opened = (lock = await AdvisoryLock.open(databaseUrl, `search at ${site}`));
      while (!(await opened.tryToTake())) {
        throwIfAborted(signal);
        await sleep(TRY_EVERY_MS);
      }
      return () => void opened.close();
    } catch (error) {
      await lock?.close();
      if (error instanceof ToolError) throw error;
      // Reads go on while Postgres is away. No watch or job runs then, and this process still takes turns.
      return () => undefined;
    }
  };
}
