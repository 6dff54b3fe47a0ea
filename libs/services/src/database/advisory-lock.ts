import pg from 'pg';

const CONNECT_LIMIT_MS = 10_000;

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
    const client = new pg.Client({
      connectionString: databaseUrl,
      application_name: 'tooldrop-lock',
      connectionTimeoutMillis: CONNECT_LIMIT_MS,
    });
    // The holder's next query fails too.
    client.on('error', () => undefined);
    await client.connect();
    return new AdvisoryLock(client, name);
  }

  async tryToTake(): Promise<boolean> {
    const query = 'SELECT pg_try_advisory_lock(hashtextextended($1, 0)) AS taken';
    return (await this.client.query<{ taken: boolean }>(query, [this.name])).rows[0]?.taken === true;
  }

  async close(): Promise<void> {
    await this.client.end().catch(() => undefined);
  }
}
