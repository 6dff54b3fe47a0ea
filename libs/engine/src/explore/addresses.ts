import { queryOf } from '#recipes';
import { isPagingName } from '../lexicon/parameters.js';
import { segmentsOf } from '../net/safety.js';
import { templateOfText } from '../request/placing.js';
import { sameText } from '../values/text.js';

/** The path's segments and the query's `name=value` pairs, and those of a route in the fragment. */
export function piecesOf(address: string): string[] {
  const url = new URL(address);
  const [route = '', routeQuery] = url.hash.slice(1).split('?');
  const pairs = [...queryOf(url), ...new URLSearchParams(routeQuery)].filter(([, value]) => value !== '');
  return [...segmentsOf(url.pathname), ...segmentsOf(route), ...pairs.map(([name, value]) => `${name}=${value}`)];
}

export function valueOf(piece: string): string {
  return piece.slice(piece.indexOf('=') + 1);
}

export function holdsWord(text: string, word: string): boolean {
  return templateOfText(text.toLowerCase(), [{ placeholder: '', sent: word.toLowerCase() }]).placed.length > 0;
}

/** Whether the address has the value as a part of its own, or inside one. */
export function spelling(address: string, value: string): 'whole' | 'inside' | undefined {
  const values = piecesOf(address).flatMap((piece) =>
    isPagingName(piece.split('=')[0]!) && /^\d+$/.test(value) && piece.includes('=') ? [] : valueOf(piece),
  );
  const isAcrossSegments = value.includes('/') && `/${values.join('/')}/`.includes(`/${value}/`);
  if (isAcrossSegments || values.some((each) => [value, value.replaceAll(' ', '_')].some((own) => sameText(each, own))))
    return 'whole';
  return value.length > 1 && values.some((each) => holdsWord(each, value)) ? 'inside' : undefined;
}

/** The address has the value as a part of its own, but for case, accents and what stands between its words. */
export function isSlugIn(address: string, value: string): boolean {
  const lettersOf = (text: string): string =>
    text
      .normalize('NFD')
      .replace(/[^\p{L}\p{N}]/gu, '')
      .toLowerCase();
  return /\p{L}/u.test(value) && piecesOf(address).some((piece) => lettersOf(valueOf(piece)) === lettersOf(value));
}

/** The same page with another query: a filter, an order or a further page. */
export function isSamePath(a: URL, b: URL): boolean {
  return a.pathname.replace(/\/$/, '') === b.pathname.replace(/\/$/, '');
}
