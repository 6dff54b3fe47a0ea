import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, Logger, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import type pg from 'pg';
import { messageOf } from '#recipes';
import { Config } from '../config/config.js';
import { coalesce } from './coalesce.js';
import { openSession } from './connection.js';

const PING_EVERY_MS = 2000;
const RECONNECT_AFTER_MS = 500;
export const CUT_OFF_AFTER_MS = 10_000;

/** The channels that the schema's triggers announce on, and those on which processes tell each other. */
export type Channel = 'catalog' | 'access' | 'jobs' | 'logins' | 'deliveries' | 'peers' | 'writes';

/** What tells who may call which tool, and with which login. */
const RIGHTS: Channel[] = ['access', 'catalog', 'logins'];

/** Without a subject, anything may have changed. */
type Subscriber = (subject?: string) => Promise<void> | void;

/** Tells this process of what any process changed in Postgres. */
@Injectable()
export class ChangeFeed implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly logger = new Logger(ChangeFeed.name);
  private readonly subscribers = new Map<Channel, Subscriber[]>();
  private readonly setUps: ((client: pg.Client) => Promise<void>)[] = [];
  private readonly telling = new Map<Promise<void>, Channel>();
  /** Postgres sends a connection what was announced for it before it answers a query there. */
  private readonly ping = coalesce(async () => {
    if (!this.listening) throw new Error('No connection listens.');
    await this.listening.query('SELECT 1');
  });
  private listening?: pg.Client;
  private readonly closing = new AbortController();
  private following?: Promise<void>;
  private lostAt?: number;

  constructor(private readonly config: Config) {}

  /** Whether what this process holds in memory may have been out of date for too long to be trusted. */
  get isCutOff(): boolean {
    return this.lostAt !== undefined && performance.now() - this.lostAt > CUT_OFF_AFTER_MS;
  }

  get isConnected(): boolean {
    return this.lostAt === undefined;
  }

  /** Subscribe before the start. A subscriber is also called at the start and after each lost connection. */
  subscribe(channel: Channel, subscriber: Subscriber): void {
    this.subscribers.set(channel, [...(this.subscribers.get(channel) ?? []), subscriber]);
  }

  /** For what must last exactly as long as this process hears of changes. Runs on each new connection. */
  onConnection(setUp: (client: pg.Client) => Promise<void>): void {
    this.setUps.push(setUp);
  }

  /** Resolves once the subscribers have taken in all that has been announced so far. */
  async whenTold(): Promise<void> {
    await Promise.all(this.telling.keys());
  }

  /**
   * Resolves once this process has loaded each change of rights that was committed before. No API waits for a worker,
   * so a worker asks this before it acts for somebody. While nothing changes, it costs one empty query.
   */
  async catchUpOnRights(): Promise<void> {
    await this.ping().catch(() => Promise.all(RIGHTS.map((channel) => this.tell(channel))));
    await Promise.all([...this.telling].flatMap(([told, channel]) => (RIGHTS.includes(channel) ? told : [])));
  }

  /** Resolves once every subscriber has loaded. */
  onApplicationBootstrap(): Promise<void> {
    return new Promise((resolve) => {
      this.following = this.follow(resolve);
    });
  }

  async onModuleDestroy(): Promise<void> {
    this.closing.abort();
    await this.following;
  }

  private async follow(onLoaded: () => void): Promise<void> {
    while (!this.closing.signal.aborted) {
      try {
        await this.listenUntilLost(onLoaded);
      } catch (error) {
        if (this.closing.signal.aborted) return;
        if (this.isConnected) this.logger.warn(`Lost Postgres, and will keep trying: ${messageOf(error)}`);
        this.lostAt ??= performance.now();
        await sleep(RECONNECT_AFTER_MS);
      }
    }
  }

  private async listenUntilLost(onLoaded: () => void): Promise<never> {
    const lost = new AbortController();
    const lose = (error: unknown): void => {
      if (!lost.signal.aborted) this.listening = undefined;
      lost.abort(error);
    };
    const client = await openSession(this.config.databaseUrl, 'tooldrop-changes', lose);
    const close = (): void => lost.abort();
    this.closing.signal.addEventListener('abort', close);
    // A subscriber that fails has missed a change, which is mended as a lost connection is: by loading everything.
    client.on('notification', ({ channel, payload }) => void this.tell(channel as Channel, payload).catch(lose));

    try {
      this.closing.signal.throwIfAborted();
      for (const channel of this.subscribers.keys()) await client.query(`LISTEN ${channel}`);
      const loads = [...this.subscribers.keys()].map((channel) => this.tell(channel));
      await Promise.all([...loads, ...this.setUps.map((setUp) => setUp(client))]);
      lost.signal.throwIfAborted();
      this.listening = client;
      this.lostAt = undefined;
      onLoaded();
      for (;;) {
        await sleep(PING_EVERY_MS, undefined, { signal: lost.signal });
        await this.ping();
      }
    } catch (error) {
      throw lost.signal.aborted ? lost.signal.reason : error;
    } finally {
      lose(undefined);
      this.closing.signal.removeEventListener('abort', close);
      void client.end().catch(() => undefined);
    }
  }

  private tell(channel: Channel, subject?: string): Promise<void> {
    const told = this.tellInTurn(channel, subject).finally(() => this.telling.delete(told));
    this.telling.set(told, channel);
    return told;
  }

  private async tellInTurn(channel: Channel, subject?: string): Promise<void> {
    for (const subscriber of this.subscribers.get(channel) ?? []) await subscriber(subject);
  }
}
