import { performance } from 'node:perf_hooks';

export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

export const milliseconds = (ms) => `${ms.toFixed(ms < 100 ? 1 : 0)} ms`;

/**
 * The median time of each contender, by its name. They take turns, so that a busy moment slows all alike. `startedAt`
 * tells from when the latest run counts, if not from its beginning. `rest` is awaited before each run.
 */
export async function race(contenders, { warmUps, rounds, startedAt, rest }) {
  const entries = Object.entries(contenders).map(([name, run]) => ({ name, run, times: [] }));
  for (let round = -warmUps; round < rounds; round++) {
    for (const { run, times } of round % 2 === 0 ? entries : entries.toReversed()) {
      if (rest) await rest();
      const began = performance.now();
      await run();
      if (round >= 0) times.push(performance.now() - (startedAt?.() ?? began));
    }
  }
  return Object.fromEntries(entries.map(({ name, times }) => [name, median(times)]));
}
