import { percentDecoded } from '#recipes';
import type { Exchange } from '../../net/types.js';

export interface Asked {
  method: string;
  url: string;
  body?: string;
}

/** A shorter value stands inside others by chance. */
const TELLING_LENGTH = 4;
/** A cursor, or the id of a search, may stand for the input. */
const OPAQUE = /[=/](?=[^&/]*\d)[\w%.~=+-]{16,}/;

function carries({ url, body = '' }: Asked, value: string): boolean {
  const { pathname, search } = new URL(url);
  const plain = (text: string): string => text.toLowerCase().replace(/[\s+]+/g, ' ');
  const text = plain(`${percentDecoded(pathname + search)}&${percentDecoded(body)}&${body}`);
  const wanted = plain(value);
  if (wanted.length >= TELLING_LENGTH) return text.includes(wanted);
  return text.split(/[^\p{L}\p{N}]+/u).includes(wanted);
}

/** Follows one run's requests for its list, to see whether one of them counts on the site to remember the input. */
export class Carrying {
  private readonly sent = new Set<string>();

  /** `values` gives what the run has to say: its inputs, and what its lookups made of them. */
  constructor(private readonly values: () => string[]) {}

  /** True if the request lacks a value that an earlier one had. */
  drops(asked: Asked): boolean {
    const carried = this.values().filter((value) => value !== '' && carries(asked, value));
    const isDropping = [...this.sent].some((value) => !carried.includes(value));
    for (const value of carried) this.sent.add(value);
    const { pathname, search } = new URL(asked.url);
    return isDropping && !(asked.method === 'GET' && OPAQUE.test(pathname + search));
  }

  /** A redirect to an address with a number in it leads to a record, or to a search that has its own id. */
  dropsByRedirect({ url, requestedUrl }: { url: string; requestedUrl: string }): boolean {
    return url !== requestedUrl && !/\d/.test(new URL(url).pathname) && this.drops({ method: 'GET', url });
  }

  /**
   * For what a browser asked during one step. A page's scripts ask for much besides its list, so theirs count only when
   * the step `isTurn` of a page and none of them has the input.
   */
  dropsInBrowser(exchanges: readonly Exchange[], isTurn: boolean): boolean {
    const dropping = exchanges.map(({ method, url, requestBody }) => this.drops({ method, url, body: requestBody }));
    const latest = exchanges.slice(dropping.lastIndexOf(false) + 1);
    return latest.some(({ kind }) => kind !== 'data') || (isTurn && latest.length > 0 && !dropping.includes(false));
  }
}
