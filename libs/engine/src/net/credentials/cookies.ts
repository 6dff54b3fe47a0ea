import { Cookie, CookieJar } from 'tough-cookie';
import { ToolError } from '#recipes';
import type { SessionCookie } from '../types.js';

const SAME_SITE: Record<string, SessionCookie['sameSite']> = { strict: 'Strict', none: 'None' };
/** Browsers keep fewer for a site. Each request sorts them all. */
const MAX_COOKIES = 3000;
const MOST_UNREAD = 20;

/** Whether a cookie of this domain goes to the host. */
export function covers(domain: string, hostname: string): boolean {
  return domain === hostname || (domain.startsWith('.') && `.${hostname}`.endsWith(domain));
}

/** The cookies of one run. Most runs send none, and never pay for a jar. */
export class Cookies {
  private jar?: CookieJar;
  private readonly names = new Set<string>();
  private received: SessionCookie[] = [];
  private unread?: { url: string; lines: string[] };

  constructor(private seed: readonly SessionCookie[] = []) {}

  header(url: string): string {
    this.catchUp();
    return this.isEmpty() ? '' : this.open().getCookieStringSync(url);
  }

  values(url: string): Record<string, string> {
    this.catchUp();
    const cookies = this.isEmpty() ? [] : this.open().getCookiesSync(url);
    // The most specific cookie of a name comes first, and must win.
    return Object.fromEntries(cookies.reverse().map(({ key, value }) => [key, value]));
  }

  /** As `store`, but a few cookies are parsed only when they are needed, which after a run's last answer is never. */
  storeLater(url: string, setCookie: string | string[]): void {
    this.catchUp();
    this.unread = { url, lines: typeof setCookie === 'string' ? [setCookie] : setCookie };
    if (this.unread.lines.length > MOST_UNREAD) this.catchUp();
  }

  /** Gives the cookies that it took. */
  store(url: string, setCookie: string | string[]): SessionCookie[] {
    this.catchUp();
    const first = this.received.length;
    for (const line of [setCookie].flat()) {
      const cookie = this.open().setCookieSync(line, url, { ignoreError: true });
      if (!cookie) continue;
      this.received.push(toSessionCookie(cookie));
      const name = `${cookie.domain} ${cookie.path} ${cookie.key}`;
      if (cookie.TTL() <= 0) this.names.delete(name);
      else if (this.names.add(name).size > MAX_COOKIES) {
        throw new ToolError('limit_exceeded', `the site has set more than the limit of ${MAX_COOKIES} cookies`);
      }
    }
    return this.received.slice(first);
  }

  /** What servers have set or expired since the last time, for a browser to take over. */
  takeReceived(): SessionCookie[] {
    this.catchUp();
    return this.received.splice(0);
  }

  replace(cookies: readonly SessionCookie[]): void {
    this.catchUp();
    this.seed = cookies;
    this.jar = undefined;
  }

  private catchUp(): void {
    const { unread } = this;
    this.unread = undefined;
    if (unread) this.store(unread.url, unread.lines);
  }

  private isEmpty(): boolean {
    return !this.jar && this.seed.length === 0;
  }

  private open(): CookieJar {
    if (this.jar) return this.jar;
    this.jar = new CookieJar(undefined, { looseMode: true });
    for (const { name, value, domain, path, expires, httpOnly, secure } of this.seed) {
      const host = domain.replace(/^\./, '');
      const cookie = new Cookie({ key: name, value, path, httpOnly, secure });
      if (host !== domain) cookie.domain = host;
      if (expires >= 0) cookie.expires = new Date(expires * 1000);
      this.jar.setCookieSync(cookie, `https://${host}/`, { ignoreError: true });
    }
    return this.jar;
  }
}

function toSessionCookie(cookie: Cookie): SessionCookie {
  const end = cookie.expiryTime() ?? Infinity;
  return {
    name: cookie.key,
    value: cookie.value,
    domain: `${cookie.hostOnly ? '' : '.'}${cookie.domain}`,
    path: cookie.path ?? '/',
    expires: end === Infinity ? -1 : Math.max(1, Math.floor(end / 1000)),
    httpOnly: cookie.httpOnly,
    secure: cookie.secure,
    sameSite: SAME_SITE[cookie.sameSite ?? ''] ?? 'Lax',
  };
}
