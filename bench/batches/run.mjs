// A batch against a hand-written script, and its memory at ten times the size: npm run bench:batches [-- --only time]
import { deepStrictEqual } from 'node:assert';
import { execFileSync } from 'node:child_process';
import { performance } from 'node:perf_hooks';
import { clearInterval, setInterval } from 'node:timers';
import { parseArgs } from 'node:util';
import pLimit from 'p-limit';
import { request } from 'undici';
import { allItems, Client } from '#client';
import { runOnStack } from '../on-stack.mjs';
import { startServer } from '../speed/support/child.mjs';
import { accessTo } from '../speed/support/stack.mjs';
import { definitionOf, pathsOf } from '../speed/support/tool-files.mjs';

const { only } = parseArgs({ options: { only: { type: 'string' } } }).values;
const [CONCURRENCY, ROUNDS, TIME_TARGET, MEMORY_TARGET] = [8, 3, 1.25, 1.25];

const queries = (count, prefix) => Array.from({ length: count }, (_, at) => `${prefix}${at}`);
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function openSite(api, name, latencyMs, rowCount) {
  const site = await startServer(new URL('site.mjs', import.meta.url), String(latencyMs), String(rowCount));
  const steps = [
    { op: 'http', url: '{{site}}/parts', query: { q: '{{input.query}}' } },
    { op: 'map', path: '$.items[*]', fields: pathsOf('sku', 'name') },
  ];
  const tool = definitionOf(site.origin, 'http_replay', steps, { example: 'bolt' });
  return { ...site, tool: (await api.tools.import({ format: 1, droplet: 'bench', name, tool })).name };
}

/** From the request that starts it until its last result has been read. `keep` is what is kept of each. */
async function batch(api, { tool }, words, keep) {
  let job = await api.batches.start(tool, { inputs: words.map((query) => ({ query })), concurrency: CONCURRENCY });
  while (job.status === 'running') job = await api.jobs.get(job.id, { wait: 60 });
  deepStrictEqual(job.progress, { total: words.length, succeeded: words.length, failed: 0 });
  return allItems(async (cursor) => {
    const { items, next } = await api.batches.results(job.id, { cursor, limit: 500 });
    return { items: items.map(({ result }) => keep(result)), next };
  });
}

function script({ origin }, words) {
  const ask = async (query) => (await (await request(`${origin}/parts?q=${query}`)).body.json()).items;
  const inTurn = pLimit(CONCURRENCY);
  return Promise.all(words.map((word) => inTurn(ask, word)));
}

async function time(api) {
  const site = await openSite(api, 'time', 50, 10);
  const contenders = {
    ours: (words) => batch(api, site, words, (rows) => rows),
    theirs: (words) => script(site, words),
  };
  const seconds = { ours: [], theirs: [] };
  for (let round = 0; round <= ROUNDS; round++) {
    const words = queries(round === 0 ? 100 : 1000, `r${round}-`);
    const results = [];
    for (const [name, run] of Object.entries(contenders)) {
      const began = performance.now();
      results.push(await run(words));
      if (round > 0) seconds[name].push((performance.now() - began) / 1000);
      const { peak } = await site.ask({});
      if (peak > CONCURRENCY) throw new Error(`The site had ${peak} requests at once.`);
    }
    deepStrictEqual(results[0], results[1]);
  }
  const [ours, theirs] = [median(seconds.ours), median(seconds.theirs)];
  const ratio = ours / theirs;
  console.log(
    `1,000 inputs: ${ours.toFixed(2)} s, script ${theirs.toFixed(2)} s, ratio ${ratio.toFixed(2)} (target ${TIME_TARGET})`,
  );
  return ratio <= TIME_TARGET;
}

async function memory(api, pids) {
  const site = await openSite(api, 'memory', 0, 200);
  const megabytes = () => {
    const sizes = execFileSync('ps', ['-o', 'rss=', '-p', pids.join()], { encoding: 'utf8' }).trim().split(/\s+/);
    return sizes.reduce((sum, size) => sum + size / 1024, 0);
  };
  const peaks = [];
  for (const count of [1000, 10_000]) {
    let peak = megabytes();
    const timer = setInterval(() => (peak = Math.max(peak, megabytes())), 250);
    await batch(api, site, queries(count, `m${count}-`), (rows) => rows.length).finally(() => clearInterval(timer));
    peaks.push(peak);
  }
  const ratio = peaks[1] / peaks[0];
  const [small, large] = peaks.map(Math.round);
  console.log(
    `API and worker at their peak: ${small} MB for 1,000 inputs, ${large} MB for 10,000, ratio ${ratio.toFixed(2)} (target ${MEMORY_TARGET})`,
  );
  return ratio <= MEMORY_TARGET;
}

await runOnStack(async (stack) => {
  const api = new Client({ url: stack.url, key: stack.key });
  const isFast = only === 'memory' || (await time(api));
  return (only === 'time' || (await memory(api, ['api', 'worker'].map(accessTo(stack).pidOf)))) && isFast;
});
