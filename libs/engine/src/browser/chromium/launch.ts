import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { connect, isIPv6 } from 'node:net';
import { delimiter, join } from 'node:path';
import type { Browser } from 'playwright-core';
import { messageOf, ToolError } from '#recipes';
import { withBoundedMessages } from './bounded-messages.js';
import type { ProxyRoute } from './guard-proxy.js';
import { MemoryWatch } from './memory-watch.js';

export interface LaunchOptions {
  chromiumPath?: string;
  /** The DevTools address of a running browser, to use instead of starting one. */
  browserUrl?: string;
}

export interface StartedBrowser {
  browser: Browser;
  route: ProxyRoute;
}

const LOOPBACK: ProxyRoute = { ours: '127.0.0.1', theirs: '127.0.0.1' };
/** The headless shell makes no window or profile for a context, which is much of a visit's cost in the full browser. */
const PROGRAMS = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const MAC_APPLICATIONS = ['Chromium', 'Google Chrome'].map((app) => `/Applications/${app}.app/Contents/MacOS/${app}`);

// Chromium reads only the last --disable-features, so this repeats those of Playwright's own that matter here.
const DISABLED_FEATURES = [
  'AutofillServerCommunication',
  'AimEnabled',
  'AvoidCorsURLLoaderRestartOnRedirect',
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'HttpsFirstBalancedModeAutoEnable',
  'HttpsUpgrades',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PaintHolding',
  'PreconnectToSearch',
  'ThirdPartyStoragePartitioning',
  'Translate',
  // Each context is a window, for which these start renderers that no page uses.
  'PreloadTopChromeWebUI',
  'SpareRendererForSitePerProcess',
  'WebUIOmniboxAimPopup',
  'WebUIOmniboxFullPopup',
  'WebUIOmniboxPopup',
];

const ARGUMENTS = [
  `--disable-features=${DISABLED_FEATURES.join(',')}`,
  // Pages go through their context's proxy, which resolves names. Nothing else has any business on the network.
  `--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE ${LOOPBACK.ours}`,
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--disable-gpu',
];

export async function startBrowser(options: LaunchOptions): Promise<StartedBrowser> {
  try {
    if (options.browserUrl) return await connectTo(options.browserUrl);
    const mark = `--tooldrop-launch=${randomUUID()}`;
    const { launched: browser, pid } = await withBoundedMessages(mark, () => launch(mark, options.chromiumPath));
    await MemoryWatch.start(browser, pid);
    return { browser, route: LOOPBACK };
  } catch (cause) {
    throw new ToolError('browser_unavailable', `The browser cannot be started: ${firstLine(cause)}`, { cause });
  }
}

/** Playwright's messages start with the method's name and end with a call log, which may quote typed text. */
export function firstLine(error: unknown): string {
  return (messageOf(error).split('\n', 1)[0] ?? '').replace(/^\w+\.\w+: (Error: )?/, '');
}

async function launch(mark: string, chromiumPath?: string): Promise<Browser> {
  // Loaded on first use: most processes never need a browser, and Playwright is large.
  const { chromium } = await import('playwright-core');
  const executablePath = chromiumPath || findChromium(chromium.executablePath());
  const args = [...ARGUMENTS, mark];
  const options = { executablePath, args, handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false };
  if (process.getuid?.() === 0) return chromium.launch(options);
  return chromium.launch({ ...options, chromiumSandbox: true }).catch((error: unknown) => {
    // Containers often lack the user namespaces that the sandbox needs.
    if (!/sandbox|namespace/i.test(messageOf(error))) throw error;
    return chromium.launch(options);
  });
}

/** The setting, then the system's browser. */
export function installedChromium(): string | undefined {
  if (process.env.TOOLDROP_CHROMIUM) return process.env.TOOLDROP_CHROMIUM;
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const onPath = PROGRAMS.flatMap((program) => folders.map((folder) => join(folder, program)));
  return [...onPath, ...MAC_APPLICATIONS].find((path) => existsSync(path));
}

/** Playwright's own download comes last. */
export function findChromium(downloaded: string): string {
  const found = installedChromium() ?? (existsSync(downloaded) ? downloaded : undefined);
  if (!found) throw new Error('Chromium was not found; install it, or set TOOLDROP_CHROMIUM to its path');
  return found;
}

async function connectTo(browserUrl: string): Promise<StartedBrowser> {
  const { chromium } = await import('playwright-core');
  const url = new URL(browserUrl);
  const isSecure = url.protocol === 'https:' || url.protocol === 'wss:';
  const socket = connect(Number(url.port) || (isSecure ? 443 : 80), url.hostname.replace(/^\[|\]$/g, ''));
  try {
    // A browser on another machine must reach the guard proxy, so see which of our addresses faces it.
    await once(socket, 'connect', { signal: AbortSignal.timeout(10_000) });
    const route = { ours: socket.localAddress ?? LOOPBACK.ours, theirs: socket.remoteAddress ?? LOOPBACK.theirs };
    // Chromium's DevTools server refuses a Host header that is a name.
    if (!isSecure) url.hostname = isIPv6(route.theirs) ? `[${route.theirs}]` : route.theirs;
    return { browser: await chromium.connectOverCDP(url.href), route };
  } finally {
    socket.destroy();
  }
}
