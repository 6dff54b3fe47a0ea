import type { Page } from '#recipes';
import type { Screen } from '../../page/screen.js';
import type { Returns } from '../../spec/task.js';
import { DataKeys } from './keys.js';
import { listsOn } from './lists.js';
import { recordOn } from './record.js';
import type { Listing } from './types.js';

export interface Surroundings {
  /** What the page's scripts have loaded. */
  responses?: Page[];
  /** The headings of pages seen before it. */
  knownHeadings?: string[];
}

/** The lists that a page shows, or the page as a record, each with its columns and their names. */
export function listingsOn(
  screen: Screen,
  returns: Returns,
  { responses = [], knownHeadings = [] }: Surroundings = {},
): Listing[] {
  const keys = new DataKeys([...responses, screen.page]);
  const listings = returns === 'list' ? listsOn(screen) : [recordOn(screen, knownHeadings) ?? []].flat();
  return listings.map((listing) => keys.lend(listing));
}
