// The memory of the API and Chromium under a steady mixed load, the worker's over the builds and heals that run beside
// it, and the API's peak at full speed.
import { readFileSync, writeFileSync } from 'node:fs';
import { performance } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { familyOf, identify } from '../../../dist/apps/cli/src/processes/table.js';
import { startServer } from '../support/child.mjs';
import { buildAndHeal } from './jobs.mjs';
import { prepareLoad } from './load.mjs';
import { median } from '../support/timing.mjs';

const MINUTE_MS = 60_000;
const WINDOW_MS = 20_000;
const BETWEEN_BROWSER_CALLS_MS = 2000;
const SITE_LATENCY_MS = 20;
const FULL_SPEED = { callers: 32, ms: 30_000, quickMs: 10_000 };
const API_LIMIT_MB = 300;
/** A level is taken after each `step` jobs, as the median after the `last` of them. */
const JOBS = { count: 200, quickCount: 60, atOnce: 3, step: 20, last: 5 };

const megabytes = (amount) => `${amount.toFixed(0)} MB`;

function readMegabytes(pid, file, field) {
  try {
    const [, kibibytes] = new RegExp(`^${field}:\\s+(\\d+)`, 'm').exec(readFileSync(`/proc/${pid}/${file}`, 'utf8'));
    return (kibibytes * 1024) / 1e6;
  } catch {
    return 0; // it has just ended
  }
}

/** Chromium's processes share much, so they count by their proportional size. */
function sample(api) {
  const children = familyOf(identify(api)).slice(1);
  return {
    API: readMegabytes(api, 'status', 'VmRSS'),
    Chromium: children.reduce((sum, { pid }) => sum + readMegabytes(pid, 'smaps_rollup', 'Pss'), 0),
  };
}

/** Runs the loops side by side while `goesOn`, or until one of them fails. Gives how many rounds they made. */
async function repeatWhile(goesOn, loops) {
  let hasFailed = false;
  let rounds = 0;
  const running = loops.map(async (loop) => {
    try {
      for (; !hasFailed && goesOn(); rounds++) await loop();
    } catch (error) {
      hasFailed = true;
      throw error;
    }
  });
  await Promise.allSettled(running);
  await Promise.all(running);
  return rounds;
}

/** Lasts until the jobs have run. Samples are taken between two browser calls, so that an open tab is in none of them. */
async function steadyLoad({ stack, options, say }, { kinds, browse }) {
  const worker = stack.pidOf('worker');
  const began = performance.now();
  const [samples, afterJobs] = [[], []];
  const jobCount = options.quick ? JOBS.quickCount : JOBS.count;
  let [sites, refusals] = [0, 0];
  const noteEnd = () => afterJobs.push(readMegabytes(worker, 'status', 'VmRSS'));
  async function runJobs() {
    const refusal = await (afterJobs.length < jobCount ? buildAndHeal(stack, ++sites, noteEnd) : sleep(1000));
    if (!refusal) return;
    say(`not counted: ${refusal}`);
    if (++refusals > jobCount / 10) throw new Error('Too many builds and heals have published nothing.');
  }
  async function browseAndSample() {
    await browse();
    await sleep(BETWEEN_BROWSER_CALLS_MS);
    samples.push({ at: performance.now() - began, ...sample(stack.apiPid) });
  }
  const paced = kinds.map(({ perSecond, send }) => {
    return () => Promise.all([send(), sleep(1000 / perSecond)]);
  });
  const goesOn = () => afterJobs.length < jobCount || performance.now() - began < MINUTE_MS + 2 * WINDOW_MS;
  const rounds = await repeatWhile(goesOn, [browseAndSample, ...paced, ...Array(JOBS.atOnce).fill(runJobs)]);
  const ms = performance.now() - began;
  say(`${(ms / MINUTE_MS).toFixed(1)} minutes: ${jobCount} builds and heals, and about ${rounds} calls and sessions`);
  const windows = Array.from({ length: Math.floor((ms - MINUTE_MS) / WINDOW_MS) }, (_, index) =>
    samples.filter(({ at }) => Math.floor((at - MINUTE_MS) / WINDOW_MS) === index),
  );
  return { windows: windows.filter(({ length }) => length > 0), afterJobs: afterJobs.slice(0, jobCount) };
}

/** The same mix without pauses. */
async function fullSpeed({ options }, { kinds, browse }) {
  const mix = kinds.flatMap(({ perSecond, send }) => Array(perSecond).fill(send));
  let turn = 0;
  const callers = Array(FULL_SPEED.callers).fill(() => mix[turn++ % mix.length]());
  const ms = options.quick ? FULL_SPEED.quickMs : FULL_SPEED.ms;
  const endsAt = performance.now() + ms;
  return ((await repeatWhile(() => performance.now() < endsAt, [browse, ...callers])) * 1000) / ms;
}

function driftInTime(part, windows, say) {
  const levels = windows.map((samples) => median(samples.map((each) => each[part])));
  say(`${part}, MB in each ${WINDOW_MS / 1000} s after the first minute: ${levels.map(Math.round).join(' ')}`);
  return drift(`Memory under load, ${part}`, 'the level after the first minute', levels);
}

function driftOverJobs(afterJobs, say) {
  const { step, last } = JOBS;
  const levels = Array.from({ length: afterJobs.length / step }, (_, index) =>
    median(afterJobs.slice(0, (index + 1) * step).slice(-last)),
  );
  say(`worker, MB after each ${step} builds and heals: ${levels.map(Math.round).join(' ')}`);
  return drift(
    `The worker's memory over ${afterJobs.length} builds and heals`,
    `its level after the first ${step}`,
    levels,
  );
}

function drift(what, against, [first, ...later]) {
  const highest = Math.max(...later);
  return {
    measure: `${what}, the highest later level`,
    against,
    ours: megabytes(highest),
    theirs: megabytes(first),
    ratio: highest / first,
    atMost: 1.2,
  };
}

function peakOf(pid, when) {
  const peak = readMegabytes(pid, 'status', 'VmHWM');
  if (peak === 0) throw new Error('The API has ended.');
  return {
    measure: `The API's peak memory ${when}`,
    against: 'its limit',
    ours: megabytes(peak),
    theirs: megabytes(API_LIMIT_MB),
    ratio: peak / API_LIMIT_MB,
    atMost: 1,
  };
}

export async function measure(bench) {
  const { stack, say } = bench;
  if (process.platform !== 'linux') throw new Error('Memory is read from /proc, which only Linux has.');
  const shop = await startServer(new URL('../support/shop-server.mjs', import.meta.url));
  bench.atEnd(shop.stop);
  await shop.ask({ latencyMs: SITE_LATENCY_MS });
  const load = await prepareLoad(bench, shop);

  // Starts the kernel's record of the peak anew, which would otherwise be that of an earlier part.
  writeFileSync(`/proc/${stack.apiPid}/clear_refs`, '5');
  const { windows, afterJobs } = await steadyLoad(bench, load);
  await load.checkWatch();
  const steadyPeak = peakOf(stack.apiPid, 'under that load');

  await shop.ask({ latencyMs: 0 });
  const perSecond = await fullSpeed(bench, load);
  return [
    ...['API', 'Chromium'].map((part) => driftInTime(part, windows, say)),
    driftOverJobs(afterJobs, say),
    steadyPeak,
    peakOf(stack.apiPid, `at full speed (${perSecond.toFixed(0)} calls a second)`),
  ];
}
