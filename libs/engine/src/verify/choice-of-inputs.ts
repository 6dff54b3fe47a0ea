import type { JsonObject } from '#recipes';
import type { Outcome } from '../probe/calls.js';
import { variedInput } from '../spec/inputs.js';
import { asText, scalarsOf, unique } from '../values/text.js';

export interface Trial {
  input: JsonObject;
  outcome: Outcome;
}

const COMPARED = 2;
/** A browser turns pages slowly, so a list of a few pages is preferred to one of many. */
const COMFORTABLE_REQUESTS = 5;

/** In turns from each input, so that all of them are varied. */
export function inTurns(inputs: JsonObject[], example: JsonObject): JsonObject[] {
  const turn = (input: JsonObject): number =>
    inputs.filter((other) => variedInput(other, example) === variedInput(input, example)).indexOf(input);
  return inputs.toSorted((a, b) => turn(a) - turn(b));
}

function signsIn({ rows }: Outcome): string[] {
  return unique(
    JSON.stringify(rows.map((row) => scalarsOf(row).map(asText).join(' ')))
      .slice(2, -2)
      .match(/[^\p{L}\p{N}\s",]/gu) ?? [],
  );
}

/** The trials that are worth a visit of the browser: several pages, awkward inputs, and values unlike the example's. */
export function worthComparing(trials: Trial[], example: Trial): Trial[] {
  const usual = new Set(signsIn(example.outcome));
  const worth = ({ input, outcome }: Trial): number =>
    (outcome.hasMore ? -10 : 0) +
    (outcome.requests <= COMFORTABLE_REQUESTS ? outcome.requests : -outcome.requests / 10) +
    (/[^ -~]|[&/]/.test(JSON.stringify(input)) ? 1.5 : 0) +
    Math.min(2, signsIn(outcome).filter((sign) => !usual.has(sign)).length) +
    outcome.rows.length / 1000;
  const ranked = trials.filter(({ outcome }) => outcome.rows.length > 0).sort((a, b) => worth(b) - worth(a));
  const oneEach = unique(ranked, ({ input }) => variedInput(input, example.input));
  // An empty answer for a real value is the easiest one to get wrong.
  const empty = trials.find(({ outcome }) => outcome.rows.length === 0 && !outcome.error && !outcome.isUnproved);
  return [...unique([...oneEach, ...ranked]).slice(0, Math.max(COMPARED, oneEach.length)), ...(empty ? [empty] : [])];
}
