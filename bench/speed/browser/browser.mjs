import { deepStrictEqual } from 'node:assert';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import { findChromium } from '#engine/browser/chromium/launch';
import { startServer } from '../support/child.mjs';
import { milliseconds, race } from '../support/timing.mjs';
import { PARTS } from './parts.mjs';

const QUERY = 'washer';
/** Both close their context behind the answer, which must not slow the other's turn. */
const REST_MS = 300;
const CALLS_IN_A_ROW = 8;

/** What a good engineer would write: it knows what to wait for, and answers before it closes. */
async function script(browser, origin, query) {
  const context = await browser.newContext();
  try {
    const page = await context.newPage();
    await page.goto(origin, { waitUntil: 'domcontentloaded' });
    await page.fill('input[name="q"]', query);
    await page.click('button');
    // Playwright's own waiting for a selector backs off, and would see the rows later.
    await page.waitForFunction('document.querySelector("tbody > tr") !== null');
    const rows = await page.evaluate(
      '[...document.querySelectorAll("tbody > tr")].map((row) => [...row.cells].map((cell) => cell.textContent))',
    );
    return rows.map(([number, name, price]) => ({ number, name, price: Number(price) }));
  } finally {
    context.close().catch(() => undefined);
  }
}

export async function measure({ stack, options, atEnd }) {
  const site = await startServer(new URL('./site.mjs', import.meta.url));
  atEnd(site.stop);
  const tool = await stack.build({
    url: site.origin,
    task: 'Search for parts',
    droplet: 'bench-browser',
    name: 'search_parts',
    inputs: { query: 'bolt' },
    sample: PARTS.slice(0, 2),
    recording: {
      title: 'Parts',
      steps: [
        { type: 'navigate', url: `${site.origin}/` },
        { type: 'change', selectors: [['aria/Part'], ['input']], value: 'bolt' },
        { type: 'click', selectors: [['aria/Search'], ['button']], offsetX: 9, offsetY: 9 },
      ],
    },
  });
  const executablePath = stack.env.TOOLDROP_CHROMIUM ?? findChromium(chromium.executablePath());
  const browser = await chromium.launch({ executablePath, args: ['--disable-gpu'] });
  try {
    const call = () => stack.api('POST', `/v1/tools/${tool}/run`, { input: { query: QUERY } });
    const ours = async () => (await call()).result;
    const theirs = () => script(browser, site.origin, QUERY);
    const { result, meta } = await call();
    deepStrictEqual([meta.strategy, result], ['browser_script', await theirs()]);

    const rest = () => sleep(REST_MS);
    const single = await race({ ours, theirs }, { warmUps: 3, rounds: options.quick ? 9 : 21, rest });
    const inARow = (run) => async () => {
      for (let count = 0; count < CALLS_IN_A_ROW; count++) await run();
    };
    const rounds = options.quick ? 1 : 3;
    const many = await race({ ours: inARow(ours), theirs: inARow(theirs) }, { warmUps: 0, rounds, rest });
    const resultOf = (measure, times) => ({
      measure,
      against: 'a hand-written Playwright script with a warm browser',
      ours: milliseconds(times.ours),
      theirs: milliseconds(times.theirs),
      ratio: times.ours / times.theirs,
    });
    return [
      { ...resultOf('A call that needs the browser, over REST', single), atMost: 1.2 },
      resultOf(`${CALLS_IN_A_ROW} such calls without a pause`, many),
    ];
  } finally {
    await browser.close();
  }
}
