import { expect, test } from 'vitest';
import type { Engine } from '../runtime/engine.js';
import { expectFailure, Reply, script, startEngine, startSite } from '../runtime/testing/site.js';
import type { Access } from '../runtime/types.js';
import type { Tab } from './tab.js';

const recipe = script({ op: 'goto', url: '{{site}}/' }, { op: 'read' }, { op: 'select', fields: { title: 'h1' } });

async function processOf(tab: Tab, kind = 'browser'): Promise<number[]> {
  const cdp = await tab.page.context().browser()!.newBrowserCDPSession();
  const { processInfo } = await cdp.send('SystemInfo.getProcessInfo');
  return processInfo.filter(({ type }) => type === kind).map(({ id }) => id);
}

const browserOf = async (engine: Engine, access: Access) => (await engine.withTab(access, processOf))[0]!;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

test.each(['browser', 'renderer'])('a killed %s fails the run in flight, and the next one works', async (kind) => {
  const site = await startSite({ '/': () => '<h1>Shop</h1>', '/slow': () => undefined });
  const engine = startEngine();
  const doomed = engine.withTab(site.access, async (tab) => {
    await engine.run(recipe, { ...site.access, input: {}, tab });
    const pids = await processOf(tab, kind);
    const waiting = tab.page.evaluate(() => fetch('/slow'));
    for (const pid of pids) process.kill(pid, 'SIGKILL');
    await waiting;
  });
  await expectFailure(doomed, 'browser_unavailable', 'crashed');
  expect((await engine.run(recipe, { ...site.access, input: {} })).rows).toEqual([{ title: 'Shop' }]);
});

test('a browser is reused, retired when worn, replaced if it dies idle, and ended with the engine', async () => {
  const { access } = await startSite({});
  const engine = startEngine({ maxBrowserUses: 2 });
  const first = await browserOf(engine, access);
  expect(await browserOf(engine, access)).toBe(first);
  const second = await browserOf(engine, access);
  await expect.poll(() => isRunning(first), { timeout: 60_000 }).toBe(false);
  process.kill(second, 'SIGKILL');
  const third = await browserOf(engine, access);
  await engine.close();
  expect(new Set([first, second, third]).size).toBe(3);
  expect(isRunning(third)).toBe(false);
});

test('a page that was opened ahead gets only its own session and policy, and is passed over if it has crashed', async () => {
  const site = await startSite({
    '/': () => new Reply(200, '<h1>Shop</h1>', { 'set-cookie': 'left=1', 'content-type': 'text/html' }),
  });
  const engine = startEngine();
  const run = (more = {}) => engine.run(recipe, { ...site.access, input: {}, ...more });
  const browser = await engine.withTab(site.access, async (tab) => tab.page.context().browser()!);
  const pages = () => browser.contexts().flatMap((context) => context.pages());
  const spare = async () => {
    await expect.poll(() => pages().map((page) => page.url()), { timeout: 60_000 }).toEqual(['about:blank']);
    return pages()[0]!;
  };
  await run();
  const ahead = await spare();
  expect(await engine.withTab(site.access, async (tab) => tab.page === ahead)).toBe(true);
  const cookie = { name: 'mine', value: '1', domain: '127.0.0.1', path: '/', expires: -1, sameSite: 'Lax' };
  await run({ session: { cookies: [cookie], values: {}, headers: {} } });
  const crashed = (await spare()).waitForEvent('crash');
  const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
  for (const { type, id } of processInfo) if (type === 'renderer' && isRunning(id)) process.kill(id, 'SIGKILL');
  await crashed;
  await run();
  await expectFailure(run({ network: { privateOrigins: [] } }), 'forbidden');
  expect(site.visits.map(({ headers }) => headers.cookie)).toEqual([undefined, 'mine=1', undefined]);
});

test('a frozen browser is replaced', async () => {
  const { access } = await startSite({});
  const engine = startEngine({ tabOpenMs: 5000 });
  const frozen = await browserOf(engine, access);
  process.kill(frozen, 'SIGSTOP');
  const next = await browserOf(engine, access).finally(() => process.kill(frozen, 'SIGKILL'));
  expect(next).not.toBe(frozen);
});

test('an idle browser closes', async () => {
  const pid = await browserOf(startEngine({ browserIdleMs: 1 }), (await startSite({})).access);
  await expect.poll(() => isRunning(pid), { timeout: 60_000 }).toBe(false);
});

test('runs wait for a free tab, and cancelling one closes its tab', async () => {
  const site = await startSite({ '/': () => (site.visits.length === 1 ? undefined : '<h1>Shop</h1>') });
  const engine = startEngine({ maxTabs: 1 });
  const [running, waiting] = [new AbortController(), new AbortController()];
  const run = (signal: AbortSignal) => engine.run(recipe, { ...site.access, input: {}, signal });
  const cancelled = [running, waiting].map(({ signal }) => expectFailure(run(signal), 'cancelled'));
  const last = run(site.access.signal);
  await expect.poll(() => site.visits.length, { timeout: 60_000 }).toBe(1);
  waiting.abort();
  running.abort();
  await Promise.all(cancelled);
  expect((await last).rows).toEqual([{ title: 'Shop' }]);
  expect(site.visits).toHaveLength(2);
});

test('a missing browser is named', async () => {
  const { access } = await startSite({});
  const engine = startEngine({ chromiumPath: '/no/such/chromium' });
  await expectFailure(engine.run(recipe, { ...access, input: {} }), 'browser_unavailable', '/no/such/chromium');
});
