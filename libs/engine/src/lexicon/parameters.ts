import type { WordList } from './entries.js';
import { exactly } from './match.js';
import * as words from './paging.js';

/** Tests the name of a parameter, member or header by its last part: `page[size]` and `filter.size` are sizes. */
export function namedAs(...lists: WordList[]): (name: string) => boolean {
  const pattern = exactly(...lists);
  return (name) => {
    const last = name.split(/[.[\]']+/).findLast(Boolean) ?? '';
    return [name, last].some((each) => pattern.test(each.replace(/[^a-z]/gi, '')));
  };
}

export const isPageName = namedAs(words.PAGE_PARAMETERS);
export const isOffsetName = namedAs(words.OFFSET_PARAMETERS);
export const isCursorName = namedAs(words.CURSOR_PARAMETERS);
export const isSizeName = namedAs(words.SIZE_PARAMETERS);
export const mayBeOffsetName = namedAs(words.OFFSET_PARAMETERS, words.LOOSE_OFFSET_PARAMETERS);
export const mayBeSizeName = namedAs(words.SIZE_PARAMETERS, words.LOOSE_SIZE_PARAMETERS);

export function isPositionName(name: string): boolean {
  return isPageName(name) || isOffsetName(name) || isCursorName(name);
}

/** A number under this name says which part of a list is wanted. */
export function isPagingName(name: string): boolean {
  return isPageName(name) || isOffsetName(name) || isSizeName(name);
}
