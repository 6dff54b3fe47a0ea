import type { Recipe, ToolDefinition } from '#recipes';
import type { BuildContext, BuildRequest, Draft } from '../../spec/types.js';
import { constantsOf, withReplaced } from './constants.js';
import { Evidence, type Standing } from './evidence.js';

/** The session's values that a build has put there. */
const KEPT_NAME = /^(secret|kept)_\d+$/;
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
 * build's own login, or else the candidate is given up. From then on the context has that login.
 */
export async function withoutCredentials(request: BuildRequest, draft: Draft, context: BuildContext): Promise<Draft> {
  const session = await context.sessions?.current();
  const evidence = new Evidence(request, session, context);
  const kept = Object.entries(session?.values ?? {}).filter(([name]) => KEPT_NAME.test(name));
  const names = new Map(kept.map(([name, value]) => [value, name]));
  const standings = new Map<string, Standing>();
  for (const tool of draft.candidates) {
    for (const constant of recipesOf(tool).flatMap(constantsOf)) {
      const { value } = constant;
      if (!names.has(value) && !standings.has(value)) standings.set(value, await evidence.standingOf(constant, tool));
    }
  }

  const added = [...standings]
    .filter(([, standing]) => standing !== 'common')
    .map(
      ([value, standing], at) =>
        [`${standing === 'credential' ? 'secret' : 'kept'}_${kept.length + at + 1}`, value] as const,
    );
  const site = new URL(request.url).origin;
  const sessions = added.length > 0 ? await context.keepInLogin?.(Object.fromEntries(added), site) : undefined;
  if (sessions) {
    context.sessions = sessions;
    context.report('moved values that belong to the user from the recipe to its login');
    for (const [name, value] of added) names.set(value, name);
  }

  const isClean = (recipe: Recipe): boolean =>
    constantsOf(recipe).every(({ value }) => standings.get(value) !== 'credential');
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
