import type { Page, RowCollector } from '#recipes';
import { LooksCapped } from './failures.js';
import type { RowsStep } from './page-steps.js';

/** A cap that is no whole number of pages is a round number. */
const ROUND = 50;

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
    if (total <= records || !last || !(last.isFull || records % ROUND === 0) || step.goesOnAfter(last.page))
      return undefined;
    return new LooksCapped('recipe_failed', `the site states a total of ${total} rows, but shows only ${records}`);
  }
}
