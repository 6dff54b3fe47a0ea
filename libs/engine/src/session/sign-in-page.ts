import { setTimeout as sleep } from 'node:timers/promises';
import type { Frame, Locator } from 'playwright-core';
import { ToolError } from '#recipes';
import { withoutCovers } from '../browser/notices/covers.js';
import type { Tab } from '../browser/tab.js';
import { anyOf } from '../lexicon/match.js';
import { SIGN_IN_SCREEN } from '../lexicon/sign-in.js';
import { shownAddress } from '../net/addresses.js';
import { isBlocked } from '../net/http/challenge.js';
import { isOutage } from '../net/pacing/retry.js';
import type { Exchange } from '../net/types.js';
import { type Control, readScreen, type Screen, type ScreenWords } from './screen-script.js';
import type { SignInRoute } from './sign-in-route.js';

const WORDS = Object.fromEntries(
  Object.entries(SIGN_IN_SCREEN).map(([name, list]) => [name, anyOf(list)]),
) as ScreenWords;

const POLL_MS = 80;
const CLICK_TIMEOUT_MS = 3000;

export function asksForSomething(screen: Screen): boolean {
  return screen.hasPassword || screen.hasUsername || screen.codeBoxes > 0;
}

/** The eyes and hands of a sign-in. It reads the page, and frames of the site or of the login's provider. */
export class SignInPage {
  /** Of the document that was read last, and the only one that is typed into. */
  origin: string;
  private frame: Frame;
  private firstExchange = 0;
  private actedAt = '';

  constructor(
    readonly tab: Tab,
    private readonly route: SignInRoute,
  ) {
    this.frame = tab.page.mainFrame();
    this.origin = route.site;
  }

  get isAtSite(): boolean {
    return this.origin === this.route.site;
  }

  /** The latest page was answered with 401, for which Chromium may show nothing. */
  get isUnauthorized(): boolean {
    return this.tab.exchanges.findLast(({ kind }) => kind === 'document')?.status === 401;
  }

  /** What was answered to the last thing that was sent. */
  get answers(): Exchange[] {
    return this.tab.exchanges.slice(this.firstExchange).filter(({ url, kind, method, status }) => {
      const isOfForm = originOf(url) === this.actedAt;
      return kind === 'document' ? isOfForm || status !== 0 : isOfForm && method !== 'GET';
    });
  }

  async open(url: string): Promise<void> {
    this.route.departure = undefined;
    const scope = { site: this.route.site, input: {}, session: {}, loop: {}, vars: { url } };
    await this.act(() =>
      this.tab.perform({ op: 'goto', url: '{{vars.url}}' }, scope).then(() => this.tab.answerNotices()),
    );
  }

  /** The screen as soon as it `isReady`, or as it is after `ms`. */
  async watch(isReady: (screen: Screen) => boolean | Promise<boolean>, ms: number): Promise<Screen> {
    const deadline = Date.now() + ms;
    for (;;) {
      const screen = (await this.tab.whileAlive(this.read())) ?? (this.isUnauthorized ? BLANK : undefined);
      this.tab.failures.checkChallenge();
      const isLate = Date.now() > deadline;
      if (screen && (isLate || this.route.departure || (await isReady(screen)))) return screen;
      if (isLate || this.route.departure) return BLANK;
      await sleep(POLL_MS);
    }
  }

  async type(control: Control, text: string): Promise<void> {
    const boxes = await this.locate(control).elementHandles();
    if (boxes.length === 0) throw new ToolError('recipe_failed', `The ${control} field left the page`);
    for (const [index, box] of boxes.entries()) {
      // A handle dies with its document, so the text cannot land in one that has replaced it.
      if (originOf(this.frame.url()) !== this.origin)
        throw new ToolError('recipe_failed', 'The sign-in form left the page');
      await withoutCovers(this.locate(control).nth(index), async () => {
        await box.focus();
        await box.fill(boxes.length > 1 ? (text[index] ?? '') : text);
      });
    }
    // Some forms enable their button on a key's release.
    await this.tab.page.keyboard.press('End');
  }

  /** Types, then sends the form, unless the page does that by itself at the last digit. */
  async submit(screen: Screen, entries: [Control, string][]): Promise<void> {
    await this.answerNotices();
    if (screen.hasRemember) await this.locate('remember').evaluate((box: HTMLElement) => box.click());
    await this.act(async () => {
      for (const [control, text] of entries) await this.type(control, text);
      const last = this.locate(entries.at(-1)?.[0] ?? 'password').last();
      if (!screen.hasPassword && screen.codeBoxes > 0) {
        await this.tab.waits.settle();
        if (this.answers.length > 0 || !(await last.isVisible())) return;
      }
      await withoutCovers(last, async () => {
        const canClick = screen.hasSubmit && (await this.isClickable('submit'));
        if (canClick) await this.locate('submit').click({ noWaitAfter: true, force: true });
        else await last.press('Enter');
      });
      await this.tab.waits.settle();
    });
  }

  async click(control: Control): Promise<void> {
    await this.act(async () => {
      // A banner may cover it.
      await this.locate(control).dispatchEvent('click');
      await this.tab.waits.settle();
    });
    if (!this.route.departure) await this.tab.answerNotices();
  }

  /** An answer may load the page anew, without the marks of its last reading. */
  private async answerNotices(): Promise<void> {
    const { count } = this.tab.notices;
    await this.tab.answerNotices();
    if (this.tab.notices.count === count) return;
    const { origin } = this;
    await this.read();
    if (this.origin !== origin) throw new ToolError('recipe_failed', 'The sign-in form left the page');
  }

  private isClickable(control: Control): Promise<boolean> {
    return this.locate(control)
      .click({ trial: true, timeout: CLICK_TIMEOUT_MS })
      .then(
        () => true,
        () => false,
      );
  }

  private async act(action: () => Promise<void>): Promise<void> {
    this.firstExchange = this.tab.exchanges.length;
    this.actedAt = this.origin;
    try {
      await action();
    } catch (error) {
      if (!this.route.departure || isBlocked(error)) throw error;
    }
    const last = this.answers.at(-1);
    if (last && isOutage(last.status)) {
      throw new ToolError('site_unavailable', `${shownAddress(last.url)} answered ${last.status} during the sign-in`);
    }
  }

  private async read(): Promise<Screen | undefined> {
    let main: Screen | undefined;
    const { site, provider } = this.route;
    const shown = originOf(this.tab.page.url());
    for (const frame of this.tab.page.frames()) {
      const origin = originOf(frame.url());
      if (!origin || ![shown, site, provider].includes(origin)) continue;
      // It fails while one document replaces another.
      const screen = await frame.evaluate(readScreen, WORDS).catch(() => undefined);
      if (originOf(frame.url()) !== origin) return undefined;
      if (screen && asksForSomething(screen)) {
        [this.frame, this.origin] = [frame, origin];
        return screen;
      }
      if (frame === this.tab.page.mainFrame()) main = screen;
    }
    [this.frame, this.origin] = [this.tab.page.mainFrame(), shown ?? site];
    return main;
  }

  private locate(control: Control): Locator {
    return this.frame.locator(`[data-tooldrop~="${control}"]`);
  }
}

function originOf(address: string): string | undefined {
  return /^https?:/.test(address) ? new URL(address).origin : undefined;
}

const BLANK: Screen = {
  hasUsername: false,
  hasPassword: false,
  codeBoxes: 0,
  hasRemember: false,
  hasSubmit: false,
  openers: [],
  providers: 0,
  asksToAgree: false,
  hasCaptcha: false,
  hasSignOut: false,
  alert: '',
  text: '',
};
