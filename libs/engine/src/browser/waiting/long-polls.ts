import { LRUCache } from 'lru-cache';
import type { Exchange } from '../../net/types.js';

const MAX_REQUESTS = 5000;
/** From here on, a page's requests to one endpoint count as one. */
const LAST_TURN = 8;
/** For the whole process, since a tab mostly shows one page. How often each was waited for in vain, unless it ever answered. */
const seen = new LRUCache<string, number | 'answers'>({ max: MAX_REQUESTS });

/** A request to a third party, as it comes again on each of a site's pages. */
export interface Poll {
  key: string;
  isNamedAsPoll: boolean;
}

/** What has been seen of the requests to third parties that a site's pages may leave open. */
export class LongPolls {
  private readonly turns = new Map<string, number>();

  constructor(private readonly site: string) {}

  beginDocument(): void {
    this.turns.clear();
  }

  /** A handshake and the poll after it go to one endpoint, and differ in their turn. A path may hold a session's id. */
  pollOf({ method, url }: Exchange, isNamedAsPoll: boolean): Poll {
    const { origin, pathname } = new URL(url);
    const endpoint = `${method} ${origin}${pathname.replace(/[^/]+/g, (part) => (part.length > 2 && /\d/.test(part) ? '*' : part))}`;
    const turn = Math.min((this.turns.get(endpoint) ?? 0) + 1, LAST_TURN);
    this.turns.set(endpoint, turn);
    return { key: `${this.site} ${endpoint} ${turn}`, isNamedAsPoll };
  }

  /** It has never answered in time. Without a poll's name, once may have been an outage. */
  has({ key, isNamedAsPoll }: Poll): boolean {
    const held = seen.get(key) ?? 0;
    return held !== 'answers' && held >= (isNamedAsPoll ? 1 : 2);
  }

  noteHeld({ key }: Poll): void {
    const held = seen.get(key) ?? 0;
    if (held !== 'answers') seen.set(key, held + 1);
  }

  /** Then it may bring rows another time, so it is waited for from now on. */
  noteAnswered({ key }: Poll): void {
    seen.set(key, 'answers');
  }
}
