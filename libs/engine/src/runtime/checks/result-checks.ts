import { hash } from 'node:crypto';
import { type Checks, type JsonObject, type Recipe, type Row, ToolError } from '#recipes';
import { isSameInput } from '../canary.js';
import type { Doubt } from '../doubts.js';
import type { RunOptions, RunResult } from '../types.js';
import { compileMayBeUnfiltered, type Contrast, isIgnored, type ListOf, mayBeIgnored } from './contrast.js';
import { positionalFields } from './positions.js';
import {
  disagreementSign,
  displacedSign,
  emptiedSign,
  inconstancySign,
  shapeSign,
  type Sign,
  unitSign,
} from './signs.js';
import { isUsualPageSize } from './values.js';

/** Runs the call's recipe again with other options. */
export type Rerun = (options: Pick<RunOptions, 'input' | 'limit' | 'fields'>) => Promise<RunResult>;

interface InputContrast {
  name: string;
  contrast: Contrast;
  mayBeUnfiltered: ReturnType<typeof compileMayBeUnfiltered>;
}

/** A sign is looked for in this many rows of a result, and of an example. */
export const ROWS_LOOKED_AT = 20;
export const MAX_EXAMPLES_ASKED = 3;
const LONG_EXAMPLE = 300;
const MAX_CLEARED = 2000;

function rowsFor({ needsAllRows }: Sign, { rows }: RunResult): Row[] {
  return needsAllRows ? rows : rows.slice(0, ROWS_LOOKED_AT);
}

/** The examples cannot speak for one answer that was spoiled. */
function doubtsOf(signs: Sign[], found: RunResult): Doubt[] {
  return signs.flatMap((sign): Doubt[] => {
    const oddity = sign.oddity?.(rowsFor(sign, found));
    const what = `the field "${sign.field}" ${sign.what}`;
    return oddity === 'none' ? [] : [{ what, mark: what, ...(oddity === 'rare' && { weight: oddity }) }];
  });
}

function signsOf({ fields = {}, inputs = {} }: Checks, positional: string[]): Sign[] {
  return [
    ...Object.entries(fields).flatMap(([field, { filled, always, shapes, numbers, words }]) => [
      ...(filled ? [emptiedSign(field)] : []),
      ...(always ? [inconstancySign(field, always)] : []),
      ...(shapes ? [shapeSign(field, shapes)] : []),
      ...(numbers ? [unitSign(field, numbers)] : []),
      ...(words && positional.includes(field) ? [displacedSign(field, fields)] : []),
    ]),
    ...Object.entries(inputs).flatMap(([name, { agrees }]) => (agrees ? disagreementSign(name, agrees) : [])),
  ];
}

/** An example that the site no longer knows is no witness. */
async function unlessGone(run: Promise<RunResult>): Promise<RunResult | undefined> {
  try {
    return await run;
  } catch (error) {
    if (error instanceof ToolError && ['not_found', 'invalid_input'].includes(error.code)) return undefined;
    throw error;
  }
}

/**
 * Holds a recipe's results to what the tool's build saw. A result that is unlike that is only doubted, since data
 * changes: it fails if the examples, which were not like it, now are too.
 */
export class ResultChecks {
  private readonly signs: Sign[];
  private readonly contrasts: InputContrast[];
  /** Results whose doubts were cleared. The same input and rows raise none again. */
  private readonly cleared = new Set<string>();

  constructor(
    private readonly checks: Checks,
    private readonly recipe: Recipe,
    private readonly examples: readonly JsonObject[],
  ) {
    this.signs = signsOf(checks, positionalFields(recipe.steps));
    this.contrasts = Object.entries(checks.inputs ?? {}).flatMap(([name, { contrast }]) =>
      contrast && mayBeIgnored(name, recipe)
        ? { name, contrast, mayBeUnfiltered: compileMayBeUnfiltered(name, contrast) }
        : [],
    );
  }

  /** Throws `recipe_failed` if the recipe no longer fits the site, and gives what only a second reading can settle. */
  async hold(input: JsonObject, found: RunResult, rerun: Rerun): Promise<Doubt[]> {
    const [first] = found.rows;
    if (!first) return [];
    const signs = this.signs.filter(
      (sign) => Object.hasOwn(first, sign.field) && sign.isSuspect(rowsFor(sign, found), input),
    );
    const contrasts = this.contrasts.filter(
      ({ name, mayBeUnfiltered }) => input[name] !== undefined && mayBeUnfiltered(input, found),
    );
    const mayBeCut = this.mayBeOnePageOfMany(found);
    if (signs.length === 0 && contrasts.length === 0 && !mayBeCut) return [];

    const key = hash('sha256', JSON.stringify([input, found.rows, found.hasMore]), 'base64');
    if (this.cleared.has(key)) return doubtsOf(signs, found);
    const listOf: ListOf = (other, limit) => unlessGone(rerun({ input: other, limit, fields: [] }));
    await this.askExamples(signs, input, found, rerun);
    for (const { name, contrast } of contrasts) {
      if (await isIgnored(name, contrast, input, found, listOf)) {
        throw new ToolError('recipe_failed', `the site gives the same rows whatever the input "${name}" is`);
      }
    }
    if (mayBeCut) await this.checkLongerLists(found.rows.length, listOf);
    if (this.cleared.size >= MAX_CLEARED) this.cleared.clear();
    this.cleared.add(key);
    return doubtsOf(signs, found);
  }

  private async askExamples(signs: Sign[], input: JsonObject, found: RunResult, rerun: Rerun): Promise<void> {
    let open = signs;
    const shown = new Set<Sign>();
    for (const example of this.examples.slice(0, MAX_EXAMPLES_ASKED)) {
      if (open.length === 0) return;
      const isAtHand = isSameInput(example, input) && !found.hasMore;
      const fields = open.map(({ field }) => field);
      const limit = open.some(({ needsAllRows }) => needsAllRows) ? LONG_EXAMPLE : ROWS_LOOKED_AT;
      const answer = isAtHand ? found : await unlessGone(rerun({ input: example, limit, fields }));
      if (!answer?.rows.length) continue;
      open = open.filter((sign) => {
        const verdict = sign.isShown(rowsFor(sign, answer), example, found.rows);
        if (verdict) shown.add(sign);
        return verdict !== false;
      });
    }
    const fault = open.find((sign) => shown.has(sign) || sign.isShown(rowsFor(sign, found), input));
    if (!fault) return;
    throw new ToolError('recipe_failed', `the field "${fault.field}" ${fault.what}, and no example is as it was`);
  }

  /** A list that ends with one page of the known size, or of a size that sites like, and states no total. */
  private mayBeOnePageOfMany({ rows: { length }, hasMore, pagesWithRows, hasMetTotal }: RunResult): boolean {
    const { page } = this.checks;
    if (!page || hasMore || hasMetTotal || pagesWithRows !== 1) return false;
    return length === page.size || (isUsualPageSize(length) && this.recipe.strategy !== 'browser_script');
  }

  private async checkLongerLists(length: number, listOf: ListOf): Promise<void> {
    const { longer } = this.checks.page!;
    for (const input of longer) {
      const list = await listOf(input, length + 1);
      if (list?.rows.length !== length || list.hasMore) return;
    }
    if (longer.length === 0) return;
    throw new ToolError('recipe_failed', `the list ends after ${length} rows, as do examples that had several pages`);
  }
}
