import { type Page, type Recipe, type ToolDefinition, ToolError } from '#recipes';
import { BrowserPool, type PoolOptions } from '../browser/pool.js';
import type { Tab } from '../browser/tab.js';
import { expectedVersion } from '../browser/chromium/version.js';
import { WriteGuard } from '../browser/requests/write-guard.js';
import { withDeadline } from '../net/cancellation.js';
import { Connections } from '../net/http/connections.js';
import { HttpClient, lowerCased } from '../net/http/http-client.js';
import { ACCEPT_DOCUMENT, Identity } from '../net/identity.js';
import { DEFAULT_LIMITS, type Limits } from '../net/limits.js';
import { Manners } from '../net/manners.js';
import { Outbound } from '../net/connecting/outbound.js';
import type { OutboundSettings } from '../net/connecting/outbound-settings.js';
import { Robots } from '../net/pacing/robots.js';
import { SiteQueues } from '../net/pacing/site-queues.js';
import type { NetworkPolicy } from '../net/types.js';
import { type LockAmongProcesses, SearchTurns } from './kept-search/turns.js';
import { compileRecipe, searchOf } from './program.js';
import type { Resources } from './run.js';
import { Tool } from './tool.js';
import type { Access, LoadedTool, RunOptions, RunResult } from './types.js';

export interface EngineOptions extends PoolOptions {
  limits?: Partial<Limits>;
  outbound?: OutboundSettings;
  lockAmongProcesses?: LockAmongProcesses;
}

export interface FetchRequest {
  url: string;
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  /** A redirect to an address that it refuses is the answer. */
  mayFollow?: (url: URL) => boolean;
  readsWorkbooks?: boolean;
}

const ROBOTS_MS = 10_000;
const GUARDED_BROWSER_IDLE_MS = 60_000;

/** Runs recipes. One engine serves a whole process: it owns the connections and the browser. */
export class Engine {
  readonly outbound: Outbound;
  readonly queues: SiteQueues;
  readonly resources: Resources;
  /** A write guard hears every request of its browser, so guarded tabs do not share one with calls. */
  private readonly guardedBrowsers: BrowserPool;

  constructor(options: EngineOptions = {}) {
    const limits = { ...DEFAULT_LIMITS, ...options.limits };
    this.outbound = new Outbound(options.outbound);
    this.queues = new SiteQueues(limits);
    const connections = new Connections(this.outbound, this.queues);
    const searches = new SearchTurns(options.lockAmongProcesses);
    const identity = new Identity(expectedVersion(options));
    const poolOf = (settings: PoolOptions): BrowserPool => new BrowserPool(settings, limits, connections, identity);
    const robots = new Robots(this.queues, ({ href, origin }, network) => {
      const access = { site: origin, origins: [origin], network, signal: new AbortController().signal };
      const get = (signal: AbortSignal): Promise<Page> =>
        this.fetch({ url: href, mayFollow: () => false }, { ...access, signal });
      return withDeadline(access.signal, ROBOTS_MS, get, this.queues.clockFor(access));
    });
    this.resources = { limits, connections, identity, searches, robots, browsers: poolOf(options) };
    this.guardedBrowsers = poolOf({ browserIdleMs: GUARDED_BROWSER_IDLE_MS, ...options, opensAhead: false });
  }

  /** The tabs of calls and builds, without the guarded ones. */
  get tabs(): { running: number; waiting: number } {
    return this.resources.browsers.load;
  }

  /** Compiles a tool's recipes and schemas once, for any number of calls. */
  load(tool: ToolDefinition): LoadedTool {
    this.noteHabits(tool);
    return new Tool(tool, this.resources);
  }

  /** What a tool's build learned of its site holds for the site's other tools too, before this one is ever loaded. */
  noteHabits({ site, origins, recipe, fallback, checks }: ToolDefinition): void {
    for (const origin of checks?.tooQuickly ? origins : []) {
      const { notices } = this.queues.throttle(origin);
      for (const notice of checks!.tooQuickly!) notices.add(notice);
    }
    if (!checks?.keepsSearch) return;
    for (const each of fallback ? [recipe, fallback] : [recipe]) this.resources.searches.noteKept(site, searchOf(each));
  }

  /** Runs one recipe, without schemas, canary or fallback. */
  async run(recipe: Recipe, options: RunOptions): Promise<RunResult> {
    const run = compileRecipe(recipe, this.resources);
    const clock = this.queues.clockFor(options);
    return withDeadline(options.signal, this.resources.limits.callMs, (signal) => run({ ...options, signal }), clock);
  }

  /** One request with its redirects. Any status is an answer, unless it is a bot challenge. */
  async fetch(
    { url, method = 'GET', headers, body, mayFollow, readsWorkbooks }: FetchRequest,
    access: Access,
  ): Promise<Page> {
    if (!URL.canParse(url)) throw new ToolError('invalid_input', 'The address is not a valid URL');
    const { connections, limits, identity } = this.resources;
    const send = (signal: AbortSignal): Promise<Page> => {
      const client = new HttpClient(
        connections,
        limits,
        { ...access, signal },
        { identity, accept: ACCEPT_DOCUMENT, mayFollow, readsWorkbooks },
      );
      return client.send({ method: method.toUpperCase(), url: new URL(url), headers: lowerCased(headers), body });
    };
    return withDeadline(access.signal, limits.callMs, send, this.queues.clockFor(access));
  }

  /** For one search that begins at `start`. */
  async mannersAt(start: string, network: NetworkPolicy): Promise<Manners> {
    return new Manners(await this.resources.robots.of(new URL(start).origin, network), start);
  }

  /** Lends a tab in a fresh, isolated context until `use` ends or the signal fires. */
  async withTab<T>(access: Access, use: (tab: Tab) => Promise<T>): Promise<T> {
    const { tab, release } = await this.resources.browsers.lend(access);
    try {
      return await tab.whileAlive(use(tab));
    } finally {
      release();
    }
  }

  /** As `withTab`, with a guard that stops whatever could change the site. */
  async withGuardedTab<T>(access: Access, use: (tab: Tab, guard: WriteGuard) => Promise<T>): Promise<T> {
    const { tab, release } = await this.guardedBrowsers.lend(access);
    try {
      const guard = (tab.notices.guard = await tab.whileAlive(WriteGuard.attach(tab.page)));
      guard.uploads = access.uploads ?? [];
      return await tab.whileAlive(use(tab, guard));
    } finally {
      release();
    }
  }

  async close(): Promise<void> {
    await Promise.all([
      this.resources.connections.close(),
      this.resources.browsers.close(),
      this.guardedBrowsers.close(),
    ]);
  }
}
