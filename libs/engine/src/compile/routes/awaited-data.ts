import { escapePattern, percentDecoded, type Recipe, type ToolDefinition } from '#recipes';
import { containing } from '../../lexicon/match.js';
import { LONG_POLLS } from '../../lexicon/requests.js';
import type { Exchange } from '../../net/types.js';
import type { Task } from '../../spec/task.js';
import { asText } from '../../values/text.js';

/** A browser stops waiting for what seems a long poll. Of `withSample`, the build knows that they bring the rows. */
export function awaitingRows(tool: ToolDefinition, withSample: Exchange[], { inputs }: Task): ToolDefinition {
  const data = withSample.find(
    ({ kind, url, requestBody = '' }) =>
      kind === 'data' && containing(LONG_POLLS).test(`${url.slice(new URL(url).origin.length)} ${requestBody}`),
  );
  if (!data) return tool;
  const values = Object.values(inputs).map((value) => asText(value).toLowerCase());
  const mayVary = (segment: string): boolean =>
    /\d/.test(segment) || values.some((value) => percentDecoded(segment).toLowerCase().includes(value));
  const awaits = `^${new URL(data.url).pathname.replace(/[^/]+/g, (each) => (mayVary(each) ? '[^/]+' : escapePattern(each)))}$`;
  const awaiting = (recipe: Recipe): Recipe => ({
    ...recipe,
    steps: recipe.steps.map((step) => (step.op === 'read' ? { ...step, awaits } : step)),
  });
  return { ...tool, recipe: awaiting(tool.recipe), ...(tool.fallback && { fallback: awaiting(tool.fallback) }) };
}
