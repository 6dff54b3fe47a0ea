import { setTimeout as sleep } from 'node:timers/promises';
import { ToolError } from '#recipes';
import { untilAborted } from './cancellation.js';

export interface RobotsRules {
  allows(url: string): boolean;
  /** Its `Crawl-delay`, or 0. */
  delayMs: number;
}

/** A page that waits longer for its turn would be given up. */
const MAX_DELAY_MS = 30_000;
const PATHS_SHOWN = 5;

/** Holds one exploration to its site's `robots.txt`. The page that the user has named may be opened, with any query. */
export class Manners {
  private readonly named = new Set<string>();
  private readonly refused = new Set<string>();
  private hasSetOut = false;
  private nextAt = 0;

  constructor(
    private readonly rules: RobotsRules,
    private readonly start: string,
  ) {}

  get hasDelay(): boolean {
    return this.rules.delayMs > 0;
  }

  /** Where the named page has led by itself counts as named. From here on the way is toolDrop's own. */
  setOut(): void {
    this.hasSetOut = true;
  }

  mayOpen(url: URL): boolean {
    if (!this.hasSetOut) this.named.add(url.pathname);
    if (this.named.has(url.pathname) || this.rules.allows(url.href)) return true;
    this.refused.add(url.pathname);
    return false;
  }

  async awaitTurn(signal: AbortSignal): Promise<void> {
    const now = performance.now();
    const at = Math.max(now, this.nextAt);
    this.nextAt = at + Math.min(this.rules.delayMs, MAX_DELAY_MS);
    if (at > now) await untilAborted(signal, sleep(at - now, undefined, { signal }));
  }

  /** Adds to a search's failure what it was kept from. */
  explain(error: unknown): unknown {
    if (this.refused.size === 0 || !(error instanceof ToolError) || error.code !== 'build_failed') return error;
    const paths = [...this.refused].slice(0, PATHS_SHOWN).join(', ');
    const command = `tooldrop sites limit ${new URL(this.start).origin} --own yes`;
    error.message += ` The site's robots.txt kept exploring from ${paths}. If the site is yours, say so: ${command}`;
    return error;
  }
}

export function keptOut({ pathname }: URL): ToolError {
  return new ToolError('forbidden', `robots.txt disallows ${pathname}`);
}
