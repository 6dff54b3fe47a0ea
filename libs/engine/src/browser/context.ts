import type { Browser, BrowserContext, CDPSession } from 'playwright-core';
import { type Identity, LOCALE, TIME_ZONE } from '../net/identity.js';
import type { Access } from '../net/types.js';
import { registerComposedSelectors } from './document/composed.js';
import type { GuardProxy } from './chromium/guard-proxy.js';
import { watchDialogs } from './notices/page-scripts.js';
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

/** A context that shares nothing with any other, holds the session, and connects only through the proxy. */
export async function openContext(
  browser: Browser,
  access: Access,
  proxy: GuardProxy,
  { userAgent }: Identity,
): Promise<BrowserContext> {
  const { site, session, network } = access;
  const stored = Object.entries(session?.values ?? {});
  const ofTab = stored.filter(([name]) => session?.tabKeys?.includes(name));
  const localStorage = stored.filter((entry) => !ofTab.includes(entry)).map(([name, value]) => ({ name, value }));
  await registerComposedSelectors();
  const context = await browser.newContext({
    proxy: { server: await proxy.listen(), bypass: '<-loopback>' },
    ignoreHTTPSErrors: proxy.verifiesSites,
    viewport: { width: 1280, height: 900 },
    locale: LOCALE,
    timezoneId: TIME_ZONE,
    userAgent,
    reducedMotion: 'reduce',
    serviceWorkers: 'block',
    acceptDownloads: false,
    storageState: session && {
      cookies: startingCookies(session),
      origins: localStorage.length > 0 ? [{ origin: site, localStorage }] : [],
    },
  });
  context.setDefaultTimeout(ACTION_TIMEOUT_MS);
  context.on('dialog', (dialog) => {
    // Dismissing "Leave this page?" would cancel the navigation.
    (dialog.type() === 'beforeunload' ? dialog.accept() : dialog.dismiss()).catch(() => undefined);
  });
  const scripts = [
    watchActivity,
    watchDueWork,
    noteSharedWorkers,
    watchDialogs,
    keepInOneWindow,
    ...(network.knownReads ? [dropBeacons] : []),
  ];
  await Promise.all(scripts.map((script) => context.addInitScript(script)));
  if (ofTab.length > 0) await context.addInitScript(fillTabStorage, { site, values: ofTab });
  return context;
}

/** Playwright leaves the brands in the client hints alone, and those of the headless shell say `HeadlessChrome`. */
export async function setClientHints(cdp: CDPSession, { userAgent, version, major }: Identity): Promise<void> {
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
