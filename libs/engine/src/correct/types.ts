import type { Correction, ToolDefinition } from '#recipes';
import type { HealCapture, HealRequest } from '../heal/types.js';
import type { BuildRequest } from '../spec/types.js';

/** Plain JSON. */
export interface CorrectionRequest {
  tool: ToolDefinition;
  /** What the tool was built from. It has a sample only if a user gave that. */
  built?: BuildRequest;
  correction: Correction;
}

/** A correction is compiled as a heal is, from rows that it does not dispute. Plain JSON. */
export interface CorrectionCapture {
  heal: HealRequest;
  found: HealCapture;
}
