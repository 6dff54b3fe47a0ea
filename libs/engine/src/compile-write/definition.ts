import { FILE_INPUT, type JsonObject, RECEIPT, type Recipe, type ToolDefinition } from '#recipes';
import { defineTool } from '../spec/definition.js';
import type { Task } from '../spec/task.js';
import type { BuildRequest } from '../spec/types.js';
import { isIsoDay } from '../values/days.js';
import { planOf } from '../write/plan.js';
import { DESTROYS } from '../write/task-kind.js';
import type { RunPair } from './run-pair.js';
import { choicesOf, isKey, namesOf } from './variants.js';
import { summaryOf } from '../spec/summary.js';

const CHOICES_NAMED = 20;

export type WriteKind = Pick<BuildRequest, 'isDestructive' | 'fields'>;

/** What the page's control would not take, a call refuses before it is previewed. */
export function limitsOf(input: string, { script, runs }: RunPair): JsonObject {
  const entry = script.entries.findLast((each) => each.input === input)!;
  const { acts } = runs[0];
  const act = acts[entry.at]!;
  const example = script.example[input]!;
  if (entry.kind === 'choice' || entry.kind === 'list') {
    const names = namesOf(choicesOf(act), example);
    const named = `${names.slice(0, CHOICES_NAMED).join(', ')}${names.length > CHOICES_NAMED ? ' and more' : ''}`;
    // An empty list clears the record's.
    return entry.kind === 'list'
      ? { description: `Any of the site's choices: ${named}.`, minItems: 0 }
      : { description: `One of the site's choices: ${named}.` };
  }
  if (act.control?.type === 'date' || (isIsoDay(example) && entry.kind === 'text'))
    return { pattern: '^\\d{4}-\\d\\d-\\d\\d$' };
  if (entry.kind !== 'text' || typeof example !== 'string' || isKey(input, script, acts)) return {};
  const { isMultiline, maxLength } = act.sight ?? {};
  return { ...(!isMultiline && { pattern: '^[^\\r\\n]*$' }), ...(maxLength && { maxLength }) };
}

function receiptFor({ fields }: WriteKind): JsonObject {
  const properties = RECEIPT.properties as Record<string, JsonObject>;
  if (Array.isArray(fields) || fields?.id !== 'number') return RECEIPT;
  return { ...RECEIPT, properties: { ...properties, id: { ...properties.id, type: ['number', 'null'] } } };
}

export function defineWrite(
  task: Task,
  given: Recipe,
  schemaOf: (input: string) => JsonObject,
  kind: WriteKind,
): ToolDefinition {
  const { write } = planOf(given);
  const namesRecord = task.fields.includes('id') || task.fields.includes('url');
  const marked = namesRecord ? { ...write, write: { ...write.write, namesRecord } } : write;
  const recipe = { ...given, steps: given.steps.map((step) => (step === write ? marked : step)) };
  const takes = Object.keys(task.inputs).map((name) => (task.optional?.includes(name) ? `${name} (optional)` : name));
  const tool = defineTool({ ...task, fields: [] }, 'record', recipe, undefined, []);
  const properties = Object.entries(tool.inputSchema.properties as Record<string, JsonObject>).map(
    ([input, schema]): [string, JsonObject] => [
      input,
      task.files?.[input] ? FILE_INPUT : { ...schema, ...schemaOf(input) },
    ],
  );
  return {
    ...tool,
    summary: summaryOf(task, takes, 'Changes the site, once the call is approved'),
    authority: 'write',
    // Whoever builds a tool may call it destructive, but cannot call a deletion harmless.
    isDestructive: kind.isDestructive === true || DESTROYS.test(task.text) || write.method === 'DELETE',
    inputSchema: { ...tool.inputSchema, properties: Object.fromEntries(properties) },
    outputSchema: receiptFor(kind),
  };
}
