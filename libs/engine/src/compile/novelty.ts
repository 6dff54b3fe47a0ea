import type { JsonObject } from '#recipes';
import { shownElements } from '../page/dom.js';
import type { Trial } from '../probe/prober.js';
import type { RowsShape } from '../probe/types.js';
import { placesIn } from '../solve/locate.js';
import { cheapest } from '../values/text.js';
import type { PlainSurvey } from './routes/plain-survey.js';

const MOST_INPUTS = 2;

function kindsIn({ pages }: Trial, shape: RowsShape): Set<string> {
  const rows = placesIn(shape, pages).flatMap(({ nodes }) => nodes ?? []);
  return new Set(shownElements(rows).map(({ name, attribs }) => `${name} ${attribs.class?.replace(/\d+/g, '')}`));
}

/** A script replaces something in the served rows, so a question about them would be about what nobody sees. */
export function isRedrawn({ firstPages, layouts }: PlainSurvey, shown: Trial[]): boolean {
  const { shape } = layouts[0]!;
  return shown.some((trial) => {
    const served = firstPages.find(({ input }) => input === trial.input);
    const drawn = kindsIn(trial, shape);
    return served && drawn.size > 0 && [...kindsIn(served, shape)].some((kind) => !drawn.has(kind));
  });
}

/**
 * Inputs whose rows have kinds of element that the example's lack. A stylesheet may hide those, or a script replace
 * them, and only the browser can tell.
 */
export function inputsWithOddRows([example, ...others]: Trial[], shape: RowsShape): JsonObject[] {
  const known = kindsIn(example!, shape);
  const trials = others.map((trial) => ({ input: trial.input, kinds: [...kindsIn(trial, shape)] }));
  const picked: JsonObject[] = [];
  while (picked.length < MOST_INPUTS) {
    const [best] = cheapest(
      trials.map((each) => ({ ...each, cost: -each.kinds.filter((kind) => !known.has(kind)).length })),
    );
    if (!best?.cost) break;
    picked.push(best.input);
    for (const kind of best.kinds) known.add(kind);
  }
  return picked;
}
