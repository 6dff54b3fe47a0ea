import { collapse } from '#recipes';
import { FIRST_PAGE_SENTENCE } from './first-page-only.js';
import type { Task } from './task.js';

const BEFORE_INPUTS = ' Takes ';

/** The task as a sentence, the inputs, and what a call comes to. */
export function summaryOf({ text, isFirstPageOnly }: Task, inputs: string[], outcome: string): string {
  const does = collapse(text).replace(/[^.!?]$/, '$&.') + (isFirstPageOnly ? ` ${FIRST_PAGE_SENTENCE}` : '');
  return `${does}${BEFORE_INPUTS}${inputs.join(', ') || 'no input'}. ${outcome}.`;
}

/** A summary's own words, without the inputs, whose examples may quote rows. */
export function taskIn(summary: string): string {
  return summary.split(BEFORE_INPUTS)[0]!;
}
