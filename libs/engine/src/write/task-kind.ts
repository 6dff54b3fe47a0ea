import type { WordList } from '../lexicon/entries.js';
import { anyOf } from '../lexicon/match.js';
import { CREATING_VERBS, DESTROYING_VERBS, EDITING_VERBS } from '../lexicon/write-forms.js';

function beginningWith(verbs: WordList): RegExp {
  return new RegExp(`^(?:[^.,]{0,40}, )?\\W*(permanently )?(${anyOf(verbs)})\\b`, 'i');
}

/** What a task's first verb says that it does. */
export const CREATES = beginningWith(CREATING_VERBS);
export const EDITS = beginningWith(EDITING_VERBS);
export const DESTROYS = beginningWith(DESTROYING_VERBS);
