// The mutation benchmark: see docs/performance.md.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { performance } from 'node:perf_hooks';
import { parseArgs } from 'node:util';
import pLimit from 'p-limit';
import { Engine } from '#engine/runtime/engine';
import { planCase, subjectOf } from './cases.mjs';
import { startSubject, SUBJECTS } from './subjects.mjs';
import { build, runCase } from './trial.mjs';

const TARGETS = { healed: 0.95, falseHeals: 0.01, medianMs: 15_000 };
const ORIGIN = 'http://bench.invalid';

const { values: options } = parseArgs({
  options: {
    seed: { type: 'string', default: '1' },
    count: { type: 'string', default: '200' },
    kind: { type: 'string' },
    site: { type: 'string' },
    case: { type: 'string' },
    'at-once': { type: 'string', default: '2' },
    tools: { type: 'string' },
    verbose: { type: 'boolean', default: false },
  },
});
const isChosen = (option, ...names) => !option || names.some((name) => option.split(',').includes(String(name)));
const seconds = (ms) => `${(ms / 1000).toFixed(1)} s`;
const tools = options.tools && existsSync(options.tools) ? JSON.parse(readFileSync(options.tools, 'utf8')) : {};
const engine = new Engine({ chromiumPath: process.env.TOOLDROP_CHROMIUM });

/** Each site's tool is built once. `--tools` keeps them from one run to the next. */
async function toolFor({ name, origin, request }, context) {
  const key = `${options.seed}/${name}`;
  tools[key] ??= JSON.stringify(await build(request, context)).replaceAll(origin, ORIGIN);
  if (options.tools) writeFileSync(options.tools, JSON.stringify(tools));
  return JSON.parse(tools[key].replaceAll(ORIGIN, origin));
}

async function runSite(name) {
  const subject = await startSubject(name, options.seed);
  const plans = Array.from({ length: Number(options.count) }, (_, number) => number)
    .filter((number) => subjectOf(number) === name && isChosen(options.case, number))
    .map((number) => planCase(number, options.seed, subject))
    .filter(({ breaking, data }) =>
      isChosen(options.kind, ...breaking, ...data, breaking.length > 0 ? 'breaking' : 'harmless'),
    );
  const lines = [];
  const signal = new globalThis.AbortController().signal;
  let caseBegan = 0;
  const report = (line) => lines.push(`${seconds(performance.now() - caseBegan)} ${line}`);
  const context = { engine, network: { privateOrigins: [subject.origin] }, signal, report };
  const outcomes = [];
  try {
    const tool = plans.length > 0 && (await toolFor(subject, context));
    for (const plan of plans) {
      lines.length = 0;
      caseBegan = performance.now();
      const crashed = (error) => ({ verdict: 'crashed', why: error.stack });
      const outcome = { ...plan, ...(await runCase(plan, subject, tool, context).catch(crashed)) };
      outcomes.push(outcome);
      const took = outcome.healMs === undefined ? '' : seconds(outcome.healMs);
      const what = [...plan.breaking, ...plan.data, ...(plan.isImported ? ['(imported)'] : [])].join(' ');
      console.log(
        `${String(plan.number).padStart(3)} ${name.padEnd(14)}${outcome.verdict.padEnd(10)}${took.padEnd(8)}${what}`,
      );
      if (isMiss(outcome)) console.log(`      ${(outcome.why ?? outcome.cause).slice(0, 500)}`);
      if (options.verbose) for (const line of lines) console.log(`      | ${line.slice(0, 400)}`);
    }
  } catch (error) {
    console.log(`${name} could not be run: ${error.stack}`);
    process.exitCode = 2;
  } finally {
    await subject.close();
  }
  return outcomes;
}

function isMiss({ verdict, breaking, isFatal }) {
  if (['wrong', 'crashed', 'untouched'].includes(verdict)) return verdict !== 'untouched';
  return breaking.length === 0 || (!isFatal && verdict !== 'healed');
}

function count(cases, ...verdicts) {
  return cases.filter(({ verdict }) => verdicts.includes(verdict)).length;
}

/** A case with several changes counts for each of them. */
function printKinds(outcomes) {
  const kindsOf = ({ breaking, data }) => [...breaking, ...data];
  const columns = ['untouched', 'healed', 'asked', 'refused', 'wrong'];
  const line = (kind, cells) => console.log(kind.padEnd(20) + cells.map((cell) => String(cell).padStart(11)).join(''));
  line('\nchange'.padEnd(21), ['cases', ...columns]);
  for (const kind of [...new Set(outcomes.flatMap(kindsOf))].sort()) {
    const cases = outcomes.filter((each) => kindsOf(each).includes(kind));
    line(kind, [cases.length, ...columns.map((verdict) => count(cases, verdict))]);
  }
}

function summarise(outcomes) {
  printKinds(outcomes);
  const harmless = outcomes.filter(({ breaking }) => breaking.length === 0);
  const fatal = outcomes.filter(({ isFatal }) => isFatal);
  const repairable = outcomes.filter((each) => !harmless.includes(each) && !fatal.includes(each));
  const broken = repairable.length - count(repairable, 'untouched');
  const healed = count(repairable, 'healed');
  const falseHeals = harmless.filter(({ healMs }) => healMs !== undefined).length;
  const times = repairable.flatMap(({ verdict, healMs }) => (verdict === 'healed' ? healMs : [])).sort((a, b) => a - b);
  const medianMs = times[times.length >> 1] ?? 0;
  console.log(`
${outcomes.length} mutations, seed ${options.seed}, in ${seconds(performance.now())}
wrong answers:     ${count(outcomes, 'wrong')}
repairable:        ${repairable.length}, of which ${broken} broke the tool
healed:            ${healed} of ${broken} (${count(repairable, 'asked')} asked a question, ${count(repairable, 'refused', 'crashed')} failed)
a field removed:   ${count(fatal, 'refused', 'asked')} of ${fatal.length} ended in an error
harmless:          ${falseHeals} of ${harmless.length} started a heal, ${count(harmless, 'refused', 'asked')} ended in an error
time of a heal:    median ${seconds(medianMs)}, longest ${seconds(times.at(-1) ?? 0)}`);
  return (
    count(outcomes, 'wrong', 'crashed') === 0 &&
    healed >= broken * TARGETS.healed &&
    harmless.length - count(harmless, 'untouched') <= harmless.length * TARGETS.falseHeals &&
    medianMs < TARGETS.medianMs
  );
}

try {
  const inTurn = pLimit(Number(options['at-once']));
  const sites = SUBJECTS.filter((name) => isChosen(options.site, name));
  const isMet = summarise((await Promise.all(sites.map((name) => inTurn(runSite, name)))).flat());
  process.exitCode ??= isMet ? 0 : 1;
} finally {
  await engine.close();
}
