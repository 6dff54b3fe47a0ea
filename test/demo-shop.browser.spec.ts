import { chromium, type Browser, type Page } from 'playwright-core';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { orderRows, startDemoShop, type DemoShop } from '#demo-shop';
import { chromiumProgram } from '../apps/cli/src/programs/chromium.js';
import { obtainProgram } from '../apps/cli/src/programs/obtain.js';

let shop: DemoShop;
let browser: Browser;
let page: Page;

beforeAll(async () => {
  shop = await startDemoShop();
  const executablePath = await obtainProgram(chromiumProgram(), { env: process.env, report: console.error });
  browser = await chromium.launch({ executablePath });
  page = await browser.newPage();
});

afterAll(async () => {
  await browser?.close();
  await shop?.close();
});

it.each([
  ['classic', '#orders tbody tr'],
  ['redesigned', '#order-cards article'],
] as const)('the %s orders page filters, pages and shows an empty state', async (design, row) => {
  shop.design = design;
  await page.goto(`${shop.origin}/orders`);
  await page.getByLabel('Status').selectOption('delivered');
  await page.getByText('Page 1 of 2').waitFor();
  const shown = await page.locator(row).allTextContents();
  await page.getByRole('button', { name: 'Next' }).click();
  await page.getByText('Page 2 of 2').waitFor();
  shown.push(...(await page.locator(row).allTextContents()));

  expect(shown.map((text) => /FF-\d{4}/.exec(text)?.[0])).toEqual(
    orderRows(shop.orders, 'delivered').map(({ id }) => id),
  );
  expect(shown[0]).toContain('$1,602.25');
  expect(await page.getByRole('button', { name: 'Next' }).isDisabled()).toBe(true);

  await page.getByLabel('Status').selectOption('refunded');
  await page.getByText('No orders have this status.').waitFor();
  expect(await page.locator(row).count()).toBe(0);
});
