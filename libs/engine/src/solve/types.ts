import type { JsonObject, MapStep, Page, Place, Reader, Row, SelectStep, ToolError } from '#recipes';

export type RowsShape = Pick<MapStep, 'op' | 'path' | 'embedded'> | Pick<SelectStep, 'op' | 'rows' | 'run'>;

export interface Hypothesis {
  reader: Reader;
  /** How much it leans on what may be chance. */
  cost: number;
}

/** A row of the sample, and where the page has it. */
export interface Sighting {
  row: Row;
  place: Place;
}

/** One explanation of where a page keeps the sample. */
export interface Layout {
  page: Page;
  returns: 'list' | 'record';
  shape: RowsShape;
  sightings: Sighting[];
  /** The sample's fields that the rows hold. */
  fields: string[];
  cost: number;
  /** The shape again, chosen with more pages of the same kind in view. */
  refine?(pages: Page[]): RowsShape;
}

/** What a route gave for one input. */
export interface Observation {
  input: JsonObject;
  pages: Page[];
  /** The last page was reached. */
  isComplete: boolean;
  error?: ToolError;
}

/** More of the sample first, then the likelier. */
export function compareLayouts(a: Layout, b: Layout): number {
  return coverage(b) - coverage(a) || a.cost - b.cost;
}

export function coverage({ sightings, fields }: Layout): number {
  return sightings.length * 100 + fields.length;
}
