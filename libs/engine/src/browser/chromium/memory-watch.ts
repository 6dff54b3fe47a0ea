import { readFileSync } from 'node:fs';
import type { Browser, CDPSession, Page } from 'playwright-core';
import { ToolError } from '#recipes';

const MAX_PROCESS_BYTES = 1_000_000_000;
const LOOK_EVERY_MS = 100;
/** Listing all processes takes a round trip to the browser. */
const LOOKS_A_LISTING = 10;
/** How long after ending a process a crash is put down to that. */
const BLAME_MS = 5000;

const watches = new WeakMap<Browser, MemoryWatch>();

interface Growth {
  upTo: number;
  onExcess(): void;
}

/**
 * Chromium takes in an endless or inflating response for as long as the machine has memory, and says nothing of it
 * meanwhile. So its processes are watched from outside, which needs Linux's /proc.
 */
export class MemoryWatch {
  private readonly growths = new Set<Growth>();
  private mainPid?: number;
  private looks = 0;
  private endedAt = -Infinity;

  private constructor(
    private readonly cdp: CDPSession,
    /** The process that was started, and so the group of all the browser's processes. */
    private readonly group: number,
  ) {}

  static async start(browser: Browser, pid: number | undefined): Promise<void> {
    if (process.platform !== 'linux' || pid === undefined) return;
    const watch = new MemoryWatch(await browser.newBrowserCDPSession(), pid);
    // The first context is the browser's own, and has no pages.
    const timer = setInterval(() => browser.contexts().length > 1 && watch.look(), LOOK_EVERY_MS).unref();
    browser.on('disconnected', () => clearInterval(timer));
    watches.set(browser, watch);
    await watch.checkAll();
  }

  /** Only a browser that this process has started has one. */
  static of(page: Page): MemoryWatch | undefined {
    const browser = page.context().browser();
    return browser ? watches.get(browser) : undefined;
  }

  /** Why a page has just crashed, if it was this watch that ended its process. */
  get causeOfCrash(): ToolError | undefined {
    if (performance.now() - this.endedAt > BLAME_MS) return undefined;
    const detail = `The page made the browser use more than the limit of ${MAX_PROCESS_BYTES / 1e6} MB of memory`;
    return new ToolError('limit_exceeded', detail);
  }

  /** The result of `work`, or `excess` once the main process, which holds paused responses, has grown by `bytes`. */
  unlessGrownBy<T>(bytes: number, work: Promise<T>): Promise<T | 'excess'> {
    return new Promise((resolve, reject) => {
      const growth = { upTo: ownBytesOf(this.mainPid) + bytes, onExcess: () => resolve('excess') };
      this.growths.add(growth);
      void work.then(resolve, reject).finally(() => this.growths.delete(growth));
    });
  }

  private look(): void {
    const bytes = this.growths.size > 0 ? ownBytesOf(this.mainPid) : 0;
    for (const growth of this.growths) if (bytes > growth.upTo && this.growths.delete(growth)) growth.onExcess();
    if (++this.looks % LOOKS_A_LISTING === 0) void this.checkAll();
  }

  private async checkAll(): Promise<void> {
    const { processInfo = [] } = (await this.cdp.send('SystemInfo.getProcessInfo').catch(() => undefined)) ?? {};
    // A browser in a container of its own gives ids that mean other processes here.
    for (const { id, type } of processInfo.filter(({ id }) => groupOf(id) === this.group)) {
      if (type === 'browser') this.mainPid = id;
      if (ownBytesOf(id) <= MAX_PROCESS_BYTES) continue;
      if (type === 'renderer') this.endedAt = performance.now();
      try {
        process.kill(id, 'SIGKILL');
      } catch {
        // It ended in between.
      }
    }
  }
}

/** Resident memory without the program's own files, which its processes share. */
function ownBytesOf(pid: number | undefined): number {
  return Number(/^RssAnon:\s*(\d+)/m.exec(readProc(pid, 'status'))?.[1] ?? 0) * 1024;
}

function groupOf(pid: number): number {
  const stat = readProc(pid, 'stat');
  return Number(stat.slice(stat.lastIndexOf(')') + 2).split(' ')[2]);
}

function readProc(pid: number | undefined, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'latin1');
  } catch {
    return '';
  }
}
