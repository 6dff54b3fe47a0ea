import type { NewEvent } from '../domain/webhook.js';
import type { Changes, RunReport, Snapshot, Watch } from '../domain/watch.js';
import type { RunOutcome } from '../events/watch.repository.js';

/** What a run has found. */
export interface Finding {
  report: Omit<RunReport, 'at' | 'durationMs'>;
  /** Absent if the old one stays. */
  baseline?: Snapshot;
  /** What is to be sent. */
  changes?: Changes;
}

/** The watch's next state, and the events that lead there. */
export function outcomeOf(watch: Watch, { report, baseline, changes }: Finding, began: Date): RunOutcome {
  const { warnings } = report;
  const error = report.error && { code: report.error.code, detail: report.error.detail };
  const subject = { watch: watch.id, tool: watch.tool };
  const failures = error ? watch.failures + 1 : 0;
  const isFailing = error !== undefined && (watch.isFailing || failures >= watch.settings.failAfter);

  const events: NewEvent[] = [];
  if (isFailing && !watch.isFailing) events.push({ type: 'watch.failing', data: { ...subject, failures, error } });
  if (!isFailing && watch.isFailing)
    events.push({ type: 'watch.recovered', data: { ...subject, failures: watch.failures } });
  if (changes) events.push({ type: 'watch.changed', data: { ...subject, ...changes, ...(warnings && { warnings }) } });

  const timing = { at: began.toISOString(), durationMs: Date.now() - began.getTime() };
  return { report: { ...timing, ...report }, baseline, events, failures, isFailing };
}
