import { joinQuery, queryOf, splitQuery } from '#recipes';

/** How a list's addresses count its pages. */
export interface Numbering {
  /** The number in the next page's address. */
  next: number;
  step: number;
  addressOf: (number: number) => URL;
  /** The number in another address of the list. */
  numberIn: (url: URL) => number | undefined;
}

const PATH_NUMBER = /^(.*\D)(\d{1,9})(\D*)$/s;

/** Found where exactly one number has grown from a page's address to the next one's. `read` counts the page's rows. */
export function numberingOf(current: URL, next: URL, read: number): Numbering | undefined {
  const places = current.pathname === next.pathname ? placesInQuery(next) : placesInPath(next);
  const changed = places.filter(({ numberIn }) => numberIn(current) !== numberIn(next));
  const [place] = changed;
  if (!place || changed.length > 1) return undefined;
  const number = place.numberIn(next)!;
  const step = number - (place.numberIn(current) ?? firstNumber(number, read));
  return step > 0 ? { ...place, next: number, step } : undefined;
}

/** A first page's address often has no number. The second's is a page's or a row's, counted from 0 or from 1. */
function firstNumber(second: number, read: number): number {
  if (second === 2 || second === read + 1) return 1;
  return second === 1 || second === read ? 0 : NaN;
}

type Place = Pick<Numbering, 'addressOf' | 'numberIn'>;

/** The other parameters keep their spelling, since a fetched page is used only for the very address that is asked. */
function placesInQuery(url: URL): Place[] {
  const pairs = splitQuery(url.search.slice(1));
  return pairs.flatMap((pair, index) => {
    const name = /^([^=]+=)\d{1,9}$/.exec(pair.text)?.[1];
    if (name === undefined) return [];
    const [key = ''] = new URLSearchParams(pair.text).keys();
    return {
      addressOf: (number) =>
        Object.assign(new URL(url), { search: joinQuery(pairs.with(index, { ...pair, text: name + number })) }),
      numberIn: (other) => (other.pathname === url.pathname ? countIn(queryOf(other).get(key)) : undefined),
    };
  });
}

function placesInPath(url: URL): Place[] {
  const [, before, , after] = PATH_NUMBER.exec(url.pathname) ?? [];
  if (before === undefined) return [];
  const numberIn = (other: URL): number | undefined => {
    const [, start, number, end] = PATH_NUMBER.exec(other.pathname) ?? [];
    return start === before && end === after ? countIn(number) : undefined;
  };
  return [{ addressOf: (number) => Object.assign(new URL(url), { pathname: before + number + after }), numberIn }];
}

/** A whole number, or a text that is nothing but one. */
export function countIn(value: unknown): number | undefined {
  const isCount = (typeof value === 'string' || typeof value === 'number') && /^\d{1,9}$/.test(String(value));
  return isCount ? Number(value) : undefined;
}
