import { textOf, type Place, type Reader } from '#recipes';
import { textOfRow } from '../runtime/row-text.js';
import { valueKey } from '../values/compare.js';
import { IDENTITIES, overlapOf } from '../values/overlap.js';
import { unique } from '../values/text.js';
import { readAll } from './proposals.js';

/** Pages begin with the last rows of the one before: several at some edge, or one at every edge. */
export function doPagesOverlap(lists: Place[][][]): boolean {
  const textsOf = (places: Place[]): string[] => places.map(textOfRow);
  const edges = lists.flatMap((list) => {
    const pages = unique(list.map(textsOf), (rows) => rows.join()).filter((rows) => rows.length > 0);
    // Where one page has the same row twice, so may two.
    const areApart = pages.every((rows) => unique(rows).length === rows.length);
    return pages.slice(1).map((rows, at) => {
      const count = overlapOf(pages[at]!, rows);
      return areApart || count * 2 > rows.length ? unique(rows.slice(0, count)).length : 0;
    });
  });
  return edges.some((count) => count > 1) || (edges.length > 1 && !edges.includes(0));
}

/** Rows that share a key say the same, but for live numbers or a badge. An author's link stands in many records. */
function namesOneRecord(places: Place[], keys: string[]): boolean {
  const words = new Map<string, string>();
  return places.every(({ nodes }, at) => {
    const own = textOf(nodes ?? []).replace(/\P{L}+/gu, '');
    const earlier = words.get(keys[at]!) ?? own;
    words.set(keys[at]!, earlier);
    return own.includes(earlier) || earlier.includes(own);
  });
}

/** A record that comes back on each page, or on the next of pages that `overlap`, known by its link or id. */
export function pinnedIdentity(lists: Place[][][], isMarkup: boolean, overlap: boolean): Reader | undefined {
  const long = lists.filter((pages) => pages.length > 1 && pages[0]!.length > 1);
  return IDENTITIES[isMarkup ? 'markup' : 'data'].find((reader) => {
    const keys = long.map((pages) =>
      pages.map((places) => readAll(reader, places).map((value) => valueKey(typeof value === 'symbol' ? null : value))),
    );
    const identifies = keys.flat().every((page) => !page.includes('null') && unique(page).length === page.length);
    const repeats = keys.some(([first, ...rest]) => {
      const later = rest.map((page) => new Set(page));
      const everywhere = first!.filter((key) => later.every((page) => page.has(key)));
      return everywhere.length > 0 && everywhere.length * 2 < first!.length;
    });
    // A place's number would be the same on every page.
    const marksEdges =
      overlap && keys.some((pages) => pages.slice(1).some((page, at) => overlapOf(pages[at]!, page) > 0));
    if (!identifies || !(repeats || marksEdges)) return false;
    return !isMarkup || long.every((pages, at) => namesOneRecord(pages.flat(), keys[at]!.flat()));
  });
}
