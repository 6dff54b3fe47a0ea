import type { Condition, JsonObject, Row, ToolDefinition } from '#recipes';
import { callerOf, difference, quote, remembering, type Outcome } from '../probe/calls.js';
import { optionId } from '../questions/option-id.js';
import { NOBODY } from '../questions/types.js';
import { isStrayLocal } from '../spec/quoted-rows.js';
import { omissionsOf, variedInput } from '../spec/inputs.js';
import { isPaged } from '../spec/definition.js';
import type { Task } from '../spec/task.js';
import type { BuildContext, BuildReport, Dispute, Draft } from '../spec/types.js';
import { areInOrder, rowsNotIn, sameRows, sampleRowsNotIn } from '../values/compare.js';
import { unique } from '../values/text.js';
import { VisibleList } from './by-value.js';
import { changesOrder, type Misordered } from './changing-order.js';
import { inTurns, worthComparing, type Trial } from './choice-of-inputs.js';
import { disputeOf, disputeOfPassingRow, firstDispute } from './disputes.js';
import { repeatedUndisturbed } from './undisturbed.js';
import type { Showing, Witness } from './witness.js';
import { mayBeBound } from '../values/unmatched.js';
import { leftOutOf, needsOneOf } from './omissions.js';

const UNUSED_TRIED = { plain: 8, browser: 3 };

interface Proved {
  report: Omit<BuildReport, 'rejections'>;
  isFallbackBlind: boolean;
  needsOne: boolean;
}

export class Rejected extends Error {
  /** `condemnsBrowser`: the same evidence speaks against the browser's recipe, which could not see it by itself. */
  constructor(
    reason: string,
    readonly inputs: JsonObject[] = [],
    readonly condemnsBrowser = false,
    readonly dispute?: Dispute,
  ) {
    super(inputs[0] ? `for ${quote(inputs[0])}, ${reason}` : reason);
  }
}

/** Of several inputs' failures, the one that says most about the browser's recipe, which may be published next. */
function gravestOf(failures: unknown[]): unknown {
  const weightOf = (failure: unknown): number =>
    failure instanceof Rejected ? (failure.condemnsBrowser ? 2 : Number(failure.dispute !== undefined)) : 3;
  return failures.toSorted((a, b) => weightOf(b) - weightOf(a))[0];
}

/** Proves what a tool claims, on inputs that the compiler never used. Throws `Rejected` for a claim that is false. */
export class Claims {
  /** The fallback was seen to miss rows that the page shows, and must not answer calls. */
  private isFallbackBlind = false;
  /** The browser's visits that run beside the plain calls. */
  private ahead?: Promise<unknown>;
  private straysConfirmed?: Promise<string | undefined>;
  private readonly misordered: Misordered[] = [];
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
    const verdicts = await Promise.allSettled(compared.map((trial) => this.isShownSo(trial)));
    const failures = verdicts.flatMap((verdict): unknown[] => (verdict.status === 'rejected' ? [verdict.reason] : []));
    if (failures.length > 0) throw gravestOf(failures);
    for (const list of this.misordered)
      if (!(await changesOrder(this.tool, list, (tool) => callerOf(tool, this.context))))
        throw new Rejected("its rows are not in the page's order");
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
    return { report: this.reportOf(example, agreed, failed, idle), isFallbackBlind: this.isFallbackBlind, needsOne };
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

  /** True if the browser confirms the rows, false if it cannot tell. */
  private async isShownSo({ input, outcome }: Trial): Promise<boolean> {
    if (outcome.isUnproved) return false;
    const shown = await this.witness?.(input);
    if (!shown || shown.error) return false;
    await this.checkByValue(input, shown);
    if (this.isBrowser) return true;
    if (outcome.error) throw new Rejected(`it fails where the browser does not: ${outcome.error.message}`, [input]);
    const { fields } = this.task;
    if (areInOrder(outcome.rows, shown.rows, fields)) return true;

    // Live values move between two readings, and some lists are shuffled; what moves cannot be compared.
    const later = await callerOf(this.tool, this.context)(input);
    const unmoved = fields.filter((field) => later.error || sameRows(outcome.rows, later.rows, [field]));
    const steady = unmoved.length > 0 ? unmoved : fields;
    const problem = difference(outcome.rows, shown.rows, steady);
    if (problem && (await this.showsMoreThanWasRead(outcome, shown))) return (this.isFallbackBlind = true);
    if (problem && difference(later.rows, shown.rows, fields)) {
      const condemns = this.condemnsBrowser(outcome, shown) || (await this.overlooksRow(outcome, shown));
      // The next draft may have the same browser's recipe and no plain one, so what condemns it must be remembered.
      const dispute =
        disputeOfPassingRow(input, outcome.rows, later.rows, shown.rows, steady) ??
        (condemns
          ? firstDispute(input, outcome.rows, shown.rows, steady)
          : disputeOf(input, outcome.rows, shown, steady, await this.fieldsShown(steady)));
      throw new Rejected(problem, [input], condemns, dispute);
    }
    const mayHaveOwnOrder = later.error !== undefined || areInOrder(outcome.rows, later.rows, steady);
    if (!problem && mayHaveOwnOrder && !areInOrder(outcome.rows, shown.rows, steady))
      this.misordered.push({ input, rows: outcome.rows, shown, fields: steady });
    return true;
  }

  /** The fields by which rows of the site's data can be sought on the page, if the browser's recipe has fewer rows. */
  private async fieldsToSeek({ rows }: Outcome, shown: Showing): Promise<string[]> {
    const { task, tool } = this;
    const isData = !tool.recipe.steps.some(({ op }) => op === 'select');
    const isNarrowed = tool.fallback!.steps.some((step) => step.op === 'select' && (step.where ?? step.distinct));
    if (!isData || isNarrowed || rows.length <= shown.rows.length) return [];
    return this.fieldsShown(task.fields);
  }

  private async fieldsShown(fields: string[]): Promise<string[]> {
    const { inputs, sample } = this.task;
    return new VisibleList((await this.witness!(inputs)).pages).fieldsShownAs(sample, fields);
  }

  /** The browser's recipe finds nothing where a visitor sees the data's first row. */
  private async overlooksRow(ours: Outcome, shown: Showing): Promise<boolean> {
    const fields = shown.rows.length === 0 ? await this.fieldsToSeek(ours, shown) : [];
    const visible = new VisibleList(shown.pages);
    const first = ours.rows.slice(0, 1);
    return visible.tellsApart(first, fields) && !visible.faultIn(first, fields);
  }

  /** The site's data has rows that the browser's recipe lacks, and a visitor sees every one of them in its place. */
  private async showsMoreThanWasRead(ours: Outcome, shown: Showing): Promise<boolean> {
    const { task } = this;
    const { rows } = ours;
    const fields = await this.fieldsToSeek(ours, shown);
    const visible = new VisibleList(shown.pages);
    return (
      fields.length === task.fields.length &&
      visible.tellsApart(rows, fields) &&
      !visible.faultIn(rows, fields) &&
      !visible.lostRow(rows, fields)
    );
  }

  /** The browser reads one view. It has a second list in its markup if it shows more, and misses pages if it shows less. */
  private condemnsBrowser(ours: Outcome, shown: Outcome): boolean {
    if (this.tool.recipe.strategy === 'official_api' || isPaged(this.tool.fallback!)) return false;
    const isWithin = (few: Row[], many: Row[]): boolean =>
      few.length > 0 && rowsNotIn(few, many, this.task.fields).length === 0;
    return isWithin(ours.rows, shown.rows) || (isPaged(this.tool.recipe) && isWithin(shown.rows, ours.rows));
  }

  /** The browser's rows are read with selectors like the candidate's, so they are held to the page itself. */
  private async checkByValue(input: JsonObject, { rows, pages }: Showing): Promise<void> {
    const { task, tool } = this;
    const { steps } = this.isBrowser ? tool.recipe : tool.fallback!;
    const lists = steps.filter((step) => step.op === 'select');
    const example = await this.witness!(task.inputs);
    const own = task.fields.filter((field) => lists.some((step) => Object.hasOwn(step.fields, field)));
    const fields = new VisibleList(example.pages).fieldsShownAs(
      example.hasMore ? example.rows.slice(0, 2) : task.sample,
      own,
    );
    // Where the user has said that hidden rows belong, the page cannot speak for them.
    if (fields.length === 0 || this.draft.readsHiddenRows) return;
    const visible = new VisibleList(pages);
    const fault = visible.faultIn(rows, fields);
    if (fault) throw new Rejected(fault, [input], true);
    // A filter that was asked for leaves out rows like the others. One that the compiler added must not.
    const filters = lists.flatMap(({ where }) => where ?? []);
    const lost = filters.every(({ field }) => isStrayLocal(field)) && visible.lostRow(rows, fields);
    if (lost && !(filters.length > 0 && (await this.areStrays(filters, lost, input))))
      throw new Rejected(`it leaves out a row that looks like the others: ${JSON.stringify(lost)}`, [input], true);
  }

  /** A subtotal may look just like a record, and only the user can say that it is none. */
  private async areStrays(filters: Condition[], text: string, input: JsonObject): Promise<boolean> {
    this.straysConfirmed ??= (this.context.asker ?? NOBODY).ask({
      key: `list/${optionId('strays', JSON.stringify(filters))}`,
      kind: 'list',
      text: `For ${quote(input)}, a line between the rows looks like them, but seems to be no record. Is it right to leave it out?`,
      evidence: text,
      input,
      options: [{ id: 'without', label: 'Yes: it is a total or a heading' }],
      isForCaller: true,
    });
    return (await this.straysConfirmed) === 'without';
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
