import type { ActionStep, Condition, Field, Json, JsonObject, Row } from '#recipes';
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
  /** Its one exchange is the export or feed that has the rows, and there is no page. */
  isExport?: true;
}

export type RowTest = Omit<Condition, 'field'>;

/** What rows must pass because the task says so. */
export interface RowCondition {
  /** What the page calls the value that is tested. With `isField`, the field of the result that it is. */
  name: string;
  isField?: boolean;
  /** A correction asked for it, and not the task. */
  isTaught?: boolean;
  tests: RowTest[];
  /** Rows by their fields, each with the value that is tested. One without it is only known to have passed. */
  known: { row: Row; value?: Json }[];
  /** How the value was read before the site changed. */
  formerly?: { map?: Field; select?: Field };
}

/** The columns that were picked on a page. */
export interface Picked {
  /** All that are meant there. A row lacks a field whose value in it is not known. */
  rows: Row[];
  /** For each picked field: the name by which its column was picked, or nothing. */
  names: Record<string, string>;
}

/** What a capture adds to its request. */
export interface Inferred {
  inputs: JsonObject;
  returns: 'list' | 'record';
  picked?: Picked;
  conditions?: RowCondition[];
  /** The user's rows, with the fields that were added to them. */
  sample?: Row[];
  /** How each field was found, for the report. */
  notes: string[];
}

/** What a capture depends on, so that a later build can tell whether it still serves. */
export interface Basis {
  /** A digest of what led to its pages, the session included. */
  way: string;
  /** A digest of what was sought on them. */
  rows: string;
  takenAt: number;
}

/** An address of a build, and where the site has it. */
export interface Move {
  from: string;
  to: string;
}

/** What a build saw, whatever made it. */
export interface Capture {
  moments: Moment[];
  inferred?: Inferred;
  basis?: Basis;
  /** From the build's start to where the pages are. */
  moves?: Move[];
  /** Each private `host:port` that its pages were kept from. */
  refused?: string[];
}
