import { collapse } from '#recipes';
import { withWord } from '../../lexicon/match.js';
import { BAD_NEWS, GOOD_NEWS } from '../../lexicon/outcomes.js';

const BAD = new RegExp(withWord(BAD_NEWS), 'giu');
const GOOD = new RegExp(withWord(GOOD_NEWS), 'giu');
const READ_LENGTH = 2000;

export type Tone = 'good' | 'bad' | 'mixed' | 'none';

/** How a site's message sounds. It may quote the input, which can have any words. */
export function toneOf(message: string, values: readonly string[]): Tone {
  const [text, quotes] = [collapse(message), values.map((value) => collapse(value))];
  const own = quotes.reduce((rest, value) => rest.replaceAll(value, ' '), text).slice(0, READ_LENGTH);
  const withoutBad = own.replace(BAD, ' ');
  // A value that is not there whole may be there in part.
  const echoed = quotes.flatMap((value) => (text.includes(value) ? [] : (value.toLowerCase().match(GOOD) ?? [])));
  const isGood = (withoutBad.toLowerCase().match(GOOD) ?? []).some((word) => !echoed.includes(word));
  if (withoutBad === own) return isGood ? 'good' : 'none';
  return isGood ? 'mixed' : 'bad';
}

/** Letters and digits alone, since a site may render quotes, dashes and markup in its own way. */
export function essence(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '');
}

const MIN_MARK_LENGTH = 4;
const MAX_MARK_LENGTH = 40;

/** The beginnings of those values that are unlikely to appear on a page by chance. */
export function marksOf(values: readonly string[]): string[] {
  return values
    .map((value) => essence(value).slice(0, MAX_MARK_LENGTH))
    .filter((mark) => mark.length >= MIN_MARK_LENGTH && /\p{L}/u.test(mark));
}
