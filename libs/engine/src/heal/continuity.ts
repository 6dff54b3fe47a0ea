import type { JsonObject, Row } from '#recipes';
import { quote, type Caller } from '../probe/calls.js';
import { sameValue, valueKey } from '../values/compare.js';
import { isBlank } from '../values/text.js';
import { inputKey, type Memories } from './memories.js';
import type { GoodResult } from './types.js';

const INPUTS_COMPARED = 5;
const ROWS_COMPARED = 60;
const PAIRS_TO_JUDGE = 3;
const CHANGED_SHARE = { named: 0.75, renamed: 0.4 };

function wellKnown({ all }: Memories): GoodResult[] {
  return all.filter(({ rows }) => rows.length > 0).slice(0, INPUTS_COMPARED);
}

/** Each old row with the new one that alone has its key. */
function pairsOf(old: Row[], now: Row[], key: string): [Row, Row][] {
  const withKeyOf = (row: Row, rows: Row[]): Row[] =>
    rows.filter((other) => valueKey(other[key]) === valueKey(row[key]));
  return old.flatMap((row): [Row, Row][] => {
    const twins = withKeyOf(row, now);
    return !isBlank(row[key]) && twins.length === 1 && withKeyOf(row, old).length === 1 ? [[row, twins[0]!]] : [];
  });
}

/**
 * How a tool's results contradict the old ones, if they do: a field that too many surviving rows now have otherwise.
 * Fewer changes are believed of one that is `renamed`, which may be a lookalike that often has the same value.
 */
export async function contradiction(
  call: Caller,
  memories: Memories,
  fields: string[],
  renamed: string[] = [],
): Promise<string | undefined> {
  const pairs: [Row, Row][] = [];
  for (const { input, rows } of wellKnown(memories)) {
    pairs.push(...pairsOf(rows, (await call(input, ROWS_COMPARED)).rows, memories.keys[0]!));
  }
  for (const field of fields) {
    const tolerated = renamed.includes(field) ? CHANGED_SHARE.renamed : CHANGED_SHARE.named;
    // Rows that lacked the field are judged apart: a reader that slips is wrong for them alone.
    for (const wasBlank of [false, true]) {
      const alike = pairs.filter(([old, now]) => Object.hasOwn(now, field) && isBlank(old[field]) === wasBlank);
      const changed = alike.filter(([old, now]) => !sameValue(old[field], now[field]));
      if (changed.length < Math.max(PAIRS_TO_JUDGE, alike.length * (wasBlank ? CHANGED_SHARE.named : tolerated)))
        continue;
      const [old, now] = changed[0]!;
      return `"${field}" differs in ${changed.length} of ${alike.length} old rows: ${quote(old)} is now ${quote(now)}`;
    }
  }
  return undefined;
}

/** New rows come at one end of a list. Many among the old ones are those that a filter used to leave out. */
export async function widening(call: Caller, memories: Memories): Promise<string | undefined> {
  for (const { input, rows } of wellKnown(memories)) {
    const now = (await call(input, ROWS_COMPARED)).rows;
    const places = pairsOf(rows, now, memories.keys[0]!).map(([, row]) => now.indexOf(row));
    const strangers = Math.max(...places) - Math.min(...places) + 1 - places.length;
    if (places.length > PAIRS_TO_JUDGE && strangers * 3 >= places.length) {
      return `for ${quote(input)} it has ${strangers} other rows among ${places.length} old ones, as if a filter were lost`;
    }
  }
  return undefined;
}

/** One input may be beyond any recipe. A tool that fails for half of those that it is known by fits its sample alone. */
export async function narrowness(call: Caller, { all }: Memories, example: JsonObject): Promise<string | undefined> {
  const others = all.filter(({ input }) => inputKey(input) !== inputKey(example)).slice(0, INPUTS_COMPARED);
  const failures: string[] = [];
  for (const { input } of others) {
    const { error } = await call(input, ROWS_COMPARED);
    if (error?.code === 'recipe_failed') failures.push(`for ${quote(input)}, it fails: ${error.message}`);
  }
  return failures.length * 2 >= others.length ? failures[0] : undefined;
}
