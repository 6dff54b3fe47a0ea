import pLimit from 'p-limit';
import type { JsonObject, ToolDefinition } from '#recipes';
import { variedInput } from '../compile/inputs/probes.js';
import type { Task } from '../spec/task.js';
import { rowsNotIn, sameRows, sampleRowsNotIn } from '../values/compare.js';
import { unique } from '../values/text.js';
import { callerOf, difference, quote, remembering, type Caller, type Outcome } from '../probe/calls.js';
import type { BuildContext, BuildReport, Draft, Rejection } from '../spec/types.js';

interface Trial {
  input: JsonObject;
  outcome: Outcome;
}

const UNUSED_TRIED = { plain: 8, browser: 3 };
const TABS_AT_ONCE = 2;
const UNUSED_COMPARED = 2;
/** A browser turns pages slowly, so a list of a few pages is preferred to one of many. */
const COMFORTABLE_REQUESTS = 5;

export class Rejected extends Error {
  constructor(
    reason: string,
    readonly inputs: JsonObject[] = [],
  ) {
    super(inputs[0] ? `for ${quote(inputs[0])}, ${reason}` : reason);
  }
}

/** The page has more rows than the request behind the sample, so its markup may hold a second list: neither can be trusted. */
export class Ambiguous extends Rejected {}

/** Holds candidates to the sample and to the browser, on inputs that the compiler never saw. */
export class Validator {
  private readonly browsers = new Map<string, Caller>();

  constructor(
    private readonly task: Task,
    private readonly draft: Draft,
    private readonly context: BuildContext,
  ) {}

  /** Throws `Rejected` unless the tool passes. */
  async validate(tool: ToolDefinition, rejections: Rejection[]): Promise<BuildReport> {
    const { task, draft } = this;
    const isBrowser = tool.recipe.strategy === 'browser_script';
    const call = isBrowser ? this.browserOf(tool)! : remembering(callerOf(tool, this.context));
    const example = { input: task.inputs, outcome: await call(task.inputs) };
    this.checkSample(example.outcome);

    const trialsOf = (inputs: JsonObject[]): Promise<Trial[]> =>
      Promise.all(inputs.map(async (input) => ({ input, outcome: await call(input) })));
    const unused = await trialsOf(this.pickUnused(UNUSED_TRIED[isBrowser ? 'browser' : 'plain']));
    const [again, unmatched] = [await trialsOf(draft.failedInputs), await trialsOf(draft.unmatchedInputs)];
    const failed = [...unused, ...again].filter(({ outcome }) => outcome.error);
    this.checkUnmatched(unmatched, example.outcome);
    const idle = this.idleInputs([...unused, ...again, ...unmatched], example.outcome);

    const compared = unique([
      example,
      ...this.pickCompared(unused),
      ...again,
      ...failed.slice(0, 1),
      ...unmatched.slice(0, 1),
    ]);
    const browser = isBrowser ? undefined : this.browserOf(tool);
    const verdicts = browser
      ? await Promise.allSettled(compared.map((trial) => this.compare(trial, browser, tool)))
      : [];
    for (const verdict of verdicts) if (verdict.status === 'rejected') throw verdict.reason;
    const agreed = compared.filter((_, at) => verdicts[at]?.status === 'fulfilled' && verdicts[at].value);
    if (browser && !agreed.includes(example)) throw new Rejected('the browser could not confirm the example');
    // Once, a failure is evidence to learn from. If it stays, the tool answers that input with an error, which is honest.
    const lessons =
      draft.failedInputs.length === 0 ? failed.filter(({ outcome }) => outcome.error!.code === 'recipe_failed') : [];
    if (lessons[0])
      throw new Rejected(
        `it fails: ${lessons[0].outcome.error!.message}`,
        lessons.map(({ input }) => input),
      );

    const answered = unused.filter(({ outcome }) => outcome.rows.length > 0);
    const isList = tool.outputSchema.type === 'array';
    const isPaged = tool.recipe.steps.some((step) => 'paginate' in step);
    return {
      ...(draft.inferred && { inferred: draft.inferred.notes }),
      proved: [
        `The example returns the sample's ${task.sample.length === 1 ? 'row' : `${task.sample.length} rows`}.`,
        ...agreed.map(
          ({ input, outcome }) =>
            `For ${quote(input)} it agrees with the browser (rows: ${outcome.rows.length}${outcome.hasMore ? ' and more' : ''}).`,
        ),
        ...(answered.length > 0 ? [`Of the inputs that the compiler had not used, ${answered.length} gave rows.`] : []),
        ...Object.keys(task.inputs).flatMap((name) =>
          idle.includes(name) ? [] : `The input "${name}" changes the result.`,
        ),
      ],
      unproved: [
        ...(browser || isBrowser
          ? []
          : ['No browser could show these rows, so they were compared with the sample alone.']),
        ...(answered.length === 0 && Object.keys(task.inputs).length > 0
          ? ['No input other than those that the compiler used was seen to have rows.']
          : []),
        ...(browser && answered.length > 0 && !answered.some((trial) => agreed.includes(trial))
          ? ['The browser could confirm the example alone.']
          : []),
        ...(isList && !isPaged ? ['No second page was seen. A call fails if it meets a usual sign of one.'] : []),
        ...idle.map((name) => `No other value of "${name}" was seen to change the result.`),
        ...failed.map(({ input, outcome }) => `For ${quote(input)} the call fails: ${outcome.error!.message}`),
      ],
      rejections,
      rows: example.outcome.rows.slice(0, 5),
    };
  }

  private browserOf(tool: ToolDefinition): Caller | undefined {
    const recipe = tool.recipe.strategy === 'browser_script' ? tool.recipe : tool.fallback;
    if (!recipe) return undefined;
    const key = JSON.stringify(recipe);
    // Without examples an empty answer costs no second visit; the comparison is its check.
    if (!this.browsers.has(key)) {
      const call = callerOf({ ...tool, recipe, fallback: undefined, examples: [] }, this.context);
      const inTurn = pLimit(TABS_AT_ONCE);
      this.browsers.set(
        key,
        remembering((input) => inTurn(call, input)),
      );
    }
    return this.browsers.get(key);
  }

  /** In turns from each input, so that all of them are varied. */
  private pickUnused(count: number): JsonObject[] {
    const { unusedInputs } = this.draft;
    const turn = (input: JsonObject): number =>
      unusedInputs
        .filter((other) => variedInput(other, this.task.inputs) === variedInput(input, this.task.inputs))
        .indexOf(input);
    return unusedInputs.toSorted((a, b) => turn(a) - turn(b)).slice(0, count);
  }

  private pickCompared(trials: Trial[]): Trial[] {
    const worth = ({ input, outcome: { requests, rows, hasMore } }: Trial): number =>
      (hasMore ? -10 : 0) +
      (requests <= COMFORTABLE_REQUESTS ? requests : -requests / 10) +
      (/[^ -~]|[&/]/.test(JSON.stringify(input)) ? 1.5 : 0) +
      rows.length / 1000;
    const ranked = trials.filter(({ outcome }) => outcome.rows.length > 0).sort((a, b) => worth(b) - worth(a));
    const oneEach = unique(ranked, ({ input }) => variedInput(input, this.task.inputs));
    // An empty answer for a real value is the easiest one to get wrong.
    const empty = trials.find(({ outcome }) => outcome.rows.length === 0 && !outcome.error);
    return [
      ...unique([...oneEach, ...ranked]).slice(0, Math.max(UNUSED_COMPARED, oneEach.length)),
      ...(empty ? [empty] : []),
    ];
  }

  private checkSample({ rows, error, hasMore }: Outcome): void {
    if (error) throw new Rejected(`the example fails: ${error.message}`);
    const [missing] = sampleRowsNotIn(this.task.sample, rows, this.task.fields);
    if (
      missing &&
      !(hasMore && sampleRowsNotIn(this.task.sample, rows, this.task.fields).length < this.task.sample.length)
    ) {
      throw new Rejected(`the example's ${rows.length} rows lack the sample's ${quote(missing)}`);
    }
  }

  private checkUnmatched(trials: Trial[], example: Outcome): void {
    for (const { input, outcome } of trials) {
      const isText = typeof input[variedInput(input, this.task.inputs)!] === 'string';
      if (
        outcome.rows.length > 0 &&
        (isText || (example.rows.length === 1 && sameRows(outcome.rows, example.rows, this.task.fields)))
      ) {
        throw new Rejected(`it gives rows for ${quote(input)}, which should match nothing`);
      }
    }
  }

  /** Rejects a tool that ignores an input, and names the inputs for which nothing else could be tried. */
  private idleInputs(trials: Trial[], example: Outcome): string[] {
    return Object.keys(this.task.inputs).filter((name) => {
      const varied = trials.filter(
        ({ input, outcome }) => variedInput(input, this.task.inputs) === name && !outcome.error && !outcome.isRefused,
      );
      const isSame = ({ outcome }: Trial): boolean => sameRows(outcome.rows, example.rows, this.task.fields);
      const isTelling = varied.length > 1 || varied.some(({ input }) => this.draft.unmatchedInputs.includes(input));
      if (isTelling && varied.every(isSame)) {
        throw new Rejected(`the input "${name}" makes no difference to the result`);
      }
      return varied.every(isSame);
    });
  }

  /** True if the browser confirms the rows, false if it cannot tell. */
  private async compare({ input, outcome }: Trial, browser: Caller, tool: ToolDefinition): Promise<boolean> {
    const shown = await browser(input);
    if (shown.error) return false;
    if (outcome.error) throw new Rejected(`it fails where the browser does not: ${outcome.error.message}`, [input]);
    if (!difference(outcome.rows, shown.rows, this.task.fields)) return true;
    // Live values move between two readings; those fields cannot be compared.
    const later = await callerOf(tool, this.context)(input);
    const steady = this.task.fields.filter((field) => later.error || sameRows(outcome.rows, later.rows, [field]));
    const problem = difference(outcome.rows, shown.rows, steady.length > 0 ? steady : this.task.fields);
    if (problem && difference(later.rows, shown.rows, this.task.fields)) {
      const isOneView = !tool.fallback?.steps.some((step) => 'paginate' in step);
      const showsMore =
        isOneView && outcome.rows.length > 0 && rowsNotIn(outcome.rows, shown.rows, this.task.fields).length === 0;
      throw new (showsMore ? Ambiguous : Rejected)(problem, [input]);
    }
    return true;
  }
}
