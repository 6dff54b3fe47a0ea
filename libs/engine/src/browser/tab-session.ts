import type { Page } from 'playwright-core';
import { cookieId, RollingSession } from '../net/credentials/rolling-session.js';
import { storedTokens } from '../net/credentials/stored-tokens.js';
import type { Session, SessionCookie } from '../net/types.js';
import { readStorage } from './document/page-scripts.js';

/** The cookies that a tab starts with. A provider's are among them only if the site's pages cannot open without. */
export function startingCookies({ cookies, provider }: Session): SessionCookie[] {
  return provider?.isNeededByPages ? [...provider.cookies, ...cookies] : cookies;
}

/** Hands a session what the site renews in one tab, which would else end with it. */
export class TabSession {
  private cookies: readonly SessionCookie[];
  private values: Record<string, string>;
  private readonly hasTokens: boolean;

  constructor(
    private readonly page: Page,
    private readonly site: string,
    private readonly session: Session,
  ) {
    ({ cookies: this.cookies, values: this.values } = session);
    this.hasTokens = storedTokens(session.values).size > 0;
  }

  /** `status` is that of the page. One that is just being replaced is read the next time. */
  async keepRenewed(status: number): Promise<void> {
    await Promise.allSettled([
      this.session.cookies.length > 0 && this.keepCookies(status),
      this.hasTokens && this.keepTokens(),
    ]);
  }

  private async keepCookies(status: number): Promise<void> {
    const stateOf = (cookie: SessionCookie): string =>
      `${cookieId(cookie)} ${Math.floor(cookie.expires)} ${cookie.value}`;
    const seen = new Set(this.cookies.map(stateOf));
    this.cookies = await this.page.context().cookies();
    const domains = this.session.cookies.map(({ domain }) => `.${domain}`);
    const isOfSession = ({ domain }: SessionCookie): boolean => domains.some((each) => each.endsWith(domain));
    const changed = this.cookies.filter((cookie) => !seen.has(stateOf(cookie)) && isOfSession(cookie));
    RollingSession.of(this.session).takeCookies(changed, status);
  }

  private async keepTokens(): Promise<void> {
    const stored = await this.page.evaluate(readStorage, this.site);
    if (!stored) return;
    const before = this.values;
    const inTab = Object.entries(stored.ofTab).filter(([name]) => this.session.tabKeys?.includes(name));
    this.values = { ...stored.lasting, ...Object.fromEntries(inTab) };
    RollingSession.of(this.session).takeTokens(before, this.values);
  }
}
