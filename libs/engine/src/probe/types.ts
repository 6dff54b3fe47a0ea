import type { JsonObject, MapStep, Page, SelectStep, ToolError } from '#recipes';

export type RowsShape =
  Pick<MapStep, 'op' | 'path' | 'embedded'> | Pick<SelectStep, 'op' | 'rows' | 'run' | 'hidden' | 'lines'>;

/** What a route gave for one input. */
export interface Observation {
  input: JsonObject;
  pages: Page[];
  /** The last page was reached. */
  isComplete: boolean;
  /** Its pages are views of a list that keeps only some rows in the page. */
  isWindowed?: boolean;
  error?: ToolError;
}

/** Other inputs to try. Each differs from the example in one value. */
export interface Probes {
  /** For the compiler to learn from. */
  study: JsonObject[];
  /** Kept from it, for validation. */
  unused: JsonObject[];
  unmatched: JsonObject[];
}
