import {
  compileSelector,
  compileText,
  compileUrl,
  compileWhen,
  escapeTemplate,
  ToolError,
  type ActionStep,
  type JsonObject,
  type Recipe,
  type Scope,
  type Step,
  type ToolDefinition,
} from '#recipes';
import { asText, unique, wordsOf } from '../values/text.js';
import { contentWords } from '../explore/clues.js';
import type { HealRequest } from './types.js';
import { taskIn } from '../spec/summary.js';
import { parametersSent } from '../request/as-written.js';

function browserRecipeOf({ recipe, fallback }: ToolDefinition): Recipe | undefined {
  return recipe.strategy === 'browser_script' ? recipe : fallback;
}

function filledIn(given: Step, scope: Scope): ActionStep[] {
  if ('when' in given && given.when !== undefined && !compileWhen(given.when)(scope)) return [];
  const step = 'when' in given ? { ...given, when: undefined } : given;
  const target =
    'target' in step &&
    step.target?.map((chain) => [chain].flat().map((each) => escapeTemplate(compileSelector(each)(scope))));
  switch (step.op) {
    case 'goto':
      return [{ op: 'goto', url: escapeTemplate(compileUrl(step.url, step.query, step.charset)(scope).href) }];
    case 'fill':
    case 'choose':
      return [{ op: step.op, target: target as string[][], value: escapeTemplate(compileText(step.value)(scope)) }];
    case 'click':
    case 'scroll':
    case 'wait':
      return [target ? { ...step, target } : step];
    case 'press':
      return [step];
    default:
      return [];
  }
}

/**
 * What the tool's browser does for this input before it reads. There is none if it opens an address by the site's id for
 * a label: a capture of that would not show where ids come from.
 */
export function browserActions(tool: ToolDefinition, input: JsonObject): ActionStep[] | undefined {
  const steps = browserRecipeOf(tool)?.steps ?? [];
  const end = steps.findIndex(({ op }) => op === 'read' || op === 'select' || op === 'map');
  const scope = { site: tool.site, input, session: {}, loop: {}, vars: {} };
  try {
    const actions = steps.slice(0, end).flatMap((step) => filledIn(step, scope));
    return actions[0]?.op === 'goto' ? actions : undefined;
  } catch (error) {
    if (error instanceof ToolError) return undefined;
    throw error;
  }
}

/** Where to look for a page that has moved, nearest first. */
export function startAddresses({ tool, built }: HealRequest): string[] {
  const steps = [
    ...(browserRecipeOf(tool)?.steps ?? []),
    ...(tool.recipe.strategy === 'html_fetch' ? tool.recipe.steps : []),
  ];
  const addressesIn = (some: Step[]): string[] =>
    some.flatMap((step) => (step.op === 'goto' || step.op === 'http' ? step.url.replace('{{site}}', tool.site) : []));
  const opened = addressesIn(steps);
  const fixed = opened
    .filter((url) => !url.includes('{{') && URL.canParse(url, tool.site))
    .map((url) => new URL(url, tool.site).href);
  const near = built ? [built.url] : fixed.filter((url) => new URL(url).origin === tool.site).slice(0, 1);
  // Without a build nothing says that the application lies under a path prefix, and the host's own front page may be another's.
  const tops = unique(
    addressesIn([...steps, ...tool.recipe.steps])
      .filter((url) => url.startsWith(tool.site))
      .map((url) => /^https?:\/\/[^/]+\/[^/?#{]+\//.exec(url)?.[0]),
  );
  const prefix = !built && tops.length === 1 ? (tops[0] ?? []) : [];
  return unique([near, tool.site, prefix].flat().map((url) => new URL(url).href));
}

/** Words of the task, such as "draft", that the old recipes sent and that no input gives. */
export function qualifiersOf({ tool, built }: HealRequest): string[] {
  const constants = [...tool.recipe.steps, ...(tool.fallback?.steps ?? [])].flatMap((step): string[] => {
    if (step.op === 'choose') return [step.value];
    if (step.op !== 'goto' && step.op !== 'http') return [];
    const sent = { ...parametersSent(step), ...(step.op === 'http' && step.form) };
    return Object.entries(sent).flatMap(([name, value]) => (/^(1|true|yes|on)$/.test(asText(value)) ? name : value));
  });
  const said = contentWords(built?.task ?? taskIn(tool.summary));
  return unique(constants.filter((text) => !text.includes('{{')).flatMap(wordsOf)).filter((word) =>
    said.includes(word),
  );
}
