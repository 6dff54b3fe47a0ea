import { LRUCache } from 'lru-cache';
import { endpointOf } from './write-rules.js';

const MAX_ENDPOINTS = 2000;
/** For the whole process, since a tab mostly shows one page. */
const seen = new LRUCache<string, 'holds' | 'answers'>({ max: MAX_ENDPOINTS });

/** What has been seen of the third parties' endpoints that a site's pages seem to poll. */
export class LongPolls {
  constructor(private readonly site: string) {}

  /** It was waited for in vain, and has never answered in time. */
  has(url: string): boolean {
    return seen.get(this.keyOf(url)) === 'holds';
  }

  noteHeld(url: string): void {
    if (!seen.has(this.keyOf(url))) seen.set(this.keyOf(url), 'holds');
  }

  /** Then it may bring rows another time, so it is waited for from now on. */
  noteAnswered(url: string): void {
    seen.set(this.keyOf(url), 'answers');
  }

  private keyOf(url: string): string {
    return `${this.site} ${endpointOf(url)}`;
  }
}
