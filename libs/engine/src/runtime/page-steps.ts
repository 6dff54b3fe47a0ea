import type { Page, RowCollector, Scope } from '#recipes';
import type { Layout } from './faltering/survey.js';
import type { Shape } from './onward/signs.js';

/** Turns each page into rows. */
export interface RowsStep {
  kind: 'rows';
  shape: Shape;
  layout: Layout;
  collect(scope: Scope): RowCollector;
  /** Whether the page has any place for a row. */
  matchesOn(page: Page): boolean;
  /** Whether a later page of the list shows any usual sign of a further one. */
  goesOnAfter(page: Page): boolean;
}

/** Throws if a page is not as it should be. */
export interface CheckStep {
  kind: 'check';
  check(page: Page): void;
  /** For a list that has ended with this page, its first. */
  checkOnlyPage?(page: Page): void;
}
