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

export const RELATIVE_WORDS: WordList = { en: 'that, which, who, whose, where, with, without' };

export const WIDENING: WordList = {
  en: `\\b(includ\\w+|(signed|logged)[ -]in|whatever|regardless)\\b,
    ^\\s*(both |whether )?open (and|or) closed( ones)?$`,
};

export const IDLE_WORDS: WordList = {
  en: `site, wiki, page, table, area, app, system, result, match, matching, found, current, now, complete, full,
    whole, public, existing, listed, shown, see, seen, box, text, word, type, into, place, execute, run, enter,
    suggest, please, me, be, been, was, were, there, can, do, does, keyword, term, expression, belong, belonging,
    across, contain, containing, but, leave, out, ones`,
};

export const NEGATIONS: WordList = {
  en: "\\b(not|no|non|never|without|except|exclud\\w+|leave out|skip|ignore|omit)\\b, n't\\b",
};

export const COMPARING_WORDS: WordList = {
  en: 'than, over, under, above, below, before, after, since, between, least, most',
};

export const PICKING_WORDS: WordList = {
  en: `\\b(only|top|first|last|latest|newest|oldest|\\w{4,}est|today|yesterday|tomorrow|this (week|month|year)|\\d+)\\b,
    "`,
};

export const PUT_AWAY_STATES: WordList = {
  en: 'closed, resolved, completed, done, archived, merged, cancelled, failed, deleted, expired, inactive',
};

export const ANY_STATE: WordList = { en: 'whatever, regardless' };

export const INPUT_MARKERS: WordList = { en: 'given, its' };

/** These open a remark in brackets that rules rows out. */
export const REFUSING_WORDS: WordList = { en: 'not, no, without, except, excluding' };

/** A remark in brackets that begins or ends with one of these narrows the rows. */
export const LIMITING_WORDS: WordList = { en: 'only' };

/** These begin a further clause, as in "open the shop and list the teas". */
export const CLAUSE_JOINERS: WordList = { en: 'and (?=\\w+ (?:the|all|every|each)\\b)' };
