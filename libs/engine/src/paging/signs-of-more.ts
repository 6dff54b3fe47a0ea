import type { Json, Reader } from '#recipes';
import { envelopeOf, pathOf } from '../page/json-leaves.js';
import { unique } from '../values/text.js';

/** A member by which an answer would say that its list goes on. */
export interface Sign {
  reader: Reader;
  /** If it is set, there is more; a cursor may be set on the last page too. */
  isCertain: boolean;
}

/** The end of a member's path, and the values that mean "more". */
const SIGNS: { name: RegExp; pattern: string; isCertain: boolean }[] = [
  { name: /\.(has_?(more|next)\w*|more|(is_?)?truncated)$/i, pattern: '^(?:true|1)$', isCertain: true },
  { name: /\.(is_?)?last(_?page)?$/i, pattern: '^false$', isCertain: true },
  { name: /\.((total|num)_?pages|pages|page_?count|last_?page)$/i, pattern: '^(?:[2-9]|[1-9]\\d+)$', isCertain: true },
  {
    name: /\.next(_?(page\w*|url|link|cursor|token|offset))?(\.href|\.url)?$/i,
    pattern: '^(?:[^f0]|0.|f[^a]).*',
    isCertain: true,
  },
  { name: /(cursor|continuation\w*)$/i, pattern: '.+', isCertain: false },
];

/** The signs that a member at this path could be. */
export function signsAt(path: string): Sign[] {
  return SIGNS.filter(({ name }) => name.test(path)).map(({ pattern, isCertain }) => ({
    reader: { path, transforms: [{ op: 'text' }, { op: 'pattern', pattern }] },
    isCertain,
  }));
}

export function signsOfMore(pages: Json[]): Sign[] {
  return unique(pages.flatMap(envelopeOf).map(({ keys }) => pathOf(keys))).flatMap(signsAt);
}
