import type { CDPSession, Page } from 'playwright-core';
import type { Outbound } from '../net/connecting/outbound.js';
import { type Identity, LOCALE, TIME_ZONE } from '../net/identity.js';
import type { Access } from '../net/types.js';
import { registerComposedSelectors } from './document/composed.js';
import { meets, registerConditions } from './document/conditions.js';
import { GuardProxy } from './chromium/guard-proxy.js';
import type { StartedBrowser } from './chromium/launch.js';
import { findNotice, watchDialogs } from './notices/page-scripts.js';
import { NOTICE_WORDS } from './notices/words.js';
import {
  dropBeacons,
  fillTabStorage,
  keepInOneWindow,
  noteSharedWorkers,
  watchActivity,
} from './document/page-scripts.js';
import { startingCookies } from './tab-session.js';
import { watchDueWork } from './waiting/due-work.js';

const ACTION_TIMEOUT_MS = 10_000;
/** As one script, which costs one message. Each runs even if one before it fails. */
const PAGE_SCRIPTS = [watchActivity, watchDueWork, noteSharedWorkers, watchDialogs, keepInOneWindow]
  .map((script) => `try { (${String(script)})() } catch {}`)
  .join('\n');

/** An empty page in a context that shares nothing with any other, connects only through its proxy, and is nobody's yet. */
export interface BlankPage {
  page: Page;
  cdp: CDPSession;
  proxy: GuardProxy;
  /** False once its process has crashed. */
  isSound: boolean;
}

export async function openBlankPage(
  { browser, route }: StartedBrowser,
  outbound: Outbound,
  identity: Identity,
): Promise<BlankPage> {
  const proxy = new GuardProxy({ privateOrigins: [] }, route, outbound);
  let context;
  try {
    await Promise.all([registerComposedSelectors(), registerConditions()]);
    context = await browser.newContext({
      proxy: { server: await proxy.listen(), bypass: '<-loopback>' },
      ignoreHTTPSErrors: proxy.verifiesSites,
      viewport: { width: 1280, height: 900 },
      locale: LOCALE,
      timezoneId: TIME_ZONE,
      userAgent: identity.userAgent,
      reducedMotion: 'reduce',
      serviceWorkers: 'block',
      acceptDownloads: false,
    });
    context.setDefaultTimeout(ACTION_TIMEOUT_MS);
    context.on('close', () => proxy.close());
    context.on('dialog', (dialog) => {
      // Dismissing "Leave this page?" would cancel the navigation.
      (dialog.type() === 'beforeunload' ? dialog.accept() : dialog.dismiss()).catch(() => undefined);
    });
    await context.addInitScript(PAGE_SCRIPTS);
    const page = await context.newPage();
    const blank = { page, cdp: await context.newCDPSession(page), proxy, isSound: true };
    page.on('crash', () => {
      blank.isSound = false;
      page
        .context()
        .close()
        .catch(() => undefined);
    });
    await setClientHints(blank.cdp, identity);
    return blank;
  } catch (error) {
    proxy.close();
    await context?.close().catch(() => undefined);
    throw error;
  }
}

/** Has its process load the fonts and compile the scripts that any visit needs, which would else hold that up. */
export async function warmUp({ page }: BlankPage): Promise<void> {
  await page.evaluate(() => void (document.body.innerHTML = '<p>a <b>b</b> <input> <button>c</button>'));
  await Promise.all([
    meets(page.getByRole('button', { name: 'c' }).filter({ visible: true }), 'isInPlainSight'),
    page.evaluate(findNotice, { words: NOTICE_WORDS, isFloating: false, isOpened: false }),
  ]);
  await page.evaluate(() => document.body.replaceChildren());
}

/** Puts it under the access's network policy, and gives it the session. */
export async function handOver({ page, proxy }: BlankPage, { site, session, network }: Access): Promise<void> {
  proxy.policy = network;
  const context = page.context();
  const stored = Object.entries(session?.values ?? {});
  const ofTab = stored.filter(([name]) => session?.tabKeys?.includes(name));
  const localStorage = stored.filter((entry) => !ofTab.includes(entry)).map(([name, value]) => ({ name, value }));
  const origins = localStorage.length > 0 ? [{ origin: site, localStorage }] : [];
  if (session) await context.setStorageState({ cookies: startingCookies(session), origins });
  if (network.knownReads) await context.addInitScript(dropBeacons);
  if (ofTab.length > 0) await context.addInitScript(fillTabStorage, { site, values: ofTab });
}

/** Playwright leaves the brands in the client hints alone, and those of the headless shell say `HeadlessChrome`. */
async function setClientHints(cdp: CDPSession, { userAgent, version, major }: Identity): Promise<void> {
  await cdp.send('Emulation.setUserAgentOverride', {
    userAgent,
    acceptLanguage: LOCALE,
    userAgentMetadata: {
      brands: [{ brand: 'Chromium', version: major }],
      fullVersionList: [{ brand: 'Chromium', version }],
      platform: 'Linux',
      platformVersion: '',
      architecture: 'x86',
      model: '',
      mobile: false,
    },
  });
}
