import type { Page } from '#recipes';
import type { Moment } from '../capture/types.js';
import type { Returns } from '../solve/locate.js';
import type { Layout } from '../solve/types.js';
import type { Move, Stop } from './types.js';

/** How much a page has of what is looked for. */
export interface Finding {
  /** From 0 to 1: how much points to it, whether or not it is there as rows. */
  scent: number;
  /** Set if it is there, at least in part. */
  returns?: Returns;
  /** Ranks pages that have a part of it. */
  coverage?: number;
  /** Every field is there, or on the rows' own pages. */
  isWhole: boolean;
  hasAllRows?: boolean;
  /** A little more searching is all that is worth doing. */
  isNear?: boolean;
  rowCount: number;
  /** Where the sample is. */
  layout?: Layout;
  /** The layout is of a response that the page loaded, and does not show as such. */
  isInData?: boolean;
}

/** What a goal may have done in order to judge a page. */
export interface Errands {
  /** A page as it is served, or nothing if that fails. */
  fetch(url: string): Promise<Page | undefined>;
  /** Makes a move from the page that is judged. If `shows` holds for where it leads, the move joins the capture. */
  open(move: Move, shows: (opened: Stop) => boolean): Promise<boolean>;
  /** An input has not been used, and the page has a likely way to use it. */
  canNarrow: boolean;
}

/** What exploring looks for: a sample's rows, or rows that fit a task's words. */
export interface Goal {
  scentOf(page: Page): number;
  examine(moment: Moment): Finding;
  /** Completes the stop's finding, now that the way there is known. */
  review(stop: Stop, errands: Errands): Promise<void>;
}
