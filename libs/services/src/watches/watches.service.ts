import { Injectable, Logger } from '@nestjs/common';
import { messageOf } from '#recipes';
import { Gate } from '../access/gate.js';
import { hashKey, newFeedToken } from '../access/keys.js';
import { type Caller, demand, isOwn, mayOversee, maySee, type Owned, overseenBy } from '../domain/policy.js';
import { Audit } from '../audit/audit.js';
import { difference } from '../audit/difference.js';
import { CallsService, type Permit } from '../calls/calls.service.js';
import { Config } from '../config/config.js';
import { type Failure, failureOf, ServiceError } from '../errors.js';
import { LOGIN_IS_GONE } from '../domain/health.js';
import type { Listing } from '../database/listing.js';
import { LoginRepository } from '../access/login.repository.js';
import { originOf, parseAddress } from '../webhooks/address.js';
import { EventRepository, type HistoryQuery } from '../events/event.repository.js';
import { Receivers } from '../webhooks/receivers.js';
import type { Address, Format } from '../domain/webhook.js';
import { WebhookRepository } from '../events/webhook.repository.js';
import { type History, WebhooksService } from '../webhooks/webhooks.service.js';
import { Schedules } from './schedules.js';
import { checkSettings, mergeSettings, type SettingsOrder } from './settings.js';
import { type ShownWatch, receiverOf, outlineOf, auditedOf } from './shown-watch.js';
import { nextRunTime, parseTiming, type TimingOrder } from './timing.js';
import type { RunReport, Watch } from '../domain/watch.js';
import { type WatchQuery, WatchRepository, type WatchRunQuery } from '../events/watch.repository.js';

export interface WatchChanges extends TimingOrder, SettingsOrder {
  name?: string;
  /** Without one, or with `""`, changes are only kept for polling. */
  webhook?: string;
  format?: Format;
  /** `true` makes an address for its feed, in place of any earlier one, and `false` revokes it. */
  feed?: boolean;
}

export interface WatchOrder extends WatchChanges {
  tool: string;
}

/** An app manages its own watches, and a person theirs and their apps'. An admin can pause and delete anybody's. */
@Injectable()
export class WatchesService {
  private readonly logger = new Logger(WatchesService.name);

  constructor(
    private readonly config: Config,
    private readonly calls: CallsService,
    private readonly gate: Gate,
    private readonly audit: Audit,
    private readonly logins: LoginRepository,
    private readonly watches: WatchRepository,
    private readonly schedules: Schedules,
    private readonly receivers: Receivers,
    private readonly webhooks: WebhookRepository,
    private readonly events: EventRepository,
    private readonly deliveries: WebhooksService,
  ) {}

  /** The secret is given out this once. */
  async create(caller: Caller, order: WatchOrder): Promise<ShownWatch & { secret: string }> {
    demand(caller, 'watch');
    const settings = mergeSettings(order);
    const { tool, owner } = await this.permit(caller, order.tool, settings.login);
    checkSettings(tool, settings);
    const timing = parseTiming(order);
    const address = (await this.admitReceiver(caller, order)) ?? undefined;
    const { feedHash = null, feedUrl } = this.feedFor(order);

    const name = order.name || null;
    const { id, secret } = await this.watches.add(
      { name, tool: tool.name, ...owner, timing, settings, feedHash },
      address,
    );
    const watch = await this.get(caller, id);
    try {
      await this.schedules.create(watch);
    } catch (cause) {
      await this.watches.remove(id);
      throw new ServiceError('service_unavailable', 'The watch was not made, because Temporal cannot be reached.', {
        cause,
      });
    }
    await this.audit.record(caller, 'watch.created', {
      watch: id,
      name,
      tool: tool.name,
      receiver: originOf(address?.url),
      hasFeed: feedHash !== null,
    });
    return { ...watch, secret, feedUrl };
  }

  async list(caller: Caller, query: WatchQuery): Promise<Listing<ShownWatch>> {
    demand(caller, 'watch');
    const { items, next } = await this.watches.list(overseenBy(caller), query);
    return { items: await this.show(caller, items), next };
  }

  async get(caller: Caller, id: string): Promise<ShownWatch> {
    demand(caller, 'watch');
    const watch = await this.watches.find(id);
    const [shown] = watch && mayOversee(caller, watch) ? await this.show(caller, [watch]) : [];
    if (!shown) throw noSuchWatch(id);
    return shown;
  }

  /** Replaces what is given. A new address ends a pause that the old one caused. */
  async change(caller: Caller, id: string, changes: WatchChanges): Promise<ShownWatch> {
    const { name, webhook, format, feed, every, cron, timeZone, ...order } = changes;
    const before = await this.get(caller, id);
    // Whoever could send it elsewhere would get the rows of any personal login that it comes to run with.
    if (!isOwn(caller, before)) throw new ServiceError('forbidden', 'Only its owner can change a watch.');
    const isRetimed = (every ?? cron ?? timeZone) !== undefined;
    const timing = isRetimed ? parseTiming(changes, before.timing) : undefined;
    // A watch whose tool is gone or switched off can still be renamed, retimed and sent elsewhere.
    const isReset = Object.values(order).some((value) => value !== undefined);
    const login = (order.login ?? before.settings.login) || undefined;
    const tool = isReset ? (await this.permit(caller, before.tool, login)).tool : undefined;
    const address = await this.admitReceiver(caller, { webhook, format }, id);
    const { feedHash, feedUrl } = this.feedFor({ feed });

    await this.watches.edit(id, (watch) => {
      const settings = mergeSettings(order, watch.settings);
      if (tool) checkSettings(tool, settings);
      const pausedBy = address !== undefined && watch.pausedBy === 'receiver' ? null : undefined;
      return { name: name === '' ? null : name, timing, settings, address, pausedBy, feedHash };
    });
    const changed = Object.entries(changes).flatMap(([field, value]) => (value === undefined ? [] : field));
    const after = await this.get(caller, id);
    await this.audit.record(caller, 'watch.changed', {
      watch: id,
      name: after.name,
      tool: after.tool,
      changed,
      receiver: originOf(after.webhook),
      ...difference(auditedOf(before), auditedOf(after)),
    });
    // Until a new question has its baseline, changes to its answer would go unseen.
    const isNewQuestion = (order.input ?? order.login ?? order.limit) !== undefined;
    const isResumed = before.pausedBy !== after.pausedBy;
    if (isRetimed || isResumed || isNewQuestion)
      await this.reschedule(id, !after.pausedBy && (isResumed || isNewQuestion));
    return { ...after, feedUrl };
  }

  /** Events that are pending are still delivered. */
  async pause(caller: Caller, id: string): Promise<ShownWatch> {
    await this.overseen(caller, id);
    await this.watches.edit(id, ({ pausedBy }) => ({ pausedBy: pausedBy ?? 'request' }));
    await this.reschedule(id, false);
    return this.get(caller, id);
  }

  /** Runs at once, and so tells what has changed during the pause. */
  async resume(caller: Caller, id: string): Promise<ShownWatch> {
    if ((await this.get(caller, id)).pausedBy) {
      await this.watches.edit(id, () => ({ pausedBy: null }));
      await this.reschedule(id, true);
    }
    return this.get(caller, id);
  }

  /** Returns before the run, whose outcome will be the watch's `lastRun`. */
  async runNow(caller: Caller, id: string): Promise<ShownWatch> {
    const watch = await this.get(caller, id);
    if (watch.pausedBy) throw new ServiceError('conflict', 'The watch is paused. Resume it, and it runs at once.');
    await this.schedules.trigger(id).catch((cause: unknown) => {
      const detail =
        'The run did not start, because Temporal cannot be reached or has lost the schedule. Try again in a minute.';
      throw new ServiceError('service_unavailable', detail, { cause });
    });
    return watch;
  }

  /** With its history and its pending events. */
  async remove(caller: Caller, id: string): Promise<void> {
    await this.overseen(caller, id);
    // One under a lost key can still be deleted.
    const { name = null, tool = null } = (await this.watches.find(id).catch(() => undefined)) ?? {};
    await this.watches.remove(id);
    await this.audit.record(caller, 'watch.deleted', { watch: id, name, tool });
    await this.reschedule(id, false);
  }

  async changes(caller: Caller, id: string, query: HistoryQuery): Promise<History> {
    return this.deliveries.history(await this.demandOwn(caller, id), query);
  }

  async runs(caller: Caller, id: string, query: WatchRunQuery): Promise<Listing<RunReport>> {
    return this.watches.runsOf(await this.demandOwn(caller, id), query);
  }

  /** Gives the id, which is also that of the watch's webhook. The refusal does not tell whether another's exists. */
  async demandOwn(caller: Caller, id: string): Promise<string> {
    if (maySee(caller, await this.overseen(caller, id))) return id;
    throw new ServiceError('forbidden', "This watch has run with somebody else's personal login.");
  }

  private async overseen(caller: Caller, id: string): Promise<Owned> {
    demand(caller, 'watch');
    const watch = await this.watches.findSchedule(id);
    if (!watch || !mayOversee(caller, watch)) throw noSuchWatch(id);
    return watch;
  }

  private async permit(caller: Caller, name: string, login?: string): Promise<Permit> {
    const permit = this.calls.permit(caller, { tool: name, login });
    await this.calls.checkLogin(caller, permit.tool, login);
    return permit;
  }

  /** Undefined if it stays, and null for none. `id` is of the watch that is changed. */
  private async admitReceiver(
    caller: Caller,
    { webhook: url, format }: WatchChanges,
    id?: string,
  ): Promise<Address | null | undefined> {
    if ((url ?? format) === undefined) return undefined;
    if (url === '') return null;
    const address = parseAddress(
      { url, format },
      'webhook',
      id === undefined ? undefined : await this.webhooks.find(id),
    );
    await this.receivers.admit(caller, address, 'webhook');
    return address;
  }

  /** Only a hash of the address's token is kept. */
  private feedFor({ feed }: WatchChanges): { feedHash?: string | null; feedUrl?: string } {
    if (!feed) return { feedHash: feed === false ? null : undefined };
    const token = newFeedToken();
    return { feedHash: hashKey(token), feedUrl: `${this.config.linkOrigin}/v1/feeds/${token}` };
  }

  /** The change holds without Temporal: a run reads the database first, and the worker mends schedules. */
  private async reschedule(id: string, runsNow: boolean): Promise<void> {
    try {
      await this.schedules.sync(id);
      if (runsNow) await this.schedules.trigger(id);
    } catch (error) {
      this.logger.warn(`The schedule of watch ${id} will be changed later: ${messageOf(error)}`);
    }
  }

  private async show(caller: Caller, watches: Watch[]): Promise<ShownWatch[]> {
    const ids = watches.map(({ id }) => id);
    const [webhooks, pending, logins] = await Promise.all([
      this.webhooks.findAll(ids),
      this.events.countPending(ids),
      this.logins.ids(),
    ]);
    const byId = new Map(webhooks.map((webhook) => [webhook.id, webhook]));
    return watches.map((watch) => ({
      ...(maySee(caller, watch) ? watch : outlineOf(watch)),
      ...receiverOf(byId.get(watch.id), maySee(caller, watch)),
      pendingDeliveries: pending.get(watch.id) ?? 0,
      nextRunAt: watch.pausedBy ? undefined : nextRunTime(watch),
      obstacle: this.obstacleTo(watch, logins),
    }));
  }

  private obstacleTo({ tool, userId, settings }: Watch, logins: Set<string>): Failure | undefined {
    if (settings.login !== undefined && !logins.has(settings.login)) return LOGIN_IS_GONE;
    try {
      const permit = this.calls.permit(this.gate.readmit({ userId, clientId: null }), { tool, login: settings.login });
      const login = permit.login ?? permit.tool.login;
      return login === undefined || logins.has(login) ? undefined : LOGIN_IS_GONE;
    } catch (error) {
      return failureOf(error);
    }
  }
}

function noSuchWatch(id: string): ServiceError {
  return new ServiceError('not_found', `There is no watch with the id "${id.slice(0, 100)}".`);
}
