import { anyOf } from '../lexicon/match.js';
import { FIRST_PAGE_ONLY } from '../lexicon/tasks.js';

/** It must be the task's whole last sentence, so that "not only the first page" cannot cut a list short. */
const ENDING = new RegExp(`(?<=[.!?;])\\s{1,3}${anyOf(FIRST_PAGE_ONLY)}\\.?\\s*$`, 'i');

export const FIRST_PAGE_SENTENCE = 'First page only.';

/** The task without that wish, which says nothing of which rows are meant. */
export function readFirstPageOnly(task: string): { text: string; isFirstPageOnly?: true } {
  return ENDING.test(task) ? { text: task.replace(ENDING, ''), isFirstPageOnly: true } : { text: task };
}
