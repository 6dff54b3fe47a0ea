import type { ExportFormat, Page, RowCollector } from '#recipes';
import { LooksCapped } from './failures.js';
import type { RowsStep } from './page-steps.js';

const FEED_CAP = /^(5|10|12|15|20|25|30|40)$/;

/** Sites stop a list or an export at such a number of rows, its header perhaps among them, and rarely say so. */
export function isUsualCap(rows: number, format?: ExportFormat): boolean {
  if (format === 'feed' && FEED_CAP.test(String(rows))) return true;
  const isLargeCap = (count: number): boolean =>
    count >= 1000 && (count % 500 === 0 || Number.isInteger(Math.log2(count)));
  return (rows > 0 && rows % 50 === 0) || isLargeCap(rows) || isLargeCap(rows + 1);
}

/** Tells a site that counts more rows than it will show from a recipe that has lost its way through the pages. */
export class SiteCap {
  private firstSize?: number;
  /** The latest page with rows, from the second on. */
  private last?: { page: Page; isFull: boolean };

  see(page: Page, rows: number): void {
    if (this.firstSize === undefined) this.firstSize = rows;
    else this.last = { page, isFull: rows >= this.firstSize };
  }

  /** For a list that has ended: pages were turned, and the last one is full and leads nowhere. */
  failureOf(step: RowsStep, { total = 0, records }: RowCollector): LooksCapped | undefined {
    const { last } = this;
    if (total <= records || !last || !(last.isFull || isUsualCap(records)) || step.goesOnAfter(last.page))
      return undefined;
    return new LooksCapped('recipe_failed', `the site states a total of ${total} rows, but shows only ${records}`);
  }
}
