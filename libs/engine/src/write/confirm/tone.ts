import { withWord } from '../../lexicon/match.js';
import { BAD_NEWS, GOOD_NEWS } from '../../lexicon/outcomes.js';

const BAD = new RegExp(withWord(BAD_NEWS), 'giu');
const READ_LENGTH = 2000;

export type Tone = 'good' | 'bad' | 'mixed' | 'none';

/** How a site's message sounds. It may quote the input, which can have any words. */
export function toneOf(message: string, values: readonly string[]): Tone {
  const own = values.reduce((rest, value) => rest.replaceAll(value, ' '), message).slice(0, READ_LENGTH);
  const withoutBad = own.replace(BAD, ' ');
  const isGood = withWord(GOOD_NEWS).test(withoutBad);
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
