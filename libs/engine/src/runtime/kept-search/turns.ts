import { abortError, throwIfAborted } from '../../net/cancellation.js';

/** Waits until no other process runs a kept search on the site, and gives the way to let them again. */
export type LockAmongProcesses = (site: string, signal: AbortSignal) => Promise<() => void>;

interface Waiter {
  isAlone: boolean;
  enter(): void;
}

interface Line {
  running: number;
  isHeldAlone: boolean;
  waiting: Waiter[];
}

const MAX_REMEMBERED = 10_000;

/** A run has met a request that needs the site to remember its search, and must start again with the site to itself. */
export class NeedsSiteAlone extends Error {}

/**
 * Calls with a login share its session. Where the site keeps the last search there, a run that counts on that has the
 * site to itself: any other signed-in run could replace the search between two of its pages.
 */
export class SearchTurns {
  private readonly lines = new Map<string, Line>();
  /** The searches that were seen to be kept. */
  private readonly kept = new Set<string>();

  constructor(private readonly lockAmongProcesses?: LockAmongProcesses) {}

  isKept(search: string): boolean {
    return this.kept.has(search);
  }

  noteKept(search: string): void {
    if (this.kept.size >= MAX_REMEMBERED) this.kept.clear();
    this.kept.add(search);
  }

  async run<T>(site: string, search: string, signal: AbortSignal, work: (isAlone: boolean) => Promise<T>): Promise<T> {
    if (!this.isKept(search)) {
      try {
        return await this.inTurn(site, false, signal, () => work(false));
      } catch (error) {
        if (!(error instanceof NeedsSiteAlone)) throw error;
        this.noteKept(search);
      }
    }
    return this.inTurn(site, true, signal, async () => {
      const unlock = await this.lockAmongProcesses?.(site, signal);
      return work(true).finally(unlock);
    });
  }

  private async inTurn<T>(site: string, isAlone: boolean, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    throwIfAborted(signal);
    const line = this.lines.get(site) ?? { running: 0, isHeldAlone: false, waiting: [] };
    this.lines.set(site, line);
    await new Promise<void>((resolve, reject) => {
      const leave = (): void => {
        line.waiting.splice(line.waiting.indexOf(waiter), 1);
        reject(abortError(signal));
        this.admit(site, line);
      };
      const waiter = { isAlone, enter: (): void => resolve(signal.removeEventListener('abort', leave)) };
      signal.addEventListener('abort', leave, { once: true });
      line.waiting.push(waiter);
      this.admit(site, line);
    });
    try {
      return await work();
    } finally {
      line.running--;
      this.admit(site, line);
    }
  }

  private admit(site: string, line: Line): void {
    for (let next = line.waiting[0]; next; next = line.waiting[0]) {
      if (line.running > 0 && (next.isAlone || line.isHeldAlone)) return;
      line.waiting.shift();
      line.running++;
      line.isHeldAlone = next.isAlone;
      next.enter();
    }
    if (line.running === 0) this.lines.delete(site);
  }
}
