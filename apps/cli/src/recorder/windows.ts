import { type Browser, type BrowserContext, chromium, type Page } from 'playwright-core';
import { Failure, messageOf } from '../failure.js';
import { windowChromiumProgram } from '../programs/chromium.js';
import { obtainProgram } from '../programs/obtain.js';
import { hasScreen, isRoot } from '../settings.js';
import { note } from '../terminal/output.js';

const PANEL_WIDTH = 440;
const WIDEST_PAGE = 1400;
const DISABLED_FEATURES =
  'AutofillServerCommunication,HttpsUpgrades,MediaRouter,OptimizationHints,PaintHolding,Translate';

/** A browser for the user, with a new profile, and toolDrop's panel in a window beside it that no site can reach. */
export interface Windows {
  context: BrowserContext;
  page: Page;
  panel: Page;
}

/** Rejects when the user closes the browser, or the signal fires, before `use` has ended. */
export async function withWindows<Result>(
  signal: AbortSignal,
  use: (windows: Windows) => Promise<Result>,
): Promise<Result> {
  const browser = await launch(signal);
  const stopped = new Promise<never>((_, reject) => {
    const stop = (): void => reject(new Failure('The browser was closed, and nothing was saved.'));
    browser.on('disconnected', stop);
    signal.addEventListener('abort', stop);
    if (signal.aborted) stop();
  });
  const work = async (): Promise<Result> => {
    const windows = await arrange(browser);
    const { context, page, panel } = windows;
    const quit = (): void => void browser.close();
    const watch = (tab: Page): Page => tab.on('close', () => context.pages().length === 0 && quit());
    watch(page);
    context.on('page', watch);
    // Without a listener, Playwright would dismiss a confirm() before the user has seen it.
    context.on('dialog', () => undefined);
    panel.on('close', quit);
    return use(windows);
  };
  try {
    return await Promise.race([stopped, work()]);
  } finally {
    await browser.close();
  }
}

/** Opens the address, and gives the one to go by: a site may send visitors on to https, or to or from `www`. */
export async function openSite(page: Page, url: URL): Promise<URL> {
  await page.goto(url.href, { waitUntil: 'commit', timeout: 60_000 }).catch((error: unknown) => {
    throw new Failure(`Cannot open ${url.origin}: ${/net::\w+/.exec(messageOf(error))?.[0] ?? firstLine(error)}`);
  });
  const landed = new URL(page.url());
  const [asked, given] = [url, landed].map(({ host }) => host.replace(/^www\./, ''));
  return asked === given ? new URL(url.href.replace(url.origin, landed.origin)) : url;
}

/** The site's own cookies and storage, and the cookies of `provider`, without those of any other site that was visited. */
export async function sessionAt(
  context: BrowserContext,
  { origin, hostname }: URL,
  provider?: string,
): Promise<object | undefined> {
  const state = await context.storageState();
  const hosts = provider ? [hostname, new URL(provider).hostname] : [hostname];
  const cookies = state.cookies.filter(({ domain }) =>
    hosts.some((host) => domain === host || (domain.startsWith('.') && `.${host}`.endsWith(domain))),
  );
  const origins = state.origins.filter((each) => each.origin === origin && each.localStorage.length > 0);
  return cookies.length + origins.length > 0 ? { cookies, origins } : undefined;
}

async function launch(signal: AbortSignal): Promise<Browser> {
  if (!hasScreen(process.env)) {
    throw new Failure(
      'There is no screen to open a browser on: DISPLAY is not set. Run this on a desktop, with TOOLDROP_URL.',
    );
  }
  const options = {
    executablePath: await obtainProgram(windowChromiumProgram(), { env: process.env, report: note, signal }),
    headless: false,
    args: [`--disable-features=${DISABLED_FEATURES}`],
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
  };
  try {
    return await chromium.launch({ ...options, chromiumSandbox: !isRoot }).catch((error: unknown) => {
      if (isRoot || !/sandbox|namespace/i.test(messageOf(error))) throw error;
      note("This system does not allow Chromium's sandbox, so the browser runs without it.");
      return chromium.launch(options);
    });
  } catch (error) {
    const hasNoDisplay = /Missing X server|XServer/i.test(messageOf(error));
    throw new Failure(`The browser cannot be started: ${hasNoDisplay ? 'DISPLAY names no screen.' : firstLine(error)}`);
  }
}

async function arrange(browser: Browser): Promise<Windows> {
  // The language and time zone of builds and calls, so that the rows that are picked here are those that a tool sees.
  const context = await browser.newContext({ viewport: null, colorScheme: null, locale: 'en-US', timezoneId: 'UTC' });
  const page = await context.newPage();
  // Only a pop-up comes without tabs and toolbars.
  const opener = await (await browser.newContext({ viewport: null, colorScheme: null })).newPage();
  const [panel] = await Promise.all([
    opener.waitForEvent('popup'),
    opener.evaluate(() => void window.open('about:blank', '', 'popup,width=440,height=800')),
  ]);
  await opener.close();

  const { width, height } = await panel.evaluate(() => ({ width: screen.availWidth, height: screen.availHeight }));
  const pageWidth = Math.min(WIDEST_PAGE, width - PANEL_WIDTH);
  await place(page, { left: 0, top: 0, width: pageWidth, height });
  await place(panel, { left: pageWidth, top: 0, width: PANEL_WIDTH, height });
  return { context, page, panel };
}

/** A window manager may refuse, and the user can move the windows anyway. */
async function place(page: Page, bounds: { left: number; top: number; width: number; height: number }): Promise<void> {
  const session = await page.context().newCDPSession(page);
  await session
    .send('Browser.getWindowForTarget')
    .then(({ windowId }) => session.send('Browser.setWindowBounds', { windowId, bounds }))
    .catch(() => undefined);
  await session.detach();
}

function firstLine(error: unknown): string {
  return messageOf(error).split('\n', 1)[0]!;
}
