import { getPublicSuffix } from 'tough-cookie';
import { refusal, webAddress, type Entry } from './entry.js';

/** `example.co.uk` for `www.example.co.uk`; nothing for an IP address or a bare name. */
function registrableDomain(hostname: string): string | undefined {
  if (!hostname.includes('.')) return undefined;
  return getPublicSuffix(hostname, { allowSpecialUseDomain: true, ignoreError: true });
}

/** The site for which a file is read. */
export class Site {
  readonly origin: string;
  readonly hostname: string;
  private readonly domain?: string;

  constructor(address: string) {
    const url = webAddress(address);
    if (!url) throw refusal('url', 'it is not an http or https address');
    this.origin = url.origin;
    this.hostname = url.hostname;
    this.domain = registrableDomain(url.hostname);
  }

  get hasDomain(): boolean {
    return this.domain !== undefined;
  }

  /** Whether a host has the site's owner. */
  covers(hostname: string): boolean {
    return hostname === this.hostname || (this.hasDomain && registrableDomain(hostname) === this.domain);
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
