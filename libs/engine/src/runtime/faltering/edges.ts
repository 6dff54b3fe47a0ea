import type { Cells } from '#recipes';
import { digest } from '../checks/values.js';
import type { Doubt } from '../doubts.js';

type Verdict = 'joined' | 'torn' | 'unknown';

const digestsOf = (records: Cells[]): string[] => records.map((cells) => digest(JSON.stringify(cells)));

/**
 * A row that leaves a list while it is read moves all later ones up, and the first of the next page slips onto the one
 * that was just read. The pages show nothing of it, so each edge between two is held to another reading.
 */
export class Edges {
  /** Kept whole until a second page comes, so that a list of one pays nothing. */
  private first?: Cells[];
  private readonly pages: string[][] = [];

  /** `earlier` is the `order` of the last reading of the same list. */
  constructor(private readonly earlier = '') {}

  get order(): string {
    return this.pages.flat().join(' ');
  }

  see(records: Cells[]): void {
    if (!this.first) return void (this.first = records);
    if (this.pages.length === 0) this.pages.push(digestsOf(this.first));
    if (records.length > 0) this.pages.push(digestsOf(records));
  }

  /** Rows that stood at an edge in the earlier reading are gone. `hasOpenEnd` counts the last page's end as an edge. */
  doubtByEarlier(hasOpenEnd: boolean): Doubt | undefined {
    const at = this.verdicts(hasOpenEnd).indexOf('torn');
    const what = 'a row that stood between two pages is gone';
    return at < 0 ? undefined : { what, mark: `${what} ${this.pages[at]!.at(-1)}` };
  }

  /**
   * The one page that is best read again for the edges that the earlier reading does not know. It shows what has left
   * it or a page before it since, and the middle one has most of both.
   */
  pageToReadAgain(hasOpenEnd: boolean): number | undefined {
    const unknown = this.verdicts(hasOpenEnd).flatMap((verdict, at) => (verdict === 'unknown' ? at : []));
    return unknown[Math.floor((unknown.length - 1) / 2)];
  }

  /** The page's rows have moved up, or its last one has made room for another. A value that changes does neither. */
  doubtByReadingAgain(at: number, records: Cells[]): Doubt | undefined {
    const [before, now] = [this.pages[at]!, digestsOf(records)];
    if (now.length === 0 || now.at(-1) === before.at(-1)) return undefined;
    const what = 'rows leave the list while it is read';
    if (now.some((row, place) => before.indexOf(row) > place)) return { what, mark: `${what} ${now.at(-1)}` };
    return before.slice(0, -1).every((row, place) => row === now[place]) ? { what, mark: `${what} ${at}` } : undefined;
  }

  private verdicts(hasOpenEnd: boolean): Verdict[] {
    const earlier = this.earlier.split(' ');
    return (hasOpenEnd ? this.pages : this.pages.slice(0, -1)).map((page, at): Verdict => {
      const next = this.pages[at + 1]?.[0];
      const from = earlier.indexOf(page.at(-1)!);
      const to = next === undefined ? earlier.length : earlier.indexOf(next, from + 1);
      if (from < 0 || to < 0) return 'unknown';
      const isRead = (row: string): boolean => this.pages.some((rows) => rows.includes(row));
      return earlier.slice(from + 1, to).every(isRead) ? 'joined' : 'torn';
    });
  }
}
