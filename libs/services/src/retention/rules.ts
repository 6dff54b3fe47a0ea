import type { RetentionSettings } from '../config/operation-settings.js';

/** Callers are promised that an `Idempotency-Key` is remembered for as long, whatever the settings say. */
const IDEMPOTENCY_DAYS = 30;
/** An event that is still pending after a day waits for its webhook to get a new address. */
const UNDELIVERED_DAYS = 30;

const BATCH = 5000;
/** A capture can hold megabytes. */
const HEAVY_BATCH = 50;

export interface Rule {
  /** What it removes, for the log and the metrics. */
  records: string;
  /** Removes at most `batchSize` of them. */
  statement: string;
  batchSize: number;
}

interface Plan {
  table: string;
  key?: string;
  /** Joined to the table for the sake of `where`. */
  join?: string;
  where: string;
  /** The statement's start, where it is not a deletion. */
  action?: string;
  batchSize?: number;
}

const OF_JOB = { table: 'captures', key: 'job_id', join: 'JOIN jobs ON jobs.id = job_id', batchSize: HEAVY_BATCH };

/** A heal starts from the request and the report of the build behind its version. */
const IS_BEHIND_VERSION = `(EXISTS (SELECT FROM versions WHERE versions.job_id = jobs.id)
  OR jobs.id IN (SELECT build_job_id FROM versions WHERE build_job_id IS NOT NULL))`;

/** A tool's health names its last heal and its last test. */
const IS_LATEST_OF_TOOL = `(kind IN ('heal', 'test') AND EXISTS (SELECT FROM tools WHERE name = jobs.tool_name)
  AND NOT EXISTS (SELECT FROM jobs later
    WHERE later.tool_name = jobs.tool_name AND later.kind = jobs.kind AND later.position > jobs.position))`;

const WORKING_DATA = ['capture', 'draft', 'evidence', 'validated', 'screenshot', 'picture'];

/** What is open has no end, and so is never older than anything. */
export function rulesOf(keep: RetentionSettings): Rule[] {
  return [
    // Each takes its pieces with it.
    rule('files', { table: 'files', where: 'expires_at < now()', batchSize: 5 }),
    rule('runs', { table: 'runs', where: olderThan('started_at', keep.runDays) }),
    rule('runs', { table: 'runs', where: `id <= (SELECT max(id) FROM runs) - ${keep.runCount}` }),
    rule('captures', { ...OF_JOB, where: `${olderThan('ended_at', keep.captureDays)} AND NOT ${IS_BEHIND_VERSION}` }),
    rule('published_captures', {
      ...OF_JOB,
      action: `UPDATE captures SET ${WORKING_DATA.map((column) => `${column} = NULL`).join(', ')}`,
      where: `${olderThan('ended_at', keep.publishedCaptureDays)} AND ${IS_BEHIND_VERSION}
        AND num_nonnulls(${WORKING_DATA.join(', ')}) > 0`,
    }),
    // Each takes up to 10,000 results with it.
    rule('batches', { ...OF_JOB, table: 'batches', where: olderThan('ended_at', keep.batchDays), batchSize: 1 }),
    rule('jobs', {
      table: 'jobs',
      batchSize: HEAVY_BATCH,
      where: `${olderThan('ended_at', keep.jobDays)} AND NOT ${IS_BEHIND_VERSION} AND NOT ${IS_LATEST_OF_TOOL}
        AND NOT EXISTS (SELECT FROM tools WHERE heal_job_id = jobs.id)
        AND NOT EXISTS (SELECT FROM logins WHERE build_job_id = jobs.id)`,
    }),
    rule('approvals', {
      table: 'approvals',
      where: `${olderThan('ended_at', keep.approvalDays)}
        AND (key_hash IS NULL OR ${olderThan('ended_at', IDEMPOTENCY_DAYS)})`,
    }),
    rule('events', {
      table: 'webhook_events',
      where: `${olderThan('queued_at', keep.eventDays)}
        AND (status <> 'pending' OR ${olderThan('queued_at', UNDELIVERED_DAYS)})`,
    }),
    rule('events', {
      table: 'webhook_events',
      join: 'JOIN webhooks ON webhooks.id = webhook_id',
      where: `status <> 'pending' AND webhook_events.sequence <= webhooks.sequence - ${keep.eventCount}`,
    }),
    rule('audit', { table: 'audit_log', where: olderThan('created_at', keep.auditDays) }),
  ];
}

/** A row that somebody holds is left for the next round, so that retention waits for nobody. */
function rule(records: string, plan: Plan): Rule {
  const { table, key = 'id', join = '', where, action = `DELETE FROM ${table}`, batchSize = BATCH } = plan;
  const batch = `SELECT ${table}.${key} FROM ${table} ${join} WHERE ${where}
    LIMIT ${batchSize} FOR UPDATE OF ${table} SKIP LOCKED`;
  return { records, batchSize, statement: `${action} WHERE ${key} = ANY (ARRAY(${batch}))` };
}

function olderThan(column: string, days: number): string {
  return days === Infinity ? 'false' : `${column} < now() - interval '${days} days'`;
}
