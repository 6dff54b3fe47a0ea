// What the suites share. The `let` exports are set by `start`, so read them inside tests and hooks only.
import { readFileSync } from 'node:fs';
import type { Locator } from 'playwright-core';
import { expect } from 'vitest';
import { type DemoShop, listOrdersBuild, startDemoShop } from '#demo-shop';
import { type Dashboard, openDashboard } from '../fixtures/dashboard.js';
import { startIdentityProvider } from '../fixtures/identity-provider.js';
import { startTestStack, type TestStack } from '../support/stack.js';

export const TOOL = 'droplet_shop_orders';
export const MARKUP = '<img src=x onerror=alert(1)><b>Bold</b>';
export const FORMULA = '=HYPERLINK("http://shop.invalid","Pay here")';

export let stack: TestStack;
export let shop: DemoShop;
export let provider: Awaited<ReturnType<typeof startIdentityProvider>>;
export let ui: Dashboard;
export let page: Dashboard['page'];

export async function start(): Promise<void> {
  provider = await startIdentityProvider();
  [stack, shop] = await Promise.all([startTestStack(provider.settings), startDemoShop()]);
  provider.serve(stack.url);
  ui = await openDashboard(stack.url);
  page = ui.page;
}

export async function stop(): Promise<void> {
  await ui?.close();
  await Promise.all([stack?.stop(), shop?.close(), provider?.close()]);
}

export const sessionToken = () => page.evaluate(() => localStorage.getItem('tooldrop-session'));

export async function ensureSignedIn(): Promise<void> {
  if (page.url().startsWith(stack.url) && (await sessionToken())) return;
  await page.goto((await stack.api('POST', '/v1/sign-in-links')).body.url);
  await ui.button('Sign out').waitFor();
}

/** For a suite that runs without the first run: leaves what that leaves, a built `TOOL` with one refused call. */
export async function ensureShopTool(): Promise<void> {
  if ((await stack.api('GET', `/v1/tools/${TOOL}`)).status === 200) return;
  const job = await stack.build({ ...listOrdersBuild(shop.origin), droplet: 'shop', name: 'orders' });
  expect(job.status).toBe('succeeded');
  await stack.api('POST', `/v1/tools/${TOOL}/run`, { input: { status: 'lost' } });
}

export const cellsOf = (rows: object[]) => rows.map((row) => Object.values(row).map(String));

export const jobOfKind = async (kind: string) =>
  (await stack.api('GET', `/v1/jobs?kind=${kind}&tool=${TOOL}`)).body.items[0];

/** Two clicks before the page can draw anything. */
export const clickTwiceAtOnce = (button: Locator) => button.evaluate((it: HTMLElement) => [it.click(), it.click()]);

export async function runWith(status: string): Promise<void> {
  const choice = page.getByLabel('Status');
  await choice.waitFor();
  const isOffered = (await choice.locator('option').allTextContents()).includes(status);
  await choice.selectOption(isOffered ? status : 'Another value…');
  if (!isOffered) await page.getByLabel('The other value').fill(status);
  await ui.button('Run').click();
}

export async function downloaded(format: string): Promise<string> {
  const [download] = await Promise.all([page.waitForEvent('download'), ui.button(`Download ${format}`).click()]);
  return readFileSync(await download.path(), 'utf8');
}
