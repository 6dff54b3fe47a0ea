import { ToolError } from './errors.js';

// A step is about one node looked at, or two characters of text put together.
const LEAST_STEPS = 5_000_000;
const STEPS_A_CHARACTER = 20;
const MOST_STEPS = 40_000_000;

/** Reading never waits, so one counter serves the process. In a variable, each new count would be a new object. */
const steps = { left: Infinity, allowed: 0 };

/**
 * Bounds the steps that `read` takes on a page of that many characters, unless it is part of a reading that is bounded
 * already. A small page can make a harmless selector cost hours, during which its process would serve nobody.
 * `read` gets `given`, which spares each cell of a list a function of its own.
 */
export function withBoundedEffort<T, Given>(read: (given: Given) => T, pageLength = Infinity, given?: Given): T {
  if (steps.left !== Infinity) return read(given!);
  steps.left = steps.allowed = Math.min(LEAST_STEPS + STEPS_A_CHARACTER * pageLength, MOST_STEPS);
  try {
    return read(given!);
  } finally {
    steps.left = Infinity;
  }
}

export function spend(count: number): void {
  if ((steps.left -= count) >= 0) return;
  throw new ToolError('limit_exceeded', `reading the page takes more than the limit of ${steps.allowed} steps`);
}

export function spendOnText(text: string): void {
  spend(text.length / 2);
}
