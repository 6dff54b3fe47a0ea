import type { Condition, JsonObject, Row, ToolDefinition } from '#recipes';
import { callerOf, difference, quote, type Outcome } from '../probe/calls.js';
import { optionId } from '../questions/option-id.js';
import { NOBODY } from '../questions/types.js';
import { isPaged } from '../spec/definition.js';
import { isStrayLocal } from '../spec/quoted-rows.js';
import type { Task } from '../spec/task.js';
import type { BuildContext } from '../spec/types.js';
import { areInOrder, rowsNotIn, sameRows } from '../values/compare.js';
import { VisibleList } from './by-value.js';
import { changesOrder, type Misordered } from './changing-order.js';
import type { Trial } from './choice-of-inputs.js';
import { disputeOf, disputeOfPassingRow, firstDispute } from './disputes.js';
import { Rejected } from './rejected.js';
import type { Showing, Witness } from './witness.js';

/** Holds a tool's rows to what the browser shows for the same input. Throws `Rejected` where they differ. */
export class Comparison {
  /** The fallback was seen to miss rows that the page shows, and must not answer calls. */
  isFallbackBlind = false;
  private straysConfirmed?: Promise<string | undefined>;
  private readonly misordered: Misordered[] = [];
  private readonly isBrowser: boolean;

  constructor(
    private readonly tool: ToolDefinition,
    private readonly witness: Witness | undefined,
    private readonly task: Task,
    private readonly context: BuildContext,
    private readonly readsHiddenRows = false,
  ) {
    this.isBrowser = tool.recipe.strategy === 'browser_script';
  }

  /** For when all comparisons have ended, since nothing else may ask the site meanwhile. */
  async checkOrders(): Promise<void> {
    for (const list of this.misordered)
      if (!(await changesOrder(this.tool, list, (tool) => callerOf(tool, this.context))))
        throw new Rejected("its rows are not in the page's order");
  }

  /** True if the browser confirms the rows, false if it cannot tell. */
  async isShownSo({ input, outcome }: Trial): Promise<boolean> {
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
    if (fields.length === 0 || this.readsHiddenRows) return;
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
}
