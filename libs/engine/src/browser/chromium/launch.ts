import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { connect, isIPv6 } from 'node:net';
import { delimiter, join } from 'node:path';
import type { Browser, BrowserType } from 'playwright-core';
import { messageOf, ToolError } from '#recipes';
import type { ProxyRoute } from './guard-proxy.js';
import { MemoryWatch } from './memory-watch.js';
import { MAC_APPLICATIONS, shellBeside } from './places.js';
import { ChromiumProcess } from './process.js';
import { LOOPBACK_ADDRESS, SWITCHES } from './switches.js';

export interface LaunchOptions {
  chromiumPath?: string;
  /** The DevTools address of a running browser, to use instead of starting one. */
  browserUrl?: string;
}

export interface StartedBrowser {
  browser: Browser;
  route: ProxyRoute;
}

const LOOPBACK: ProxyRoute = { ours: LOOPBACK_ADDRESS, theirs: LOOPBACK_ADDRESS };
const LAUNCH_TIMEOUT_MS = 180_000;
/** The headless shell makes no window or profile for a context, which is much of a visit's cost in the full browser. */
const PROGRAMS = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

export async function startBrowser(options: LaunchOptions): Promise<StartedBrowser> {
  try {
    if (options.browserUrl) return await connectTo(options.browserUrl);
    // Loaded on first use: most processes never need a browser, and Playwright is large.
    const { chromium } = await import('playwright-core');
    const program = options.chromiumPath || findChromium(chromium.executablePath());
    return { browser: await launch(chromium, program, process.getuid?.() !== 0), route: LOOPBACK };
  } catch (cause) {
    throw new ToolError('browser_unavailable', `The browser cannot be started: ${firstLine(cause)}`, { cause });
  }
}

/** Playwright's messages start with the method's name and end with a call log, which may quote typed text. */
export function firstLine(error: unknown): string {
  return (messageOf(error).split('\n', 1)[0] ?? '').replace(/^\w+\.\w+: (Error: )?/, '');
}

async function launch(chromium: BrowserType, program: string, hasSandbox: boolean): Promise<Browser> {
  const child = new ChromiumProcess(program, hasSandbox ? SWITCHES : [...SWITCHES, '--no-sandbox']);
  try {
    const browser = await chromium.connectOverCDP(child, { timeout: LAUNCH_TIMEOUT_MS });
    await MemoryWatch.start(browser, child.pid);
    return browser;
  } catch (cause) {
    child.close();
    await child.ended;
    // Containers often lack the user namespaces that the sandbox needs.
    if (hasSandbox && /sandbox|namespace/i.test(child.log)) return launch(chromium, program, false);
    throw new Error(`${program}: ${child.log.trim().split('\n').at(-1) || firstLine(cause)}`, { cause });
  }
}

/** The setting, then the system's browser. */
export function installedChromium(): string | undefined {
  if (process.env.TOOLDROP_CHROMIUM) return process.env.TOOLDROP_CHROMIUM;
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const onPath = PROGRAMS.flatMap((program) => folders.map((folder) => join(folder, program)));
  return [...onPath, ...MAC_APPLICATIONS].find((path) => existsSync(path));
}

/** Playwright's own downloads come last. It tells where the full browser is, and keeps the headless shell beside that. */
export function findChromium(downloaded: string): string {
  const found = installedChromium() ?? [shellBeside(downloaded), downloaded].find((path) => existsSync(path));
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
