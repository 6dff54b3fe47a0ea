import { percentDecoded } from '#recipes';
import { Cookie, defaultPath, domainMatch, pathMatch, permuteDomain } from 'tough-cookie';
import type { SessionCookie } from '../../net/types.js';
import type { Entry, SentCookie } from '../entry.js';
import type { Site } from '../site.js';
import { isSecretCookie } from './names.js';
import type { Secrets } from './secrets.js';

/** Safari joins the lines with commas, which dates hold too. */
const BETWEEN_SET_COOKIES = /\n|, (?=[^\s;,=]+=)/;
/** No browser keeps a longer one. */
const LONGEST_SET_COOKIE = 8192;
/** Each that is read is compared with its namesakes. */
const MOST_OF_A_NAME = 50;
const SAME_SITE: Record<string, SessionCookie['sameSite']> = { strict: 'Strict', none: 'None' };

type Scope = Pick<SessionCookie, 'domain' | 'path'>;

function isForHost({ domain }: Scope, hostname: string): boolean {
  return domain.startsWith('.') ? domainMatch(hostname, domain.slice(1)) === true : domain === hostname;
}

function goesTo(scope: Scope, { hostname, pathname }: URL): boolean {
  return isForHost(scope, hostname) && pathMatch(pathname, scope.path);
}

function cookieOf({ name, value, httpOnly, secure, sameSite }: SentCookie, scope: Scope, url: URL): SessionCookie {
  const isSecure = (secure ?? url.protocol === 'https:') || /^__(Host|Secure)-/.test(name);
  const flags = { httpOnly: !!httpOnly, secure: isSecure, sameSite: SAME_SITE[sameSite?.toLowerCase() ?? ''] ?? 'Lax' };
  return { name, value, ...scope, expires: -1, ...flags };
}

/**
 * Follows the cookies of the site and its APIs through a file, each with its domain and path. They get no end: the site
 * knows best whether a session still holds.
 */
export class SiteCookies {
  private readonly byName = new Map<string, SessionCookie[]>();
  /** The file does not say whom these are for. */
  private readonly guessed = new WeakSet<SessionCookie>();
  /** A request that was already under way may still carry a value that the site has replaced. */
  private readonly replaced = new Set<string>();
  private readonly hosts: string[];

  constructor(
    private readonly site: Site,
    origins: string[],
    private readonly secrets: Secrets,
  ) {
    this.hosts = [...new Set(origins.map((origin) => new URL(origin).hostname))];
  }

  all(): SessionCookie[] {
    return [...this.byName.values()].flat();
  }

  read({ url: address, requestHeaders, responseHeaders, sentAt, sentCookies = [] }: Entry): void {
    const url = new URL(address);
    const described = new Map(sentCookies.map((each) => [`${each.name}=${each.value}`, each]));
    const sentAlong = new Set<SessionCookie>();
    const pairs = (requestHeaders.cookie?.split(';') ?? []).filter((pair) => pair.indexOf('=') > 0);
    const sent = pairs.map((pair): SentCookie => {
      const equals = pair.indexOf('=');
      const [name, value] = [pair.slice(0, equals).trim(), pair.slice(equals + 1).trim()];
      return described.get(`${name}=${value}`) ?? { name, value };
    });
    // Of namesakes, a browser sends the one with the shortest path last.
    const lastOfName = new Map(sent.map((each) => [each.name, each]));
    for (const each of new Set([...lastOfName.values(), ...sent])) this.readSent(each, url, sentAlong);
    for (const line of responseHeaders['set-cookie']?.split(BETWEEN_SET_COOKIES) ?? []) {
      const cookie = line.length <= LONGEST_SET_COOKIE ? Cookie.parse(line) : undefined;
      if (cookie) this.readSet(cookie, url, sentAt);
    }
  }

  private readSent(sent: SentCookie, url: URL, sentAlong: Set<SessionCookie>): void {
    const { name, value, domain, path } = sent;
    if (this.replaced.has(`${name}=${value}`)) return this.noteSecret(name, value);
    const isHostOnly = domain === url.hostname;
    const told = domain || path ? this.scopeOf(url, isHostOnly ? undefined : domain, path ?? '/') : undefined;
    const namesakes = this.byName.get(name) ?? [];
    const candidates = namesakes.filter((each) => goesTo(each, url) && !sentAlong.has(each));
    const known = told ? undefined : (candidates.find((each) => each.value === value) ?? candidates[0]);
    const cookie = known ?? cookieOf(sent, told ?? this.guessScope(sent, url, sentAlong), url);
    cookie.value = value;
    sentAlong.add(cookie);
    if (!known && !told) this.guessed.add(cookie);
    this.noteSecret(name, value, known ?? this.keep(cookie));
  }

  /** A value that went to two hosts is their domain's, and a second value in one request has a longer path. */
  private guessScope({ name, value }: SentCookie, url: URL, sentAlong: Set<SessionCookie>): Scope {
    const { hostname, pathname } = url;
    const namesakes = this.byName.get(name) ?? [];
    if (namesakes.some((each) => sentAlong.has(each))) return { domain: hostname, path: defaultPath(pathname) };
    const same = namesakes.find((each) => each.value === value && this.guessed.has(each) && !isForHost(each, hostname));
    const parents = same && this.hosts.includes(hostname) ? permuteDomain(hostname, true) : undefined;
    const shared = parents?.findLast((parent) => domainMatch(same!.domain.replace(/^\./, ''), parent));
    return { domain: shared ? `.${shared}` : hostname, path: '/' };
  }

  private readSet(set: Cookie, url: URL, sentAt: number): void {
    const { key: name, value, domain, path, httpOnly, secure, sameSite, maxAge, expires } = set;
    const scope = this.scopeOf(url, domain, path ?? defaultPath(url.pathname));
    const isRemoval = typeof maxAge === 'number' ? maxAge <= 0 : expires instanceof Date && expires.getTime() <= sentAt;
    const cookie = scope && cookieOf({ name, value, httpOnly, secure, sameSite }, scope, url);
    if (isRemoval) return cookie && this.makeWayFor(cookie);
    this.noteSecret(name, value, cookie && this.keep(cookie));
    this.replaced.delete(`${name}=${value}`);
  }

  /** Undefined for a domain that a browser would refuse from this host. */
  private scopeOf({ hostname }: URL, given: string | null | undefined, path: string): Scope | undefined {
    const domain = given?.toLowerCase().replace(/^\./, '');
    if (domain && !(this.site.covers(domain) && domainMatch(hostname, domain))) return undefined;
    return { domain: domain && this.site.hasDomain ? `.${domain}` : hostname, path: path.startsWith('/') ? path : '/' };
  }

  /** Gives the cookie, unless it is for none of the hosts. */
  private keep(cookie: SessionCookie): SessionCookie | undefined {
    if (!this.hosts.some((host) => isForHost(cookie, host))) return undefined;
    this.makeWayFor(cookie);
    this.replaced.delete(`${cookie.name}=${cookie.value}`);
    this.byName.set(cookie.name, [...this.byName.get(cookie.name)!.slice(1 - MOST_OF_A_NAME), cookie]);
    return cookie;
  }

  /** Removes its forerunner, and the guesses that turn out to have been this cookie. */
  private makeWayFor(cookie: SessionCookie): void {
    const { name, domain, path } = cookie;
    const isSame = (other: SessionCookie): boolean =>
      this.guessed.has(other) && other.domain !== domain
        ? other.path === path && isForHost(cookie, other.domain.replace(/^\./, ''))
        : other.domain === domain && (other.path === path || (this.guessed.has(other) && !this.guessed.has(cookie)));
    const namesakes = this.byName.get(name) ?? [];
    for (const { value } of namesakes.filter(isSame)) this.replaced.add(`${name}=${value}`);
    this.byName.set(
      name,
      namesakes.filter((each) => !isSame(each)),
    );
  }

  private noteSecret(name: string, written: string, kept?: Scope): void {
    const unquoted = written.replace(/^"(.*)"$/, '$1');
    const value = percentDecoded(unquoted);
    const slot = kept && {
      place: 'cookie' as const,
      name,
      scope: kept.domain.startsWith('.') ? this.site.hostname : kept.domain,
    };
    if (isSecretCookie(name, value)) this.secrets.add(value, slot, unquoted);
  }
}
