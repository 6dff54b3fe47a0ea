import { ToolError } from './errors.js';

// A step is about one node looked at, or two characters of text put together.
const LEAST_STEPS = 5_000_000;
const STEPS_A_CHARACTER = 20;
const MOST_STEPS = 40_000_000;

/** Reading never waits, so one counter serves the process. */
let stepsLeft = Infinity;
let allowance = 0;

/**
 * Bounds the steps that `read` takes on a page of that many characters, unless it is part of a reading that is bounded
 * already. A small page can make a harmless selector cost hours, during which its process would serve nobody.
 */
export function withBoundedEffort<T>(read: () => T, pageLength = Infinity): T {
  if (stepsLeft !== Infinity) return read();
  stepsLeft = allowance = Math.min(LEAST_STEPS + STEPS_A_CHARACTER * pageLength, MOST_STEPS);
  try {
    return read();
  } finally {
    stepsLeft = Infinity;
  }
}

export function spend(steps: number): void {
  if ((stepsLeft -= steps) >= 0) return;
  throw new ToolError('limit_exceeded', `reading the page takes more than the limit of ${allowance} steps`);
}

export function spendOnText(text: string): void {
  spend(text.length / 2);
}
