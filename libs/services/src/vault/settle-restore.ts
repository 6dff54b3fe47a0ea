import { randomBytes } from 'node:crypto';
import type { EntityManager } from 'typeorm';
import { hasTable } from './has-table.js';
import { OPERATOR_ID } from '../domain/policy.js';
import type { Cipher } from './cipher.js';
import type { Failure } from '../errors.js';
import { log } from '../logging/log.js';
import { placeOf } from './sealed-columns.js';

/** An empty table, which `tooldrop restore` makes in the transaction that restores. */
const MARK = 'restored_from_backup';

const MAY_HAVE_BEEN_SENT: Failure = {
  code: 'outcome_unknown',
  detail:
    'toolDrop was restored from a backup in which this call was still open, so it may have been sent since. ' +
    'Look at the site before you call again.',
};

const JOB_WAS_LOST: Failure = {
  code: 'service_unavailable',
  detail: 'toolDrop was restored from a backup that was made while this job ran. Start it again.',
};

export function isRestored(manager: EntityManager): Promise<boolean> {
  return hasTable(manager, MARK);
}

/**
 * A restored database does not know what happened after its backup. So before anything is served, all that might be
 * done a second time is ended, and all that might have been revoked waits for the operator.
 */
export async function settleRestore(transaction: EntityManager, cipher: Cipher): Promise<void> {
  if (!(await isRestored(transaction))) return;
  const count = async (statement: string, ...values: unknown[]): Promise<number> => {
    const query = `WITH changed AS (${statement} RETURNING 1) SELECT count(*)::int FROM changed`;
    return (await transaction.query<{ count: number }[]>(query, values))[0]!.count;
  };

  const ended = {
    approvals: await count(
      `UPDATE approvals SET status = 'unknown', error = $1, ended_at = now() WHERE status IN ('pending', 'sending')`,
      JSON.stringify(MAY_HAVE_BEEN_SENT),
    ),
    // Under one of these, the retry of a call whose Idempotency-Key came after the backup would be sent unasked.
    standingApprovals: await count('DELETE FROM standing_approvals'),
    jobs: await failOpenJobs(transaction, cipher),
    apps: await count('UPDATE clients SET is_paused = true'),
    users: await count('UPDATE users SET is_paused = true WHERE id <> $1 AND removed_at IS NULL', OPERATOR_ID),
    logins: await count('UPDATE logins SET is_paused = true'),
  };
  // The original may still run, in the same Temporal namespace.
  await transaction.query(`UPDATE installation SET origin = 'restored', id = $1`, [randomBytes(6).toString('hex')]);
  // Each of these may have been used up or withdrawn since.
  await transaction.query(`
    DELETE FROM passes;
    UPDATE watches SET feed_hash = NULL;
    DELETE FROM oauth_tokens;
    DELETE FROM oauth_requests;
    UPDATE droplets SET agreed = NULL;
    UPDATE client_requests SET status = 'expired' WHERE status IN ('pending', 'approved');
    UPDATE logins SET asking_job_id = NULL WHERE asking_job_id IS NOT NULL;
    DROP TABLE ${MARK}`);
  await transaction.query(`INSERT INTO audit_log (type, actor, data) VALUES ('backup.restored', 'tooldrop', $1)`, [
    JSON.stringify(ended),
  ]);
  log.warn(
    ended,
    'The database was restored from a backup. What was open has been ended, and people, apps and logins are paused',
  );
}

async function failOpenJobs(transaction: EntityManager, cipher: Cipher): Promise<number> {
  const open = await transaction.query<{ id: string }[]>(`SELECT id FROM jobs WHERE status IN ('running', 'waiting')`);
  for (const { id } of open) {
    const error = await cipher.seal(JOB_WAS_LOST, placeOf('jobs', 'error', id));
    await transaction.query(`UPDATE jobs SET status = 'failed', error = $2, ended_at = now() WHERE id = $1`, [
      id,
      error,
    ]);
  }
  return open.length;
}
