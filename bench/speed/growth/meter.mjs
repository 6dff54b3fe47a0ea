// Measures the time or the memory of one group of cases, at their usual size and at ten times that.
import { performance } from 'node:perf_hooks';
import { GCProfiler, getHeapStatistics } from 'node:v8';
import { Engine } from '#engine/runtime/engine';
import { tuneCollector } from '#services/process/heap';
import { accessOn } from '../support/build.mjs';
import { median, race } from '../support/timing.mjs';

const FACTOR = 10;
/** A quick case gets more rounds, as many as fit in this time. */
const ROUNDS = { least: 3, most: 15, ms: 3000 };

const { group, quantity, origin, quick } = JSON.parse(process.argv[2]);

/** A round of the usual size is ten runs, so that both sizes pay for collecting the same amount of garbage. */
async function time(usual, tenfold, isSlow) {
  const repeats = isSlow ? 1 : FACTOR;
  async function repeated() {
    for (let run = 0; run < repeats; run++) await usual();
  }
  // Code that is still cold would make the usual size look slower than it is.
  const began = performance.now();
  await repeated();
  const fitting = Math.min(Math.floor(ROUNDS.ms / (2 * (performance.now() - began))), ROUNDS.most);
  const rounds = quick || isSlow ? 1 : Math.max(fitting, ROUNDS.least);
  const times = await race({ repeated, tenfold }, { warmUps: 0, rounds });
  return { usual: times.repeated / repeats, tenfold: times.tenfold };
}

/** In MB above the idle level: the heap and the buffers, which are fullest just before a collection. */
async function peakOf(run) {
  globalThis.gc();
  // Buffers are freed behind a collection, and the next one waits for that.
  globalThis.gc({ type: 'minor' });
  const idle = getHeapStatistics();
  const profiler = new GCProfiler();
  profiler.start();
  await run();
  globalThis.gc({ type: 'minor' });
  const levels = profiler.stop().statistics.map(({ beforeGC }) => beforeGC.heapStatistics);
  const peak = levels.reduce((most, each) => Math.max(most, each.usedHeapSize + each.externalMemory), 0);
  return (peak - idle.used_heap_size - idle.external_memory) / 1e6;
}

async function memory(usual, tenfold, isSlow) {
  await usual();
  const peaks = [];
  for (let run = 0; run < (isSlow || quick ? 1 : 3); run++) peaks.push(await peakOf(usual));
  return { usual: median(peaks), tenfold: await peakOf(tenfold) };
}

process.on('disconnect', () => process.exit());
tuneCollector();
const engine = new Engine();
const { casesOf } = await import(`./${group}.mjs`);
const results = [];
for (const { what, unit, size, isSlow, prepare } of casesOf({ origin, engine, access: accessOn(origin) })) {
  const amounts = await { time, memory }[quantity](await prepare(size), await prepare(size * FACTOR), isSlow);
  results.push({ what, sizes: [size, size * FACTOR].map((each) => `${each} ${unit}`), ...amounts });
}
await engine.close();
process.send({ results });
