import { randomInt } from 'node:crypto';
import type { Recipe, ToolDefinition } from '#recipes';
import { keptValuesOf } from '../../session/kept-values.js';
import type { BuildContext, BuildRequest, Draft } from '../../spec/types.js';
import { constantsOf, withReplaced } from './constants.js';
import { Evidence, type Standing } from './evidence.js';

const REFUSAL =
  "it would hold a value that belongs to the login. If the value is fixed, add it to the login's headers, or build without a login";

function recipesOf({ recipe, fallback }: ToolDefinition): Recipe[] {
  return fallback ? [recipe, fallback] : [recipe];
}

/** `names` has the session's name for each value. */
function withReferences(tool: ToolDefinition, names: Map<string, string>): ToolDefinition {
  // The page of a write is played without the session's values.
  if (names.size === 0 || (tool.authority === 'write' && tool.recipe.strategy === 'browser_script')) return tool;
  const longestFirst = [...names].sort(([a], [b]) => b.length - a.length);
  const [recipe, fallback] = recipesOf(tool).map((each) => ({
    ...each,
    steps: longestFirst.reduce((steps, [value, name]) => withReplaced(steps, value, `{{session.${name}}}`), each.steps),
  }));
  return { ...tool, recipe: recipe!, ...(fallback && { fallback }) };
}

/**
 * Apps can read a recipe, so what belongs to the user leaves the candidates, whatever it is called: it moves to the
 * build's own login, or if it is a key to any, or else the candidate is given up. From then on the context has that login.
 */
export async function withoutCredentials(request: BuildRequest, draft: Draft, context: BuildContext): Promise<Draft> {
  const session = await context.sessions?.current();
  const evidence = new Evidence(request, session, context);
  const names = new Map(Object.entries(keptValuesOf(session)).map(([name, value]) => [value, name]));
  const standings = new Map<string, Standing>();
  for (const tool of draft.candidates) {
    for (const constant of recipesOf(tool).flatMap(constantsOf)) {
      const { value } = constant;
      if (!names.has(value) && !standings.has(value)) standings.set(value, await evidence.standingOf(constant, tool));
    }
  }

  const moveToLogin = async (moved: Standing[], mayBeGiven: boolean): Promise<boolean> => {
    // Drawn by chance, since several builds may add to one login.
    const added = [...standings]
      .filter(([, standing]) => moved.includes(standing))
      .map(
        ([value, standing]) => [`${standing === 'credential' ? 'secret' : 'kept'}_${randomInt(1e9)}`, value] as const,
      );
    const site = new URL(request.url).origin;
    const sessions = added.length > 0 && (await context.keepInLogin?.(Object.fromEntries(added), site, mayBeGiven));
    if (!sessions) return false;
    context.sessions = sessions;
    context.report('moved values that belong to the user from the recipe to its login');
    for (const [name, value] of added) names.set(value, name);
    return true;
  };
  if (!(await moveToLogin(['credential', 'key', 'personal'], false))) await moveToLogin(['key'], true);

  const isClean = (recipe: Recipe): boolean =>
    constantsOf(recipe).every(({ value }) => !['credential', 'key'].includes(standings.get(value) ?? ''));
  const tools = draft.candidates.map((tool) => withReferences(tool, names));
  const refused = tools.filter(({ recipe }) => !isClean(recipe));
  const candidates = tools
    .filter((tool) => !refused.includes(tool))
    .map((tool) => (tool.fallback && !isClean(tool.fallback) ? { ...tool, fallback: undefined } : tool));
  const rejections = [
    ...draft.rejections,
    ...refused.map(({ recipe }) => ({ strategy: recipe.strategy, reason: REFUSAL })),
  ];
  return { ...draft, candidates, rejections };
}
