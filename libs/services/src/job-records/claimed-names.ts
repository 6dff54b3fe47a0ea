import type { EntityManager } from 'typeorm';

/** The names that tools have, or that open builds will give them. No other build can choose one until the transaction ends. */
export async function claimedNames(transaction: EntityManager): Promise<Set<string>> {
  await transaction.query(`SELECT pg_advisory_xact_lock(hashtextextended('names of tools', 0))`);
  // One statement, so that a build which publishes meanwhile is seen as the one or the other.
  const rows = await transaction.query<{ name: string }[]>(
    `SELECT name FROM tools UNION SELECT tool_name FROM jobs WHERE kind = 'build' AND status IN ('running', 'waiting')`,
  );
  return new Set(rows.map(({ name }) => name));
}
