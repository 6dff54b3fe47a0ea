import { isPositionName } from '../lexicon/parameters.js';
import type { Part } from '../request/shape.js';
import { isToken } from '../runtime/onward/positions.js';

const RESETS_TRIED = 5;

/** Parts of a request, each set to a value or left out. */
export type Reset = Map<Part, string | null>;

export const namesPosition = (reset: Reset): boolean => [...reset.keys()].some(({ name }) => isPositionName(name));

/** What might turn the request for a later page into that for the first, likeliest first. */
export function resetsOf(parts: Part[], held: string[]): Reset[] {
  const segments = parts.filter(({ place, value }) => place === 'path' && value !== '');
  const resets = parts.toReversed().flatMap((part): Reset[] => {
    const { place, value, name } = part;
    const isNamed = isPositionName(name);
    if (place === 'header' || place === 'fragment' || (held.includes(value) && !isNamed)) return [];
    const isNumber = /^[1-9]\d{0,5}$/.test(value);
    const to = (first: string | null): Reset => new Map([[part, first]]);
    const numbers = isNumber ? ['0', '1'].filter((first) => first !== value).map(to) : [];
    if (place !== 'path')
      return isNumber || isToken(value) || (isNamed && !/^0?$/.test(value)) ? [to(null), ...numbers] : [];
    if (part !== segments.at(-1) || !/^\D{0,12}[1-9]\d{0,3}(\.\w+)?$/.test(value)) return [];
    const word = segments.at(-2);
    const withWord = word && !held.includes(word.value) ? [to(null).set(word, null)] : [];
    return [...withWord, to(null), to(value.replace(/\d+/, '1'))];
  });
  return [...resets.filter(namesPosition), ...resets.filter((reset) => !namesPosition(reset))].slice(0, RESETS_TRIED);
}
