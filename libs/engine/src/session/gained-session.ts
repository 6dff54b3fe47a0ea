import { readStorage } from '../browser/document/page-scripts.js';
import type { Tab } from '../browser/tab.js';
import { PAGE_TOKENS } from '../lexicon/credentials.js';
import { containing } from '../lexicon/match.js';
import { covers } from '../net/credentials/cookies.js';
import { storedTokens } from '../net/credentials/stored-tokens.js';
import type { Session, SessionCookie } from '../net/types.js';
import { isInSession } from './in-session.js';
import type { SignInRoute } from './sign-in-route.js';

function goesTo(origins: string[]): (cookie: SessionCookie) => boolean {
  const hosts = origins.map((origin) => new URL(origin).hostname);
  return ({ domain }) => hosts.some((host) => covers(domain, host));
}

/** What the tab holds for the site, and apart from that for its provider. */
export async function sessionIn(tab: Tab, { site, visited, keeper, provider }: SignInRoute): Promise<Session> {
  const session = await tab.session.read();
  const origin = keeper ?? provider ?? site;
  if (origin === site) return session;
  const origins = [...new Set([origin, ...visited])];
  const [isOwn, isForeign] = [goesTo([site]), goesTo(origins)];
  const cookies = session.cookies.filter((cookie) => isOwn(cookie) || !isForeign(cookie));
  return { ...session, cookies, provider: { origins, cookies: session.cookies.filter(isForeign) } };
}

export function hasMoreThan(before: Session | undefined, now: Session): boolean {
  const known = new Set(before ? partsOf(before) : []);
  return partsOf(now).some((part) => !known.has(part));
}

/** The session with the token that the site's page sends, where that lies in session storage or in memory alone. */
export async function withPageToken(
  session: Session,
  tab: Tab,
  { site, visited }: SignInRoute,
  before?: Session,
): Promise<Session> {
  const sent = tab.exchanges.findLast(
    ({ url, requestHeaders }) =>
      !visited.includes(new URL(url).origin) && /^(bearer|token) /i.test(requestHeaders.authorization ?? ''),
  );
  const authorization = sent?.requestHeaders.authorization;
  const token = authorization?.replace(/^\S+ +/, '');
  if (token && isInSession(token, session)) return session;

  // It fails while one document replaces another.
  const { ofTab = {} } = (await tab.page.evaluate(readStorage, site).catch(() => undefined)) ?? {};
  const holding = Object.entries(ofTab).filter(([name, value]) =>
    token ? value.includes(token) : storedTokens({ [name]: value }).size > 0 && !containing(PAGE_TOKENS).test(name),
  );
  if (holding.length > 0) {
    const values = { ...session.values, ...Object.fromEntries(holding) };
    return { ...session, values, tabKeys: holding.map(([name]) => name) };
  }
  if (!sent || !authorization) return session;
  const provider = session.provider && { ...session.provider, isNeededByPages: true };
  // Beside a new cookie, the page gets a token of its own each time, and this one would outlast its use.
  const isNeeded = new URL(sent.url).origin === site && (provider !== undefined || !hasMoreThan(before, session));
  return { ...session, provider, headers: isNeeded ? { authorization } : {} };
}

function partsOf({ cookies, values, headers, provider }: Session): string[] {
  return [
    ...cookies.filter(({ value }) => value).map(({ name, value }) => `cookie ${name}=${value}`),
    ...Object.entries(values).map(([name, value]) => `value ${name}=${value}`),
    ...Object.values(headers),
    ...(provider?.isNeededByPages ? ['token in memory'] : []),
  ];
}
