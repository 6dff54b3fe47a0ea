import type { JsonObject, Page, Row, Step, Strategy, ToolDefinition } from '#recipes';
import type { Tab } from '../browser/tab.js';
import type { FileHead } from '../net/bodies/file-names.js';
import type { Access, Exchange, NetworkPolicy, Session } from '../net/types.js';
import type { Doubt, Earlier, Sighting, Usual } from './doubts.js';

export type { Limits } from '../net/limits.js';
export type { Access };

/** Keeps the bytes as they come, and gives the address at which they can be had. If they fail, it keeps nothing. */
export type FileStore = (file: FileHead, bytes: AsyncIterable<Buffer>) => Promise<string>;

export interface RunOptions extends Access {
  input: JsonObject;
  /** Stops once there are this many rows. */
  limit?: number;
  /** The fields that are needed: an `each` step that adds none of them is skipped. */
  fields?: string[];
  /** Stops quietly after this many pages of a top-level step, with `hasMore`. */
  maxPages?: number;
  record?: boolean;
  /** Without one, a download is measured and not kept. */
  files?: FileStore;
  /** Used instead of a fresh tab, and left open. */
  tab?: Tab;
  onStep?: StepListener;
  /** With it, pages that are spoiled are asked for again. The compiler's experiments take pages as they come. */
  usual?: Usual;
  /** With it and `usual`, the edges between the list's pages are checked for a row that has slipped past. */
  earlier?: Earlier;
  withholdsExamples?: CallOptions['withholdsExamples'];
}

export interface RunResult {
  rows: Row[];
  /** How many rows were read, before `where`. */
  records: number;
  /** With `usual`: what is odd about this reading. */
  doubts: Doubt[];
  /** With `usual`: the list's first page. */
  first?: Sighting;
  /** With `earlier`: its `order` for the next reading. */
  order?: string;
  /** With `usual`: a total, or a last page that is short, shows that the list has no more rows. */
  isEndShown: boolean;
  hasMore: boolean;
  sawEmptyState: boolean;
  pagesWithRows: number;
  /** The site stated how many rows there are, and as many were read. */
  hasMetTotal: boolean;
  requests: number;
  /** With `record`: every page of the last top-level `http` or `read` step. */
  pages: Page[];
  /** With `record`. */
  exchanges: Exchange[];
}

export interface CallOptions {
  network: NetworkPolicy;
  session?: Session;
  signal: AbortSignal;
  /** `signal` fires at the caller's own time limit and when the call fails, so the call needs no signal of its own. */
  hasDeadline?: boolean;
  limit?: number;
  fields?: string[];
  files?: FileStore;
  series?: Access['series'];
  onStep?: StepListener;
  /** Whether the browser may answer when the recipe fails. True by default. */
  fallback?: boolean;
  /** The tool is a candidate, whose build has yet to learn the site's empty state. */
  isTrial?: boolean;
  /** The tool's examples were taken out for this caller, so their lack does not make "no rows" believable. */
  withholdsExamples?: boolean;
  /** Awaited between a recipe's failure and the browser's try. With false, that failure is the call's. */
  beforeFallback?(reason: string): Promise<boolean>;
}

export interface CallResult {
  result: Row[] | Row;
  meta: { strategy: Strategy; requests: number; hasMore?: boolean; fallbackReason?: string };
}

export interface LoadedTool {
  definition: ToolDefinition;
  call(input: unknown, options: CallOptions): Promise<CallResult>;
}

/** One top-level step of a run, with the steps that read its pages. It holds no value from the input or the site. */
export interface StepRecord {
  /** The first step's place in its recipe. */
  index: number;
  ops: Step['op'][];
  durationMs: number;
  requests: number;
  /** How many rows the run had after it. */
  rows: number;
  hasFailed?: true;
  /** It is of the browser fallback. */
  isFallback?: true;
  /** It belongs to a further run, by which the result was checked. */
  isCheck?: true;
}

export type StepListener = (record: StepRecord) => void;
