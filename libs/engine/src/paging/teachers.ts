import type { JsonObject } from '#recipes';
import type { Trial } from '../probe/prober.js';
import type { Study } from '../probe/study.js';
import type { RowsShape } from '../probe/types.js';
import { cheapest } from '../values/text.js';
import { heldValues, longestFirst } from './rows.js';
import { turnsOn } from './turns.js';

/** A control this likely is most probably the pager. */
const LIKELY = 3.5;

/** The inputs whose served pages are likeliest to go on, if the example's, which comes first, may not. */
export function teachersOfPaging([example, ...others]: Trial[], shape: RowsShape, study: Study): JsonObject[] {
  const costOf = ({ pages, input }: Trial): number =>
    turnsOn(pages[0]!, shape, heldValues(input, study))[0]?.cost ?? 100;
  const ranked = cheapest(
    longestFirst(shape, others).map((trial) => ({ input: trial.input, cost: Math.floor(costOf(trial)) })),
  );
  const own = costOf(example!);
  if (own < LIKELY && Math.floor(own) <= (ranked[0]?.cost ?? own)) return [];
  return ranked.slice(0, 1).map(({ input }) => input);
}
