// Tools over MCP, against Playwright MCP.
import { Buffer } from 'node:buffer';
import { milliseconds, race } from '../support/timing.mjs';
import { measureTasks, roundsFor, textOf } from './over-mcp.mjs';
import { startPlaywrightMcp, WAYS } from './playwright-mcp.mjs';

const TARGET = { faster: 35, fewerBytes: 15 };

const geometricMean = (values) => Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
const kilobytes = (bytes) => `${(bytes / 1000).toFixed(1)} kB`;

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
  const { options } = bench;
  const browser = await startPlaywrightMcp(bench);
  try {
    const tasks = await measureTasks(bench, async (task, call) => {
      const { ms } = await race({ ms: call }, roundsFor(options));
      const answer = await call();
      const browsed = await measureBrowser(task, answer.structuredContent.result, browser, options);
      return { ours: { ms, bytes: Buffer.byteLength(textOf(answer)) }, browsed };
    });
    const results = Object.keys(WAYS).flatMap((way) => againstBrowser(tasks, way));
    return options.sites ? results : results.map((result) => ({ ...result, atLeast: undefined }));
  } finally {
    await browser.close();
  }
}
