import { isDeepStrictEqual } from 'node:util';
import type { Checks, FieldChecks, HttpStep, InputChecks, JsonObject, Row, ToolDefinition } from '#recipes';
import { callerOf, type Outcome } from '../probe/calls.js';
import type { BuildContext } from '../spec/types.js';
import { isSameList } from '../runtime/checks/contrast.js';
import { positionalFields } from '../runtime/checks/positions.js';
import { MAX_EXAMPLES_ASKED, ROWS_LOOKED_AT } from '../runtime/checks/result-checks.js';
import { agreesWith, displacedSign, unitSign } from '../runtime/checks/signs.js';
import { shapeOf } from '../runtime/checks/shape.js';
import { filledValues, magnitudes, median, rowDigest, wordDigests } from '../runtime/checks/values.js';
import { pageHabits } from './learn-habits.js';
import { withSession } from '../session/with-session.js';
import { unmatchedInputs } from '../values/unmatched.js';
import { sizesSent, withValue } from '../paging/page-size.js';
import { isFatal } from '../probe/prober.js';
import { asText, unique } from '../values/text.js';
import { parametersSent } from '../request/as-written.js';

interface Seen extends Outcome {
  input: JsonObject;
}

const OTHERS_TRIED = 4;
const CHOICES_TRIED = 20;
const MAX_SHAPES = 4;
const MAX_WORDS = 120;
const MAX_CASES = 3;
const ROWS_OF_A_CASE = 12;
const LONGER_KEPT = 2;
/** A field that is filled less often than this may come to be empty in all the examples by chance. */
const OFTEN_FILLED = 0.15;

function fieldChecks(field: string, examples: Row[][], all: Row[], needsWords: boolean): FieldChecks {
  const known = filledValues(examples.flat(), field);
  const values = filledValues(all, field);
  const checks: FieldChecks = {};
  if (known.length === 0) return checks;
  if (known.length >= examples.flat().length * OFTEN_FILLED) checks.filled = true;

  const shapes = unique(values.flatMap((value) => (typeof value === 'string' ? shapeOf(value) : [])));
  if (shapes.length > 0 && shapes.length <= MAX_SHAPES) checks.shapes = shapes;

  const medians = examples.map((rows) => median(magnitudes(filledValues(rows, field)))).filter(Boolean);
  if (medians.length > 0) {
    const sizes = magnitudes(values);
    // The smallest example is the measure, so that all of them are far above it after a change of unit.
    const numbers = { areWhole: sizes.every(Number.isInteger), low: Math.min(...sizes), typical: Math.min(...medians) };
    if (examples.some((rows) => unitSign(field, numbers).isShown(rows, {}) === false)) checks.numbers = numbers;
  }
  // In turns from each example, so that all of them are known.
  const inTurns = Array.from({ length: ROWS_LOOKED_AT }, (_, at) =>
    examples.flatMap((rows) => rows.slice(at, at + 1)),
  ).flat();
  if (needsWords)
    checks.words = unique(filledValues(inTurns, field).flatMap(wordDigests)).slice(0, MAX_WORDS).join(' ');
  return checks;
}

/** The one value of a field that the recipe's own request asks for, as `state=open` does. */
function constantOf(field: string, all: Row[], { recipe }: ToolDefinition): string | undefined {
  const [value, other] = unique(all.map((row) => row[field]));
  if (typeof value !== 'string' || other !== undefined || all.length < 2) return undefined;
  const sent = recipe.steps.flatMap((step) => {
    if (step.op === 'http') return [parametersSent(step), step.form, step.json];
    return step.op === 'goto' ? [parametersSent(step)] : [];
  });
  return JSON.stringify(sent)
    .toLowerCase()
    .includes(`:${JSON.stringify(value).toLowerCase()}`)
    ? value
    : undefined;
}

/** What the fields are like in `all` rows, among them those of each example. */
export function checksOfFields(tool: ToolDefinition, known: Row[][], all: Row[]): Checks['fields'] {
  const names = Object.keys(all[0]!);
  const positional = positionalFields([...tool.recipe.steps, ...(tool.fallback?.steps ?? [])]);
  const needsWords = positional.length > 0 && names.length > 1;
  const fields = Object.fromEntries(
    names.map((name) => [name, { ...fieldChecks(name, known, all, needsWords), always: constantOf(name, all, tool) }]),
  );
  for (const name of needsWords ? positional : []) {
    if (fields[name] && known.every((rows) => displacedSign(name, fields).isShown(rows, {}) !== false))
      delete fields[name].words;
  }
  return fields;
}

function agreement(name: string, fields: string[], seen: Seen[]): InputChecks['agrees'] {
  const values = unique(seen.map(({ input }) => asText(input[name])));
  // A short text is in most values by chance.
  const kinds = values.some((value) => value.length >= 3) ? (['equal', 'containing'] as const) : (['equal'] as const);
  return kinds
    .flatMap((is) => fields.map((field) => ({ field, is })))
    .find(({ field, is }) =>
      seen.every(({ input, rows }) => rows.every((row) => agreesWith(input[name], row[field], is))),
    );
}

function differsOnlyIn(name: string, a: JsonObject, b: JsonObject): boolean {
  return Object.keys({ ...a, ...b }).every((each) => isDeepStrictEqual(a[each], b[each]) !== (each === name));
}

function contrast(name: string, [model, ...seen]: Seen[]): InputChecks['contrast'] {
  const others = seen.filter(
    (other) =>
      name in other.input &&
      differsOnlyIn(name, model!.input, other.input) &&
      !other.isRefused &&
      !isSameList(model!, other),
  );
  // A choice such as "any" shares rows with every other, and would have them all doubted.
  const own = new Set(model!.rows.map(rowDigest));
  const apart = others.filter(({ rows }) => rows.length > 0 && !rows.some((row) => own.has(rowDigest(row))));
  const cases = [model!, ...(apart.length > 0 ? apart : others)].slice(0, MAX_CASES);
  if (cases.length < 2) return undefined;
  return {
    cases: cases.map(({ input, rows }) => ({ input, rows: rows.slice(0, ROWS_OF_A_CASE).map(rowDigest).join(' ') })),
    size: unique(cases.flatMap(({ rows }) => rows.map(rowDigest))).length,
  };
}

/** What the recipe would get from a site that no longer knows its page size. Undefined if a stated total would tell. */
function atDefaultSize(tool: ToolDefinition): ToolDefinition | undefined {
  const { steps } = tool.recipe;
  const fetch = steps.find((step): step is HttpStep => step.op === 'http' && step.paginate !== undefined);
  const [size] = fetch ? sizesSent(fetch) : [];
  if (!size || steps.some((step) => 'total' in step)) return undefined;
  const plain = steps.map((step) => (step === fetch ? withValue(fetch, size.keys, undefined) : step));
  return { ...tool, recipe: { ...tool.recipe, steps: plain } };
}

async function pageChecks(tool: ToolDefinition, seen: Seen[], context: BuildContext): Promise<Checks['page']> {
  const { site, origins, recipe } = tool;
  const isNarrowed = recipe.steps.some((step) => 'where' in step);
  if (isNarrowed || !recipe.steps.some((step) => 'paginate' in step)) return undefined;
  const longestFirst = seen.toSorted((a, b) => b.rows.length - a.rows.length);
  const { engine, network, signal, sessions } = context;
  const options = { site, origins, network, signal, input: longestFirst[0]!.input, maxPages: 1, fields: [] };
  try {
    const { length: size } = (await withSession(sessions, (session) => engine.run(recipe, { ...options, session })))
      .rows;
    const longer = longestFirst.filter(({ rows }) => rows.length > size).slice(0, LONGER_KEPT);
    return size > 0 && longer.length > 0 ? { size, longer: longer.map(({ input }) => input) } : undefined;
  } catch (error) {
    if (isFatal(error)) throw error;
    return undefined;
  }
}

/** The inputs to learn from beside the examples: first one that varies each input, then any. */
function pickOthers({ recipe, examples }: ToolDefinition, offered: JsonObject[]): JsonObject[] {
  if (recipe.strategy === 'browser_script') return [];
  const [model = {}] = examples;
  const varying = Object.keys(model).flatMap((name) =>
    offered.filter((input) => differsOnlyIn(name, model, input)).slice(0, 1),
  );
  return [...varying, ...offered.slice(0, OTHERS_TRIED), ...unmatchedInputs(model)];
}

/** An input that is held to the site's choices cannot be nonsense, so only a choice without rows shows the empty state. */
async function emptyChoice(
  { recipe, examples, outputSchema }: ToolDefinition,
  call: ReturnType<typeof callerOf>,
): Promise<JsonObject[]> {
  const readsMarkup = recipe.strategy === 'html_fetch' && outputSchema.type === 'array';
  const inputs = (readsMarkup ? recipe.steps : []).flatMap((step) =>
    step.op === 'lookup' ? Object.keys(step.choices).map((label) => ({ ...examples[0], [step.input]: label })) : [],
  );
  for (const input of inputs.slice(0, CHOICES_TRIED)) {
    const { rows, error, isRefused } = await call(input, 1);
    if (rows.length === 0 && !error && !isRefused) return [input];
  }
  return [];
}

/** The tool, with what its results are like now as the measure of later ones. `others` are more inputs to learn from. */
export async function withChecks(
  given: ToolDefinition,
  others: JsonObject[],
  context: BuildContext,
  limit?: number,
): Promise<ToolDefinition> {
  const tool = { ...given };
  delete tool.checks;
  if (tool.authority !== 'read') return tool;
  const examples = tool.examples.slice(0, MAX_EXAMPLES_ASKED);
  const call = callerOf({ ...tool, examples: [] }, context);
  const inputs = unique([...examples, ...pickOthers(tool, others)], (input) => JSON.stringify(input));
  const answered: Seen[] = [];
  for (const input of inputs) answered.push({ input, ...(await call(input, limit)) });
  const filled = answered.filter(({ rows }) => rows.length > 0);
  const known = filled.filter(({ input }) => examples.includes(input)).map(({ rows }) => rows.slice(0, ROWS_LOOKED_AT));
  if (known.length === 0) return tool;

  const all = filled.flatMap(({ rows }) => rows);
  const names = Object.keys(all[0]!);
  const fields = checksOfFields(tool, known, all);

  const isList = tool.outputSchema.type === 'array';
  const comparable = [...filled, ...answered.filter(({ rows, error }) => rows.length === 0 && !error)];
  const ofInputs = Object.keys(filled[0]!.input).map((name): [string, InputChecks] => {
    const agrees = agreement(
      name,
      names,
      filled.filter(({ input }) => name in input),
    );
    return [name, agrees ? { agrees } : { contrast: isList ? contrast(name, comparable) : undefined }];
  });
  let page = isList ? await pageChecks(tool, filled, context) : undefined;
  // With large pages no list at hand may have a second one, and yet a redesign can cut them all short.
  const unsized = isList && !page ? atDefaultSize(tool) : undefined;
  if (unsized) page = await pageChecks(unsized, filled, context);
  const empties = answered.filter(({ rows, error, isRefused }) => rows.length === 0 && !error && !isRefused);
  const longest = filled.reduce((a, b) => (b.rows.length > a.rows.length ? b : a));
  const habits = await pageHabits(
    tool,
    [longest.input, ...filled.filter((each) => each !== longest).map(({ input }) => input)],
    empties.length > 0 ? empties.map(({ input }) => input) : await emptyChoice(tool, call),
    context,
  );
  const throttles = tool.origins.flatMap((origin) => context.engine.queues.throttleOf(origin) ?? []);
  const tooQuickly = throttles.length > 0 ? unique(throttles.flatMap(({ notices }) => [...notices])) : undefined;
  // Through JSON, as it will be stored: members that are undefined fall away.
  const checks = JSON.parse(
    JSON.stringify({ fields, inputs: Object.fromEntries(ofInputs), page, ...habits, tooQuickly }),
  ) as Checks;
  return { ...tool, checks };
}
