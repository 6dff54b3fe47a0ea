// Tools over MCP, against the best hand-written script for each task and against Playwright MCP.
import { deepStrictEqual } from 'node:assert';
import { Buffer } from 'node:buffer';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { startPlaywrightMcp, textOf } from './sites-playwright.mjs';
import { realTasks, shopTasks } from './sites-tasks.mjs';
import { milliseconds, race } from './timing.mjs';

const TARGET = { times: 1.25, plusMs: 2, faster: 35, fewerBytes: 15 };
/** Node compiles a function to machine code only once it has run often. */
const WARM_UPS = 150;

const geometricMean = (values) => Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
const kilobytes = (bytes) => `${(bytes / 1000).toFixed(1)} kB`;

async function connect({ stack }) {
  const requestInit = { headers: { authorization: `Bearer ${await stack.addApp('Benchmark over MCP')}` } };
  const client = new Client({ name: 'benchmark', version: '1' });
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', stack.url), { requestInit }));
  return client;
}

/** A snapshot is no table, so it passes if it shows every text of every row. */
function checkShown(rows, snapshots) {
  const letters = (text) => text.replace(/[^\p{L}\p{N}]/gu, '');
  const shown = letters(snapshots);
  const missing = rows
    .flatMap(Object.values)
    .find((value) => typeof value === 'string' && !shown.includes(letters(value)));
  if (missing !== undefined) throw new Error(`Playwright MCP's snapshots lack "${missing}".`);
}

async function measureTask({ title, tool, input, script, browse }, client, browser, { quick }) {
  // From the list, the client learns the schema that it then holds each answer to.
  await client.listTools();
  const call = async () => {
    const answer = await client.callTool({ name: tool, arguments: input });
    if (answer.isError) throw new Error(textOf(answer));
    return answer;
  };
  const first = (await call()).structuredContent.meta;
  const answer = await call();
  const { result, meta } = answer.structuredContent;
  deepStrictEqual(result, await script(), `${title}: the tool and the script give other rows.`);
  const shown = await browser.session(browse);
  checkShown(result, shown.text);
  await browser.rest();

  const scripted = await race({ ours: call, theirs: script }, { warmUps: WARM_UPS, rounds: quick ? 60 : 300 });
  // Apart, since a page goes on working after its snapshot, and would slow whatever came next.
  const browsed = await race({ theirs: () => browser.session(browse) }, { warmUps: 2, rounds: quick ? 3 : 9 });
  await browser.rest();
  return {
    title: `${title} over MCP, ${result.length} rows`,
    how: `${meta.strategy}; requests: ${meta.requests}, or ${first.requests} for a result that is new to the checks`,
    ms: { ours: scripted.ours, script: scripted.theirs, browser: browsed.theirs },
    bytes: { ours: Buffer.byteLength(textOf(answer)), browser: Buffer.byteLength(shown.text) },
    browserCalls: shown.calls,
  };
}

function resultsOf(tasks, hasTargets) {
  const againstBrowser = (measure, pick, show, atLeast) => ({
    measure: `${measure}, geometric mean`,
    against: `Playwright MCP, in ${tasks.map(({ browserCalls }) => browserCalls).join(', ')} calls`,
    ours: tasks.map((task) => show(pick(task).ours)).join(', '),
    theirs: tasks.map((task) => show(pick(task).browser)).join(', '),
    ratio: geometricMean(tasks.map((task) => pick(task).browser / pick(task).ours)),
    ...(hasTargets && { atLeast }),
  });
  return [
    ...tasks.map(({ title, how, ms }) => ({
      measure: title,
      against: 'the best hand-written script',
      ours: `${milliseconds(ms.ours)} (${how})`,
      theirs: milliseconds(ms.script),
      ratio: ms.ours / ms.script,
      ...(hasTargets && { atMost: TARGET.times + TARGET.plusMs / ms.script }),
    })),
    againstBrowser('Times faster', ({ ms }) => ms, milliseconds, TARGET.faster),
    againstBrowser('Times fewer bytes of text', ({ bytes }) => bytes, kilobytes, TARGET.fewerBytes),
  ];
}

export async function measure(bench) {
  const { sites } = bench.options;
  if (!sites)
    bench.say('the targets are set for real applications, which --sites FOLDER gives; the demo shop stands in');
  const [client, browser] = [await connect(bench), await startPlaywrightMcp(bench)];
  try {
    const measured = [];
    for await (const task of sites ? realTasks(bench) : shopTasks(bench))
      measured.push(await measureTask(task, client, browser, bench.options));
    return resultsOf(measured, sites !== undefined);
  } finally {
    await Promise.all([client.close(), browser.close()]);
  }
}
