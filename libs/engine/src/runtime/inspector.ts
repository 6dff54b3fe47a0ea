import { type Cells, type Page, type RowCollector, ToolError } from '#recipes';
import { isRecipeFailure } from './failures.js';
import { Edges } from './faltering/edges.js';
import { differenceOf, saysNothingIsThere } from './faltering/messages.js';
import { Seams } from './faltering/seams.js';
import { PageSurvey } from './faltering/survey.js';
import type { Doubt, Flaw, Usual } from './doubts.js';
import type { Frame } from './frame.js';
import { rowsOn } from './onward/signs.js';
import type { CheckStep, RowsStep } from './page-steps.js';

/** Looks at the pages of a call's own list for what a faltering site does to them, and tells the frame. */
export class Inspector {
  readonly survey: PageSurvey;
  /** The latest page that has passed the checks, which need not run on it again. */
  checked?: Page;
  /** The latest page that was taken, if it had rows. */
  private last?: Page;
  private edges?: Edges;
  private slip?: Doubt;
  private readonly seams?: Seams;

  /** `collector` has the list's rows, from its first page on. */
  constructor(
    private readonly frame: Frame,
    private readonly list: RowsStep,
    private readonly checks: readonly CheckStep[],
    private readonly collector: () => RowCollector | undefined,
    usual: Usual,
  ) {
    this.survey = new PageSurvey(list.layout, usual);
    if (!list.layout.hasPinnedRows) this.seams = new Seams((page) => rowsOn(page, list.shape));
  }

  /** What is wrong with a later page. A failure that is not the recipe's, such as a lapsed session, is no flaw. */
  flawOf(page: Page): Flaw | undefined {
    try {
      for (const step of this.checks) step.check(page);
      this.checked = page;
      return this.survey.flawOf(this.collector()!.peek(page));
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      return isRecipeFailure(error) ? 'unreadable' : undefined;
    }
  }

  hasEmptyStateOn(page: Page): boolean {
    return this.collector()?.hasEmptyStateOn(page) === true;
  }

  saysNothingFollows(page: Page): boolean {
    const { first } = this.frame;
    return !!first && saysNothingIsThere(differenceOf({ page, input: first.input }, first, this.list.shape));
  }

  /** A view that has grown holds pages of `grownBy` rows. */
  see(page: Page, isFirst: boolean, grownBy: number): void {
    const { scope, run } = this.frame;
    const { earlier, limit } = run.options;
    const collector = this.collector()!;
    if (isFirst) this.frame.first = { page, input: scope.input, exchanges: run.tabExchanges };
    // A list that is read to its stated total shows by that if a row has left it.
    if (isFirst && earlier && (collector.total === undefined || limit)) this.edges = new Edges(earlier.order);
    const records = collector.peek(page);
    this.last = records.length > 0 ? page : undefined;
    this.seams?.see(page, records);
    if (records.length <= grownBy) return this.seePage(records);
    for (let at = 0; at < records.length; at += grownBy) this.seePage(records.slice(at, at + grownBy));
  }

  /** Costs one request at most, and none where the earlier reading knows every edge. */
  async readOnePageAgain(askAgain: (index: number) => Promise<Page> | undefined): Promise<void> {
    const { edges, survey, last } = this;
    const index = edges?.pageToReadAgain(!last && survey.fill === 'full');
    const page = index === undefined ? undefined : await askAgain(index);
    if (!page || page.status >= 300 || this.flawOf(page) === 'unreadable') return;
    this.slip = edges!.doubtByReadingAgain(index!, this.collector()!.peek(page));
  }

  /** Called before each further page. If the run fails from here on, the list is known to have more than was read. */
  goOn(isCertain: boolean): void {
    const { fill } = this.survey;
    const collector = this.collector();
    const goesOn = fill === 'full' || (isCertain && (!collector || fill !== 'short'));
    this.frame.progress = goesOn ? { rows: collector?.rows.length ?? 0, records: collector?.records ?? 0 } : undefined;
    this.frame.wasAskedAgain = false;
  }

  /** `hasTurned`: the list was read to its end, over several pages. */
  finish(hasTurned: boolean): void {
    const { frame, survey, last } = this;
    const endsFull = hasTurned && !frame.hasMetTotal && survey.fill === 'full';
    if (endsFull && last && this.list.goesOnAfter(last)) survey.doubt('the last page is full, and seems to lead on');
    const slip = frame.hasMetTotal ? undefined : (this.slip ?? this.edges?.doubtByEarlier(endsFull));
    const overlap = frame.hasMetTotal ? undefined : this.seams?.doubt;
    frame.doubts.push(...survey.doubts, ...[slip, overlap].filter((doubt) => doubt !== undefined));
    frame.order = this.edges?.order;
    frame.endsShort = hasTurned && survey.endsShort;
  }

  private seePage(records: Cells[]): void {
    this.survey.see(records);
    this.edges?.see(records);
  }
}
