import { haveOneDomain, registrableDomain } from '../net/twins.js';
import { refusal, webAddress, type Entry } from './entry.js';

/** The site for which a file is read. */
export class Site {
  readonly origin: string;
  readonly hostname: string;
  readonly hasDomain: boolean;

  constructor(address: string) {
    const url = webAddress(address);
    if (!url) throw refusal('url', 'it is not an http or https address');
    this.origin = url.origin;
    this.hostname = url.hostname;
    this.hasDomain = registrableDomain(url.hostname) !== undefined;
  }

  /** Whether a host has the site's owner. */
  covers(hostname: string): boolean {
    return haveOneDomain(hostname, this.hostname);
  }

  isOriginOf(url: string): boolean {
    return new URL(url).origin === this.origin;
  }

  /** The site's own pages and data, and the data that it gets from its other hosts. */
  needs({ kind, url }: Entry): boolean {
    if (kind === 'asset') return false;
    return this.isOriginOf(url) || (kind === 'data' && this.covers(new URL(url).hostname));
  }
}
