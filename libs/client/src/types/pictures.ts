import type { JsonObject, Row, Time } from './common.js';
import type { BuildOrder } from './jobs.js';

export interface PageOrder extends Pick<BuildOrder, 'url' | 'inputs' | 'login' | 'recording' | 'har' | 'curl'> {
  /** With it or with `inputs`, the way to the rows is explored as in a build. */
  task?: string;
}

/** A text that a page shows. Its place is in the picture's pixels. */
export interface Box {
  text: string;
  x: number;
  y: number;
  width: number;
  height: number;
  /** What the page calls it, such as its column's header. */
  label?: string;
  /** The address of the link that it lies in. */
  link?: string;
  /** Where it stands in a list. The numbers only tell lists, rows and columns apart; rows count in the page's order. */
  cell?: { list: number; row: number; column: number };
}

/** A page as an image and texts, so that it can be shown where the page itself must not run. */
export interface Picture {
  url: string;
  takenAt: Time;
  /** In base 64. */
  jpeg: string;
  width: number;
  height: number;
  /** In the page's order. */
  boxes: Box[];
  /** The page goes on above or below. */
  isCut: boolean;
  /** It offers to sign in, and not to sign out. */
  looksSignedOut: boolean;
}

export interface JobPicture extends Picture {
  /** The id of the question that it is for. */
  question?: string;
  /** What the job's version gave when it was taken. */
  result?: { input: JsonObject; rows: Row[]; hasMore: boolean };
}
