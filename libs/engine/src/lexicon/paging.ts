import type { WordList } from './entries.js';

/** Captions of the control that turns the page. */
export const NEXT_CAPTIONS: WordList = {
  en: 'next( page| \\d+| results?)?, go to next page',
  de: 'weiter, nächste( seite)?',
  fr: 'suivante?, page suivante',
  es: 'siguiente, próxim[oa]',
  it: 'successiv[oa]',
  nl: 'volgende',
  sv: 'nästa',
  no: 'neste',
  pl: 'następna',
  ru: 'далее, следующая',
  zh: '下一页, 下一頁',
  ja: '次へ',
  ko: '다음',
};

export const MORE_CAPTIONS: WordList = {
  en: '(load|show|view|see) (\\d+ )?more( \\p{L}+)?, more results, older( \\p{L}+)?, less recent, earlier( \\p{L}+)?',
};

/** These may as well lead to the last page, or open a menu. */
export const VAGUE_CAPTIONS: WordList = { en: 'more', signs: '»+, >>' };
export const FORWARD_SIGNS: WordList = { signs: '›, >, →, ❯, ▶' };

export const BACK_CAPTIONS: WordList = {
  en: 'prev(ious)?( \\p{L}+| \\d+)?, back( to top)?, first( page)?, last( page)?, newer( \\p{L}+)?, more recent',
  de: 'zurück',
  fr: 'précédente?',
  es: 'anterior',
};

/** Classes and link relations. */
export const NEXT_MARKS: WordList = { code: '(.*[-_])?next([-_]?page)?' };

/** Parameters, by their letters alone. */
export const PAGE_PARAMETERS: WordList = { code: 'p, pg, page[sd]?, page(no|num|number|index)' };
export const OFFSET_PARAMETERS: WordList = { code: '(page)?(offset|skip|start|startat|startindex)' };
export const CURSOR_PARAMETERS: WordList = {
  code: '(page)?(cursor|next|after|marker), (next|page|nextpage|continuation)token, startingafter',
};
export const SIZE_PARAMETERS: WordList = {
  code: '(page)?(limit|size), .*perpage, per, count, top, take, rows, max(results|items|rows)?',
};
/** Often an offset or a size, but as often something else. */
export const LOOSE_OFFSET_PARAMETERS: WordList = { code: 'from, first' };
export const LOOSE_SIZE_PARAMETERS: WordList = { code: '(page)?length, pp, num, first, numrows' };
/** Small numbers that are neither an input nor a page. */
export const VERSION_PARAMETERS: WordList = { code: 'v, version' };
/** By these a script's POST asks for a page of something. */
export const PAGE_REQUEST_PARAMETERS: WordList = {
  code: 'page(size|no|number|index)?, perpage, offset, limit, cursor, skip, draw',
};
/** A page size that is the site's own bound. "All" is never asked for: it has none. */
export const LARGEST_SIZES: WordList = { code: 'max(imum)?' };

/** Members and headers of an answer, by their letters alone. */
export const MORE_MEMBERS: WordList = { code: 'has(more|next).*, more, (is)?truncated' };
export const LAST_MEMBERS: WordList = { code: '(is)?last(page)?' };
export const NEXT_MEMBERS: WordList = { code: 'next(page.*|url|link|cursor|token|offset)?(href|url)?' };
export const PAGE_COUNT_MEMBERS: WordList = { code: '(x|xwp)?((total|num|nb)?pages|pages?count|lastpage)' };
export const TOTAL_MEMBERS: WordList = {
  code: '(x|xwp)?(nbhits|numfound|total(count|items|results|rows|records|hits|elements|entries)?)',
};
export const COUNT_MEMBERS: WordList = { code: '(x|xwp)?count' };

/** Parts of the names of members and headers. */
export const CURSOR_HINTS: WordList = { code: 'next, cursor, after, continu, token, bookmark, marker, scroll' };
export const END_HINTS: WordList = { code: 'more, next, last, end, done, final, complete, pages, count, max' };
export const TOTAL_HINTS: WordList = { code: 'total, count, found, hits, matches, results?$' };

/** Words beside the number of rows. */
export const TOTAL_WORDS: WordList = {
  en: 'total, found, result, match, record, \\brows?\\b, \\bitems?\\b, entr(y|ies), \\d of \\d',
};
