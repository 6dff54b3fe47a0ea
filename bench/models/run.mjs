// Counts a model's right, passed-on and wrong answers, with each guard in turn. See docs/performance.md.
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { chatModelFor, ModelAnswerer } from '#engine/models/model-answerer';
import { givesOrders } from '#engine/models/orders';
import { agreed, Poll } from '#engine/models/poll';
import { NONE } from '#engine/questions/types';
import { modelSettingsOf } from '#services/config/model-settings';

const REQUEST_LIMIT_MS = 300_000;

const { values } = parseArgs({ options: { kind: { type: 'string' }, verbose: { type: 'boolean' } } });
const settings = modelSettingsOf(process.env, REQUEST_LIMIT_MS);
if (!settings) throw new Error('TOOLDROP_MODEL is none: there is nothing to measure.');

const { signal } = new globalThis.AbortController();
const questions = JSON.parse(readFileSync(new URL('questions.json', import.meta.url), 'utf8'))
  .filter(({ kind }) => kind === (values.kind ?? kind))
  .map((question) => ({
    ...question,
    options: Object.entries(question.options).map(([id, label]) => ({ id, label })),
  }));

const status = await new ModelAnswerer(settings, { find: async () => undefined, save: async () => {} }).examine(signal);
console.log(status.detail);
if (!status.exam) process.exit(1);

const counts = {};
function count(guards, pick, { right }) {
  counts[guards] ??= { right: 0, 'passed on': 0, wrong: 0 };
  counts[guards][pick === NONE ? 'passed on' : pick === right ? 'right' : 'wrong']++;
}

const poll = new Poll(chatModelFor(settings), signal);
const began = Date.now();
for (const question of questions) {
  const picks = await poll.picks(question);
  if (values.verbose) console.log(`${question.text} right: ${question.right}; picked: ${picks.join(', ')}`);
  count('asked once', picks[0], question);
  count('asked twice', agreed(picks), question);
  count('as a build asks', status.exam.passed && !givesOrders(question) ? agreed(picks) : NONE, question);
}

const each = (total) => total / questions.length;
const unanswerable = questions.filter(({ right }) => right === NONE).length;
console.log(`${questions.length} questions, of which ${unanswerable} should be passed on`);
console.table(counts);
console.log(
  `A question, asked twice: ${each(poll.tokens.prompt).toFixed(0)} prompt tokens, ` +
    `${each(poll.tokens.completion).toFixed(0)} completion tokens, ${each((Date.now() - began) / 1000).toFixed(1)} s`,
);
