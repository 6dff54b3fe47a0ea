// Tools over MCP, against the best hand-written script for each task and against Playwright MCP.
import { deepStrictEqual } from 'node:assert';
import { Buffer } from 'node:buffer';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { startPlaywrightMcp, textOf, WAYS } from './playwright.mjs';
import { realTasks, shopTasks } from './tasks.mjs';
import { milliseconds, race } from '../support/timing.mjs';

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

/** Apart from the calls, since a page goes on working after its snapshot and would slow whatever came next. */
async function measureBrowser({ browse }, rows, browser, { quick }) {
  const measured = {};
  for (const way of Object.keys(WAYS)) {
    const run = () => browser.session(browse, way);
    const { text, calls } = await run();
    checkShown(rows, text);
    const { ms } = await race({ ms: run }, { warmUps: quick ? 0 : 2, rounds: quick ? 3 : 7 });
    measured[way] = { ms, bytes: Buffer.byteLength(text), calls };
  }
  await browser.rest();
  return measured;
}

async function measureTask(task, client, browser, options) {
  const { title, tool, input, scripts } = task;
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
  const contenders = { ours: call };
  for (const [kind, script] of Object.entries(scripts)) {
    deepStrictEqual(result, await script(input), `${title}: the tool and the ${kind} script give other rows.`);
    contenders[kind] = () => script(input);
  }
  const { ours, ...scripted } = await race(contenders, { warmUps: WARM_UPS, rounds: options.quick ? 60 : 300 });
  return {
    title: `${title} over MCP, ${result.length} rows`,
    how: `${meta.strategy}; requests: ${meta.requests}, and ${first.requests} in the first call`,
    ours: { ms: ours, bytes: Buffer.byteLength(textOf(answer)) },
    scripted,
    browsed: await measureBrowser(task, result, browser, options),
  };
}

function againstScripts({ title, how, ours, scripted }) {
  return Object.entries(scripted).map(([kind, ms]) => ({
    measure: `${title}, ${kind} script`,
    against: `the ${kind} hand-written script`,
    ours: `${milliseconds(ours.ms)} (${how})`,
    theirs: milliseconds(ms),
    ratio: ours.ms / ms,
    atMost: TARGET.times + TARGET.plusMs / ms,
  }));
}

function againstBrowser(tasks, way) {
  const theirs = tasks.map(({ browsed }) => browsed[way]);
  const compared = (measure, unit, show, atLeast) => ({
    measure: `${measure} than by ${way}, geometric mean`,
    against: `Playwright MCP ${WAYS[way]}, in ${theirs.map(({ calls }) => calls).join(', ')} calls`,
    ours: tasks.map(({ ours }) => show(ours[unit])).join(', '),
    theirs: theirs.map((each) => show(each[unit])).join(', '),
    ratio: geometricMean(tasks.map(({ ours }, at) => theirs[at][unit] / ours[unit])),
    atLeast,
  });
  return [
    compared('Times faster', 'ms', milliseconds, TARGET.faster),
    compared('Times fewer bytes of text', 'bytes', kilobytes, TARGET.fewerBytes),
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
    const results = [
      ...measured.flatMap(againstScripts),
      ...Object.keys(WAYS).flatMap((way) => againstBrowser(measured, way)),
    ];
    return sites ? results : results.map((result) => ({ ...result, atMost: undefined, atLeast: undefined }));
  } finally {
    await Promise.all([client.close(), browser.close()]);
  }
}
