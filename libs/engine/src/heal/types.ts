import type { JsonObject, Row, ToolDefinition } from '#recipes';
import type { BuildRequest, Taught } from '../spec/types.js';
import type { Capture } from '../capture/types.js';

/** What a call returned while the tool worked. */
export interface GoodResult {
  input: JsonObject;
  /** The first rows, with all their fields. */
  rows: Row[];
  /** How many rows it had, and the last few. Absent where `rows` is all that is known. */
  end?: { count: number; rows: Row[] };
}

/** All that is known of a broken version. Plain JSON. */
export interface HealRequest {
  tool: ToolDefinition;
  /** What the tool was built from. An imported tool has none. */
  built?: Pick<BuildRequest, 'url' | 'task' | 'inputs' | 'sample' | 'recording' | 'openapi' | 'isFromApp' | 'reader'>;
  /** Newest first; there may be none. */
  results: GoodResult[];
  /** The call that failed, unless the operator asked for the heal. */
  failure?: { input: JsonObject; reason: string };
  /** Of a correction. A heal goes by the tool's own corrections. */
  teaching?: Taught;
}

/** The site as it is now, and the build that would make the tool from it. Plain JSON. */
export interface HealCapture {
  request: BuildRequest;
  capture: Capture;
  /** Fields none of whose old values was left. */
  knownByName: string[];
  /** It took an old way, and exploring may find a better one. */
  mayExplore: boolean;
  /** The twin of the tool's site that it now redirects to. */
  movedTo?: string;
  /** The examples pass, and only the failed call's input does not. */
  failsOnOneInput?: boolean;
}
