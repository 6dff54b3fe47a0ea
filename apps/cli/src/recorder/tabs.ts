import type { CDPSession, Page } from 'playwright-core';
import { PAGE_SCRIPT } from './page/script.js';
import type { Sighting } from './types.js';

/** Our script runs in a world of its own, where a site's scripts can neither see it nor speak for it. */
const WORLD = 'tooldrop';

export interface TabEvents {
  onSighting(sighting: Sighting): void;
  /** By the address bar, or by back, forward or reload: nothing in the page led there. */
  onOpened(url: string): void;
}

/** Hears what the user does in one tab. */
export class Tab {
  /** Of the page's document and of its frames'. */
  private readonly contexts = new Set<number>();
  private isPicking = false;

  private constructor(private readonly session: CDPSession) {}

  static async attach(page: Page, events: TabEvents): Promise<Tab> {
    const session = await page.context().newCDPSession(page);
    const tab = new Tab(session);
    const requested = new Set<string>();
    session.on('Page.frameRequestedNavigation', ({ frameId, disposition }) => {
      if (disposition === 'currentTab') requested.add(frameId);
    });
    session.on('Page.frameNavigated', ({ frame }) => {
      if (!requested.delete(frame.id) && !frame.parentId) events.onOpened(frame.url + (frame.urlFragment ?? ''));
    });
    session.on('Runtime.bindingCalled', ({ name, payload, executionContextId }) => {
      if (name !== 'tell') return;
      const sighting = JSON.parse(payload) as Sighting;
      if (sighting.kind === 'ready') {
        tab.contexts.add(executionContextId);
        void tab.setPicking(tab.isPicking);
      }
      events.onSighting(sighting);
    });
    session.on('Runtime.executionContextDestroyed', ({ executionContextId }) =>
      tab.contexts.delete(executionContextId),
    );
    session.on('Runtime.executionContextsCleared', () => tab.contexts.clear());
    await session.send('Page.enable');
    await session.send('Runtime.enable');
    await session.send('Runtime.addBinding', { name: 'tell', executionContextName: WORLD });
    await session.send('Page.addScriptToEvaluateOnNewDocument', {
      source: PAGE_SCRIPT,
      worldName: WORLD,
      runImmediately: true,
    });
    return tab;
  }

  async setPicking(isPicking: boolean): Promise<void> {
    this.isPicking = isPicking;
    const expression = `isPicking = ${isPicking}`;
    // If a document has gone, the next one asks again.
    await Promise.allSettled(
      [...this.contexts].map((contextId) => this.session.send('Runtime.evaluate', { expression, contextId })),
    );
  }
}
