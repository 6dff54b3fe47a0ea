import { type Cells, ToolError } from '#recipes';
import { overlapOf } from '../../values/overlap.js';
import { isUsualPageSize } from '../checks/values.js';
import { type Column, unlikeness } from './likeness.js';
import type { Doubt, Fill, Flaw, Usual } from '../doubts.js';

export interface Layout {
  /** The fields, in the order of a record's cells. */
  columns: Column[];
  /** The recipe expects some rows on several pages. */
  hasPinnedRows: boolean;
}

const TELLING_RUN = 3;

const keyOf = (cells: Cells | undefined): string => JSON.stringify(cells);

/** Compares the pages of one reading with each other. It needs nothing from the tool's build. */
export class PageSurvey {
  private readonly found: Doubt[] = [];
  private readonly sizes: number[] = [];
  /** The first and the latest page that had rows. */
  private first?: Cells[];
  private previous?: Cells[];
  /** Filled when a second page comes, so that a list of one pays nothing. */
  private readonly seen = new Set<string>();
  private isSettled = false;
  private compared?: { records: Cells[]; unlike: ReturnType<typeof unlikeness> };

  constructor(
    private readonly layout: Layout,
    private readonly usual: Usual,
  ) {}

  get fill(): Fill {
    const [last = 0, full = this.usual.pageSize] = this.sizes.filter(Boolean).slice(-2).reverse();
    if (last === 0 || last < (full ?? 0)) return 'short';
    if (last === full || this.previous !== this.first) return 'full';
    return isUsualPageSize(last) ? 'likely' : 'unknown';
  }

  /** A page that is shorter than the one before it shows that the list was not cut where a page ends. */
  get endsShort(): boolean {
    return this.previous !== this.first && this.fill === 'short';
  }

  get doubts(): Doubt[] {
    const inner = this.sizes.slice(0, this.sizes.findLastIndex(Boolean));
    const most = inner.reduce((a, b) => Math.max(a, b), 0);
    const short = inner.filter((size) => size < most || size === 0);
    const hasGap = short.length === 1 && (inner.length > 2 || short[0] === 0);
    const gap = { what: 'a page amid full ones has fewer rows', mark: `gap ${inner.indexOf(short[0]!)} ${short[0]}` };
    return hasGap ? [...this.found, gap] : this.found;
  }

  flawOf(records: Cells[]): Flaw | undefined {
    if (records.length === 0) return 'empty';
    const isAgain = (other?: Cells[]): boolean =>
      other?.length === records.length && records.every((cells, at) => keyOf(cells) === keyOf(other[at]));
    if (isAgain(this.previous) || isAgain(this.first)) return 'repeated';
    if (records.every((cells) => cells.some((cell) => cell instanceof ToolError))) return 'unreadable';
    return this.unlike(records) && 'unlike';
  }

  /** The next page was asked for again and stayed as it is. That settles it, unless the first page may be the odd one. */
  settleNext(): void {
    this.isSettled = this.previous !== this.first;
  }

  doubt(what: string): void {
    this.found.push({ what, mark: `${what} ${this.sizes.join()}` });
  }

  see(records: Cells[]): void {
    this.sizes.push(records.length);
    if (records.length === 0) return;
    const unlike = this.unlike(records);
    if (unlike && (!this.isSettled || unlike.weight === 'proved'))
      this.found.push({ ...unlike, mark: `${unlike.what} ${this.sizes.length}` });
    this.isSettled = false;
    if (this.previous) this.seekTwins(this.previous, records);
    this.first ??= records;
    this.previous = records;
  }

  private unlike(records: Cells[]): ReturnType<typeof unlikeness> {
    if (!this.previous) return undefined;
    if (this.compared?.records !== records)
      this.compared = { records, unlike: unlikeness(this.previous, records, this.layout.columns) };
    return this.compared.unlike;
  }

  /** A row that moves while the pages are read pushes another over an edge: one comes twice, and one never. */
  private seekTwins(previous: Cells[], records: Cells[]): void {
    if (this.seen.size === 0) for (const cells of previous) this.seen.add(keyOf(cells));
    const keys = records.map(keyOf);
    const edge = keyOf(previous.at(-1));
    // Where rows are pinned, or one page has the same row twice, only a twin across the edge says anything.
    const isCommon = this.layout.hasPinnedRows || new Set(keys).size < keys.length;
    const twins = keys.filter((key) => (isCommon ? key === edge && key !== keys.at(-1) : this.seen.has(key)));
    for (const key of keys) this.seen.add(key);
    if (twins.length === 0) return;
    // Rows may be alike, but a whole run that stays on both sides of the edge is the same rows.
    const isRun = !isCommon && overlapOf(previous.map(keyOf), keys) >= TELLING_RUN;
    this.found.push({ what: 'rows come twice', mark: twins.join(), ...(isRun && { weight: 'proved' }) });
  }
}
