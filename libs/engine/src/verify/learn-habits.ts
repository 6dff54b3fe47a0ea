import type { Checks, JsonObject, Recipe, ToolDefinition } from '#recipes';
import { isFatal } from '../probe/prober.js';
import { differenceOf, statementOf } from '../runtime/faltering/messages.js';
import type { Usual } from '../runtime/doubts.js';
import { unfilteredOf } from '../runtime/kept-search/clearing.js';
import { listShapeOf, searchOf } from '../runtime/program.js';
import type { RunResult } from '../runtime/types.js';
import { withSession } from '../session/with-session.js';
import type { BuildContext } from '../spec/types.js';
import { unique } from '../values/text.js';

const MAX_MESSAGES = 40;
const SEARCHES_TRIED = 4;

type FirstPage = (input: JsonObject, recipe: Recipe) => Promise<RunResult | undefined>;

/** After each of two searches with different rows, a request without any search gets that one's. */
async function outlastsItsRequest(recipe: Recipe, inputs: JsonObject[], firstPageOf: FirstPage): Promise<boolean> {
  const unfiltered = unfilteredOf(recipe);
  const seen = new Set<string>();
  for (const input of unfiltered ? inputs.slice(0, SEARCHES_TRIED) : []) {
    const own = await firstPageOf(input, recipe);
    if (!own) continue;
    const rows = JSON.stringify(own.rows);
    if (JSON.stringify((await firstPageOf(input, unfiltered!))?.rows) !== rows) return false;
    if (seen.add(rows).size > 1) return true;
  }
  return false;
}

/** How the site's sound pages end, what it says where it has no rows, and whether it keeps a search in the session. */
export async function pageHabits(
  { site, origins, recipe }: ToolDefinition,
  [filled, ...others]: [JsonObject, ...JsonObject[]],
  empties: JsonObject[],
  { engine, network, signal, sessions }: BuildContext,
): Promise<Pick<Checks, 'empty' | 'closesPages' | 'keepsSearch'>> {
  const { searches } = engine.resources;
  // The calls that came before have followed the list's pages.
  let keepsSearch = searches.isKept(site, searchOf(recipe)) || undefined;
  const shape = listShapeOf(recipe);
  if (!shape || recipe.strategy === 'browser_script') return { keepsSearch };

  const usual: Usual = {};
  const firstPageOf = async (input: JsonObject, steps = recipe): Promise<RunResult | undefined> => {
    const options = { site, origins, network, signal, input, usual, maxPages: 1, fields: [] };
    try {
      return await withSession(sessions, (session) => engine.run(steps, { ...options, session }));
    } catch (error) {
      if (isFatal(error)) throw error;
      return undefined;
    }
  };
  if (sessions && !keepsSearch && (await outlastsItsRequest(recipe, [filled, ...others, ...empties], firstPageOf))) {
    keepsSearch = true;
    // The runs below then leave it cleared.
    searches.noteKept(site, searchOf(recipe));
  }
  const model = (await firstPageOf(filled))?.first;
  const keys: string[] = [];
  for (const input of model ? empties : []) {
    const { first, records } = (await firstPageOf(input)) ?? {};
    if (first && records === 0) keys.push(...statementOf(differenceOf(first, model!, shape)).map(({ key }) => key));
  }
  const empty = unique(keys).slice(0, MAX_MESSAGES).join(' ') || undefined;
  return { empty, closesPages: usual.closesPages, keepsSearch };
}
