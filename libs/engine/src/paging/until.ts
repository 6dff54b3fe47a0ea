import { compileUntil, type Json } from '#recipes';
import { containing } from '../lexicon/match.js';
import { END_HINTS } from '../lexicon/paging.js';
import { envelopeOf, lastName, pathOf, type Leaf } from '../page/json-leaves.js';
import { cheapest, unique } from '../values/text.js';

const HINTS_AT_END = containing(END_HINTS);
const UNNAMED = 3;

/** The pages of one list as JSON, in order. */
export interface Series {
  pages: Json[];
  isComplete: boolean;
}

/** A test that is true on every last page seen and on no other. */
export function learnUntil(seen: Series[]): string | undefined {
  const longest = seen.toSorted((a, b) => b.pages.length - a.pages.length)[0];
  if (!longest || longest.pages.length < 2) return undefined;
  const [first, second] = [envelopeOf(longest.pages[0]!), envelopeOf(longest.pages[1]!)];
  const later = ({ keys }: Leaf): Json | undefined => second.find((leaf) => pathOf(leaf.keys) === pathOf(keys))?.value;
  const priceOf = ({ keys }: Leaf): number => (HINTS_AT_END.test(lastName(keys)) ? 0 : UNNAMED);
  const numbers = first.filter(({ value }) => typeof value === 'number');
  const tests = [
    ...first.map((leaf) => ({
      test: `${pathOf(leaf.keys)} == ${typeof leaf.value === 'boolean' ? !leaf.value : null}`,
      cost: (typeof leaf.value === 'boolean' ? 0 : 2) + priceOf(leaf),
    })),
    ...numbers
      .filter((counter) => later(counter) === (counter.value as number) + 1)
      .flatMap((counter) =>
        numbers
          .filter((limit) => later(limit) === limit.value)
          .map((limit) => ({ test: `${pathOf(counter.keys)} >= ${pathOf(limit.keys)}`, cost: 1 + priceOf(limit) })),
      ),
  ];
  // Lists of one length would let "this is not the first page" or a constant pass for the end.
  const lengths = unique(seen.flatMap(({ pages, isComplete }) => (isComplete ? pages.length : [])));
  const isTelling = lengths.length > 1 || (lengths.length === 1 && longest.pages.length > lengths[0]!);
  return cheapest(tests).find(({ test, cost }) => {
    if (cost >= UNNAMED && !isTelling) return false;
    try {
      const isLast = compileUntil(test);
      return seen.every(({ pages, isComplete }) =>
        pages.every((page, at) => isLast(page) === (isComplete && at === pages.length - 1)),
      );
    } catch {
      return false;
    }
  })?.test;
}
