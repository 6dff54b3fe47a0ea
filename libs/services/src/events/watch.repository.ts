import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager, IsNull, LessThan, LessThanOrEqual, type Repository } from 'typeorm';
import { callerIdOf, type Owned, type Owner } from '../domain/policy.js';
import type { RunStatus } from '../runs/run.repository.js';
import { Cipher } from '../vault/cipher.js';
import { isUuid } from '../database/columns.js';
import { WatchEntity, WatchRunEntity } from '../database/entities/watch.entity.js';
import { ServiceError } from '../errors.js';
import { type Listing, pageOf, type PageRequest } from '../database/listing.js';
import { placeOf } from '../vault/sealed-columns.js';
import { EventRepository } from './event.repository.js';
import type { Address, NewEvent } from '../domain/webhook.js';
import { WebhookRepository } from './webhook.repository.js';
import type { RunReport, Snapshot, Watch, WatchSchedule, WatchSettings } from '../domain/watch.js';

const MAX_WATCHES_PER_OWNER = 200;
const RUNS_KEPT = 200;
const MAX_INTEGER = 2 ** 31 - 1;

const SCHEDULE_COLUMNS = {
  id: true,
  position: true,
  tool: true,
  timing: true,
  pausedBy: true,
  userId: true,
  clientId: true,
  isPrivate: true,
};

export interface WatchQuery extends PageRequest {
  tool?: string;
}

export interface WatchRunQuery extends PageRequest {
  status?: RunStatus;
}

export type NewWatch = Pick<Watch, 'name' | 'tool' | 'timing' | 'settings' | 'feedHash'> & Owned;

export interface WatchEdit extends Partial<Pick<Watch, 'name' | 'timing' | 'settings' | 'pausedBy' | 'feedHash'>> {
  /** `null` removes it. */
  address?: Address | null;
}

/** All that a run leaves behind. */
export interface RunOutcome extends Pick<Watch, 'failures' | 'isFailing'> {
  report: RunReport;
  /** Absent if the old one stays. */
  baseline?: Snapshot;
  events: NewEvent[];
}

@Injectable()
export class WatchRepository {
  private readonly watches: Repository<WatchEntity>;

  constructor(
    private readonly database: DataSource,
    private readonly cipher: Cipher,
    private readonly webhooks: WebhookRepository,
    private readonly events: EventRepository,
  ) {
    this.watches = database.getRepository(WatchEntity);
  }

  async add(watch: NewWatch, address: Address | undefined): Promise<{ id: string; secret: string }> {
    const id = randomUUID();
    const settings = await this.cipher.seal(watch.settings, placeOf('watches', 'settings', id));
    return this.database.transaction(async (manager) => {
      if (callerIdOf(watch) !== null) await assertRoomFor(watch, manager);
      await manager.insert(WatchEntity, { ...watch, id, settings });
      return { id, secret: (await this.webhooks.add({ id, watchId: id }, address, manager))! };
    });
  }

  async find(id: string): Promise<Watch | undefined> {
    const row = isUuid(id) ? await this.watches.findOneBy({ id }) : null;
    return row ? this.open(row) : undefined;
  }

  async findByFeed(feedHash: string): Promise<Watch | undefined> {
    const row = await this.watches.findOneBy({ feedHash });
    return row ? this.open(row) : undefined;
  }

  /** Needs no key of the vault. */
  async findSchedule(id: string): Promise<(WatchSchedule & Owned) | null> {
    return isUuid(id) ? this.watches.findOne({ select: SCHEDULE_COLUMNS, where: { id } }) : null;
  }

  allSchedules(): Promise<WatchSchedule[]> {
    return this.watches.find({ select: SCHEDULE_COLUMNS, order: { position: 'ASC' } });
  }

  all(): Promise<Watch[]> {
    return this.readable({});
  }

  ofTool(tool: string): Promise<Watch[]> {
    return this.readable({ tool });
  }

  /** Newest first. */
  async runsOf(watchId: string, query: WatchRunQuery): Promise<Listing<RunReport>> {
    const { status, cursor, limit } = query;
    const where = {
      watchId,
      ...(status && { hasFailed: status === 'failed' }),
      ...(cursor && { revision: LessThan(Math.min(Number(cursor), MAX_INTEGER)) }),
    };
    const rows = await this.database.manager.find(WatchRunEntity, {
      where,
      order: { revision: 'DESC' },
      take: limit + 1,
    });
    const { items, next } = pageOf(rows, query, ({ revision }) => String(revision));
    const reports = items.map(({ id, report }) =>
      this.cipher.open<RunReport>(report, placeOf('watch_runs', 'report', id)),
    );
    return { items: await Promise.all(reports), next };
  }

  async baselineOf(id: string): Promise<Snapshot | undefined> {
    const row = await this.watches.findOne({ select: { id: true, baseline: true }, where: { id } });
    return row?.baseline ? this.cipher.open<Snapshot>(row.baseline, placeOf('watches', 'baseline', id)) : undefined;
  }

  /** Newest first. */
  async list(owner: { userId?: string; clientId?: string }, query: WatchQuery): Promise<Listing<Watch>> {
    const { tool, cursor, limit } = query;
    const where = {
      ...owner,
      ...(tool && { tool }),
      ...(cursor && { position: LessThan(cursor) }),
    };
    const rows = await this.watches.find({ where, order: { position: 'DESC' }, take: limit + 1 });
    const { items, next } = pageOf(rows, query, ({ position }) => position);
    return { items: await Promise.all(items.map((row) => this.open(row))), next };
  }

  /** `decide` sees the watch as it is while it is locked. A run that is under way starts again. */
  async edit(id: string, decide: (watch: Watch) => WatchEdit): Promise<void> {
    await this.database.transaction(async (manager) => {
      const row = await manager.findOne(WatchEntity, { where: { id }, lock: { mode: 'for_no_key_update' } });
      if (!row) return;
      const { address, settings, ...plain } = decide(await this.open(row));
      const sealed = settings && (await this.cipher.seal(settings, placeOf('watches', 'settings', id)));
      await manager.update(WatchEntity, { id }, { ...plain, settings: sealed, revision: row.revision + 1 });
      if (address !== undefined) await this.webhooks.setAddress(id, address ?? undefined, manager);
      else if (plain.pausedBy === null) await this.webhooks.reopen(id, manager);
    });
  }

  /**
   * Stores the baseline and queues the events, all or nothing. Of two runs that began with the same revision only one
   * gets through, so no change is told twice. Whether this one did.
   */
  async recordRun({ id, revision }: Watch, { report, baseline, events, ...state }: RunOutcome): Promise<boolean> {
    const changes = {
      ...state,
      revision: revision + 1,
      lastRun: await this.cipher.seal(report, placeOf('watches', 'last_run', id)),
      baseline: baseline && (await this.cipher.seal(baseline, placeOf('watches', 'baseline', id))),
      changedAt: report.outcome === 'changed' ? new Date() : undefined,
    };
    const runId = randomUUID();
    const run = {
      id: runId,
      watchId: id,
      revision,
      hasFailed: report.outcome === 'failed',
      report: await this.cipher.seal(report, placeOf('watch_runs', 'report', runId)),
    };
    return this.database.transaction(async (manager) => {
      const { affected } = await manager.update(WatchEntity, { id, revision }, changes);
      if (!affected) return false;
      await manager.insert(WatchRunEntity, run);
      await manager.delete(WatchRunEntity, { watchId: id, revision: LessThanOrEqual(revision - RUNS_KEPT) });
      for (const event of events) await this.events.append(id, event, manager);
      return true;
    });
  }

  /** For good, since its history keeps the rows. */
  async markPrivate(id: string): Promise<void> {
    await this.watches.update({ id }, { isPrivate: true });
  }

  async remove(id: string): Promise<void> {
    await this.watches.delete({ id });
  }

  /** One under a lost key cannot run anyway, and is left out. */
  private async readable(where: { tool?: string }): Promise<Watch[]> {
    const rows = await this.watches.find({ where, order: { position: 'ASC' } });
    return (await Promise.all(rows.map((row) => this.open(row).catch(() => [])))).flat();
  }

  private async open({ settings, lastRun, ...plain }: Omit<WatchEntity, 'baseline'>): Promise<Watch> {
    const { id } = plain;
    return {
      ...plain,
      settings: await this.cipher.open<WatchSettings>(settings, placeOf('watches', 'settings', id)),
      lastRun: lastRun ? await this.cipher.open<RunReport>(lastRun, placeOf('watches', 'last_run', id)) : undefined,
    };
  }
}

async function assertRoomFor({ userId, clientId }: Owner, manager: EntityManager): Promise<void> {
  await manager.query('SELECT FROM users WHERE id = $1 FOR NO KEY UPDATE', [userId]);
  if ((await manager.countBy(WatchEntity, { userId, clientId: clientId ?? IsNull() })) < MAX_WATCHES_PER_OWNER) return;
  throw new ServiceError(
    'conflict',
    `${clientId ? 'An app' : 'A person'} may have ${MAX_WATCHES_PER_OWNER} watches. Delete one first.`,
  );
}
