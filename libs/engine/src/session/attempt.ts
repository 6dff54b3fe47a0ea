import { setTimeout as sleep } from 'node:timers/promises';
import type { TOTP } from 'otpauth';
import { ToolError } from '#recipes';
import type { Tab } from '../browser/tab.js';
import { containing } from '../lexicon/match.js';
import { CODE_FROM_APP, SENT_CODE, WRONG_PASSWORD } from '../lexicon/sign-in.js';
import { shownAddress } from '../net/addresses.js';
import { untilAborted } from '../net/cancellation.js';
import type { Session } from '../net/types.js';
import { excerpt } from '../runtime/failures.js';
import { FormFinder, type Search } from './form-finder.js';
import { hasMoreThan, sessionIn, withPageToken } from './gained-session.js';
import { NeedsPerson } from './needs-person.js';
import type { Redact } from './redact.js';
import type { Control, Screen } from './screen-script.js';
import { asksForSomething, SignInPage } from './sign-in-page.js';
import type { SignInRoute } from './sign-in-route.js';
import { parseTotp } from './totp.js';

export interface Account {
  username: string;
  password: string;
  totpSecret?: string;
}

export interface AttemptOptions {
  url: string;
  /** Without one, only the provider's session can sign in. */
  account?: Account;
  /** The tab has cookies of the provider, which may then ask for nothing. */
  isKnownToProvider: boolean;
  signal: AbortSignal;
  askCode?: (prompt: string) => Promise<string>;
  redact: Redact;
  /** Tries an address of the site that answers 401. */
  byHttp(url: string, account: Account): Promise<Session | undefined>;
}

const OUTCOME_WAIT_MS = 6000;
const MAX_TYPED_CODES = 3;
const MAX_AGREEMENTS = 3;
/** A code this close to its end may lapse on the way. */
const LAST_MOMENT_MS = 1500;
const BY_HAND = 'A person has to sign in by hand, with "tooldrop login --browser", or import a session';

/** One sign-in in a tab: from the login's page, through the site's or its provider's screens, back to the site. */
export class Attempt {
  private readonly page: SignInPage;
  private readonly finder: FormFinder;
  private readonly totp?: TOTP;
  private readonly where: string;
  private readonly namedAt = new Set<string>();
  private before?: Session;
  private codesSent = 0;
  private agreements = 0;
  private totpPeriod?: number;

  constructor(
    private readonly tab: Tab,
    private readonly route: SignInRoute,
    private readonly options: AttemptOptions,
  ) {
    this.page = new SignInPage(tab, route);
    this.finder = new FormFinder(this.page, route, options.url, options.isKnownToProvider);
    this.where = shownAddress(options.url);
    this.totp = options.account?.totpSecret ? parseTotp(options.account.totpSecret) : undefined;
  }

  async run(): Promise<Session> {
    const { route } = this;
    const search = await this.finder.find();
    if (!search.isFound) return this.withoutForm(search);
    let { screen } = search;
    for (let next: Screen | undefined = screen; next; next = route.departure ? undefined : await this.answer(screen)) {
      screen = next;
    }
    return this.verified(screen);
  }

  private async withoutForm({ screen, others }: Search): Promise<Session> {
    const { tab, route, options } = this;
    const refused = tab.exchanges.findLast(({ status, url }) => status === 401 && new URL(url).origin === route.site);
    if (refused && options.account && route.takesPassword(route.site)) {
      const session = await options.byHttp(refused.url, options.account);
      if (session) return session;
    }
    // Back from the provider on a page that shows no way in, nor any way out.
    const gained = this.finder.isBack(screen) && tab.status < 400 && (await this.gainedSession());
    if (gained) return gained;
    if (screen.hasCaptcha) throw this.captcha();
    if (others.length > 0) throw this.elsewhere(others);
    throw new ToolError(
      'signed_out',
      `No sign-in form was found at ${this.where} (status ${tab.status}). A person has to correct the login's url, or import a session`,
    );
  }

  /** Does what the screen asks, and gives the next. Undefined if there is nothing more to do. */
  private async answer(screen: Screen): Promise<Screen | undefined> {
    const { page, route } = this;
    if (screen.hasPassword) return route.keeper ? undefined : this.sendPassword(screen);
    if (screen.codeBoxes > 0) return this.sendCode(screen);
    if (screen.hasUsername) return route.keeper || this.namedAt.has(page.origin) ? undefined : this.sendName(screen);
    if (page.isAtSite || !screen.asksToAgree || this.agreements++ >= MAX_AGREEMENTS) return undefined;
    await page.click('agree');
    return this.outcomeOf(screen);
  }

  private get account(): Account {
    if (this.options.account) return this.options.account;
    throw new NeedsPerson('signed_out', `${this.page.origin} asks to sign in again. ${BY_HAND}`);
  }

  private sendName(screen: Screen): Promise<Screen> {
    this.namedAt.add(this.page.origin);
    return this.send(screen, [['username', this.account.username]]);
  }

  private async sendPassword(screen: Screen): Promise<Screen> {
    const { username, password } = this.account;
    const { origin } = this.page;
    if (!this.route.takesPassword(origin)) throw this.elsewhere([origin]);
    if (screen.hasCaptcha) throw this.captcha();
    const entries: [Control, string][] = screen.hasUsername ? [['username', username]] : [];
    entries.push(['password', password]);
    if (screen.codeBoxes > 0 && this.totp) entries.push(['code', await this.code(screen)]);
    this.route.noteTyped(password, origin);
    return this.send(screen, entries);
  }

  private async sendCode(asking: Screen): Promise<Screen> {
    const isGenerated = this.canGenerateCode(asking);
    if (this.codesSent >= (isGenerated ? 2 : MAX_TYPED_CODES)) throw this.refusal('the code', asking);
    const screen = await this.send(asking, [['code', await this.code(asking)]]);
    // Some sites start over after a refused code. The password has been accepted, so it is safe to repeat.
    const startsOver = isGenerated && this.codesSent === 1 && this.isBackAtForm(screen);
    if (!startsOver || this.page.origin !== this.route.keeper) return screen;
    const form = screen.hasPassword ? screen : await this.sendName(screen);
    return form.hasPassword ? this.sendPassword(form) : form;
  }

  private async send(screen: Screen, entries: [Control, string][]): Promise<Screen> {
    if (screen.hasCaptcha) throw this.captcha();
    this.before ??= await withPageToken(await sessionIn(this.tab, this.route), this.tab, this.route);
    await this.page.submit(screen, entries);
    return this.outcomeOf(screen);
  }

  /** Waits until the page asks for something else, has a new session, or says no. */
  private outcomeOf(screen: Screen): Promise<Screen> {
    const { page } = this;
    const isNameOnly = screen.hasUsername && !screen.hasPassword && screen.codeBoxes === 0;
    return page.watch(async (now) => {
      if (this.wasRefused()) return true;
      const isNewPage = page.answers.some(({ kind }) => kind === 'document');
      if (asksForSomething(now)) {
        const hasMovedOn = now.hasPassword !== screen.hasPassword || now.codeBoxes !== screen.codeBoxes;
        return hasMovedOn || isNewPage || (now.alert !== '' && now.alert !== screen.alert);
      }
      if (!page.isAtSite) return now.asksToAgree && (isNewPage || now.text !== screen.text);
      if (isNameOnly) return this.finder.needsNoForm(now);
      return now.hasSignOut || (await this.gainedSession()) !== undefined;
    }, OUTCOME_WAIT_MS);
  }

  private async code(screen: Screen): Promise<string> {
    const isRepeat = this.codesSent++ > 0;
    const { totp, options, route, page } = this;
    // After the password, the provider itself has led here.
    if (!route.keeper && !page.isAtSite && !route.takesPassword(page.origin)) throw this.elsewhere([page.origin]);
    if (totp && this.canGenerateCode(screen)) {
      // A site may refuse a code that it has seen, so a second one comes from the next period.
      if (this.totpPeriod === totp.counter() || totp.remaining() < LAST_MOMENT_MS) {
        await untilAborted(options.signal, sleep(totp.remaining() + 50, undefined, { ref: false }));
      }
      this.totpPeriod = totp.counter();
      return totp.generate();
    }
    const asked = `${this.where} asks for a code: "${this.quote(screen.text)}"`;
    if (options.askCode) return options.askCode(isRepeat ? `That code was refused. ${asked}` : asked);
    throw new NeedsPerson('signed_out', `${asked}. A person has to give it, or add the login's TOTP secret`);
  }

  private canGenerateCode({ text }: Screen): boolean {
    return this.totp !== undefined && (!containing(SENT_CODE).test(text) || containing(CODE_FROM_APP).test(text));
  }

  private async verified(screen: Screen): Promise<Session> {
    const { page, route } = this;
    const { keeper, departure, site } = route;
    const hasOnlyNamed = !keeper && this.codesSent === 0 && this.namedAt.size > 0;
    const what = hasOnlyNamed
      ? 'the user name'
      : this.codesSent > 0
        ? 'the password or the code'
        : 'the user name or password';
    const gained =
      page.isAtSite && !(hasOnlyNamed && !this.finder.needsNoForm(screen)) ? await this.gainedSession() : undefined;
    if (gained && (screen.hasSignOut || (departure && page.answers.length > 0))) return gained;
    if (departure) throw this.elsewhere([departure]);
    const isThroughProvider = (keeper ?? route.provider ?? site) !== site;
    if (
      isThroughProvider &&
      page.isAtSite &&
      (this.isBackAtForm(screen) || [400, 401, 403].includes(this.tab.status))
    ) {
      throw new NeedsPerson(
        'signed_out',
        `${site} did not take the sign-in at its provider${this.said(screen)}. ${BY_HAND}`,
      );
    }
    const saysNo =
      containing(WRONG_PASSWORD).test(screen.alert) ||
      (screen.text.length < 300 && containing(WRONG_PASSWORD).test(screen.text));
    if ((hasOnlyNamed && !gained) || this.isBackAtForm(screen) || this.wasRefused() || saysNo)
      throw this.refusal(what, screen);
    if (screen.hasCaptcha && screen.text.length < 300) throw this.captcha();
    if (!page.isAtSite) {
      const shown = this.quote(screen.text);
      throw new NeedsPerson('signed_out', `${page.origin} asks for more than a password ("${shown}"). ${BY_HAND}`);
    }
    if (gained) return gained;
    // A site may keep the cookie that it gave before the sign-in.
    const kept = await sessionIn(this.tab, route);
    if ((screen.hasSignOut || isThroughProvider) && kept.cookies.length > 0) return kept;
    if (screen.hasSignOut && kept.provider) return { ...kept, provider: { ...kept.provider, isNeededByPages: true } };
    throw new NeedsPerson(
      'signed_out',
      `${this.where} took the form but gave no cookie or stored token. A person has to check the login, or import a session`,
    );
  }

  /** The session, if it holds something that it did not before the form was sent. */
  private async gainedSession(): Promise<Session | undefined> {
    const { tab, route, before } = this;
    const now = await withPageToken(await sessionIn(tab, route), tab, route, before);
    return hasMoreThan(before, now) ? now : undefined;
  }

  private isBackAtForm(screen: Screen): boolean {
    return (screen.hasPassword || screen.hasUsername) && !screen.hasSignOut;
  }

  private wasRefused(): boolean {
    const sent = this.page.answers.find(({ method }) => method !== 'GET');
    return [400, 401, 403, 422].includes(sent?.status ?? 0);
  }

  private refusal(what: string, screen: Screen): ToolError {
    if (screen.hasCaptcha) return this.captcha();
    const { isAtSite, origin } = this.page;
    const mayBeProviders = isAtSite && screen.providers > 0 && !this.route.provider;
    const hint = mayBeProviders ? ', or name its provider if the password is not for this form' : '';
    const detail = `${isAtSite ? this.where : origin} refused ${what}${this.said(screen)}. A person has to correct the login${hint}`;
    return new NeedsPerson('signed_out', detail);
  }

  private captcha(): ToolError {
    return new NeedsPerson('signed_out', `${this.where} shows a CAPTCHA. ${BY_HAND}`);
  }

  private elsewhere(origins: string[]): ToolError {
    const { keeper = this.route.provider, site } = this.route;
    const rule = keeper
      ? `the password is given only to ${keeper === site ? "the login's own origin" : keeper}`
      : 'the login does not say who is to get the password';
    // The site may be mended, and nothing has been typed that could lock the account.
    const Failure = this.route.keeper ? NeedsPerson : ToolError;
    return new Failure(
      'signed_out',
      `${this.where} signs in at ${origins.join(' or ')}, and ${rule}. A person has to name the login's provider, or import a session`,
    );
  }

  private said({ alert }: Screen): string {
    return alert ? ` ("${this.quote(alert)}")` : '';
  }

  /** Redacted first, since a cut could leave part of a secret. */
  private quote(text: string): string {
    return excerpt(this.options.redact(text));
  }
}
