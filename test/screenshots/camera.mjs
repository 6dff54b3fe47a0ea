import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { findChromium } from '#engine/browser/chromium/launch';

const WIDE = { width: 1280, height: 800 };
const VIEWS = [
  ['light', 'light', WIDE],
  ['dark', 'dark', WIDE],
  ['narrow', 'light', { width: 390, height: 800 }],
];

/** A signed-in browser that saves each scene in every view. */
export async function openCamera(api, folder) {
  const browser = await chromium.launch({ executablePath: findChromium(chromium.executablePath()) });
  const page = await browser.newPage({ viewport: WIDE, reducedMotion: 'reduce' });
  page.on('pageerror', (error) => console.error(error));

  async function save(name) {
    // A part that has loaded may begin to load another.
    for (let round = 0; round < 2; round++) {
      await page.waitForTimeout(200);
      await page.locator('[aria-busy]').or(page.getByText('Taking a picture')).first().waitFor({ state: 'detached' });
    }
    await page.mouse.move(0, 0);
    const fullPage = !(await page.getByRole('dialog').isVisible());
    for (const [view, colorScheme, viewport] of VIEWS) {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize(viewport);
      await page.evaluate('scrollTo(0, 0)');
      await page.waitForTimeout(200);
      await page.screenshot({ path: join(folder, `${name}.${view}.png`), fullPage, animations: 'disabled' });
    }
    await page.setViewportSize(WIDE);
  }

  await page.goto(api.url);
  await save('sign-in');
  await page.goto((await api.sessions.makeLink()).url);
  await page.getByRole('navigation').waitFor();

  return {
    async shoot(scenes) {
      for (const [name, path, prepare] of scenes) {
        await page.goto(`${api.url}/#${path}`);
        await prepare?.(page);
        await save(name);
        await page.keyboard.press('Escape');
      }
    },
    close: () => browser.close(),
  };
}
