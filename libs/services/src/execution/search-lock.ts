import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import type pg from 'pg';
import { throwIfAborted } from '#engine/net/cancellation';
import type { LockAmongProcesses } from '#engine/runtime/kept-search/turns';
import { openSession } from '../database/connection.js';
import { ServiceError } from '../errors.js';

const TRY_EVERY_MS = 25;
const IDLE_MS = 5000;

// Who wants the site alone first shuts its gate, so that a stream of other runs cannot keep it waiting.
const [GATE, SITE] = ['hashtextextended($1, 1)', 'hashtextextended($1, 0)'];
const ALONE = [GATE, SITE].map((key) => ({ take: `pg_try_advisory_lock(${key})`, free: `pg_advisory_unlock(${key})` }));
const SHARED = [
  {
    take: `CASE WHEN pg_try_advisory_xact_lock_shared(${GATE}) THEN pg_try_advisory_lock_shared(${SITE}) END`,
    free: `pg_advisory_unlock_shared(${SITE})`,
  },
];

/** One connection for all the locks of a process, which takes turns within itself. If it fails, they are all lost. */
class LockSession {
  isOver = false;
  private readonly client: Promise<pg.Client>;
  private readonly inOrder = pLimit(1);
  private users = 0;
  private idle?: NodeJS.Timeout;

  constructor(databaseUrl: string) {
    this.client = openSession(databaseUrl, 'tooldrop-lock', () => this.end());
  }

  /** Keeps it open until the function that it gives is called. */
  use(): () => void {
    this.users++;
    clearTimeout(this.idle);
    return () => {
      if (--this.users === 0) this.idle = setTimeout(() => this.end(), IDLE_MS).unref();
    };
  }

  async holds(test: string, site: string): Promise<boolean> {
    const ask = async (): Promise<pg.QueryResult<{ holds: boolean | null }>> =>
      (await this.client).query(`SELECT ${test} AS holds`, [`search at ${site}`]);
    try {
      return (await this.inOrder(ask)).rows[0]?.holds === true;
    } catch (cause) {
      this.end();
      const detail = `${site} keeps searches in its session, so signed-in calls take turns through Postgres, which does not answer.`;
      throw new ServiceError('service_unavailable', detail, { cause });
    }
  }

  private end(): void {
    this.isOver = true;
    this.client.then((client) => client.end()).catch(() => undefined);
  }
}

/** APIs and workers share a login's session, and so the search that a site keeps in it. */
export function searchLock(databaseUrl: string): LockAmongProcesses {
  let current: LockSession | undefined;
  return async (site, isAlone, signal) => {
    const session = (current = current?.isOver === false ? current : new LockSession(databaseUrl));
    const done = session.use();
    const held: string[] = [];
    const unlock = async (): Promise<void> => {
      await Promise.all(held.map((free) => session.holds(free, site))).finally(done);
    };
    try {
      for (const { take, free } of isAlone ? ALONE : SHARED) {
        while (!(await session.holds(take, site))) {
          throwIfAborted(signal);
          await sleep(TRY_EVERY_MS);
        }
        held.push(free);
      }
      return unlock;
    } catch (error) {
      await unlock();
      throw error;
    }
  };
}
