import type { JsonObject, Row, ToolDefinition } from '#recipes';
import { type Caller, quote } from '../probe/calls.js';
import { isFatal } from '../probe/prober.js';
import { isUsualPageSize } from '../runtime/checks/values.js';
import { BrokenOff } from '../runtime/failures.js';
import { listShapeOf } from '../runtime/program.js';
import { rowsOn } from '../runtime/onward/signs.js';
import type { RunResult } from '../runtime/types.js';
import { withSession } from '../session/with-session.js';
import { isPaged } from '../spec/definition.js';
import type { BuildContext } from '../spec/types.js';
import { valueKey } from '../values/compare.js';
import { unique } from '../values/text.js';
import { goodResultOf } from './good-result.js';
import { inputKey, type Memories } from './memories.js';
import type { GoodResult, HealRequest } from './types.js';

const LISTS_COMPARED = 3;
const ROWS_COMPARED = 1000;

/** What the old version gave for an input, and what the new one gives. */
interface Pair {
  old: Required<GoodResult>;
  now: RunResult;
}

/** Undefined for any failure but a list that breaks off: the other tests of a repair judge those. */
async function readList(
  { site, origins, recipe, checks }: ToolDefinition,
  input: JsonObject,
  limit: number,
  { engine, network, signal, sessions }: BuildContext,
): Promise<RunResult | BrokenOff | undefined> {
  const usual = { pageSize: checks?.page?.size, closesPages: checks?.closesPages };
  const options = { site, origins, network, signal, input, usual, fields: [], limit: Math.min(limit, ROWS_COMPARED) };
  try {
    return await withSession(sessions, (session) => engine.run(recipe, { ...options, session, series: recipe }));
  } catch (error) {
    signal.throwIfAborted();
    if (isFatal(error)) throw error;
    return error instanceof BrokenOff ? error : undefined;
  }
}

/** The longest lists that the tool is known to have given. */
function longestLists({ all }: Memories): Required<GoodResult>[] {
  return all
    .filter(({ rows }) => rows.length > 0)
    .map(({ input, rows, end }) => ({ input, rows, end: end ?? goodResultOf(input, rows).end }))
    .sort((a, b) => b.end.count - a.end.count)
    .slice(0, LISTS_COMPARED);
}

/** Where the old version breaks off in a list that the site shows to go on, the new one must get further. */
async function stopsWhereOldBroke(
  { tool: old, failure, results }: HealRequest,
  tool: ToolDefinition,
  context: BuildContext,
): Promise<string | undefined> {
  if (!isPaged(old.recipe)) return undefined;
  const longer = old.checks?.page?.longer[0] ?? old.examples[0];
  for (const input of unique(
    [failure?.input, longer].filter((each) => each !== undefined),
    inputKey,
  )) {
    const broken = await readList(old, input, ROWS_COMPARED, context);
    if (!(broken instanceof BrokenOff)) continue;
    const now = await readList(tool, input, broken.progress.records + 1, context);
    if (now instanceof BrokenOff) return `for ${quote(input)}, it breaks off too: ${now.message}`;
    if (!now || now.hasMore || now.isEndShown || broken.isPassedBy({ ...now, rows: now.rows.length })) continue;
    const hadNoMore = results.some(
      (each) => inputKey(each.input) === inputKey(input) && each.end?.count === now.rows.length,
    );
    if (!hadNoMore)
      return `for ${quote(input)} it gives ${now.rows.length} rows of a list that the site shows to go on`;
  }
  return undefined;
}

/** Whether the new list is the start of the old one, and ends where a page might. Rows that have left it explain less. */
function isCut({ old, now }: Pair, pairs: Pair[], tools: ToolDefinition[], { keys }: Memories): boolean {
  const { length } = now.rows;
  if (now.hasMore || now.isEndShown || length >= old.end.count) return false;
  const shape = listShapeOf(tools[1]!.recipe);
  const hasLongerPage = ({ now: { first } }: Pair): boolean =>
    !!first && !!shape && rowsOn(first.page, shape).length > now.records;
  if (now.pagesWithRows === 1 && pairs.some(hasLongerPage)) return false;
  if (!tools.some(({ recipe }) => isPaged(recipe)) && !isUsualPageSize(now.records)) return false;

  const key = keys.find((field) => Object.hasOwn(now.rows[0]!, field))!;
  const present = new Set(now.rows.map((row) => valueKey(row[key])));
  const isMostlyThere = (rows: Row[]): boolean =>
    rows.filter((row) => present.has(valueKey(row[key]))).length * 2 > rows.length;
  if (isMostlyThere(old.end.rows)) return false;
  const endsAlike = (other: Pair): boolean =>
    other.now !== now && other.now.rows.length === length && other.old.end.count > length;
  return isMostlyThere(old.rows.slice(0, length)) || pairs.some(endsAlike);
}

/** How a repair gives less than the old version did, unless the site is seen to have less. */
export async function shrinkage(
  request: HealRequest,
  tool: ToolDefinition,
  memories: Memories,
  call: Caller,
  context: BuildContext,
): Promise<string | undefined> {
  if (tool.outputSchema.type !== 'array') return undefined;
  const pairs: Pair[] = [];
  for (const old of longestLists(memories)) {
    const now = await readList(tool, old.input, old.end.count, context);
    if (now instanceof BrokenOff) return `for ${quote(old.input)}, it breaks off: ${now.message}`;
    if (now?.rows.length) pairs.push({ old, now });
    // A call tells the site's own empty state from a notice.
    const error = now?.rows.length === 0 ? (await call(old.input, 1)).error : undefined;
    if (error) return `for ${quote(old.input)}, which had rows, it fails: ${error.message}`;
  }
  const cut = pairs.find((pair) => isCut(pair, pairs, [request.tool, tool], memories));
  if (!cut) return stopsWhereOldBroke(request, tool, context);
  const { old, now } = cut;
  return `for ${quote(old.input)} it gives ${now.rows.length} rows where there were ${old.end.count}, and nothing shows that the others are gone`;
}
