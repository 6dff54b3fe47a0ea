import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { Injectable, Logger } from '@nestjs/common';
import { type Row, ToolError } from '#recipes';
import { Gate } from '../access/gate.js';
import { type Caller, demand } from '../domain/policy.js';
import { CallsService, type Permit } from '../calls/calls.service.js';
import { ChangeFeed } from '../database/change-feed.js';
import { failureOf, traceOf } from '../errors.js';
import { log } from '../logging/log.js';
import { metrics } from '../metrics/metrics.js';
import { compare, type Comparison, countUnconfirmed, isLarge, mayBeTorn, obstacleTo } from './compare.js';
import { isEmpty, narrow } from './conditions.js';
import { keyWarnings } from './keys.js';
import { type Finding, outcomeOf } from './outcome.js';
import { assertWatchable, fieldsOf } from './settings.js';
import type { RunReport, Snapshot, Watch } from '../domain/watch.js';
import { WatchRepository } from '../events/watch.repository.js';

/** A run that an edit or another run has overtaken starts again. */
const MAX_STARTS = 3;
const MAX_READINGS = 3;
/** Lets a fault of a moment pass before a large change is read again. */
const CONFIRM_AFTER_MS = 1000;

interface Reading {
  snapshot: Snapshot;
  version: number;
  isInOnePiece: boolean;
}

/** One run of a watch: calls its tool as its owner, compares, and stores what follows. It may be repeated at any point. */
@Injectable()
export class WatchRunner {
  private readonly logger = new Logger(WatchRunner.name);

  constructor(
    private readonly gate: Gate,
    private readonly feed: ChangeFeed,
    private readonly calls: CallsService,
    private readonly watches: WatchRepository,
  ) {}

  /** Throws only when toolDrop itself could not finish the run. */
  async run(id: string, signal: AbortSignal): Promise<void> {
    for (let start = 1; start <= MAX_STARTS; start++) {
      const watch = await this.watches.find(id);
      if (!watch || watch.pausedBy) return;
      const baseline = await this.watches.baselineOf(id);
      const began = new Date();
      const finding = await this.examine(watch, baseline, signal).catch((error: unknown) => {
        signal.throwIfAborted();
        return this.findingOf(watch, error);
      });
      if (await this.watches.recordRun(watch, outcomeOf(watch, finding, began))) return observe(finding);
    }
  }

  private async examine(watch: Watch, before: Snapshot | undefined, signal: AbortSignal): Promise<Finding> {
    const { settings } = watch;
    const first = await this.read(watch, signal);
    const obstacle = before && obstacleTo(before, first.snapshot, settings);
    if (!before || obstacle) {
      const reading = await this.steadied(first, watch, signal);
      const { snapshot } = reading;
      const warnings = obstacle ? [`${obstacle}, so this run has set a new baseline.`] : [];
      return {
        report: reportOf('baseline', reading, compare(snapshot, snapshot, settings), warnings),
        baseline: snapshot,
      };
    }

    const { reading, comparison } = await this.confirmed(before, first, watch, signal);
    const { changes, warnings } = narrow(comparison.changes, settings);
    const outcome = isEmpty(comparison.changes) ? 'unchanged' : isEmpty(changes) ? 'filtered' : 'changed';
    return {
      report: reportOf(outcome, reading, comparison, warnings),
      baseline: isDeepStrictEqual(before, comparison.baseline) ? undefined : comparison.baseline,
      changes: outcome === 'changed' ? changes : undefined,
    };
  }

  /** Reads again after a large change or a list that may be torn, until two readings in a row have found the same. */
  private async confirmed(
    before: Snapshot,
    first: Reading,
    watch: Watch,
    signal: AbortSignal,
  ): Promise<{ reading: Reading; comparison: Comparison }> {
    const { settings } = watch;
    let comparison = compare(before, first.snapshot, settings);
    let found = comparison.changes;
    let isUnconfirmed = isLarge(countUnconfirmed(found), before);
    if (!isUnconfirmed && (first.isInOnePiece || !mayBeTorn(first.snapshot, found)))
      return { reading: first, comparison };

    for (let count = 1; count < MAX_READINGS; count++) {
      if (isUnconfirmed) await sleep(CONFIRM_AFTER_MS, undefined, { signal });
      const reading = await this.read(watch, signal);
      const obstacle = obstacleTo(before, reading.snapshot, settings);
      if (obstacle) throw new ToolError('site_unavailable', `${obstacle} between two readings`);
      const earlier = found;
      found = compare(before, reading.snapshot, settings).changes;
      // A row is deleted only if two readings lack it.
      const missing = new Set(earlier.deleted);
      comparison = compare(before, reading.snapshot, settings, (row) => missing.has(row));
      isUnconfirmed = isLarge(countUnconfirmed(found, earlier), before);
      if (!isUnconfirmed) return { reading, comparison };
    }
    throw new ToolError('site_unavailable', `${MAX_READINGS} readings in a row have each found other changes`);
  }

  /** A row that a torn or empty baseline lacked would later count as new, so it is read until two readings in a row agree. */
  private async steadied(first: Reading, watch: Watch, signal: AbortSignal): Promise<Reading> {
    let reading = first;
    for (
      let count = 1;
      count < MAX_READINGS && (!reading.isInOnePiece || reading.snapshot.rows.length === 0);
      count++
    ) {
      const before = reading.snapshot;
      reading = await this.read(watch, signal);
      if (isEmpty(compare(before, reading.snapshot, watch.settings).changes)) break;
    }
    return reading;
  }

  private async admit(watch: Watch): Promise<{ owner: Caller; permit: Permit }> {
    await this.feed.catchUpOnRights();
    const owner = this.gate.readmit(watch);
    demand(owner, 'watch');
    const permit = this.calls.permit(owner, { tool: watch.tool, login: watch.settings.login });
    assertWatchable(permit.tool, watch.settings);
    return { owner, permit };
  }

  private async read(watch: Watch, signal: AbortSignal): Promise<Reading> {
    const { input, limit } = watch.settings;
    const { owner, permit } = await this.admit(watch);
    const { tool: asked, login } = permit;
    if (permit.owner.isPrivate && !watch.isPrivate) await this.watches.markPrivate(watch.id);
    const { result, meta } = await this.calls.read(owner, {
      tool: watch.tool,
      input,
      login,
      limit,
      signal,
      via: 'watch',
    });

    // The owner may have lost a right meanwhile. After a wait for a heal, a later version has answered.
    const { tool: latest } = (await this.admit(watch)).permit;
    const tool = meta.version === asked.version ? asked : latest;
    const rows = [result].flat() as Row[];
    const snapshot = {
      rows,
      isRecord: !Array.isArray(result),
      fields: fieldsOf(tool),
      site: tool.definition?.site,
      question: JSON.stringify([
        Object.entries(input).sort(([a], [b]) => (a < b ? -1 : 1)),
        login ?? tool.login,
        limit,
        ...(permit.partLogins ?? []),
      ]),
      ...(meta.hasMore && { cutAt: rows.length }),
    };
    return { snapshot, version: meta.version, isInOnePiece: meta.requests === 1 };
  }

  private findingOf({ id }: Watch, error: unknown): Finding {
    const failure = failureOf(error);
    if (failure.code === 'internal_error') this.logger.error(`Watch ${id} failed: ${traceOf(error)}`);
    return { report: { outcome: 'failed', error: failure } };
  }
}

function observe({ report: { outcome, error } }: Finding): void {
  metrics.watchRuns.inc({ outcome });
  log[error ? 'warn' : outcome === 'changed' ? 'info' : 'debug']({ outcome, code: error?.code }, 'Watch ran');
}

function reportOf(
  outcome: RunReport['outcome'],
  { snapshot: { rows }, version }: Reading,
  { key }: Comparison,
  notes: string[],
): Finding['report'] {
  const warnings = [...notes, ...keyWarnings(rows, key)];
  return { outcome, version, rowCount: rows.length, key, ...(warnings.length > 0 && { warnings }) };
}
