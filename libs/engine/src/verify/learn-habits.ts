import type { Checks, JsonObject, ToolDefinition } from '#recipes';
import { isFatal } from '../probe/prober.js';
import { differenceOf, statementOf } from '../runtime/faltering/messages.js';
import type { Usual } from '../runtime/faltering/types.js';
import { listShapeOf, searchOf } from '../runtime/program.js';
import type { RunResult } from '../runtime/types.js';
import { withSession } from '../session/with-session.js';
import type { BuildContext } from '../spec/types.js';
import { unique } from '../values/text.js';

const MAX_MESSAGES = 40;

/** How the site's sound pages end, what it says where it has no rows, and whether it keeps a search in the session. */
export async function pageHabits(
  { site, origins, recipe }: ToolDefinition,
  filled: JsonObject,
  empties: JsonObject[],
  { engine, network, signal, sessions }: BuildContext,
): Promise<Pick<Checks, 'empty' | 'closesPages' | 'keepsSearch'>> {
  // The calls that came before have followed the list's pages.
  const keepsSearch = engine.resources.searches.isKept(searchOf(site, recipe)) || undefined;
  const shape = listShapeOf(recipe);
  if (!shape || recipe.strategy === 'browser_script') return { keepsSearch };

  const usual: Usual = {};
  const firstPageOf = async (input: JsonObject): Promise<RunResult | undefined> => {
    const options = { site, origins, network, signal, input, usual, maxPages: 1, fields: [] };
    try {
      return await withSession(sessions, (session) => engine.run(recipe, { ...options, session }));
    } catch (error) {
      if (isFatal(error)) throw error;
      return undefined;
    }
  };
  const model = (await firstPageOf(filled))?.first;
  const keys: string[] = [];
  for (const input of model ? empties : []) {
    const { first, records } = (await firstPageOf(input)) ?? {};
    if (first && records === 0) keys.push(...statementOf(differenceOf(first, model!, shape)).map(({ key }) => key));
  }
  const empty = unique(keys).slice(0, MAX_MESSAGES).join(' ') || undefined;
  return { empty, closesPages: usual.closesPages, keepsSearch };
}
