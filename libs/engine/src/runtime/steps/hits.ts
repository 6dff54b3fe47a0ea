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

export const SIDES = ['before', 'after'] as const;
export type Neighbours = Pick<LookupStep, (typeof SIDES)[number]>;

/** A sign between two letters or digits does not end a word here: A-1 is not in. */
export function hasAsWords(label: string, key: string, place: KeyPlace): boolean {
  const [letter, sign] = [String.raw`[\p{L}\p{N}]`, '[-_./@]?'];
  const before = place === 'start' ? `(?<!${letter}.*)` : `(?<!${letter}${sign})`;
  const after = place === 'end' ? `(?!.*${letter})` : `(?!${sign}${letter})`;
  return new RegExp(`${before}${escapeRegExp(loosely(key))}${after}`, 'u').test(loosely(label));
}

/** A label in words, numbers and signs. */
export function tokensOf(label: string): string[] {
  return loosely(label).match(/\p{L}+|\p{N}+|\S/gu) ?? [];
}

/** What stands right before and after a key, wherever a label has it. */
export function neighboursIn(label: string, key: string): Neighbours[] {
  const [tokens, own] = [tokensOf(label), tokensOf(key)];
  return tokens.flatMap((_, at) =>
    own.every((token, offset) => tokens[at + offset] === token)
      ? { before: tokens[at - 1], after: tokens[at + own.length] }
      : [],
  );
}

/** The label has the marks of a hit's own key, and this key stands elsewhere. */
function onlyMentions(label: string, key: string, marks: Neighbours): boolean {
  const sides = SIDES.filter((side) => marks[side] !== undefined && tokensOf(label).includes(marks[side]));
  return sides.length > 0 && !neighboursIn(label, key).some((at) => sides.every((side) => at[side] === marks[side]));
}

/** The label has another key that differs from this one in its numbers alone, and either may be its own. */
function hasRival(label: string, key: string): boolean {
  const alike = new RegExp(escapeRegExp(loosely(key)).replace(/\d+/g, '\\d+'), 'gu');
  const isRival = (other: string): boolean => other !== loosely(key) && hasAsWords(label, other, 'word');
  return /\p{L}/u.test(key) && (loosely(label).match(alike) ?? []).some(isRival);
}

/** The value of the one hit that is meant. `exact` are those whose label is the input. */
export function meantHit(step: LookupStep, given: string, hits: Choices, exact: string[]): string {
  const { input, search } = step;
  const wanted = loosely(given);
  const labels = [...hits.keys()];
  const place = KEY_PLACES.find((each) => each === search);
  const fitting = labels.filter(
    (label) => search === 'only' || (place && hasAsWords(label, given, place) && !onlyMentions(label, given, step)),
  );
  const [value, other] = exact.length > 0 ? exact : unique(fitting.flatMap((label) => [...hits.get(label)!]));
  const isUnmarked = exact.length === 0 && search === 'word' && !step.before && !step.after;
  const isInDoubt = isUnmarked && fitting.every((label) => hasRival(label, given));
  if (value !== undefined && other === undefined && !isInDoubt) return value;

  const subject = `${input} ${JSON.stringify(excerpt(given, 80))}`;
  const mayBeMeant = (label: string): boolean =>
    place !== undefined || (isCutShort(label) && wanted.startsWith(loosely(label).replace(/\s*(…|\.\.\.)\]?$/, '')));
  if (value === undefined && !labels.some(mayBeMeant))
    throw new SiteRefusal('not_found', `the site's search finds no record with the ${subject}`);
  const shown = (fitting.length > 0 ? fitting : labels)
    .slice(0, HITS_SHOWN)
    .map((label) => JSON.stringify(excerpt(label, 80)));
  const among = exact.length > 0 || search === 'only' ? '' : `, among them ${shown.join(', ')}`;
  const finds =
    value === undefined
      ? 'only other records'
      : other === undefined
        ? 'a record that may only mention it'
        : 'several records';
  throw new ToolError('invalid_input', `${subject} does not name one record: the site's search finds ${finds}${among}`);
}
