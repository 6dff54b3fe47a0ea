// Tools over MCP, against the best hand-written script for each task.
import { deepStrictEqual } from 'node:assert';
import { milliseconds, race } from '../support/timing.mjs';
import { measureTasks, roundsFor } from './over-mcp.mjs';

const TARGET = { times: 1.25, plusMs: 2 };

async function measureTask({ title, input, scripts }, call, options) {
  const first = (await call()).structuredContent.meta;
  const { result, meta } = (await call()).structuredContent;
  const contenders = { ours: call };
  for (const [kind, script] of Object.entries(scripts)) {
    deepStrictEqual(result, await script(input), `${title}: the tool and the ${kind} script give other rows.`);
    contenders[kind] = () => script(input);
  }
  const { ours, ...scripted } = await race(contenders, roundsFor(options));
  const fastest = Math.min(...Object.values(scripted));
  return Object.entries(scripted).map(([kind, ms]) => ({
    measure: `${title} over MCP, ${result.length} rows, ${kind} script`,
    against: `the ${kind} hand-written script`,
    ours: `${milliseconds(ours)} (${meta.strategy}; requests: ${meta.requests}, and ${first.requests} in the first call)`,
    theirs: milliseconds(ms),
    ratio: ours / ms,
    atMost: options.sites && ms === fastest ? TARGET.times + TARGET.plusMs / ms : undefined,
  }));
}

export async function measure(bench) {
  return (await measureTasks(bench, (task, call) => measureTask(task, call, bench.options))).flat();
}
