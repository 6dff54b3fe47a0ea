import type { ActionStep } from '#recipes';
import type { Inferred } from '../spec/types.js';
import type { Exchange } from '../net/types.js';

/** The element that an action was aimed at. */
export interface Control {
  tag: string;
  text: string;
  /** The address of the link that it is or lies in. */
  href?: string;
  name?: string;
  id?: string;
  type?: string;
  value?: string;
  options?: { label: string; value: string }[];
}

/** One action, and what came of it. */
export interface Moment {
  action: ActionStep;
  control?: Control;
  exchanges: Exchange[];
  url: string;
  /** The rendered page afterwards. */
  html: string;
  charset: string;
}

/** What a build saw, whatever made it. */
export interface Capture {
  moments: Moment[];
  inferred?: Inferred;
  /** Parts of the task, such as "under $20", that nothing on the way to a user's sample was seen to apply. */
  unapplied?: string[];
}
