import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, Logger, type OnModuleDestroy } from '@nestjs/common';
import type pg from 'pg';
import { DataSource } from 'typeorm';
import { messageOf } from '#recipes';
import { RunLog } from '../runs/run-log.js';
import { Catalog } from '../catalog/catalog.js';
import { ChangeFeed, CUT_OFF_AFTER_MS } from '../database/change-feed.js';
import { ModuleDroplets } from '../modules/module-droplets.js';

/** Every API shares it on the connection by which it hears of changes, so its holders are the APIs that can answer. */
const MEMBERS_LOCK = 4747_0002;
const MEMBERS = `SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND classid = 0 AND objid = ${MEMBERS_LOCK}
  AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`;
/** Postgres would keep the connection of a machine that vanished for many minutes, and each change would wait for it. */
const SILENCE_LIMIT = '15s';
const ANSWER_LIMIT_MS = 5000;
const RECOUNT_EVERY_MS = 250;
/** After an outage of Postgres, the others are back within this time of this one. */
const REJOIN_MS = 1000;

type Wish = { topic: 'changes' | 'runs' } | { topic: 'module'; id: string };

/** A message without a wish says that the one with its token is met. */
interface Message {
  token: string;
  from: number;
  wish?: Wish;
}

/**
 * Lets an API wait for the others, so that a caller gets the same answer from all of them. The waiting falls to
 * whoever changes something, and a call pays nothing. No method throws, or waits long for an API that hangs.
 */
@Injectable()
export class Peers implements OnModuleDestroy {
  private readonly logger = new Logger(Peers.name);
  private readonly listeners = new Map<string, (from: number) => void>();
  /** The id that Postgres gave to this API's connection. */
  private ownId = 0;
  private rejoinedAt = -Infinity;
  private isClosing = false;

  constructor(
    private readonly feed: ChangeFeed,
    private readonly database: DataSource,
    private readonly catalog: Catalog,
    private readonly modules: ModuleDroplets,
    private readonly runLog: RunLog,
  ) {
    feed.onConnection((client) => this.join(client));
    feed.subscribe('peers', (text) => {
      if (text) this.hear(text).catch((error: unknown) => this.logger.debug(messageOf(error)));
    });
  }

  /** Resolves once the others have loaded all that was committed before. */
  spreadChanges(): Promise<void> {
    return this.ask({ topic: 'changes' });
  }

  /** Also waits for the others' processes of this module to start. */
  spreadDroplet(id: string): Promise<void> {
    return this.ask({ topic: 'module', id });
  }

  /** Resolves once the others have stored the runs that they have answered. */
  collectRuns(): Promise<void> {
    return this.ask({ topic: 'runs' });
  }

  onModuleDestroy(): void {
    this.isClosing = true;
  }

  private async join(client: pg.Client): Promise<void> {
    await client.query(`SET idle_session_timeout = '${SILENCE_LIMIT}'`);
    const query = `SELECT pg_backend_pid() AS pid, pg_advisory_lock_shared(${MEMBERS_LOCK})`;
    const { rows } = await client.query<{ pid: number }>(query);
    if (this.ownId !== 0) this.rejoinedAt = performance.now();
    this.ownId = rows[0]!.pid;
  }

  /** If Postgres goes away right after a change, this ends when it is back, or when the others refuse apps anyway. */
  private async ask(wish: Wish): Promise<void> {
    const deadline = performance.now() + (wish.topic === 'runs' ? 0 : CUT_OFF_AFTER_MS + REJOIN_MS);
    for (;;) {
      try {
        return await this.askOnce(wish);
      } catch (error) {
        if (this.isClosing || performance.now() >= deadline) return this.logger.debug(messageOf(error));
        await sleep(RECOUNT_EVERY_MS);
      }
    }
  }

  private async askOnce(wish: Wish): Promise<void> {
    const rejoiningMs = this.rejoinedAt + REJOIN_MS - performance.now();
    if (rejoiningMs > 0) await sleep(rejoiningMs);
    const [token, from] = [randomUUID(), this.ownId];
    const awaited = new Set(await this.othersThan(from));
    if (awaited.size === 0) return;

    const allAnswered = new Promise<true>((resolve) => {
      this.listeners.set(token, (peer) => awaited.delete(peer) && awaited.size === 0 && resolve(true));
    });
    try {
      await this.say({ token, from, wish });
      const deadline = performance.now() + ANSWER_LIMIT_MS;
      while (!(await Promise.race([allAnswered, sleep(RECOUNT_EVERY_MS, false, { ref: false })]))) {
        const alive = await this.othersThan(from);
        for (const id of awaited) if (!alive.includes(id)) awaited.delete(id);
        if (awaited.size === 0) return;
        if (performance.now() > deadline) {
          return this.logger.warn(`Another API did not catch up within ${ANSWER_LIMIT_MS / 1000} seconds.`);
        }
      }
    } finally {
      this.listeners.delete(token);
    }
  }

  private async hear(text: string): Promise<void> {
    const { token, from, wish } = JSON.parse(text) as Message;
    if (from === this.ownId) return;
    if (!wish) return this.listeners.get(token)?.(from);
    await this.meet(wish);
    await this.say({ token, from: this.ownId });
  }

  private async meet(wish: Wish): Promise<void> {
    if (wish.topic === 'runs') return this.runLog.flush();
    // Postgres delivers in the order of commits, so every earlier change has been announced here.
    await this.feed.whenTold();
    const module = wish.topic === 'module' ? this.modules.find(wish.id) : undefined;
    if (!module) return;
    module.retryIfFailed();
    await this.modules.whenStarted([module]);
    await this.catalog.refresh();
  }

  private async othersThan(ownId: number): Promise<number[]> {
    const members = (await this.database.query<{ pid: number }[]>(MEMBERS)).map(({ pid }) => pid);
    if (!members.includes(ownId)) throw new Error('This API has lost its connection, as the others may have.');
    return members.filter((pid) => pid !== ownId);
  }

  private async say(message: Message): Promise<void> {
    await this.database.query(`SELECT pg_notify('peers', $1)`, [JSON.stringify(message)]);
  }
}
