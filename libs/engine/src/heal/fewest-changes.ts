import { isDeepStrictEqual } from 'node:util';
import {
  isPositional,
  parseRecipe,
  readerOf,
  ToolError,
  type JsonObject,
  type Page,
  type Recipe,
  type Row,
  type Step,
  type ToolDefinition,
} from '#recipes';
import { constantsOf } from '../compile/credentials/constants.js';
import type { BuildContext } from '../spec/types.js';
import { isFatal } from '../probe/prober.js';
import { briefly } from '../solve/fields.js';
import { rowsFrom, type RowsStep } from '../solve/reading.js';
import { sameRows } from '../values/compare.js';
import { withSession } from '../session/with-session.js';

/** A recipe around its list: the lookups, the requests, what must hold of a page, the reading, and the rest. */
interface Parts {
  lookups: Step[];
  requests: Step[];
  checks: Step[];
  reading: RowsStep;
  rest: Step[];
}

interface Trial {
  input: JsonObject;
  rows: Row[];
  pages: Page[];
}

const ROWS_COMPARED = 100;

function partsOf({ steps }: Recipe): Parts | undefined {
  const at = steps.findIndex(({ op }) => op === 'map' || op === 'select');
  if (at < 0) return undefined;
  const before = steps.slice(0, at).filter(({ op }) => op !== 'lookup');
  const end = before.findLastIndex(({ op }) => op !== 'expect') + 1;
  const lookups = steps.slice(0, at).filter(({ op }) => op === 'lookup');
  return {
    lookups,
    requests: before.slice(0, end),
    checks: before.slice(end),
    reading: steps[at] as RowsStep,
    rest: steps.slice(at + 1),
  };
}

function recipeOf({ strategy }: Recipe, { lookups, requests, checks, reading, rest }: Parts): Recipe {
  return JSON.parse(
    JSON.stringify({ strategy, steps: [...lookups, ...requests, ...checks, reading, ...rest] }),
  ) as Recipe;
}

async function trialsOf(
  tool: ToolDefinition,
  recipe: Recipe,
  inputs: JsonObject[],
  context: BuildContext,
): Promise<(Trial | undefined)[]> {
  const { engine, network, signal, sessions } = context;
  const options = {
    site: tool.site,
    origins: tool.origins,
    network,
    signal,
    limit: ROWS_COMPARED,
    fields: [],
    record: true,
  };
  const trials: (Trial | undefined)[] = [];
  for (const input of inputs) {
    try {
      // A check that says "signed out" of a live session is one of the things tried, and no reason to sign in.
      const run =
        recipe === tool.recipe
          ? withSession(sessions, (session) => engine.run(recipe, { ...options, input, session }))
          : engine.run(parseRecipe(recipe), { ...options, input, session: await sessions?.current() });
      trials.push({ input, ...(await run) });
    } catch (error) {
      if (isFatal(error) || !(error instanceof ToolError)) throw error;
      trials.push(undefined);
    }
  }
  return trials;
}

/** The new reading, with each of the old one's selectors that gives the same from the same pages. */
function withOldReaders(old: RowsStep, fresh: RowsStep, trials: Trial[]): RowsStep {
  if (old.op !== fresh.op) return fresh;
  const read = (step: RowsStep): unknown => trials.map(({ pages, input }) => rowsFrom(step, pages, input));
  const expected = read(fresh);
  const keepIfSame = (step: RowsStep, changed: RowsStep): RowsStep =>
    isDeepStrictEqual(read(changed), expected) ? changed : step;
  const { op } = old;
  const source = op === 'map' ? { path: old.path, embedded: old.embedded } : { rows: old.rows, run: old.run };
  return Object.entries(fresh.fields).reduce(
    (step, [name, field]) => {
      const reader = Object.hasOwn(old.fields, name) ? readerOf(old.fields[name]!) : undefined;
      // A position that happens to fit still is worth less than what the compiler chose.
      if (!reader || isPositional(reader)) return step;
      const { required } = readerOf(field);
      const kept = briefly(JSON.parse(JSON.stringify({ ...reader, required })) as typeof reader);
      return keepIfSame(step, { ...step, fields: { ...step.fields, [name]: kept } });
    },
    keepIfSame(fresh, { ...fresh, ...source }),
  );
}

/** The healed tool with all that still works of the old recipe put back, if that is anything. It has yet to be validated. */
export async function withOldSteps(
  old: Recipe,
  tool: ToolDefinition,
  inputs: JsonObject[],
  context: BuildContext,
): Promise<ToolDefinition | undefined> {
  const [before, fresh] = [partsOf(old), partsOf(tool.recipe)];
  if (!before || !fresh || old.strategy !== tool.recipe.strategy) return undefined;
  const isBrowser = old.strategy === 'browser_script';
  const trials = (await trialsOf(tool, tool.recipe, isBrowser ? inputs.slice(0, 1) : inputs, context)).filter(
    (trial) => trial !== undefined,
  );
  if (!trials.some(({ rows }) => rows.length > 0)) return undefined;

  let parts = { ...fresh, reading: withOldReaders(before.reading, fresh.reading, trials) };
  const fields = Object.keys(fresh.reading.fields);
  const keepIfSame = async (changed: Parts): Promise<void> => {
    if (isBrowser || isDeepStrictEqual(changed, parts)) return;
    const again = await trialsOf(
      tool,
      recipeOf(old, changed),
      trials.map(({ input }) => input),
      context,
    );
    if (again.every((trial, at) => trial && sameRows(trial.rows, trials[at]!.rows, fields))) parts = changed;
  };
  // Old paging that no trial has used may be as broken as it looks.
  const pagingOf = ({ requests }: Parts): unknown =>
    requests.map((step) => 'paginate' in step && step.paginate).filter(Boolean);
  const isPagingProved =
    isDeepStrictEqual(pagingOf(before), pagingOf(fresh)) || trials.some(({ pages }) => pages.length > 2);
  // The fresh requests have been searched for keys, and do without any value that only the old ones send.
  const cleared = constantsOf(tool.recipe).map(({ value }) => value);
  const mayHoldKey = constantsOf({ ...old, steps: before.requests }).some(({ value }) => !cleared.includes(value));
  if (isPagingProved && !mayHoldKey) await keepIfSame({ ...parts, requests: before.requests });
  const recipe = recipeOf(old, parts);
  return isDeepStrictEqual(recipe, tool.recipe) ? undefined : { ...tool, recipe };
}
