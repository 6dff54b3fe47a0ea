import { ASKS_FOR_EXPORT, ASKS_FOR_FEED } from '../lexicon/exports.js';
import { withWord } from '../lexicon/match.js';
import type { Task } from './task.js';

/** The source that the task names, if it names one. */
export function exportAskedFor({ text }: Task): 'feed' | 'file' | undefined {
  if (withWord(ASKS_FOR_FEED).test(text)) return 'feed';
  return withWord(ASKS_FOR_EXPORT).test(text) ? 'file' : undefined;
}
