import type { Json, Page, Reader } from '#recipes';
import { cheapest, unique } from '../../values/text.js';
import type { Hypothesis } from '../types.js';
import { conversions } from './conversions.js';

const SEPARATORS_TRIED = 6;

/** Ways in which one text is a list that begins with `first`, as in "red, green" or lines split by `<br>`. */
export function splits(text: string, first: Json, page: Page): Hypothesis[] {
  const signs = text.match(/\n|[^\p{L}\p{M}\p{N}\s]/gu) ?? [];
  // With spaces around it, a sign does not cut "1,000" or "and/or".
  const separators = unique(signs)
    .slice(0, SEPARATORS_TRIED)
    .flatMap((sign) => [` ${sign} `, `${sign} `, sign]);
  return [...separators, ' '].flatMap((split) => {
    const [piece, ...rest] = text.trim().split(split);
    if (rest.length === 0) return [];
    const ways = conversions(piece!.trim(), first, page).filter(({ isPartial }) => !isPartial);
    return cheapest(ways, 2).map(({ transforms, cost }): Hypothesis => {
      const reader: Reader = { split, ...(transforms.length > 0 && { transforms }) };
      return { reader, cost: cost + (split === ' ' ? 4 : 1.5 - split.length / 10) };
    });
  });
}
