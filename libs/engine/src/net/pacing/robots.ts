import { createRequire } from 'node:module';
import { LRUCache } from 'lru-cache';
import { type Page, ToolError } from '#recipes';
import { bare, isLoopbackHost, publicAddressOf } from '../connecting/address-guard.js';
import type { RobotsRules } from '../manners.js';
import { isRedirect } from '../redirects.js';
import type { SiteQueues } from './site-queues.js';
import type { NetworkPolicy } from '../types.js';

/** One request without a session, whose redirect is not followed. */
type Get = (url: URL, network: NetworkPolicy) => Promise<Page>;

type Parse = (
  url: string,
  text: string,
) => {
  isDisallowed(url: string, agent: string): boolean | undefined;
  getCrawlDelay(agent: string): number | undefined;
};

// Its own types declare a default export that it does not have.
const parse = createRequire(import.meta.url)('robots-parser') as Parse;

const AGENT = 'toolDrop';
const EVERYTHING: RobotsRules = { allows: () => true, delayMs: 0 };
const NOTHING: RobotsRules = { allows: () => false, delayMs: 0 };
// As RFC 9309 has them.
const MAX_REDIRECTS = 5;
const MAX_LENGTH = 512_000;
const KEPT_MS = 24 * 3600_000;
const ASKED_AGAIN_MS = 60_000;

function rulesIn(origin: string, text: string): RobotsRules {
  const file = parse(`${origin}/robots.txt`, text.slice(0, MAX_LENGTH));
  const delayMs = Math.max(0, file.getCrawlDelay(AGENT) ?? 0) * 1000;
  return { allows: (url) => !file.isDisallowed(url, AGENT), delayMs };
}

/** A name that only a proxy can resolve counts as public. */
function isPublicHost(host: string): Promise<boolean> {
  return publicAddressOf(bare(host)).then(
    () => true,
    (error: unknown) => !(error instanceof ToolError),
  );
}

/** What sites ask of programs that pick their own way. Sites on a private network, and the operator's own, ask nothing. */
export class Robots {
  private readonly known = new LRUCache<string, Promise<RobotsRules>>({ max: 200, ttl: KEPT_MS });

  constructor(
    private readonly queues: SiteQueues,
    private readonly get: Get,
  ) {}

  async of(origin: string, network: NetworkPolicy): Promise<RobotsRules> {
    const isOwn = this.queues.isOwn(origin);
    const { hostname } = new URL(origin);
    if (isOwn ?? isLoopbackHost(hostname)) return EVERYTHING;
    const key = `${isOwn} ${origin}`;
    const known = this.known.get(key);
    if (known) return known;
    const find = async (): Promise<RobotsRules> =>
      isOwn === false || (await isPublicHost(hostname)) ? this.read(origin, network) : EVERYTHING;
    const rules = find();
    this.known.set(key, rules);
    if ((await rules) === NOTHING) this.known.set(key, Promise.resolve(NOTHING), { ttl: ASKED_AGAIN_MS });
    return rules;
  }

  /** A file that is not there allows everything, and one that cannot be had for now allows nothing. */
  private async read(origin: string, { privateOrigins, precedence }: NetworkPolicy): Promise<RobotsRules> {
    let url = new URL('/robots.txt', origin);
    try {
      for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
        const { status, headers, text } = await this.get(url, { privateOrigins, precedence });
        if (status >= 500 || status === 429) return NOTHING;
        if (!isRedirect(status) || !headers.location) return status < 300 ? rulesIn(origin, text) : EVERYTHING;
        url = new URL(headers.location, url);
      }
      return EVERYTHING;
    } catch (error) {
      const isPassing =
        error instanceof ToolError && ['site_unavailable', 'timeout', 'overloaded'].includes(error.code);
      return isPassing ? NOTHING : EVERYTHING;
    }
  }
}
