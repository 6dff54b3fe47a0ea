// Runs watches at one-minute intervals on a stack of its own, and says whether they keep time. See docs/performance.md.
import { availableParallelism, cpus } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import pLimit from 'p-limit';
import { request } from 'undici';
import { runOnStack } from '../on-stack.mjs';
import { INTERVAL_MS, measure, ON_TIME_MS } from './measure.mjs';
import { startWorld, toolFile } from './world.mjs';

const USAGE = `npm run bench:watches -- [--count 200] [--minutes 2] [--step N]

  --count    How many watches to start with
  --minutes  How long each measurement takes
  --step     Finds the limit: adds this many watches and measures again, until they no longer keep time`;

const CREATED_AT_ONCE = 4;
const BASELINES_WITHIN_MS = 2 * INTERVAL_MS;
/** The burst of first runs is not what is measured. */
const SETTLE_MS = 5000;

function readOptions() {
  try {
    const text = { type: 'string' };
    const { values } = parseArgs({ options: { count: text, minutes: text, step: text } });
    const bad = Object.keys(values).find((name) => !/^[1-9]\d*$/.test(values[name]));
    if (bad) throw new Error(`--${bad} must be a whole number of at least 1.`);
    return { count: Number(values.count ?? 200), minutes: Number(values.minutes ?? 2), step: Number(values.step ?? 0) };
  } catch (error) {
    console.error(`${error.message}\n\n${USAGE}`);
    process.exit(2);
  }
}

async function post(stack, path, body) {
  const headers = { authorization: `Bearer ${stack.key}` };
  const answer = await request(stack.url + path, { method: 'POST', headers, body: JSON.stringify(body) });
  const created = await answer.body.json();
  if (answer.statusCode !== 201) throw new Error(`POST ${path}: ${created.detail}`);
  return created;
}

/** Adds watches until there are `count`, and waits for their baselines. */
async function growTo(count, { stack, world, tool, watches }) {
  const began = Date.now();
  const lists = Array.from({ length: count - watches.length }, (_, index) => watches.length + index);
  const create = async (list) => {
    const order = { tool, input: { list }, every: `${INTERVAL_MS / 1000}s`, webhook: `${world.origin}/hook` };
    watches.push({ list, dueAt: Date.parse((await post(stack, '/v1/watches', order)).nextRunAt) });
  };
  const limit = pLimit(CREATED_AT_ONCE);
  await Promise.all(lists.map((list) => limit(create, list)));
  const deadline = Date.now() + BASELINES_WITHIN_MS;
  while (!lists.every((list) => world.lists.has(list)) && Date.now() < deadline) await sleep(250);
  console.log(
    `\nAdding ${lists.length} watches, with their first runs, took ${Math.round((Date.now() - began) / 1000)} s.`,
  );
  await sleep(SETTLE_MS);
}

function print({ watches, runs, missed, lateMs, changes, undelivered, wrong, deliveryMs, parts, keptTime }) {
  const spread = (percentiles) =>
    Object.entries(percentiles)
      .map(([name, ms]) => `${name} ${ms} ms`)
      .join(', ');
  console.log(`${watches} watches ${keptTime ? 'kept' : 'did NOT keep'} time`);
  console.log(`  runs      ${runs} due, ${missed} missed; late by ${spread(lateMs)}`);
  console.log(
    `  changes   ${changes} made, ${undelivered} undelivered, ${wrong} false or doubled; delivered in ${spread(deliveryMs)}`,
  );
  for (const { name, cores, megabytes } of parts.toSorted((a, b) => b.cores - a.cores)) {
    console.log(`  ${name.padEnd(9)} ${cores.toFixed(2)} cores, ${Math.round(megabytes)} MB`);
  }
}

async function benchmark(stack, { count, minutes, step }) {
  const world = await startWorld();
  const { name: tool } = await post(stack, '/v1/tools/import', toolFile(world.origin));
  const setting = { stack, world, tool, minutes, watches: [] };
  let best = 0;
  for (let goal = count; ; goal += step) {
    await growTo(goal, setting);
    const result = await measure(setting);
    print(result);
    if (!step) return result.keptTime;
    if (!result.keptTime) {
      console.log(`\nThe limit lies between ${best} and ${goal} watches at one-minute intervals.`);
      return best > 0;
    }
    best = goal;
  }
}

const options = readOptions();
console.log(`${availableParallelism()} cores (${cpus()[0]?.model}), Node ${process.version}`);
console.log(`Keeping time: no run missed, no event lost, false or doubled, and p99 under ${ON_TIME_MS} ms late.`);

await runOnStack((stack) => benchmark(stack, options));
