import { RECEIPT, type JsonObject, type Recipe, type ToolDefinition } from '#recipes';
import { anyOf } from '../lexicon/match.js';
import { DESTROYING_VERBS } from '../lexicon/write-forms.js';
import { defineTool } from '../spec/definition.js';
import type { Task } from '../spec/task.js';
import { asText, sameText } from '../values/text.js';
import type { RunPair } from './run-pair.js';
import { choicesOf, isKey } from './variants.js';
import { summaryOf } from '../spec/summary.js';

const CHOICES_NAMED = 20;
const DESTROYS = new RegExp(`^(?:[^.,]{0,40}, )?\\W*(permanently )?(${anyOf(DESTROYING_VERBS)})\\b`, 'i');

/** What the page's control would not take, a call refuses before it is previewed. */
function limitsOf(input: string, { script, runs }: RunPair): JsonObject {
  const entry = script.entries.findLast((each) => each.input === input)!;
  const { acts } = runs[0];
  const act = acts[entry.at]!;
  const example = script.example[input]!;
  if (entry.kind === 'choice') {
    const choices = choicesOf(act);
    const by = choices.some(({ label }) => sameText(label, asText(example))) ? 'label' : 'value';
    const named = choices.slice(0, CHOICES_NAMED).map((choice) => choice[by]);
    return {
      description: `One of the site's choices: ${named.join(', ')}${choices.length > named.length ? ' and more' : ''}.`,
    };
  }
  if (entry.kind !== 'text' || typeof example !== 'string' || isKey(input, script, acts)) return {};
  const { isMultiline, maxLength } = act.sight ?? {};
  const pattern = act.control?.type === 'date' ? '^\\d{4}-\\d\\d-\\d\\d$' : '^[^\\r\\n]*$';
  return { ...(!isMultiline && { pattern }), ...(maxLength && { maxLength }) };
}

export function defineWrite(task: Task, recipe: Recipe, pair: RunPair, isDestructive?: boolean): ToolDefinition {
  const tool = defineTool({ ...task, fields: [] }, 'record', recipe, undefined, []);
  const properties = Object.entries(tool.inputSchema.properties as Record<string, JsonObject>).map(
    ([input, schema]): [string, JsonObject] => [
      input,
      { ...schema, description: `Such as ${JSON.stringify(task.inputs[input])}.`, ...limitsOf(input, pair) },
    ],
  );
  return {
    ...tool,
    summary: summaryOf(task, Object.keys(task.inputs), 'Changes the site, once the call is approved'),
    authority: 'write',
    // Whoever builds a tool may call it destructive, but cannot call a deletion harmless.
    isDestructive: isDestructive === true || DESTROYS.test(task.text) || pair.write[0].method === 'DELETE',
    inputSchema: { ...tool.inputSchema, properties: Object.fromEntries(properties) },
    outputSchema: RECEIPT,
  };
}
