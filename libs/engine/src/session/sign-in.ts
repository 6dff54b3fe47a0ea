import { setTimeout as sleep } from 'node:timers/promises';
import type { TOTP } from 'otpauth';
import { ToolError } from '#recipes';
import { firstLine } from '../browser/launch.js';
import type { Tab } from '../browser/tab.js';
import { containing } from '../lexicon/match.js';
import { CODE_FROM_APP, SENT_CODE, WRONG_PASSWORD } from '../lexicon/sign-in.js';
import type { Engine } from '../runtime/engine.js';
import { shownAddress } from '../net/addresses.js';
import { untilAborted } from '../net/cancellation.js';
import type { NetworkPolicy, Session } from '../net/types.js';
import { excerpt } from '../runtime/failures.js';
import { type Redact, redactError, redactor } from './redact.js';
import type { Control, Screen } from './screen-script.js';
import { asksForSomething, SignInPage } from './sign-in-page.js';
import { parseTotp } from './totp.js';

export interface PasswordLogin {
  /** The sign-in page, or one whose link or button opens the form. */
  url: string;
  username: string;
  password: string;
  totpSecret?: string;
}

export interface SignInOptions {
  network: NetworkPolicy;
  signal: AbortSignal;
  /** Asks a person for a code that the site has sent them. */
  askCode?: (prompt: string) => Promise<string>;
}

/** A `signed_out` after which another attempt is useless, or could lock the account. */
export class NeedsPerson extends ToolError {}

const FORM_WAIT_MS = 4000;
const OUTCOME_WAIT_MS = 6000;
const MAX_OPENERS = 4;
const MAX_TYPED_CODES = 3;
/** A code this close to its end may lapse on the way. */
const LAST_MOMENT_MS = 1500;

/** Signs in through the site's own form. The password is sent again only after the site has accepted it. */
export async function signIn(engine: Engine, login: PasswordLogin, options: SignInOptions): Promise<Session> {
  const site = new URL(login.url).origin;
  const secrets = [login.password, login.totpSecret];
  const redact: Redact = (text) => redactor(secrets)(text);
  const askCode: SignInOptions['askCode'] =
    options.askCode &&
    (async (prompt) => {
      const code = (await options.askCode?.(prompt))?.replace(/\s/g, '') ?? '';
      secrets.push(code);
      return code;
    });
  try {
    const access = { site, origins: [site], network: options.network, signal: options.signal };
    return await engine.withTab(access, (tab) => new Attempt(tab, login, { ...options, askCode }, redact).run());
  } catch (error) {
    const failure =
      error instanceof ToolError && error.code !== 'recipe_failed'
        ? error
        : new ToolError('signed_out', `The sign-in at ${shownAddress(login.url)} broke off: ${firstLine(error)}`);
    throw redactError(failure, redact);
  }
}

class Attempt {
  private readonly page: SignInPage;
  private readonly totp?: TOTP;
  private before?: Session;
  private codesSent = 0;
  private totpPeriod?: number;

  constructor(
    private readonly tab: Tab,
    private readonly login: PasswordLogin,
    private readonly options: SignInOptions,
    private readonly redact: Redact,
  ) {
    this.page = new SignInPage(tab, new URL(login.url).origin);
    this.totp = login.totpSecret ? parseTotp(login.totpSecret) : undefined;
  }

  async run(): Promise<Session> {
    let screen = await this.sendPassword(await this.findForm());
    while (screen.codeBoxes > 0 && !screen.hasPassword) {
      const isGenerated = this.canGenerateCode(screen);
      if (this.codesSent >= (isGenerated ? 2 : MAX_TYPED_CODES)) throw this.refusal('the code', screen);
      screen = await this.send(screen, [['code', await this.code(screen)]]);
      // Some sites start over after a refused code. The password has been accepted, so it is safe to repeat.
      if (isGenerated && this.codesSent === 1 && this.isBackAtForm(screen)) screen = await this.sendPassword(screen);
    }
    return this.verified(screen);
  }

  private async findForm(): Promise<Screen> {
    const tried = new Set<string>();
    const untried = (screen: Screen): number => screen.openers.findIndex((opener) => !tried.has(opener));
    let departure: string | undefined;
    await this.page.open(this.login.url);
    // A sign-in page that has moved is still linked from the site's front page.
    if ([404, 410].includes(this.tab.status)) {
      const { hasPassword, hasUsername, openers } = await this.page.watch(() => true, 0);
      if (!hasPassword && !hasUsername && openers.length === 0) await this.page.open(new URL(this.login.url).origin);
    }
    for (;;) {
      const startedAt = Date.now();
      // After a click, a dialog gets a moment to open before the next control is tried.
      const hasWaited = (): boolean => tried.size === 0 || Date.now() - startedAt > FORM_WAIT_MS / 3;
      const screen = await this.page.watch(
        (now) => asksForSomething(now) || (untried(now) >= 0 && hasWaited()),
        FORM_WAIT_MS,
      );
      if (screen.hasPassword || screen.hasUsername) return screen;
      departure ??= this.page.departure;
      this.page.departure = undefined;
      const index = untried(screen);
      if (index < 0 || tried.size === MAX_OPENERS) throw this.noForm(screen, departure);
      tried.add(screen.openers[index] ?? '');
      await this.page.click(`opener-${index}`);
    }
  }

  private async sendPassword(first: Screen): Promise<Screen> {
    const { username, password } = this.login;
    const screen = first.hasPassword ? first : await this.send(first, [['username', username]]);
    if (!screen.hasPassword) {
      if (screen.codeBoxes > 0) return screen;
      throw this.page.departure ? this.noForm(screen, this.page.departure) : this.refusal('the user name', screen);
    }
    const entries: [Control, string][] = screen.hasUsername ? [['username', username]] : [];
    entries.push(['password', password]);
    if (screen.codeBoxes > 0 && this.totp) entries.push(['code', await this.code(screen)]);
    return this.send(screen, entries);
  }

  /** Sends a form, and waits until the page asks for something else, has a new session, or says no. */
  private async send(screen: Screen, entries: [Control, string][]): Promise<Screen> {
    if (screen.hasCaptcha) throw this.captcha();
    this.before ??= await this.tab.session();
    await this.page.submit(screen, entries);
    const isNameOnly = !screen.hasPassword && screen.codeBoxes === 0;
    return this.page.watch(async (now) => {
      if (this.wasRefused()) return true;
      if (!asksForSomething(now)) return !isNameOnly && (now.hasSignOut || (await this.gainedSession()) !== undefined);
      const hasMovedOn = now.hasPassword !== screen.hasPassword || now.codeBoxes !== screen.codeBoxes;
      const isNewPage = this.page.answers.some(({ kind }) => kind === 'document');
      return hasMovedOn || isNewPage || (now.alert !== '' && now.alert !== screen.alert);
    }, OUTCOME_WAIT_MS);
  }

  private async code(screen: Screen): Promise<string> {
    const isRepeat = this.codesSent++ > 0;
    const { totp, options } = this;
    if (totp && this.canGenerateCode(screen)) {
      // A site may refuse a code that it has seen, so a second one comes from the next period.
      if (this.totpPeriod === totp.counter() || totp.remaining() < LAST_MOMENT_MS) {
        await untilAborted(options.signal, sleep(totp.remaining() + 50, undefined, { ref: false }));
      }
      this.totpPeriod = totp.counter();
      return totp.generate();
    }
    const asked = `${shownAddress(this.login.url)} asks for a code: "${this.quote(screen.text)}"`;
    if (options.askCode) return options.askCode(isRepeat ? `That code was refused. ${asked}` : asked);
    throw new NeedsPerson('signed_out', `${asked}. A person has to give it, or add the login's TOTP secret`);
  }

  private canGenerateCode({ text }: Screen): boolean {
    return this.totp !== undefined && (!containing(SENT_CODE).test(text) || containing(CODE_FROM_APP).test(text));
  }

  private async verified(screen: Screen): Promise<Session> {
    const gained = await this.gainedSession();
    const what = this.codesSent > 0 ? 'the password or the code' : 'the user name or password';
    if (gained && screen.hasSignOut) return gained;
    const saysNo =
      containing(WRONG_PASSWORD).test(screen.alert) ||
      (screen.text.length < 300 && containing(WRONG_PASSWORD).test(screen.text));
    const hasLeft = this.page.departure && this.page.answers.length > 0 && gained;
    if (hasLeft) return gained;
    if (this.page.departure) throw this.noForm(screen, this.page.departure, NeedsPerson);
    if (this.isBackAtForm(screen) || this.wasRefused() || saysNo) throw this.refusal(what, screen);
    if (screen.hasCaptcha && screen.text.length < 300) throw this.captcha();
    if (gained) return gained;
    // A site may keep the cookie that it gave before the sign-in.
    if (screen.hasSignOut && this.before?.cookies.length) return this.before;
    throw new NeedsPerson(
      'signed_out',
      `${shownAddress(this.login.url)} took the form but gave no cookie or stored token. A person has to check the login, or import a session`,
    );
  }

  /** The session, if it holds something that it did not before the form was sent. */
  private async gainedSession(): Promise<Session | undefined> {
    const now = await this.tab.session();
    const known = new Set(this.before ? partsOf(this.before) : []);
    if (partsOf(now).some((part) => !known.has(part))) return now;
    // A token that the page keeps in memory shows only in its requests.
    const authorization = this.tab.exchanges.findLast(
      ({ url, requestHeaders }) =>
        new URL(url).origin === new URL(this.login.url).origin &&
        /^(bearer|token) /i.test(requestHeaders.authorization ?? ''),
    )?.requestHeaders.authorization;
    return authorization ? { ...now, headers: { authorization } } : undefined;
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
    const said = screen.alert ? ` ("${this.quote(screen.alert)}")` : '';
    const detail = `${shownAddress(this.login.url)} refused ${what}${said}. A person has to correct the login`;
    return new NeedsPerson('signed_out', detail);
  }

  private captcha(): ToolError {
    const detail = `${shownAddress(this.login.url)} shows a CAPTCHA. A person has to sign in and import the session`;
    return new NeedsPerson('signed_out', detail);
  }

  private noForm(screen: Screen, departure?: string, Failure = ToolError): ToolError {
    if (screen.hasCaptcha) return this.captcha();
    const where = shownAddress(this.login.url);
    return new Failure(
      'signed_out',
      departure
        ? `${where} signs in at ${departure}, and a password is given only to the login's own origin. A person has to import a session, or correct the login's url`
        : `No sign-in form was found at ${where} (status ${this.tab.status}). A person has to correct the login's url, or import a session`,
    );
  }

  /** Redacted first, since a cut could leave part of a secret. */
  private quote(text: string): string {
    return excerpt(this.redact(text));
  }
}

function partsOf({ cookies, values }: Session): string[] {
  return [
    ...cookies.filter(({ value }) => value).map(({ name, value }) => `cookie ${name}=${value}`),
    ...Object.entries(values).map(([name, value]) => `value ${name}=${value}`),
  ];
}
