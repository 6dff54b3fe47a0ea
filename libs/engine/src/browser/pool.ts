import { ToolError } from '#recipes';
import { throwIfAborted, untilAborted } from '../net/cancellation.js';
import type { Connections } from '../net/http/connections.js';
import type { Identity } from '../net/identity.js';
import type { Limits } from '../net/limits.js';
import { Turns } from '../net/pacing/turns.js';
import type { Access } from '../net/types.js';
import { firstLine, type LaunchOptions, startBrowser, type StartedBrowser } from './chromium/launch.js';
import { type BlankPage, openBlankPage, warmUp } from './context.js';
import { Tab } from './tab.js';
import { WarmTabs } from './warm-tabs.js';

export interface PoolOptions extends LaunchOptions {
  /** Tabs open at once; further runs wait. */
  maxTabs?: number;
  /** Tabs that one browser serves before a fresh one takes over. */
  maxBrowserUses?: number;
  browserIdleMs?: number;
  /** A browser that takes longer to open a tab is taken for frozen. */
  tabOpenMs?: number;
  /** Whether a browser that is in use keeps a blank page ready for the next tab. It does unless this is false. */
  opensAhead?: boolean;
}

export interface Lease {
  tab: Tab;
  release: () => void;
}

interface Instance {
  started: Promise<StartedBrowser>;
  uses: number;
  openTabs: number;
  /** Opened ahead, since that takes as long as a short visit. Like any page, it serves one tab only. */
  spare?: Promise<BlankPage | undefined>;
}

class Frozen extends Error {}

/** One warm browser, started on first use, that lends isolated tabs. A worn one closes when its last tab does. */
export class BrowserPool {
  private readonly slots: Turns;
  private readonly instances = new Set<Instance>();
  private readonly closing = new Set<Promise<void>>();
  private readonly warm = new WarmTabs<Instance>(
    (tab, instance) => void tab.close().then(() => this.giveBack(instance)),
  );
  private current?: Instance;
  private idleTimer?: NodeJS.Timeout;
  private isClosed = false;

  constructor(
    private readonly options: PoolOptions,
    private readonly limits: Limits,
    private readonly connections: Connections,
    private readonly identity: Identity,
  ) {
    this.slots = new Turns('the browser', { concurrency: options.maxTabs ?? 4, requestsPerSecond: null }, limits);
  }

  get load(): { running: number; waiting: number } {
    return { running: this.slots.running, waiting: this.slots.waiting };
  }

  /** The tab closes on `release`, or when the access's signal fires. */
  lend(access: Access): Promise<Lease> {
    const lent = new Promise<Lease>((resolve, reject) => {
      this.slots
        .take({ signal: access.signal, precedence: access.network.precedence, caller: access.network.caller })
        .then(() => this.serve(access, resolve).finally(() => this.slots.giveBack()))
        .catch(reject);
    });
    return untilAborted(access.signal, lent);
  }

  /** Starts the browser for a tab that will soon be asked for. If that fails, that tab's run will say so. */
  prepare(): void {
    if (this.isClosed) return;
    const instance = this.take();
    void instance.started
      .then((started) => this.openAhead(instance, started))
      .catch(() => undefined)
      .finally(() => this.giveBack(instance));
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.idleTimer);
    for (const instance of this.instances) this.shutDown(instance);
    await Promise.all(this.closing);
  }

  /** Holds a slot from opening a tab until it is closed. */
  private async serve(access: Access, deliver: (lease: Lease) => void, isRetry = false): Promise<void> {
    throwIfAborted(access.signal);
    const kept = access.series && (await this.warm.take(access));
    const instance = kept?.owner ?? this.take();
    let started: StartedBrowser | undefined;
    let isKept = false;
    try {
      started = await instance.started;
      this.identity.version = started.browser.version();
      const tab = kept?.tab ?? (await this.open(instance, started, access));
      const released = new Promise<void>((release) => deliver({ tab, release }));
      await untilAborted(access.signal, released).catch(() => undefined);
      isKept = access.series !== undefined && !access.signal.aborted && !this.isClosed;
      if (isKept) this.warm.keep(tab, instance, access);
      else await tab.close();
      this.openAhead(instance, started);
      return;
    } catch (cause) {
      if (cause instanceof ToolError) throw cause;
      // A browser that died or froze while idle has done nothing for this run yet.
      if (isRetry || (started?.browser.isConnected() && !(cause instanceof Frozen))) {
        throw new ToolError('browser_unavailable', `The browser cannot open a tab: ${firstLine(cause)}`, { cause });
      }
    } finally {
      if (!isKept) this.giveBack(instance);
    }
    return this.serve(access, deliver, true);
  }

  /** Playwright sets no limit on this, and a frozen browser would keep every slot. It gets no further tabs. */
  private open(instance: Instance, started: StartedBrowser, access: Access): Promise<Tab> {
    const { tabOpenMs = 30_000 } = this.options;
    return new Promise((resolve, reject) => {
      const opening = this.blankPageOf(instance, started).then((blank) =>
        Tab.open(blank, access, this.limits, this.connections),
      );
      const timer = setTimeout(() => {
        if (this.current === instance) this.current = undefined;
        opening.then((late) => late.close()).catch(() => undefined);
        reject(new Frozen(`it did not answer within ${tabOpenMs / 1000} s`));
      }, tabOpenMs);
      opening.finally(() => clearTimeout(timer)).then(resolve, reject);
    });
  }

  private async blankPageOf(instance: Instance, started: StartedBrowser): Promise<BlankPage> {
    const opened = instance.spare;
    instance.spare = undefined;
    const spare = await opened;
    return spare?.isSound ? spare : openBlankPage(started, this.connections.outbound, this.identity);
  }

  /** Not after a browser's first tab, which is often its only one. */
  private openAhead(instance: Instance, started: StartedBrowser): void {
    if (this.options.opensAhead === false || instance !== this.current || instance.uses < 2 || instance.spare) return;
    const warm = async (blank: BlankPage): Promise<BlankPage> => {
      // A run that is already waiting for it would gain nothing.
      if (instance.spare === spare) await warmUp(blank).catch(() => undefined);
      return blank;
    };
    const spare: Instance['spare'] = (instance.spare = openBlankPage(
      started,
      this.connections.outbound,
      this.identity,
    ).then(warm, () => undefined));
  }

  private take(): Instance {
    if (this.isClosed) throw new ToolError('browser_unavailable', 'The engine is closed');
    clearTimeout(this.idleTimer);
    const instance = (this.current ??= this.start());
    instance.openTabs++;
    if (++instance.uses >= (this.options.maxBrowserUses ?? 200)) this.current = undefined;
    return instance;
  }

  private start(): Instance {
    const instance = { started: startBrowser(this.options), uses: 0, openTabs: 0 };
    const forget = (): void => {
      this.instances.delete(instance);
      if (this.current === instance) this.current = undefined;
    };
    this.instances.add(instance);
    instance.started.then(({ browser }) => browser.on('disconnected', forget), forget);
    return instance;
  }

  private giveBack(instance: Instance): void {
    if (--instance.openTabs > 0) return;
    if (instance !== this.current) this.shutDown(instance);
    else this.idleTimer = setTimeout(() => this.shutDown(instance), this.options.browserIdleMs ?? 300_000).unref();
  }

  private shutDown(instance: Instance): void {
    if (this.current === instance) this.current = undefined;
    if (!this.instances.delete(instance)) return;
    const closed: Promise<void> = instance.started
      .then(({ browser }) => browser.close())
      .catch(() => undefined)
      .finally(() => this.closing.delete(closed));
    this.closing.add(closed);
  }
}
