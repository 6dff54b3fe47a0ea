import type { Page } from 'playwright-core';
import type { BuildOrder } from '#client';
import { Failure } from '../failure.js';
import { note } from '../terminal/output.js';
import { RECORDER_PANEL } from './panel/markup.js';
import { PANEL_SCRIPT } from './panel/script.js';
import { Tab } from './tabs.js';
import { Take, type Wishes } from './take.js';
import type { Edit, Sighting } from './types.js';
import { openSite, sessionAt, type Windows, withWindows } from './windows.js';

export interface Recorded {
  order: BuildOrder;
  /** If the user signed in, and wants it kept. */
  session?: object;
}

const READING_METHODS = ['GET', 'HEAD', 'OPTIONS'];
/** A tab that opens this soon after a click was opened by it. */
const OPENED_BY_CLICK_MS = 3000;
/** The panel shows these already, and drawing it again would take the cursor from a field. */
const TYPED_EDITS = new Set<Edit['kind']>(['input', 'field', 'cell', 'task']);

/** Lets the user do a task in a browser, until they ask for the build. */
export function record(url: URL, wishes: Wishes, signal: AbortSignal): Promise<Recorded> {
  return withWindows(signal, async (windows) => {
    const site = await openSite(windows.page, url);
    return new Recorder(windows, site, new Take(site, wishes)).run();
  });
}

/** Carries what happens in the tabs and the panel to the take, and the take back to them. */
class Recorder {
  private readonly tabs: Tab[] = [];
  private active: Page;
  private clickedAt = 0;

  constructor(
    private readonly windows: Windows,
    private readonly site: URL,
    private readonly take: Take,
  ) {
    this.active = windows.page;
  }

  async run(): Promise<Recorded> {
    const { context, page, panel } = this.windows;
    await this.attach(page);
    context.on('page', (tab) => void this.attachNew(tab).catch(() => undefined));
    context.on('request', (request) => {
      const mayWrite = !READING_METHODS.includes(request.method()) && request.resourceType() !== 'ping';
      if (!mayWrite) return;
      const before = this.take.view.authority;
      this.take.noteSending();
      if (this.take.view.authority !== before) void this.draw();
    });

    let end: (recorded: Recorded) => void;
    const ended = new Promise<Recorded>((resolve) => (end = resolve));
    await panel.setContent(RECORDER_PANEL);
    await panel.exposeFunction('edit', async (edit: Edit) => {
      const recorded = await this.apply(edit);
      if (recorded) end(recorded);
    });
    await panel.addScriptTag({ content: PANEL_SCRIPT });
    await this.draw();
    note('Do the task in the browser. The panel beside it leads through the rest.');
    return ended;
  }

  private async attach(page: Page): Promise<void> {
    const tab = await Tab.attach(page, {
      onSighting: (sighting) => this.see(page, sighting),
      onOpened: (url) => {
        this.active = page;
        this.take.steps.open(url);
        void this.draw();
      },
    });
    this.tabs.push(tab);
    await tab.setPicking(this.take.isPicking);
  }

  private async attachNew(page: Page): Promise<void> {
    if (this.take.steps.isOnSite(page.url())) this.active = page;
    this.take.steps.openInNewTab(page.url(), Date.now() - this.clickedAt < OPENED_BY_CLICK_MS);
    await this.attach(page);
    await this.draw();
  }

  private see(page: Page, sighting: Sighting): void {
    if (sighting.kind === 'ready') return;
    if (page !== this.active) this.take.steps.open(sighting.url);
    this.active = page;
    if (sighting.kind === 'click') this.clickedAt = Date.now();
    this.take.see(sighting);
    void this.draw();
  }

  private async apply(edit: Edit): Promise<Recorded | undefined> {
    const { take } = this;
    take.edit(edit, this.active.url());
    if (edit.kind === 'mode') await Promise.all(this.tabs.map((tab) => tab.setPicking(take.isPicking)));
    try {
      if (edit.kind === 'build') return await this.finish();
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      take.problem = error.message;
    }
    if (!TYPED_EDITS.has(edit.kind)) await this.draw();
    return undefined;
  }

  private async finish(): Promise<Recorded> {
    const { take, active } = this;
    // The page that a sign-in led to may be the very one that is wanted.
    const asksForSecret = await active
      .locator('input[type=password]:visible')
      .count()
      .then(Boolean, () => true);
    take.steps.arrive({ url: active.url(), asksForSecret });
    const order = take.finish();
    return { order, session: take.savesSession ? await sessionAt(this.windows.context, this.site) : undefined };
  }

  /** A panel that is not there yet is drawn when it is, and one that was closed has ended the recording. */
  private async draw(): Promise<void> {
    await this.windows.panel.evaluate(`draw(${JSON.stringify(this.take.view)})`).catch(() => undefined);
  }
}
