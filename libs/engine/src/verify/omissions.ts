import type { JsonObject, ToolDefinition } from '#recipes';
import type { Task } from '../spec/task.js';
import type { Trial } from './choice-of-inputs.js';

export function leftOutOf(input: JsonObject, { inputs }: Task): string {
  return Object.keys(inputs)
    .filter((name) => !Object.hasOwn(input, name))
    .map((name) => `"${name}"`)
    .join(' and ');
}

/** The site shows nothing until one of several optional inputs is given. `trials` end with the one that has none. */
export function needsOneOf(trials: Trial[]): boolean {
  return trials.length > 1 && trials.at(-1)!.outcome.rows.length === 0;
}

/** A call with none of the optional inputs is then refused, since "no rows" would be no answer. */
export function needingOne(tool: ToolDefinition, { inputs, optional = [] }: Task): ToolDefinition {
  const sentence = ` Needs at least one of ${optional.join(', ')}.`;
  const minProperties = Object.keys(inputs).length - optional.length + 1;
  const summary = tool.summary.includes(sentence) ? tool.summary : tool.summary + sentence;
  return { ...tool, summary, inputSchema: { ...tool.inputSchema, minProperties } };
}
