import type { Page } from 'playwright-core';
import type { LoginContents } from '#client';
import { note } from '../terminal/output.js';
import { SIGN_IN_PANEL } from './panel/markup.js';
import { openSite, sessionAt, withWindows } from './windows.js';

/** The session that the user makes in a browser. No script of ours runs in the site's pages, so nothing typed is seen. */
export function signInByHand(url: URL, signal: AbortSignal, withProvider: boolean): Promise<LoginContents> {
  return withWindows(signal, async ({ context, page, panel }) => {
    const returns = watchReturns(page);
    const site = await openSite(page, url);
    await panel.setContent(SIGN_IN_PANEL);
    note('Sign in in the browser, and then choose "Save the session" in the panel beside it.');
    for (;;) {
      await panel.evaluate(
        () =>
          new Promise<void>((done) =>
            document.getElementById('save')!.addEventListener('click', () => done(), { once: true }),
          ),
      );
      const provider = withProvider ? returns.get(site.origin) : undefined;
      const session = await sessionAt(context, site, provider);
      if (session && provider) note(`The cookies of ${provider} are saved too, to sign in again while they last.`);
      if (session) return { url: site.href, session, provider };
      const problem = `${site.origin} has set no cookie and stored nothing yet. Sign in first.`;
      await panel.evaluate((text) => void (document.getElementById('problem')!.textContent = text), problem);
    }
  });
}

/** For each origin, the other one whose page last sent the browser there by a redirect or a form, as a provider does. */
function watchReturns(page: Page): ReadonlyMap<string, string> {
  const returns = new Map<string, string>();
  page.on('request', (request) => {
    if (!request.isNavigationRequest() || request.frame() !== page.mainFrame() || !page.url().startsWith('http'))
      return;
    const [from, to] = [new URL(page.url()).origin, new URL(request.url())];
    const isSent = request.redirectedFrom() !== null || request.method() === 'POST' || to.search + to.hash !== '';
    if (from !== to.origin && isSent) returns.set(to.origin, from);
  });
  return returns;
}
