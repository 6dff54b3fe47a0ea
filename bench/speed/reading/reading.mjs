// Calls of tools that the compiler built, with all their checks, from the response's last byte to the rows.
import { deepStrictEqual, strictEqual } from 'node:assert';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { performance } from 'node:perf_hooks';
import { Engine } from '#engine/runtime/engine';
import { tuneCollector } from '#services/process/heap';
import { accessOn, build } from '../support/build.mjs';
import { startServer } from '../support/child.mjs';
import { milliseconds, race } from '../support/timing.mjs';
import { itemOf } from './pages.mjs';
import { readWithCheerio } from './scripts.mjs';

const LAYOUTS = { table: 'a table', cards: 'cards' };
const SIZES = [
  { size: '30 kB', length: 30_000, warmUps: 500, rounds: 300 },
  { size: '1 MB', length: 1_000_000, warmUps: 2, rounds: 15 },
];
const RECEIVED = 'undici:request:trailers';
const INPUT = { category: 'herbs' };

/** With an engine of its own, whose browser is gone before anything is timed. */
async function buildTools(site) {
  const context = { engine: new Engine(), access: accessOn(site.origin) };
  const sample = [0, 1, 2].map((index) => itemOf('ferns', index));
  const request = { task: 'List the plants of a category.', inputs: { category: 'ferns' }, sample };
  const tools = {};
  await site.ask(SIZES[0]);
  try {
    for (const layout of Object.keys(LAYOUTS)) {
      tools[layout] = await build({ ...request, url: `${site.origin}/${layout}?category=ferns` }, context);
    }
  } finally {
    await context.engine.close();
  }
  return tools;
}

async function compare(tool, layout, site, { size, length, warmUps, rounds }) {
  await site.ask({ length });
  const access = accessOn(site.origin);
  const contenders = {
    ours: () => tool.call(INPUT, access),
    theirs: () => readWithCheerio(site.origin, layout, INPUT),
  };
  const rows = await contenders.theirs();
  deepStrictEqual((await contenders.ours()).result, rows);
  deepStrictEqual(rows.at(-1), itemOf(INPUT.category, rows.length - 1));
  strictEqual((await contenders.ours()).meta.requests, 1);
  let receivedAt;
  const noteReceipt = () => (receivedAt = performance.now());
  subscribe(RECEIVED, noteReceipt);
  const { ours, theirs } = await race(contenders, { warmUps, rounds, startedAt: () => receivedAt });
  unsubscribe(RECEIVED, noteReceipt);
  return {
    measure: `Reading ${rows.length} rows from ${LAYOUTS[layout]} in a page of ${size}`,
    against: 'cheerio',
    ours: milliseconds(ours),
    theirs: milliseconds(theirs),
    ratio: ours / theirs,
    atMost: 0.5,
  };
}

export async function measure({ options }) {
  const site = await startServer(new URL('./site.mjs', import.meta.url));
  const engine = new Engine();
  tuneCollector();
  const results = [];
  try {
    const tools = await buildTools(site);
    for (const size of SIZES) {
      const rounds = options.quick ? size.rounds / 3 : size.rounds;
      for (const [layout, tool] of Object.entries(tools)) {
        results.push(await compare(engine.load(tool), layout, site, { ...size, rounds }));
      }
    }
  } finally {
    site.stop();
    await engine.close();
  }
  return results;
}
