import { setTimeout as sleep } from 'node:timers/promises';
import type { Element } from 'domhandler';
import type { Locator, Page as LivePage } from 'playwright-core';
import { type ActionStep, compileText, compileUrl, compileWhen, Page, type Scope, ToolError } from '#recipes';
import { isWithin, outsideOrigins, shownAddress, withoutFragment } from '../net/addresses.js';
import { type Clock, throwIfAborted, withDeadline } from '../net/cancellation.js';
import type { Connections } from '../net/http/connections.js';
import type { Limits } from '../net/limits.js';
import type { Access, Exchange, Seen } from '../net/types.js';
import type { Upload } from '../net/bodies/uploads.js';
import { type BlankPage, handOver } from './context.js';
import { choose, chooseFile, type Entry, fill, takesFile } from './document/controls.js';
import { tellOfDeparture } from './requests/departure.js';
import { Downloads } from './requests/downloads.js';
import { Frames } from './document/frames.js';
import type { GuardProxy } from './chromium/guard-proxy.js';
import { type Challenge, Interceptor } from './requests/interceptor.js';
import { withoutCovers } from './notices/covers.js';
import { NativeDialogs } from './notices/native-dialogs.js';
import { Notices } from './notices/notices.js';
import { type AimedStep, reach } from './notices/reach.js';
import { Pacer } from './requests/pacer.js';
import { scrollDown } from './document/page-scripts.js';
import { renderedMarkup } from './document/rendered-markup.js';
import { NAVIGATION_TIMEOUT_MS } from './waiting/settle.js';
import { showPage } from './show.js';
import { notAPage, TabFailures } from './tab-failures.js';
import { TabSession } from './tab-session.js';
import { snapshotOf } from './tab-snapshot.js';
import { locatorOf, Search } from './document/targets.js';
import { LongPolls } from './waiting/long-polls.js';
import { Traffic } from './waiting/traffic.js';
import { Waits } from './waiting/waits.js';

const CLOSE_TIMEOUT_MS = 5000;

/** One page in a context of its own. Its methods fail with a ToolError, at once if the browser dies. */
export class Tab {
  readonly failures: TabFailures;
  readonly session: TabSession;
  readonly frames: Frames;
  readonly notices: Notices;
  readonly waits: Waits;
  /** Only with `takesFiles`. */
  readonly downloads?: Downloads;
  readonly clock: Clock;
  private readonly dialogs: NativeDialogs;
  /** What was done since an address was opened, to be done again if the answer to a notice undoes it. */
  private trail: { opened?: string; actions: (() => Promise<unknown>)[] } = { actions: [] };
  private lastFilled?: Locator;
  private readonly interceptor: Interceptor;
  private readonly traffic: Traffic;
  private firstExchangeOfAction = 0;

  private constructor(
    readonly page: LivePage,
    private readonly access: Access,
    private readonly proxy: GuardProxy,
    limits: Limits,
    { queues }: Connections,
  ) {
    const failures = (this.failures = new TabFailures(page, proxy, access.signal));
    this.clock = queues.clockFor(access);
    this.session = new TabSession(page, access, failures);
    const pacer = new Pacer(queues, access, this.failures.signal);
    this.interceptor = new Interceptor(
      access,
      limits,
      pacer,
      (failure) => failures.noteFault(failure),
      (challenge) => this.standsInTheWay(challenge) && failures.noteChallenge(challenge),
    );
    this.frames = new Frames(page, access);
    this.dialogs = new NativeDialogs(this.frames);
    this.traffic = new Traffic(
      this.frames,
      this.interceptor,
      new LongPolls(access.site),
      access.network.unawaited ?? [],
      (url, error) => failures.noteFault(failures.unreachable(url, error)),
    );
    this.waits = new Waits(this.frames, this.traffic, {
      clock: this.clock,
      failures,
      afterRest: () => this.afterRest(),
    });
    if (access.takesFiles) this.downloads = this.interceptor.downloads = new Downloads(page, this.traffic.exchanges);
    this.notices = new Notices(this.frames, {
      exchanges: this.traffic.exchanges,
      rest: () => this.waits.restWhileRouted(),
      restore: (isNewPage) => this.restore(isNewPage),
    });
    page.on('popup', (popup) => void popup.close().catch(() => undefined));
  }

  static async open(blank: BlankPage, access: Access, limits: Limits, connections: Connections): Promise<Tab> {
    const tab = new Tab(blank.page, access, blank.proxy, limits, connections);
    try {
      await Promise.all([
        handOver(blank, access),
        tab.interceptor.attach(tab.page, blank.cdp),
        tab.downloads?.attach(),
      ]);
      return tab;
    } catch (error) {
      await tab.close();
      throw error;
    }
  }

  /** The documents of the page and its own frames, and scripts' requests, in the order sent. Complete after `settle`. */
  get exchanges(): Exchange[] {
    return this.traffic.exchanges;
  }

  /** The status of the document that is shown. */
  get status(): number {
    return this.traffic.document?.exchange.status ?? 200;
  }

  get firstExchangeOfDocument(): number {
    return this.traffic.document?.index ?? 0;
  }

  /** Acts, then settles. */
  perform(step: ActionStep, scope: Scope): Promise<void> {
    if (step.when !== undefined && !compileWhen(step.when)(scope)) return Promise.resolve();
    return this.guarded(async () => {
      const control = await this.reach(step, scope);
      if (control === 'needless') return;
      if (step.op === 'wait') return this.wait(step, control, scope);
      await this.takeAction(() => this.act(step, control!, scope), scope, step.op === 'click' || step.op === 'press');
      this.trail.actions.push(() => this.perform(step, scope));
    });
  }

  /** Clicks, then settles. */
  async click(control: Locator): Promise<void> {
    await this.guarded(() => this.takeAction(() => withoutCovers(control, () => control.click({ noWaitAfter: true }))));
    this.trail.actions.push(() => this.click(control));
  }

  /** Scrolls by a share of what is in view, then settles. False at the end of the page. */
  async scrollBy(share: number): Promise<boolean> {
    let hasMoved = false;
    await this.guarded(() => this.takeAction(async () => void (hasMoved = await this.scroll(share))));
    this.trail.actions.push(() => this.scrollBy(share));
    return hasMoved;
  }

  /** Has Playwright load its script for finding controls while the next page is still waiting for its own. */
  prepareForControls(): void {
    const find = (): Promise<number> => this.page.locator('html').count();
    this.page.once('framenavigated', () => void find().catch(() => undefined));
  }

  /** Deals with requests for consent, and gives the step's control if it has one. A step that is about such a request is `needless`. */
  reach(step: ActionStep, scope: Scope): Promise<Locator | 'needless' | undefined> {
    return this.guarded(async () => {
      if (step.op === 'goto') return undefined;
      if (step.op === 'press' || !step.target || (step.op === 'wait' && step.gone))
        return void (await this.notices.meetAll());
      const search = new Search(this.frames, step.target, scope, this.uploadOf(step, scope) !== undefined);
      return (await reach(step as AimedStep, search, this.notices, this.failures.signal)) ?? 'needless';
    });
  }

  answerNotices(): Promise<void> {
    return this.guarded(() => this.notices.meetAll());
  }

  /** The live element for one of the latest snapshot. */
  locatorOf(element: Element): Locator {
    return locatorOf(this.page, element);
  }

  isVisible(control: Locator): Promise<boolean> {
    return this.guarded(() => control.isVisible());
  }

  /** The rendered DOM. Right after typing, it first waits for a type-ahead. */
  async snapshot(): Promise<Page> {
    await this.waits.forEntry();
    return this.guarded(async () => {
      // Reading fails if the page picks this moment to move on.
      const read = (): Promise<string> => renderedMarkup(this.frames);
      return snapshotOf(this.page, this.traffic, await read().catch(() => this.waits.rest().then(read)));
    });
  }

  /** The rendered DOM as it is, without any wait. Undefined while one document replaces another. */
  glance(): Promise<Page | undefined> {
    const pageOf = (text: string): Page => new Page({ url: this.page.url(), text });
    return this.whileAlive(renderedMarkup(this.frames).then(pageOf, () => undefined));
  }

  /** Gives a picture of the page to whoever watches. */
  show(isDue: boolean): Promise<void> {
    return this.whileAlive(showPage(this.page, this.access.show?.bind(this.access), isDue));
  }

  tell(seen: Seen): void {
    this.access.saw?.(seen);
  }

  /** Describes a request for the page's data that met an outage since the last action, and has not succeeded since. */
  failedDataRequest(): string | undefined {
    return this.failures.outageIn(this.traffic, this.firstExchangeOfAction);
  }

  /** Leaves the site, and is then as it was opened. */
  forget(): Promise<void> {
    return this.guarded(async () => {
      await this.session.reset();
      this.failures.takeFault();
      this.firstExchangeOfAction = this.exchanges.length;
    });
  }

  /** Fails with the true cause if the tab ends before the work does. */
  whileAlive<T>(work: Promise<T>): Promise<T> {
    return this.failures.whileAlive(work);
  }

  async close(): Promise<void> {
    this.failures.end('The tab is closed');
    this.proxy.close();
    const closed = this.page.context().close();
    await Promise.race([closed, sleep(CLOSE_TIMEOUT_MS, undefined, { ref: false })]).catch(() => undefined);
  }

  private async takeAction(act: () => Promise<Entry | void>, scope?: Scope, expectsChange = false): Promise<void> {
    const [first, startedAt] = [this.exchanges.length, Date.now()];
    this.waits.beginAction();
    this.interceptor.isUntouched = false;
    this.downloads?.beginAction();
    this.traffic.wanted.beginAction(this.access.origins, scope?.input);
    try {
      const entry = await act();
      // Only now: if the control was missing, an outage of the action before may be why.
      this.firstExchangeOfAction = first;
      await this.waits.restAfterAction(entry);
    } catch (error) {
      tellOfDeparture(this.exchanges.slice(first), this.access);
      throw error;
    }
    if (expectsChange && !this.notices.guard) await this.dialogs.checkAction(startedAt, this.exchanges.slice(first));
  }

  /** `control` is there if the step has a target. */
  private async act(step: Exclude<ActionStep, { op: 'wait' }>, control: Locator, scope: Scope): Promise<Entry | void> {
    const upload = this.uploadOf(step, scope);
    if (upload && (await takesFile(control))) return chooseFile(control, upload);
    const field = this.lastFilled;
    this.lastFilled = step.op === 'fill' ? control : undefined;
    switch (step.op) {
      case 'goto':
        return this.goto(compileUrl(step.url, step.query, step.charset)(scope));
      case 'click':
        return withoutCovers(control, () => control.click({ noWaitAfter: true, clickCount: step.double ? 2 : 1 }));
      case 'fill':
        return withoutCovers(control, () => fill(control, compileText(step.value)(scope)));
      case 'choose':
        return withoutCovers(control, () => choose(control, compileText(step.value)(scope)));
      case 'press':
        return this.press(step.key, field);
      case 'scroll':
        await (step.target ? control.scrollIntoViewIfNeeded() : this.scroll());
    }
  }

  private uploadOf(step: ActionStep, scope: Scope): Upload | undefined {
    return step.op === 'fill'
      ? this.access.uploads?.find(({ name }) => name === compileText(step.value)(scope))
      : undefined;
  }

  /** A dialog that has come since the typing would take the key for its own first button. */
  private async press(key: string, field: Locator | undefined): Promise<void> {
    if (!field || !(await field.isVisible())) return this.page.keyboard.press(key);
    await withoutCovers(field, async (wasCovered) => {
      if (wasCovered || this.notices.hasAnswered) await field.focus();
      await this.page.keyboard.press(key);
    });
  }

  private async scroll(share?: number): Promise<boolean> {
    return (await Promise.all(this.frames.all().map((frame) => frame.evaluate(scrollDown, share)))).includes(true);
  }

  private async wait(
    { target }: { target?: AimedStep['target'] },
    shown: Locator | undefined,
    scope: Scope,
  ): Promise<void> {
    if (!target) await this.waits.restLong();
    else if (!shown) await new Search(this.frames, target, scope).awaitGone(this.failures.signal);
    await this.waits.rest();
  }

  /** A site may lead back to another page than was asked for, or load this one again without what was entered. */
  private async restore(isNewPage: boolean): Promise<void> {
    const { opened, actions } = this.trail;
    if (actions.length === 1 && (!isNewPage || this.page.url() === opened)) return;
    for (const action of [...actions]) await action();
  }

  private async goto(url: URL): Promise<void> {
    if (!isWithin(url, this.access.origins)) throw outsideOrigins(url, this.access.origins);
    // A change of fragment alone would keep the old page and its state.
    if (url.hash && withoutFragment(url.href) === withoutFragment(this.page.url())) await this.page.goto('about:blank');
    this.failures.takeFault();
    this.trail = { opened: url.href, actions: [] };
    this.notices.noteOpening();
    const before = this.traffic.document;
    try {
      const open = (): Promise<unknown> => this.page.goto(url.href, { waitUntil: 'commit', timeout: 0 });
      await withDeadline(this.failures.signal, NAVIGATION_TIMEOUT_MS, open, this.clock);
    } catch (cause) {
      throwIfAborted(this.failures.signal);
      if (cause instanceof ToolError) {
        throw new ToolError('timeout', `${shownAddress(url)} did not answer in ${NAVIGATION_TIMEOUT_MS / 1000} s`);
      }
      await this.waits.rest();
      if (this.traffic.document !== before && this.status >= 400) return;
      throw notAPage(url, cause);
    }
  }

  private async afterRest(): Promise<void> {
    await this.session.keepRenewed(this.status);
    const fault = this.failures.takeFault();
    if (fault) throw fault;
    this.session.checkBackFromProvider();
  }

  /** Whether the rows depend on the request that met it. */
  private standsInTheWay({ request: { method, url, postData }, isPage, isFrame }: Challenge): boolean {
    const [{ wanted }, sent] = [this.traffic, { method, url, requestBody: postData }];
    if (!isPage && !wanted.mayBringRows(sent)) return false;
    const isAskedFor = !this.interceptor.isUntouched || wanted.sendsInput(sent);
    return !isFrame || (isAskedFor && this.frames.isOwn(url));
  }

  private guarded<T>(work: () => Promise<T>): Promise<T> {
    return this.failures.guarded(work);
  }
}
