import { isDeepStrictEqual } from 'node:util';
import { type Page, type Place, type RowCollector, ToolError } from '#recipes';
import { throwIfAborted } from '../net/cancellation.js';
import { inStep } from './failures.js';
import type { Frame } from './frame.js';
import { Inspector } from './inspector.js';
import { rowsOn } from './onward/signs.js';
import { dropOverlap } from './overlap.js';
import { SiteCap } from './site-cap.js';
import type { CheckStep, RowsStep } from './page-steps.js';

/** A site that filters its rows after paging them may have a few empty pages amid a list. */
const MAX_EMPTY_PAGES_IN_A_ROW = 20;

export type Reader = (CheckStep | RowsStep) & { label: string };

export interface PageOutcome {
  isEmpty: boolean;
  /** The page has nothing but what an earlier one had. */
  isRepeat: boolean;
  /** The page's rows before `where`, if a step reads any. */
  read?: number;
}

/** Takes a step's pages one at a time through the `expect`, `map` and `select` steps after it. */
export class PageSink {
  private readonly collectors = new Map<Reader, RowCollector>();
  private readonly firstPageSizes = new Map<RowCollector, number>();
  private pages = 0;
  private pagesWithRows = 0;
  private emptyPagesInARow = 0;
  /** How many rows each page had, before `where`. */
  private readonly pageSizes: number[] = [];
  /** Set while only one page has had rows. */
  private onlyPage?: Page;
  private previousText?: string;
  private isComplete = true;
  private readonly cap = new SiteCap();
  /** Only in a call, and for its own list. */
  readonly inspector?: Inspector;
  /** The step that reads that list. */
  private readonly list?: Reader & RowsStep;

  constructor(
    private readonly frame: Frame,
    private readonly readers: readonly Reader[],
    private readonly isRecorded: boolean,
  ) {
    if (isRecorded) frame.pages = [];
    const { usual } = frame.run.options;
    const list = (this.list = readers.findLast((reader) => reader.kind === 'rows'));
    if (!usual || !list || !frame.isTopLevel) return;
    const checks = readers.filter((reader) => reader.kind === 'check');
    this.inspector = new Inspector(frame, list, checks, () => this.collectors.get(list), usual);
  }

  get hasReaders(): boolean {
    return this.readers.length > 0;
  }

  /** The site said that there is nothing, so its paging means nothing either. */
  get sawEmptyState(): boolean {
    for (const { sawEmptyState } of this.collectors.values()) if (!sawEmptyState) return false;
    return this.collectors.size > 0;
  }

  /** The number of rows that the first page stated, if the recipe reads it. */
  get statedTotal(): number | undefined {
    return this.firstCollector?.total;
  }

  /** A total alone may count one page, or be a cap. With a last page that is short, it shows the end. */
  get hasReachedTotal(): boolean {
    const { pageSizes: sizes } = this;
    const isShort = this.collectors.size === 1 && (sizes.at(-1) ?? 0) < (sizes[0] ?? 0);
    return isShort && sizes.reduce((sum, size) => sum + size) === this.statedTotal;
  }

  /** As many rows were read as the first page stated. */
  get hasStatedTotal(): boolean {
    return this.statedTotal !== undefined && this.firstCollector?.records === this.statedTotal;
  }

  /** How many more rows would fill the limit. */
  get rowsWanted(): number {
    return this.frame.limit - this.frame.rows.length - (this.firstCollector?.rows.length ?? 0);
  }

  /** A later collector's rows come after all of the first one's, so only the first can fill the limit early. */
  private get firstCollector(): RowCollector | undefined {
    const [first] = this.collectors.values();
    return first;
  }

  /** A page that `overlaps` begins with the last rows that were read. One that has grown holds pages of `grownBy` rows. */
  accept(page: Page, { overlaps = false, grownBy = Infinity } = {}): PageOutcome {
    this.pages++;
    this.frame.page = page;
    if (this.isRecorded) this.frame.pages.push(page);
    const isSameText = page.text === this.previousText;
    this.previousText = page.text;

    let read = 0;
    let hasNewRows = false;
    for (const reader of this.readers) {
      try {
        if (reader.kind === 'check') {
          if (page !== this.inspector?.checked) reader.check(page);
          continue;
        }
        const added = this.add(reader, page, overlaps);
        read += added.read;
        hasNewRows ||= added.read > 0 && !added.isRepeat;
      } catch (error) {
        throw inStep(reader.label, error);
      }
    }
    this.pageSizes.push(read);
    this.checkRowLimit();
    const isEmpty = this.collectors.size === 0 ? ['', '[]'].includes(page.text.trim()) : read === 0;
    const isRepeat = isSameText || (read > 0 && !hasNewRows);
    if (!isEmpty && !isRepeat && this.pages > this.frame.run.limits.pages) throw this.tooManyPages();
    if (hasNewRows && !isRepeat) this.onlyPage = ++this.pagesWithRows === 1 ? page : undefined;
    if (hasNewRows && !isRepeat) this.cap.see(page, read);
    if (isEmpty) this.sawTheEnd();
    this.emptyPagesInARow = isEmpty && !overlaps ? this.emptyPagesInARow + 1 : 0;
    if (!isRepeat && !overlaps) this.inspector?.see(page, this.pages === 1, grownBy);
    return { isEmpty, isRepeat, read: this.collectors.size > 0 ? read : undefined };
  }

  /**
   * Asked before each further page. Declining marks the result as having more, so with exactly `limit` rows it
   * declines only when that page `isCertain` to exist.
   */
  wantsAnother(isCertain: boolean, pagesSoFar = this.pages): boolean {
    const { run, isTopLevel } = this.frame;
    throwIfAborted(run.options.signal);
    // Some sites link on for ever. One empty page may be a passing fault.
    if (this.emptyPagesInARow > 1 && this.hasStatedTotal) return false;
    const isFull = this.collectors.size > 0 && (isCertain ? this.rowsWanted <= 0 : this.rowsWanted < 0);
    if (isFull || (isTopLevel && pagesSoFar >= (run.options.maxPages ?? Infinity))) {
      this.stopEarly();
      return false;
    }
    if (this.emptyPagesInARow >= MAX_EMPTY_PAGES_IN_A_ROW) {
      const detail = `the list still leads on after the limit of ${MAX_EMPTY_PAGES_IN_A_ROW} empty pages in a row`;
      throw new ToolError('limit_exceeded', detail);
    }
    // Where only an empty page shows the end, that page does not count.
    if (pagesSoFar >= run.limits.pages + (isCertain ? 0 : 1)) throw this.tooManyPages();
    this.inspector?.goOn(isCertain);
    return true;
  }

  /** The rows of a view that is not read itself. */
  placesOn(page: Page): Place[] {
    return this.list ? rowsOn(page, this.list.shape) : [];
  }

  rowsOn(page: Page): number {
    return this.placesOn(page).length;
  }

  /** Whether this view of a growing list already has more rows than are wanted. */
  isOverfilledBy(page: Page): boolean {
    const reader = this.readers.find((candidate) => candidate.kind === 'rows');
    if (!reader || this.frame.limit === Infinity) return false;
    const trial = reader.collect(this.frame.scope);
    trial.add(page);
    return this.frame.rows.length + trial.rows.length > this.frame.limit;
  }

  /** Whether the page has neither rows nor the site's own empty state. */
  findsNothingOn(page: Page): boolean {
    const trial = this.readers.find((reader) => reader.kind === 'rows')?.collect(this.frame.scope);
    try {
      return trial?.add(page).read === 0 && !trial.sawEmptyState;
    } catch (error) {
      if (error instanceof ToolError) return false;
      throw error;
    }
  }

  /** As `findsNothingOn`, but quick for a page with rows. A check that the page fails knows better why it has none. */
  hasNoRowsOn(page: Page): boolean {
    const reader = this.readers.find((each) => each.kind === 'rows');
    if (!reader || reader.matchesOn(page)) return false;
    return this.passes(page, () => true) && this.findsNothingOn(page);
  }

  /** Whether the page would pass the checks and bring further rows, so that it neither ends the list nor fails it. */
  wouldGoOnWith(page: Page): boolean {
    return this.passes(page, (reader) => this.hasFurtherRows(reader, page));
  }

  private passes(page: Page, testRows: (reader: Reader & RowsStep) => boolean): boolean {
    try {
      return this.readers.every((reader) => {
        if (reader.kind !== 'check') return testRows(reader);
        reader.check(page);
        return true;
      });
    } catch (error) {
      if (error instanceof ToolError) return false;
      throw error;
    }
  }

  /** The site itself has shown that nothing follows, whatever its first page promised. */
  sawTheEnd(): void {
    this.onlyPage = undefined;
  }

  stopEarly(): void {
    this.isComplete = false;
    this.frame.hasMore = true;
  }

  finish(): void {
    this.frame.progress = undefined;
    for (const [reader, collector] of this.collectors) {
      try {
        if (this.isComplete && reader.kind === 'rows') this.checkCap(reader, collector);
        collector.finish(this.isComplete);
      } catch (error) {
        throw inStep(reader.label, error);
      }
      this.frame.rows = this.frame.rows.concat(collector.rows);
      this.frame.records += collector.records;
      this.frame.sawEmptyState ||= collector.sawEmptyState;
    }
    if (this.isComplete && this.onlyPage) this.checkOnlyPage(this.onlyPage);
    this.frame.hasMetTotal ||= this.isComplete && this.statedTotal !== undefined;
    this.frame.pagesWithRows += this.pagesWithRows;
    this.frame.dropRowsPastLimit();
    this.inspector?.finish(this.isComplete && this.pagesWithRows > 1);
  }

  /** A caller who wants no more rows than the site shows can have them. */
  private checkCap(step: RowsStep, collector: RowCollector): void {
    const failure = this.cap.failureOf(step, collector);
    if (!failure) return;
    if (this.frame.rows.length + collector.rows.length < this.frame.limit) throw failure;
    this.stopEarly();
  }

  private hasFurtherRows(reader: Reader & RowsStep, page: Page): boolean {
    const trial = reader.collect(this.frame.scope);
    if (trial.add(page).read === 0 || page.text === this.previousText) return false;
    const collector = this.collectors.get(reader)!;
    const last = trial.rows.at(-1);
    const ends = [collector.rows.at(-1), collector.rows[(this.firstPageSizes.get(collector) ?? 0) - 1]];
    return !last || !ends.some((end) => isDeepStrictEqual(end, last));
  }

  private checkOnlyPage(page: Page): void {
    for (const reader of this.readers) {
      try {
        if (reader.kind === 'check') reader.checkOnlyPage?.(page);
      } catch (error) {
        throw inStep(reader.label, error);
      }
    }
  }

  /** A collector starts with the first page, so that its `where` sees what that page saved. */
  private add(reader: Reader & RowsStep, page: Page, overlaps: boolean): { read: number; isRepeat: boolean } {
    const collector = this.collectors.get(reader) ?? reader.collect(this.frame.scope);
    this.collectors.set(reader, collector);
    const { rows } = collector;
    const start = rows.length;
    const added = collector.add(page);
    if (this.pages === 1) this.firstPageSizes.set(collector, rows.length);
    if (overlaps) return dropOverlap(collector, start, added);

    // Some sites answer a page past the end with the first one.
    const size = rows.length - start;
    if (start === 0 || size === 0 || size !== this.firstPageSizes.get(collector)) return added;
    if (!rows.slice(start).every((row, index) => isDeepStrictEqual(row, rows[index]))) return added;
    rows.length = start;
    return { read: added.read, isRepeat: true };
  }

  private tooManyPages(): ToolError {
    return new ToolError('limit_exceeded', `the list has more than the limit of ${this.frame.run.limits.pages} pages`);
  }

  private checkRowLimit(): void {
    const { run, rows, limit } = this.frame;
    let count = rows.length;
    for (const collector of this.collectors.values()) count += collector.rows.length;
    if (Math.min(count, limit) > run.limits.rows) {
      throw new ToolError('limit_exceeded', `the list has more than the limit of ${run.limits.rows} rows`);
    }
  }
}
