import { type LookupStep, ToolError } from '#recipes';
import { escapeRegExp, isCutShort, unique } from '../../values/text.js';
import { excerpt, SiteRefusal } from '../failures.js';

/** Each label with the values that it stands for. */
export type Choices = Map<string, Set<string>>;

const HITS_SHOWN = 5;

export function loosely(label: string): string {
  return label.normalize().replace(/\s+/g, ' ').trim().toLowerCase();
}

/** Where a key may stand in a longer label, the strictest first. */
export const KEY_PLACES = ['start', 'end', 'word'] as const;
type KeyPlace = (typeof KEY_PLACES)[number];

/** A sign between two letters or digits does not end a word here: A-1 is not in. */
export function hasAsWords(label: string, key: string, place: KeyPlace): boolean {
  const [letter, sign] = [String.raw`[\p{L}\p{N}]`, '[-_./@]?'];
  const before = place === 'start' ? `(?<!${letter}.*)` : `(?<!${letter}${sign})`;
  const after = place === 'end' ? `(?!.*${letter})` : `(?!${sign}${letter})`;
  return new RegExp(`${before}${escapeRegExp(loosely(key))}${after}`, 'u').test(loosely(label));
}

/** The value of the one hit that is meant. `exact` are those whose label is the input. */
export function meantHit({ input, search }: LookupStep, given: string, hits: Choices, exact: string[]): string {
  const wanted = loosely(given);
  const labels = [...hits.keys()];
  const place = KEY_PLACES.find((each) => each === search);
  const fitting = labels.filter((label) => search === 'only' || (place && hasAsWords(label, given, place)));
  const [value, other] = exact.length > 0 ? exact : unique(fitting.flatMap((label) => [...hits.get(label)!]));
  if (value !== undefined && other === undefined) return value;

  const subject = `${input} ${JSON.stringify(excerpt(given, 80))}`;
  const mayBeMeant = (label: string): boolean =>
    place !== undefined || (isCutShort(label) && wanted.startsWith(loosely(label).replace(/\s*(…|\.\.\.)\]?$/, '')));
  if (value === undefined && !labels.some(mayBeMeant))
    throw new SiteRefusal('not_found', `the site's search finds no record with the ${subject}`);
  const shown = (fitting.length > 0 ? fitting : labels)
    .slice(0, HITS_SHOWN)
    .map((label) => JSON.stringify(excerpt(label, 80)));
  const among = exact.length > 0 || search === 'only' ? '' : `, among them ${shown.join(', ')}`;
  const finds = value === undefined ? 'only other records' : 'several records';
  throw new ToolError('invalid_input', `${subject} does not name one record: the site's search finds ${finds}${among}`);
}
