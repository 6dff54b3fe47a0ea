import type { ActionStep, JsonObject, Row } from '#recipes';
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

/** A test that rows must pass because the task says so, on a value that the result does not have. */
export interface FixedFilter {
  /** The value's name in the inferred sample. */
  field: string;
  is: 'equal' | 'different' | 'above' | 'below' | 'at_least' | 'at_most';
  value: string;
}

/** What a build without a sample has worked out, and goes on with as if the user had given it. */
export interface Inferred {
  inputs: JsonObject;
  sample: Row[];
  returns: 'list' | 'record';
  filters: FixedFilter[];
  /** How each field was found, for the report. */
  notes: string[];
}

/** What a build saw, whatever made it. */
export interface Capture {
  moments: Moment[];
  inferred?: Inferred;
}
