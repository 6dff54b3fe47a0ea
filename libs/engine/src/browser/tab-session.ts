import type { Page } from 'playwright-core';
import { ToolError } from '#recipes';
import { isWithin } from '../net/addresses.js';
import { cookieId, RollingSession } from '../net/credentials/rolling-session.js';
import { storedTokens } from '../net/credentials/stored-tokens.js';
import { SentAway } from '../net/http/sent-away.js';
import type { Access, Session, SessionCookie } from '../net/types.js';
import { readStorage, resetStorage } from './document/page-scripts.js';
import type { TabFailures } from './tab-failures.js';

/** The cookies that a tab starts with. A provider's are among them only if the site's pages cannot open without. */
export function startingCookies({ cookies, provider }: Session): SessionCookie[] {
  return provider?.isNeededByPages ? [...provider.cookies, ...cookies] : cookies;
}

/** The cookies and storage of one tab. It hands its session what the site renews there, which would else end with the tab. */
export class TabSession {
  private seenCookies: readonly SessionCookie[] = [];
  private seenValues: Record<string, string> = {};
  private hasTokens = false;

  constructor(
    private readonly page: Page,
    private readonly access: Access,
    private readonly failures: TabFailures,
  ) {
    this.beginSeeing();
  }

  cookies(): Promise<SessionCookie[]> {
    return this.failures.guarded(() => this.page.context().cookies());
  }

  async addCookies(cookies: readonly SessionCookie[]): Promise<void> {
    const context = this.page.context();
    // A cookie that Chromium refuses here, it would have refused from the site too.
    for (const cookie of cookies) await this.failures.whileAlive(context.addCookies([cookie]).catch(() => undefined));
  }

  /** As it now stands in the tab. */
  read(): Promise<Session> {
    return this.failures.guarded(async () => {
      const { cookies, origins } = await this.page.context().storageState();
      const stored = origins.find(({ origin }) => origin === this.access.site)?.localStorage ?? [];
      const values = Object.fromEntries(stored.map(({ name, value }) => [name, value]));
      return { cookies, values, headers: { ...this.access.session?.headers } };
    });
  }

  /** Leaves the site, and puts cookies and storage back to what the session gave. */
  async reset(): Promise<void> {
    const { site, session } = this.access;
    const given = { site, values: session?.values ?? {}, tabKeys: session?.tabKeys ?? [] };
    const isOnSite = await this.page.evaluate(resetStorage, given);
    if (!isOnSite) throw new ToolError('recipe_failed', 'the tab has left the site');
    await this.page.goto('about:blank');
    await this.page.context().clearCookies();
    await this.page.context().addCookies(session ? startingCookies(session) : []);
    this.beginSeeing();
  }

  /** `status` is that of the page. One that is just being replaced is read the next time. */
  async keepRenewed(status: number): Promise<void> {
    const { session } = this.access;
    if (!session) return;
    await Promise.allSettled([
      session.cookies.length > 0 && this.keepCookies(session, status),
      this.hasTokens && this.keepTokens(session),
    ]);
  }

  /** A page may pass through its provider for a token. If it stays there, the provider wants a sign-in. */
  checkBackFromProvider(): void {
    const { session, origins } = this.access;
    if (!session?.provider?.isNeededByPages) return;
    const url = new URL(this.page.url());
    if (isWithin(url, session.provider.origins) && !isWithin(url, origins)) throw new SentAway(url, this.access);
  }

  private beginSeeing(): void {
    const { session } = this.access;
    if (!session) return;
    ({ cookies: this.seenCookies, values: this.seenValues } = session);
    this.hasTokens = storedTokens(session.values).size > 0;
  }

  private async keepCookies(session: Session, status: number): Promise<void> {
    const stateOf = (cookie: SessionCookie): string =>
      `${cookieId(cookie)} ${Math.floor(cookie.expires)} ${cookie.value}`;
    const seen = new Set(this.seenCookies.map(stateOf));
    this.seenCookies = await this.page.context().cookies();
    const domains = session.cookies.map(({ domain }) => `.${domain}`);
    const isOfSession = ({ domain }: SessionCookie): boolean => domains.some((each) => each.endsWith(domain));
    const changed = this.seenCookies.filter((cookie) => !seen.has(stateOf(cookie)) && isOfSession(cookie));
    RollingSession.of(session).takeCookies(changed, status);
  }

  private async keepTokens(session: Session): Promise<void> {
    const stored = await this.page.evaluate(readStorage, this.access.site);
    if (!stored) return;
    const before = this.seenValues;
    const inTab = Object.entries(stored.ofTab).filter(([name]) => session.tabKeys?.includes(name));
    this.seenValues = { ...stored.lasting, ...Object.fromEntries(inTab) };
    RollingSession.of(session).takeTokens(before, this.seenValues);
  }
}
