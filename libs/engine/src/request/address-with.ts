import { joinQuery, splitQuery } from '#recipes';
import type { Part } from './shape.js';

/** The address with some parts written otherwise or left out. The others keep their spelling, which may be in another character set. */
export function addressWith(address: string, changes: Iterable<[Pick<Part, 'place' | 'name'>, string | null]>): string {
  const url = new URL(address);
  const setting = (place: Part['place'], name: string): string | null | undefined =>
    [...changes].find(([part]) => part.place === place && part.name === name)?.[1];
  const segments = url.pathname
    .slice(1)
    .split('/')
    .flatMap((segment, at) => {
      const value = setting('path', String(at));
      return value === null ? [] : (value ?? segment);
    });
  const pairs = splitQuery(url.search.slice(1)).flatMap((pair) => {
    const value = setting('query', [...new URLSearchParams(pair.text).keys()][0] ?? '');
    return value === null ? [] : value === undefined ? pair : { ...pair, text: pair.text.replace(/=.*/, `=${value}`) };
  });
  return Object.assign(url, { pathname: `/${segments.join('/')}`, search: joinQuery(pairs) }).href;
}
