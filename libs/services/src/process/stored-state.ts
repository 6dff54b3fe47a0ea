import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Gauge, Registry } from 'prom-client';
import { DataSource } from 'typeorm';
import { HAS_LOST_LOGIN } from '../heals/state.repository.js';
import { coalesce } from '../database/coalesce.js';
import { ChangeFeed } from '../database/change-feed.js';

/** Well within Prometheus's default of ten seconds for a scrape. */
const ANSWER_LIMIT_MS = 3000;

interface Figure {
  help: string;
  /** The gauge's one label and all its values, so that a count of none is 0 and not absent. */
  label?: [name: string, ...values: string[]];
  /** Gives the columns `label` and `value`. */
  query: string;
}

const countBy = (label: string, rows: string): string =>
  `SELECT ${label} AS label, count(*) AS value FROM ${rows} GROUP BY 1`;
const ageOfOldest = (column: string, rows: string): string =>
  `SELECT '' AS label, coalesce(extract(epoch FROM now() - min(${column})), 0) AS value FROM ${rows}`;

const PENDING_EVENTS = `webhook_events JOIN webhooks ON webhooks.id = webhook_id WHERE status = 'pending' AND NOT is_gone`;

export const FIGURES: Record<string, Figure> = {
  tools: {
    help: 'Compiled tools.',
    label: ['health', 'healthy', 'unverified', 'healing', 'degraded'],
    query: countBy(
      `CASE WHEN problem IS NOT NULL OR ${HAS_LOST_LOGIN} THEN 'degraded' WHEN heal_job_id IS NOT NULL THEN 'healing'
        WHEN is_verified THEN 'healthy' ELSE 'unverified' END`,
      'tools',
    ),
  },
  jobs_open: {
    help: 'Jobs that wait for a worker, run, or wait for an answer.',
    label: ['state', 'queued', 'running', 'waiting'],
    query: countBy(
      `CASE stage WHEN 'queued' THEN stage ELSE status END`,
      `jobs WHERE status IN ('running', 'waiting')`,
    ),
  },
  oldest_queued_job_seconds: {
    help: 'How long the first job in the queue has waited for a worker.',
    query: ageOfOldest('created_at', `jobs WHERE status = 'running' AND stage = 'queued'`),
  },
  approvals_open: {
    help: 'Approvals that wait for a decision, or are being sent.',
    label: ['status', 'pending', 'sending'],
    query: countBy('status', `approvals WHERE status IN ('pending', 'sending')`),
  },
  watches: {
    help: 'Watches.',
    label: ['state', 'active', 'failing', 'paused'],
    query: countBy(
      `CASE WHEN paused_by IS NOT NULL THEN 'paused' WHEN is_failing THEN 'failing' ELSE 'active' END`,
      'watches',
    ),
  },
  deliveries_pending: { help: 'Events that wait for delivery.', query: countBy(`''::text`, PENDING_EVENTS) },
  oldest_pending_delivery_seconds: {
    help: 'How long the oldest undelivered event has waited.',
    query: ageOfOldest('queued_at', PENDING_EVENTS),
  },
  database_bytes: {
    help: 'The size of the database.',
    query: `SELECT '' AS label, pg_database_size(current_database()) AS value`,
  },
};

const QUERY = Object.entries(FIGURES)
  .map(([name, { query }]) => `SELECT '${name}' AS name, label::text, value::float8 FROM (${query}) AS figure`)
  .join(' UNION ALL ');

/** The gauges that Postgres holds. They are the same whichever API is asked. */
@Injectable()
export class StoredState {
  private readonly read = coalesce(async () => {
    this.text = await textOf(await this.database.query<Row[]>(QUERY));
  });
  private text = '';

  constructor(
    private readonly database: DataSource,
    private readonly feed: ChangeFeed,
  ) {}

  /** In Prometheus's format. Empty while Postgres does not answer, since old figures would mislead. */
  async describe(): Promise<string> {
    if (!this.feed.isConnected) return '';
    const reading = this.read().then(() => this.text);
    return Promise.race([reading, sleep(ANSWER_LIMIT_MS, '', { ref: false })]).catch(() => '');
  }
}

interface Row {
  name: string;
  label: string;
  value: number;
}

function textOf(rows: Row[]): Promise<string> {
  const registry = new Registry();
  for (const [name, { help, label: [label, ...values] = [] }] of Object.entries(FIGURES)) {
    const valueAt = (at: string): number => rows.find((row) => row.name === name && row.label === at)?.value ?? 0;
    const labelNames = label ? [label] : [];
    const gauge = new Gauge({ name: `tooldrop_${name}`, help, labelNames, registers: [registry] });
    if (label) for (const value of values) gauge.set({ [label]: value }, valueAt(value));
    else gauge.set(valueAt(''));
  }
  return registry.metrics();
}
