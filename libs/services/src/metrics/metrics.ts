// What this process counts. No label takes its values from a caller, except `tool`, which `toolLabel` bounds.
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';

export const MAX_TOOL_LABELS = 200;
const CALL_BUCKETS = [0.005, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60];
const STAGE_BUCKETS = [0.1, 0.5, 1, 2.5, 5, 10, 30, 60, 180, 600];

export const registry = new Registry();
const labelledTools = new Set<string>();

function counter<Label extends string>(name: string, help: string, labelNames: Label[] = []): Counter<Label> {
  return new Counter({ name: `tooldrop_${name}_total`, help, labelNames, registers: [registry] });
}

function seconds<Label extends string>(
  name: string,
  help: string,
  labelNames: Label[],
  buckets: number[],
): Histogram<Label> {
  return new Histogram({ name: `tooldrop_${name}_duration_seconds`, help, labelNames, buckets, registers: [registry] });
}

export const metrics = {
  calls: counter('calls', 'Runs of tools, by `ok` or the code of their error.', ['tool', 'strategy', 'via', 'outcome']),
  callSeconds: seconds('call', 'How long runs of tools took, waits for heals included.', ['tool'], CALL_BUCKETS),
  cacheHits: counter('cache_hits', 'Calls that the cache answered.'),
  fallbacks: counter('fallbacks', 'Calls that went to the browser because their recipe failed.', ['tool', 'outcome']),
  droppedRuns: counter('runs_dropped', 'Runs that were never recorded, because Postgres did not keep up.'),
  requests: counter('http_requests', 'Answered requests, by the pattern of their route.', [
    'method',
    'route',
    'status',
  ]),
  jobs: counter('jobs_ended', 'Builds, heals, edits, tests, batches and sign-ins that ended.', ['kind', 'status']),
  stageSeconds: seconds('job_stage', 'How long attempts at a stage of a job took.', ['stage'], STAGE_BUCKETS),
  approvals: counter('approvals', 'Approvals that reached a status.', ['status']),
  watchRuns: counter('watch_runs', 'Runs of watches.', ['outcome']),
  deliveries: counter('delivery_attempts', 'Attempts to deliver a queued event, by `delivered` or `failed`.', [
    'outcome',
  ]),
  pruned: counter('pruned', 'Records that were deleted or emptied because of their age or number.', ['records']),
};

// Prometheus sees no increase in a series that first appears with the value 1, and each of these needs a person.
metrics.approvals.inc({ status: 'unknown' }, 0);

export const GAUGES = {
  mcp_sessions: { help: 'Open MCP sessions.' },
  calls_in_progress: { help: 'Calls and actions that have been admitted and not yet answered.' },
  cache_bytes: { help: 'The size of the cached answers.' },
  site_requests: { help: 'Requests to sites that are `running`, or `waiting` for their turn.', label: 'state' },
  browser_tabs: { help: 'Tabs that are `running`, or `waiting` for their turn.', label: 'state' },
  postgres_up: { help: '1 while this process reaches Postgres.' },
  runs_pending: { help: 'Runs that wait in memory to be recorded.' },
};

/** A value that is read at each scrape. With a label, `read` gives a number for each of its values. */
export function gauge(name: keyof typeof GAUGES, read: () => number | Record<string, number>): void {
  const { help, label = '' }: { help: string; label?: string } = GAUGES[name];
  // A test may make several applications in one process.
  registry.removeSingleMetric(`tooldrop_${name}`);
  new Gauge({
    name: `tooldrop_${name}`,
    help,
    labelNames: label ? [label] : [],
    registers: [registry],
    collect() {
      const found = read();
      if (typeof found === 'number') this.set(found);
      else for (const [value, count] of Object.entries(found)) this.set({ [label]: value }, count);
    },
  });
}

/** The first tools that this process calls go by their names, and all further ones by `other`. */
export function toolLabel(name: string): string {
  if (labelledTools.has(name)) return name;
  if (labelledTools.size >= MAX_TOOL_LABELS) return 'other';
  labelledTools.add(name);
  return name;
}

export function collectProcessMetrics(): void {
  // The default samples the event loop 100 times a second, which an idle process should not pay for.
  collectDefaultMetrics({ register: registry, eventLoopMonitoringPrecision: 100 });
  // Gauges that are named like counters, which Prometheus's linter refuses. Their labelled twins remain.
  for (const kind of ['handles', 'requests', 'resources']) registry.removeSingleMetric(`nodejs_active_${kind}_total`);
}
