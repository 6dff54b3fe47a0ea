import { performance } from 'node:perf_hooks';

export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

export const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

export const milliseconds = (ms) => `${ms.toFixed(ms < 100 ? 1 : 0)} ms`;

/**
 * Each contender's times, by its name. They take turns, so that a busy moment slows all alike. `startedAt` tells from
 * when the latest run counts, if not from its beginning. `rest` is awaited before each run.
 */
export async function takeTurns(contenders, rounds, { startedAt, rest } = {}) {
  const entries = Object.entries(contenders).map(([name, run]) => ({ name, run, times: [] }));
  for (let round = 0; round < rounds; round++) {
    for (const { run, times } of round % 2 === 0 ? entries : entries.toReversed()) {
      if (rest) await rest();
      const began = performance.now();
      await run();
      times.push(performance.now() - (startedAt?.() ?? began));
    }
  }
  return Object.fromEntries(entries.map(({ name, times }) => [name, times]));
}

/** The median time of each contender. */
export async function race(contenders, { warmUps, rounds, ...timing }) {
  const all = await takeTurns(contenders, warmUps + rounds, timing);
  return Object.fromEntries(Object.entries(all).map(([name, times]) => [name, median(times.slice(warmUps))]));
}
