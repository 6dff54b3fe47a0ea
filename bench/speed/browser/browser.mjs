import { deepStrictEqual } from 'node:assert';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import { findChromium } from '#engine/browser/chromium/launch';
import { startServer } from '../support/child.mjs';
import { milliseconds, race } from '../support/timing.mjs';
import { definitionOf, NUMBER } from '../support/tool-files.mjs';

const QUERY = 'washer';
/** Both close their context behind the answer, which must not slow the other's turn. */
const REST_MS = 300;
const CALLS_IN_A_ROW = 8;

const STEPS = [
  { op: 'goto', url: '{{site}}/' },
  { op: 'fill', target: ['input[name="q"]'], value: '{{input.query}}' },
  { op: 'click', target: ['button'] },
  { op: 'read' },
  {
    op: 'select',
    rows: 'tbody > tr',
    fields: {
      number: 'td:nth-child(1)',
      name: 'td:nth-child(2)',
      price: { css: 'td:nth-child(3)', transforms: NUMBER },
    },
  },
];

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
  const tool = definitionOf(site.origin, 'browser_script', STEPS, { example: 'bolt', numbers: ['price'] });
  await stack.api('POST', '/v1/tools/import', { format: 1, droplet: 'bench-browser', name: 'parts', tool });
  const executablePath = stack.env.TOOLDROP_CHROMIUM ?? findChromium(chromium.executablePath());
  const browser = await chromium.launch({ executablePath, args: ['--disable-gpu'] });
  try {
    const path = '/v1/tools/droplet_bench-browser_parts/run';
    const ours = async () => (await stack.api('POST', path, { input: { query: QUERY } })).result;
    const theirs = () => script(browser, site.origin, QUERY);
    deepStrictEqual(await ours(), await theirs());

    const rest = () => sleep(REST_MS);
    const single = await race({ ours, theirs }, { warmUps: 3, rounds: options.quick ? 9 : 21, rest });
    const inARow = (call) => async () => {
      for (let count = 0; count < CALLS_IN_A_ROW; count++) await call();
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
