import type { JsonObject, ToolDefinition } from '#recipes';
import { callerOf, quote, remembering, type Outcome } from '../probe/calls.js';
import { NOBODY } from '../questions/types.js';
import { omissionsOf, variedInput } from '../spec/inputs.js';
import { isPaged } from '../spec/definition.js';
import type { Task } from '../spec/task.js';
import type { BuildContext, BuildReport, Draft } from '../spec/types.js';
import { sameRows, sampleRowsNotIn } from '../values/compare.js';
import { unique } from '../values/text.js';
import { mayBeBound } from '../values/unmatched.js';
import { inTurns, worthComparing, type Trial } from './choice-of-inputs.js';
import { Comparison } from './comparison.js';
import { leftOutOf, needsOneOf } from './omissions.js';
import { gravestOf, Rejected } from './rejected.js';
import { repeatedUndisturbed } from './undisturbed.js';
import type { Witness } from './witness.js';

const UNUSED_TRIED = { plain: 8, browser: 3 };

interface Proved {
  report: Omit<BuildReport, 'rejections'>;
  isFallbackBlind: boolean;
  needsOne: boolean;
}

/** Proves what a tool claims, on inputs that the compiler never used. Throws `Rejected` for a claim that is false. */
export class Claims {
  /** The browser's visits that run beside the plain calls. */
  private ahead?: Promise<unknown>;
  private readonly isBrowser: boolean;
  private readonly call: (input: JsonObject) => Promise<Outcome>;

  /** `witness` runs the tool's own recipe if that is a browser's, and its fallback otherwise. */
  constructor(
    private readonly tool: ToolDefinition,
    private readonly witness: Witness | undefined,
    private readonly task: Task,
    private readonly draft: Pick<
      Draft,
      'unusedInputs' | 'failedInputs' | 'unmatchedInputs' | 'oddInputs' | 'readsHiddenRows'
    >,
    private readonly context: BuildContext,
  ) {
    this.isBrowser = tool.recipe.strategy === 'browser_script';
    this.call = this.isBrowser ? witness! : remembering(callerOf(tool, context));
  }

  /** `disputed` are inputs on which other candidates were rejected. */
  prove(disputed: JsonObject[]): Promise<Proved> {
    return this.proveAll(disputed).finally(() => this.ahead);
  }

  private async proveAll(disputed: JsonObject[]): Promise<Proved> {
    const { task, draft } = this;
    const example = { input: task.inputs, outcome: await this.call(task.inputs) };
    this.checkSample(example.outcome);
    this.context.showRows?.(example.outcome.rows);
    const corrected = (task.lessons ?? []).flatMap(({ input, isNew }) => (isNew ? [input] : []));
    const [unused = [], again = [], unmatched = [], omissions = []] = await this.trialsAfter(example, [
      inTurns(draft.unusedInputs, task.inputs).slice(0, UNUSED_TRIED[this.isBrowser ? 'browser' : 'plain']),
      [...draft.failedInputs, ...disputed, ...(draft.oddInputs ?? []), ...corrected],
      draft.unmatchedInputs,
      omissionsOf(task),
    ]);
    const needsOne = needsOneOf(omissions);
    const without = needsOne ? omissions.slice(0, -1) : omissions;
    const failed = [...unused, ...again].filter(({ outcome }) => outcome.error);
    this.checkUnmatched(unmatched, example.outcome);
    const idle = this.idleInputs([...unused, ...again, ...unmatched], example.outcome);

    const some = this.isBrowser ? unused : worthComparing(unused, example);
    const compared = unique(
      [example, ...without, ...some, ...again, ...failed.slice(0, 1), ...unmatched.slice(0, 1)],
      ({ input }) => JSON.stringify(input),
    );
    const comparison = new Comparison(this.tool, this.witness, task, this.context, draft.readsHiddenRows);
    const verdicts = await Promise.allSettled(compared.map((trial) => comparison.isShownSo(trial)));
    const failures = verdicts.flatMap((verdict): unknown[] => (verdict.status === 'rejected' ? [verdict.reason] : []));
    if (failures.length > 0) throw gravestOf(failures);
    await comparison.checkOrders();
    const agreed = compared.filter((_, at) => verdicts[at]!.status === 'fulfilled' && verdicts[at]!.value);
    if (this.witness && !agreed.includes(example)) throw new Rejected('the browser could not confirm the example');
    for (const trial of without) this.checkOmission(trial, agreed);

    // Once, a failure is evidence to learn from. If it stays, the tool answers that input with an error, which is honest.
    const lessons =
      draft.failedInputs.length > 0
        ? []
        : failed.filter(({ outcome }) => ['recipe_failed', 'ambiguous'].includes(outcome.error!.code));
    if (lessons[0])
      throw new Rejected(
        `it fails: ${lessons[0].outcome.error!.message}`,
        lessons.map(({ input }) => input),
      );
    for (const name of idle) await this.confirmIdle(name);
    return {
      report: this.reportOf(example, agreed, failed, idle),
      isFallbackBlind: comparison.isFallbackBlind,
      needsOne,
    };
  }

  /**
   * Calls each group of inputs in turn. The browser is always asked for two inputs, so it sets out meanwhile: not before
   * the example's call, which must be undisturbed and older than the visit, and not with a login, whose session they would share.
   */
  private async trialsAfter(example: Trial, groups: JsonObject[][]): Promise<Trial[][]> {
    const { witness, context } = this;
    const early = witness && !context.sessions ? [example.input, ...this.draft.unmatchedInputs.slice(0, 1)] : [];
    this.ahead = Promise.allSettled(early.map((input) => witness!(input)));
    const trials: Trial[][] = [];
    for (const inputs of groups)
      trials.push(await Promise.all(inputs.map(async (input) => ({ input, outcome: await this.call(input) }))));
    if (this.isBrowser || early.length === 0) return trials;
    await this.ahead;
    const readers = { call: callerOf(this.tool, context), witness: witness!, fields: this.task.fields };
    return (await repeatedUndisturbed([[example], ...trials], early, readers)).slice(1);
  }

  private checkSample({ rows, error, hasMore }: Outcome): void {
    if (error) throw new Rejected(`the example fails: ${error.message}`);
    const { sample, fields } = this.task;
    const missing = sampleRowsNotIn(sample, rows, fields);
    // Of a long list only the start is read here, and the compiler has seen the sample further down.
    if (missing[0] && !hasMore)
      throw new Rejected(`the example's ${rows.length} rows lack the sample's ${quote(missing[0])}`);
  }

  /** Leaving a filter out cannot take rows away, so a page without any is asking for it. */
  private checkOmission(trial: Trial, agreed: Trial[]): void {
    const { input, outcome } = trial;
    const names = leftOutOf(input, this.task);
    if (outcome.error) throw new Rejected(`it fails without ${names}: ${outcome.error.message}`, [input]);
    if (outcome.rows.length === 0)
      throw new Rejected(`the site shows no rows without ${names}, so a call must give that; take it out of optional`);
    if (this.witness && !agreed.includes(trial))
      throw new Rejected(`the browser could not confirm the rows without ${names}`, [input]);
  }

  private checkUnmatched(trials: Trial[], example: Outcome): void {
    for (const { input, outcome } of trials) {
      const isText = !mayBeBound([input[variedInput(input, this.task.inputs)!]].flat()[0]);
      const isTheExample = example.rows.length === 1 && sameRows(outcome.rows, example.rows, this.task.fields);
      if (outcome.rows.length > 0 && (isText || isTheExample)) {
        throw new Rejected(`it gives rows for ${quote(input)}, which should match nothing`);
      }
    }
  }

  /** Rejects a tool that ignores an input, and names the inputs that were not seen to matter and that no guard holds. */
  private idleInputs(trials: Trial[], example: Outcome): string[] {
    return Object.keys(this.task.inputs).filter((name) => {
      const own = trials.filter(({ input }) => variedInput(input, this.task.inputs) === name && name in input);
      const varied = own.filter(({ outcome }) => !outcome.error && !outcome.isRefused);
      const isSame = ({ outcome }: Trial): boolean => sameRows(outcome.rows, example.rows, this.task.fields);
      const isTelling = varied.length > 1 || varied.some(({ input }) => this.draft.unmatchedInputs.includes(input));
      if (isTelling && varied.every(isSame))
        throw new Rejected(`the input "${name}" makes no difference to the result`);
      return varied.length === own.length && varied.every(isSame);
    });
  }

  private async confirmIdle(name: string): Promise<void> {
    const answer = await (this.context.asker ?? NOBODY).ask({
      key: `idle/${name}`,
      kind: 'input',
      text: `No other value of "${name}" was seen to change the result. Does the site narrow its rows by it?`,
      evidence: '',
      options: [{ id: 'matters', label: 'Yes: other values give other rows, though none did today' }],
      isForCaller: true,
    });
    if (answer !== 'matters') throw new Rejected(`nothing shows that the input "${name}" makes a difference`);
  }

  private reportOf(
    example: Trial,
    agreed: Trial[],
    failed: Trial[],
    confirmed: string[],
  ): Omit<BuildReport, 'rejections'> {
    const { task, tool } = this;
    const isOnePage = tool.outputSchema.type === 'array' && !isPaged(tool.recipe);
    return {
      proved: [
        ...(task.sample.length > 0
          ? [`The example returns the sample's ${task.sample.length === 1 ? 'row' : `${task.sample.length} rows`}.`]
          : []),
        ...agreed.map(
          ({ input, outcome }) =>
            `For ${quote(input)} it agrees with the browser (rows: ${outcome.rows.length}${outcome.hasMore ? ' and more' : ''}).`,
        ),
        ...Object.keys(task.inputs).map(
          (name) => `The input "${name}" ${confirmed.includes(name) ? 'matters, as answered' : 'changes the result'}.`,
        ),
      ],
      unproved: [
        ...(this.witness ? [] : ['No browser could show these rows, so they were compared with the sample alone.']),
        ...(isOnePage && !task.isFirstPageOnly
          ? ['No second page was seen. A call fails if it meets a sign of one.']
          : []),
        ...failed.map(({ input, outcome }) => `For ${quote(input)} the call fails: ${outcome.error!.message}`),
      ],
      rows: example.outcome.rows.slice(0, 5),
    };
  }
}
