import { Socket } from 'node:net';
import pg from 'pg';

/** For a statement, and for a transaction that holds its locks and does nothing. */
const WORK_LIMIT_MS = 60_000;
/** For what Postgres can answer without waiting for anyone. */
const ANSWER_LIMIT_MS = 5000;

// By default Postgres keeps the locks of a machine that has vanished for over two hours. These end them within a minute.
const NOTICE_LOST_CLIENT = `
  SET tcp_keepalives_idle = 20;
  SET tcp_keepalives_interval = 5;
  SET tcp_keepalives_count = 4;
  SET tcp_user_timeout = 40000;`;

/** For the pool. Without them a server that falls silent, or a frozen process with a lock, would use it up for good. */
export function poolLimits(limitMs = WORK_LIMIT_MS): object {
  return {
    onConnect: (client: pg.ClientBase) =>
      client.query(`${NOTICE_LOST_CLIENT}
        SET statement_timeout = ${limitMs};
        SET idle_in_transaction_session_timeout = ${limitMs};`),
    // Not `query_timeout`, after which the connection would go back to the pool, perhaps inside its transaction.
    stream: () => endingWhenSilent(limitMs + Math.min(limitMs, ANSWER_LIMIT_MS)),
  };
}

/** A connection outside the pool, for what lasts as long as its session: `LISTEN` and advisory locks. */
export async function openSession(url: string, name: string, onLost: (error: Error) => void): Promise<pg.Client> {
  const client = new pg.Client({
    connectionString: url,
    application_name: name,
    connectionTimeoutMillis: ANSWER_LIMIT_MS,
    query_timeout: ANSWER_LIMIT_MS,
    keepAlive: true,
    keepAliveInitialDelayMillis: 20_000,
  });
  client.on('error', onLost);
  try {
    await client.connect();
    await client.query(NOTICE_LOST_CLIENT);
    return client;
  } catch (error) {
    void client.end().catch(() => undefined);
    throw error;
  }
}

function endingWhenSilent(limitMs: number): Socket {
  const socket = new Socket();
  return socket.setTimeout(limitMs, () => {
    socket.destroy(
      Object.assign(new Error(`Postgres was silent for ${limitMs / 1000} seconds`), { code: 'ETIMEDOUT' }),
    );
  });
}
