import { afterEach, expect, it, vi } from 'vitest';
import { log } from '../logging/log.js';
import { MAX_TRAFFIC_LINES_A_SECOND } from '../logging/traffic-log.js';
import { MAX_TOOL_LABELS, metrics } from '../metrics/metrics.js';
import { observeRun } from './observe-run.js';
import type { NewRun } from './run.repository.js';

const RUN = { tool: 'droplet_a_b', via: 'rest', strategy: 'http_replay', error: null, durationMs: 5 } as NewRun;

/** What the log is told at the default level. */
function listen() {
  const lines: object[] = [];
  vi.spyOn(log, 'isLevelEnabled').mockImplementation((level) => level !== 'debug');
  for (const level of ['debug', 'info', 'warn'] as const) {
    vi.spyOn(log, level).mockImplementation((facts, msg) => void lines.push({ ...(facts as object), msg }));
  }
  return lines;
}

afterEach(() => void (vi.restoreAllMocks(), vi.useRealTimers()));

it('logs a run only if it was slow, fell back or failed, and never its detail', async () => {
  const lines = listen();
  const error = { code: 'recipe_failed', detail: 'A row of the site', job: 'the-heal' } as const;
  observeRun(RUN, 1000);
  observeRun({ ...RUN, durationMs: 1000 }, 1000);
  observeRun({ ...RUN, steps: [{ isFallback: true }] as NewRun['steps'] }, 1000);
  observeRun({ ...RUN, error }, 1000);
  expect(lines).toMatchObject([
    { msg: 'Call was slow' },
    { msg: 'Call answered by the fallback' },
    { code: error.code, job: error.job },
  ]);
  expect(JSON.stringify(lines)).not.toContain(error.detail);
  expect((await metrics.fallbacks.get()).values).toEqual([{ labels: { tool: RUN.tool, outcome: 'ok' }, value: 1 }]);
});

it('rations the lines of a flood, and counts those that it left out', () => {
  vi.useFakeTimers({ now: Date.now() + 5000 });
  const lines = listen();
  for (let count = 0; count < MAX_TRAFFIC_LINES_A_SECOND + 50; count++) observeRun(RUN, 1);
  vi.advanceTimersByTime(1000);
  observeRun(RUN, 1);
  expect(lines.slice(MAX_TRAFFIC_LINES_A_SECOND)).toMatchObject([{ count: 50 }, { msg: 'Call was slow' }]);
});

it('names a bounded number of tools', async () => {
  for (let count = 0; count < 2 * MAX_TOOL_LABELS; count++) observeRun({ ...RUN, tool: `tool_${count}` }, 1000);
  const tools = new Set((await metrics.calls.get()).values.map(({ labels }) => labels.tool));
  expect([tools.size, tools.has('other')]).toEqual([MAX_TOOL_LABELS + 1, true]);
});
