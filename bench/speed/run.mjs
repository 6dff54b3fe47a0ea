// Every ratio of docs/performance.md, side by side in one run, on a stack of its own.
import { existsSync } from 'node:fs';
import { availableParallelism, cpus, loadavg, totalmem } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { runOnStack } from '../on-stack.mjs';
import { accessTo } from './support/stack.mjs';

const FILES = {
  call: './calls/call.mjs',
  pages: './calls/pages.mjs',
  // Before the API has opened a browser, whose library slows every later promise of the process.
  throughput: './calls/throughput.mjs',
  reading: './reading/reading.mjs',
  sites: './sites/sites.mjs',
  browser: './browser/browser.mjs',
  playwright: './sites/playwright.mjs',
  builds: './builds/builds.mjs',
  growth: './growth/growth.mjs',
  memory: './memory/memory.mjs',
};
const PARTS = Object.keys(FILES);
/** Playwright MCP must be installed first, and takes minutes. */
const USUAL_PARTS = PARTS.filter((name) => name !== 'playwright');
const USAGE = `npm run bench -- [--sites FOLDER] [--release FOLDER] [--every N] [--only PART,PART] [--quick]

  --sites    A folder of real applications to measure on; without it, the demo shop stands in
  --release  A checkout of an earlier release, whose builds on those applications are compared
  --every    Builds only every Nth of their tasks
  --only     Some of: ${PARTS.join(', ')}; without it, all but playwright
  --quick    Fewer rounds, for a rough figure`;

function folderAt(path) {
  const folder = path && resolve(process.env.INIT_CWD ?? '.', path);
  if (folder && !existsSync(folder)) throw new Error(`There is no folder ${folder}.`);
  return folder;
}

function readOptions() {
  try {
    const text = { type: 'string' };
    const { values } = parseArgs({
      options: { sites: text, release: text, every: text, only: text, quick: { type: 'boolean' } },
    });
    const parts = values.only?.split(',') ?? USUAL_PARTS;
    const unknown = parts.find((name) => !PARTS.includes(name));
    if (unknown !== undefined) throw new Error(`There is no part "${unknown}".`);
    const every = Number(values.every ?? 1);
    if (!Number.isInteger(every) || every < 1) throw new Error('--every must be a whole number, at least 1.');
    const [sites, release] = [values.sites, values.release].map(folderAt);
    return { parts, sites, release, every, quick: values.quick === true };
  } catch (error) {
    console.error(`${error.message}\n\n${USAGE}`);
    process.exit(2);
  }
}

const isMet = ({ ratio, atMost = Infinity, atLeast = -Infinity }) => ratio <= atMost && ratio >= atLeast;

function print(result) {
  const { measure, against, ours, theirs, ratio, atMost, atLeast } = result;
  const bound = atMost ?? atLeast;
  const target = `${atMost === undefined ? 'at least' : 'at most'} ${Number(bound?.toFixed(2))}`;
  const verdict = bound === undefined ? 'no target' : `${target}: ${isMet(result) ? 'met' : 'MISSED'}`;
  console.log(`  ${measure}: ${ours}\n    against ${against}: ${theirs}\n    ratio ${ratio.toFixed(2)}, ${verdict}`);
}

async function measureAll(stack, options) {
  const cleanUps = [];
  const say = (text) => console.log(`  (${text})`);
  const bench = { stack: accessTo(stack), options, say, atEnd: (cleanUp) => cleanUps.push(cleanUp) };
  const missed = [];
  try {
    for (const name of options.parts) {
      console.log(`\n${name}, at a load of ${loadavg()[0].toFixed(1)}`);
      try {
        const results = await (await import(FILES[name])).measure(bench);
        results.forEach(print);
        missed.push(...results.filter((result) => !isMet(result)).map(({ measure }) => measure));
      } catch (error) {
        console.log(`  could not be measured: ${error.stack}`);
        missed.push(name);
      }
    }
  } finally {
    for (const cleanUp of cleanUps) await cleanUp();
  }
  console.log(missed.length === 0 ? '\nEvery target is met.' : `\nMissed: ${missed.join('; ')}.`);
  return missed.length === 0;
}

const options = readOptions();
const gigabytes = Math.round(totalmem() / 2 ** 30);
console.log(`${availableParallelism()} cores (${cpus()[0]?.model}), ${gigabytes} GB, Node ${process.version}`);

await runOnStack((stack) => measureAll(stack, options));
