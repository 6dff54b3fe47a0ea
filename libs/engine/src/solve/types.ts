import type { JsonObject, Page, Place, Reader, Row } from '#recipes';
import type { Proposal } from '../questions/types.js';
import type { Observation, RowsShape } from '../probe/types.js';

export interface Hypothesis {
  reader: Reader;
  /** How much it leans on what may be chance. */
  cost: number;
  /** It cuts its value out by a word that announces it, so a text without that word has no such value. */
  isAnnounced?: boolean;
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
  /** The one by which it was found. */
  proposal?: Proposal;
  /** Selectors of blocks whose rows are made like the list's, and are not part of it or may not be. */
  asides?: { sure: string[]; doubtful: string[] };
}

export interface Evidence {
  /** What the example and other inputs gave. The example's comes first. */
  seen: Observation[];
  /** What nonsense gave. */
  unmatched: Observation[];
  /** The rows that the browser showed for some of `seen`. */
  shown: { input: JsonObject; rows: Row[] }[];
  /** One field's values as another source gives them, for all or the first of a list's rows. It is read only if needed. */
  elsewhere?: (field: string) => Promise<Evidence['shown']>;
  /** A browser can read these rows too. */
  isShown?: boolean;
  /** Inputs that the site is not sent. */
  unsent: string[];
}

/** More of the sample first, then the likelier. */
export function compareLayouts(a: Layout, b: Layout): number {
  return coverage(b) - coverage(a) || a.cost - b.cost;
}

export function coverage({ sightings, fields }: Layout): number {
  return sightings.length * 100 + fields.length;
}
