import pLimit from 'p-limit';
import { ToolError, type JsonObject, type Page, type Recipe, type ToolDefinition } from '#recipes';
import type { Exchange } from '../net/types.js';
import { outcomeOfFailure, ROWS_COMPARED, type Outcome } from '../probe/calls.js';
import { withSession } from '../session/with-session.js';
import type { BuildContext } from '../spec/types.js';

/** What the browser showed for an input, and what its recipe read there. */
export interface Showing extends Outcome {
  pages: Page[];
  exchanges: Exchange[];
}

/** With `isAfresh`, a new visit takes the place of the one that was kept. */
export type Witness = (input: JsonObject, options?: { isAfresh: boolean }) => Promise<Showing>;

const TABS_AT_ONCE = 2;

/** Runs a browser's recipe once for each input, and keeps the pages that it drew. */
export function witnessOf(
  tool: ToolDefinition,
  recipe: Recipe,
  { engine, network, sessions, signal }: BuildContext,
): Witness {
  const { site, origins } = tool;
  const isList = tool.outputSchema.type === 'array';
  const show: Witness = async (input) => {
    try {
      const { rows, hasMore, requests, pages, exchanges } = await withSession(sessions, (session) =>
        engine.run(recipe, {
          site,
          origins,
          network,
          session,
          signal,
          input,
          limit: ROWS_COMPARED,
          series: recipe,
          record: true,
        }),
      );
      if (!isList && rows.length > 1)
        throw new ToolError('recipe_failed', 'the recipe found several records instead of one');
      return { rows, hasMore, requests, pages, exchanges };
    } catch (error) {
      return { ...outcomeOfFailure(error, signal), pages: [], exchanges: [] };
    }
  };
  const inTurn = pLimit(TABS_AT_ONCE);
  const showings = new Map<string, Promise<Showing>>();
  return (input, options) => {
    const key = JSON.stringify(input);
    if (options?.isAfresh || !showings.has(key)) showings.set(key, inTurn(show, input));
    return showings.get(key)!;
  };
}
