import { percentDecoded } from '#recipes';
import { Cookie, domainMatch } from 'tough-cookie';
import type { SessionCookie } from '../../net/types.js';
import type { Entry } from '../entry.js';
import type { Site } from '../site.js';
import { isSecretCookie } from './names.js';
import type { Secrets } from './secrets.js';

/** Safari joins the lines with commas, which dates hold too. */
const BETWEEN_SET_COOKIES = /\n|, (?=[^\s;,=]+=)/;
/** No browser keeps a longer one. */
const LONGEST_SET_COOKIE = 8192;
const SAME_SITE: Record<string, SessionCookie['sameSite']> = { strict: 'Strict', none: 'None' };

/** Follows the site's cookies through a file. They get no end: the site knows best whether a session still holds. */
export class SiteCookies {
  private readonly current = new Map<string, SessionCookie>();
  /** A request that was already under way may still carry a value that the site has replaced. */
  private readonly replaced = new Set<string>();

  constructor(
    private readonly site: Site,
    private readonly secrets: Secrets,
  ) {}

  all(): SessionCookie[] {
    return [...this.current.values()];
  }

  read({ url, requestHeaders, responseHeaders, sentAt }: Entry): void {
    const { hostname } = new URL(url);
    for (const pair of requestHeaders.cookie?.split(';') ?? []) {
      const equals = pair.indexOf('=');
      if (equals > 0) this.readSent(pair.slice(0, equals).trim(), pair.slice(equals + 1).trim(), hostname);
    }
    for (const line of responseHeaders['set-cookie']?.split(BETWEEN_SET_COOKIES) ?? []) {
      const cookie = line.length <= LONGEST_SET_COOKIE ? Cookie.parse(line) : undefined;
      if (cookie) this.readSet(cookie, hostname, sentAt);
    }
  }

  private readSent(name: string, value: string, hostname: string): void {
    const isOwn = hostname === this.site.hostname && !this.replaced.has(`${name}=${value}`);
    this.noteSecret(name, value, isOwn);
    if (isOwn) this.current.set(name, { ...(this.current.get(name) ?? this.plainCookie(name)), value });
  }

  private readSet(cookie: Cookie, hostname: string, sentAt: number): void {
    const { key: name, value, domain, path, httpOnly, secure, maxAge, expires } = cookie;
    const isShared =
      !!domain && this.site.covers(domain) && [hostname, this.site.hostname].every((host) => domainMatch(host, domain));
    const isOwn = isShared || (!domain && hostname === this.site.hostname);
    const isRemoval = typeof maxAge === 'number' ? maxAge <= 0 : expires instanceof Date && expires.getTime() <= sentAt;
    if (!isRemoval) this.noteSecret(name, value, isOwn);
    if (!isOwn) return;

    const before = this.current.get(name);
    if (before) this.replaced.add(`${name}=${before.value}`);
    if (isRemoval) return void this.current.delete(name);
    this.replaced.delete(`${name}=${value}`);
    this.current.set(name, {
      ...this.plainCookie(name),
      ...(isShared && this.site.hasDomain && { domain: `.${domain}` }),
      value,
      path: path ?? '/',
      httpOnly,
      secure,
      sameSite: SAME_SITE[cookie.sameSite ?? ''] ?? 'Lax',
    });
  }

  private plainCookie(name: string): SessionCookie {
    const { hostname: domain, origin } = this.site;
    const secure = origin.startsWith('https:') || /^__(Host|Secure)-/.test(name);
    return { name, value: '', domain, path: '/', expires: -1, httpOnly: false, secure, sameSite: 'Lax' };
  }

  private noteSecret(name: string, written: string, isOwn: boolean): void {
    const unquoted = written.replace(/^"(.*)"$/, '$1');
    const value = percentDecoded(unquoted);
    if (isSecretCookie(name, value)) this.secrets.add(value, isOwn ? { place: 'cookie', name } : undefined, unquoted);
  }
}
