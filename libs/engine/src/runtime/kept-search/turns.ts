import { abortError, throwIfAborted } from '../../net/cancellation.js';

/** Lets other processes have their turn again. Fails if one of them may have had it meanwhile. */
export type Unlock = () => Promise<void>;

/** Waits until no other process has the site to itself, or with `isAlone` until none has a signed-in run there. */
export type LockAmongProcesses = (site: string, isAlone: boolean, signal: AbortSignal) => Promise<Unlock>;

interface Waiter {
  isAlone: boolean;
  enter(): void;
}

interface Line {
  running: number;
  isHeldAlone: boolean;
  waiting: Waiter[];
}

/** A run has met a request that needs the site to remember its search, and must start again with the site to itself. */
export class NeedsSiteAlone extends Error {}

/**
 * Calls with a login share its session. Where the site keeps the last search there, a run that counts on that has the
 * site to itself: any other signed-in run could replace the search between two of its pages.
 */
export class SearchTurns {
  private readonly lines = new Map<string, Line>();
  /** By site, the searches that were seen to be kept. */
  private readonly kept = new Map<string, Set<string>>();

  constructor(private readonly lockAmongProcesses?: LockAmongProcesses) {}

  isKept(site: string, search: string): boolean {
    return this.kept.get(site)?.has(search) ?? false;
  }

  noteKept(site: string, search: string): void {
    this.kept.set(site, (this.kept.get(site) ?? new Set<string>()).add(search));
  }

  async run<T>(site: string, search: string, signal: AbortSignal, work: (isAlone: boolean) => Promise<T>): Promise<T> {
    if (!this.isKept(site, search)) {
      try {
        return await this.inTurn(site, false, signal, () => work(false));
      } catch (error) {
        if (!(error instanceof NeedsSiteAlone)) throw error;
        this.noteKept(site, search);
      }
    }
    return this.inTurn(site, true, signal, () => work(true));
  }

  /** A write's own reads may search, so it is alone where searches are kept. What it has done stands, even if its turn was lost. */
  async write<T>(site: string, signal: AbortSignal, work: (isAlone: boolean) => Promise<T>): Promise<T> {
    const isAlone = this.kept.has(site);
    let done: Promise<T> | undefined;
    return this.inTurn(site, isAlone, signal, () => (done = work(isAlone))).catch((error: unknown) => {
      if (!done) throw error;
      return done;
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
      // Only a site that keeps searches costs a call the way to the database.
      const unlock = this.kept.has(site) ? await this.lockAmongProcesses?.(site, isAlone, signal) : undefined;
      return await work().finally(unlock);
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
