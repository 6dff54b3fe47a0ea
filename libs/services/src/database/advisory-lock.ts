import type pg from 'pg';
import { openSession } from './connection.js';

/**
 * A lock among all processes, which Postgres frees if its holder dies. It has a connection of its own: holders that
 * wait for minutes would otherwise use up the pool that they themselves need.
 */
export class AdvisoryLock {
  private constructor(
    private readonly client: pg.Client,
    private readonly name: string,
  ) {}

  static async open(databaseUrl: string, name: string): Promise<AdvisoryLock> {
    // If the connection is lost, the holder's next query fails too.
    return new AdvisoryLock(await openSession(databaseUrl, 'tooldrop-lock', () => undefined), name);
  }

  async tryToTake(): Promise<boolean> {
    const query = 'SELECT pg_try_advisory_lock(hashtextextended($1, 0)) AS taken';
    return (await this.client.query<{ taken: boolean }>(query, [this.name])).rows[0]?.taken === true;
  }

  async close(): Promise<void> {
    await this.client.end().catch(() => undefined);
  }
}
