import type { Element } from 'domhandler';
import type { Permit } from '../browser/requests/write-rules.js';
import type { Moment } from '../capture/types.js';
import type { Exchange } from '../net/types.js';
import type { Layout } from '../solve/types.js';
import type { Returns } from '../spec/task.js';
import type { Clues, Input } from './clues.js';
import type { Screen } from '../page/screen.js';

export type Gesture =
  | { op: 'goto'; url: string }
  | { op: 'click'; element: Element }
  | { op: 'fill' | 'choose'; element: Element; value: string }
  | { op: 'press'; key: string }
  | { op: 'scroll' };

/** An input or a word of the task that a move gives to the site. */
export interface Mark {
  kind: 'input' | 'word';
  name: string;
  /** What the site knows it by, if that is known. */
  sent?: string;
  /** The pieces of the address that came with it; a page that has none of them has dropped it. */
  trace?: string[];
  /** It was typed into a field that does not bear its name. */
  isLoose?: boolean;
  /** It was typed in a form that nothing on the page asks for. */
  isGuess?: boolean;
}

/** One thing to try on a page. */
export interface Move {
  /** Moves with the same key lead to the same place. */
  key: string;
  /** For the user, such as `the link "Drafts"`. */
  about: string;
  /** The link or button that it uses, if it is just one. */
  control?: Element;
  gestures: Gesture[];
  /** What to do if the gestures fail. */
  otherwise?: Gesture[];
  /** How likely it is to lead to the sample: above 50 if it carries an input, below 20 if it is a blind guess. */
  promise: number;
  marks: Mark[];
  permit?: Permit;
  /** Where it leads, if that page can be looked at without the browser. */
  address?: string;
  /** It sends what was entered before, or goes from a list to the record's own page. */
  finishes?: boolean;
  /** What it enters has yet to be sent. */
  leavesOpen?: boolean;
  /** It is made like a search or a pager, so a request of its that is stopped is worth a question. */
  mayBeAsked?: boolean;
  /** It fills every field of the page's only form with an input. */
  isSoleForm?: boolean;
  /** The address is made up, and may not exist. */
  isGuess?: boolean;
}

/** A page that was reached, and the way there. */
export interface Stop {
  parent?: Stop;
  move: Move;
  /** Of this move alone. */
  moments: Moment[];
  url: string;
  depth: number;
  screen: Screen;
  finding: Finding;
  marks: Mark[];
}

/** What moves are chosen by. */
export interface Outlook {
  screen: Screen;
  clues: Clues;
  unused: Input[];
  finding: Finding;
  marks: Mark[];
  wantsRecord: boolean;
}

export function inputMark({ name, example }: Input, sent = example): Mark {
  return { kind: 'input', name, sent };
}

export function hasMark(marks: Mark[], kind: Mark['kind'], name: string): boolean {
  return marks.some((mark) => mark.kind === kind && mark.name === name);
}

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
  /** The export or feed, of those that the page offers, that has the rows. */
  exported?: Exchange;
}
