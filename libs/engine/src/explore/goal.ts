import type { Page } from '#recipes';
import type { Moment } from '../capture/types.js';
import type { Finding, Move, Stop } from './types.js';
import type { Tab } from '../browser/tab.js';

/** What a goal may have done in order to judge a page. */
export interface GoalHelpers {
  /** A page as it is served, or nothing if that fails. */
  fetch(url: string): Promise<Page | undefined>;
  /** Makes a move from the page that is judged. If `shows` holds for where it leads, the move joins the capture. */
  open(move: Move, shows: (opened: Stop) => boolean | Promise<boolean>): Promise<boolean>;
  /** While it shows that page. */
  tab?: Tab;
  /** An input has not been used, and the page has a likely way to use it. */
  canNarrow: boolean;
}

/** What exploring looks for: a sample's rows, or rows that fit a task's words. */
export interface Goal {
  scentOf(page: Page): number;
  examine(moment: Moment): Finding;
  /** Completes the stop's finding, now that the way there is known. */
  review(stop: Stop, helpers: GoalHelpers): Promise<void>;
  /** Hears of each stop that is better than all before it. */
  noteBest?(stop: Stop): void;
}
