import type { WordList } from './entries.js';

/** The words before the amount of a comparison. */
export const BOUNDS: Record<'at_least' | 'at_most' | 'above' | 'below', WordList> = {
  at_least: { en: 'at least, (no|not) (less|fewer) than, a minimum of' },
  at_most: { en: 'at most, up to, (no|not) more than, a maximum of' },
  above: { en: '(more|greater|higher|larger|bigger|longer|heavier) than, over, above' },
  below: { en: '(less|fewer|lower|smaller|shorter|lighter|cheaper) than, under, below' },
};

/** A part with one of these leaves rows out, whatever the page shows. */
export const RESTRICTIONS: WordList = {
  en: `only, (top|first|last|latest|newest|oldest) \\d+, \\d+ (\\w+est|most), (before|after|since|between) \\S*\\d\\S*,
    this (week|month|year)`,
};

/** Before a state that the rows must be in. */
export const STATE_OPENERS: WordList = { en: '(that|which|who) (is|are)' };

/** Before a name that the rows must have. */
export const NAME_OPENERS: WordList = { en: 'from, by, in, at, for, to' };
