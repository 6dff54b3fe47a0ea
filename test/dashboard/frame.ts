import { beforeAll, it } from 'vitest';
import { ensureShopTool, page, stack, TOOL, ui } from './shared.js';

const OTHER_PAGES = [
  'overview',
  'tools',
  `tools/${TOOL}/call`,
  `tools/${TOOL}/recipe`,
  'build',
  'jobs',
  'watches',
  'logins',
  'store',
  'settings/model',
  'settings/notices',
  'settings/sites',
  'audit',
  'tools/droplet_no_such',
];

export function frame(): void {
  beforeAll(ensureShopTool);

  it.each(OTHER_PAGES)('passes axe and fits a phone at /%s', async (path) => {
    await ui.visit(`/${path}`);
    await page.getByRole('heading', { level: 1 }).or(page.getByRole('alert')).first().waitFor();
    await ui.audit();
  });

  it('has a menu on a narrow screen', async () => {
    const wide = page.viewportSize()!;
    await page.setViewportSize({ width: 360, height: 740 });
    await ui.button('Menu').click();
    await page.getByRole('dialog').getByRole('link', { name: 'Watches' }).click();
    await page.getByRole('heading', { name: 'Watches' }).waitFor();
    await page.getByRole('dialog').waitFor({ state: 'hidden' });
    await page.setViewportSize(wide);
  });

  it('remembers a chosen theme, and says when the API is away', async () => {
    await ui.button('Dark').click();
    await ui.visit('/tools');
    await page.reload();
    await page.locator('html[data-mantine-color-scheme="dark"] h1').waitFor();
    await stack.kill('api');
    await ui.sees('This page may be out of date');
  });
}
