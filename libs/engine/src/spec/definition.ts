import {
  collapse,
  isObject,
  parseToolDefinition,
  type Json,
  type JsonObject,
  type LookupStep,
  type Recipe,
  type Step,
  type ToolDefinition,
} from '#recipes';
import { summaryOf } from './summary.js';
import { typeOf, type Task, type Returns } from './task.js';
import { asText, isBlank, unique } from '../values/text.js';
import { isIsoDay } from '../values/days.js';

const TITLE_LENGTH = 60;
const CHOICES_NAMED = 20;
const MAX_ENTRIES = 100;
const CANARIES_KEPT = 3;

function titleOf(text: string): string {
  const [clause] = collapse(text).split(/[,:;(]|\.(?:\s|$)| with /);
  const words = clause!.trim() || collapse(text);
  return words.length <= TITLE_LENGTH ? words : `${words.slice(0, TITLE_LENGTH).replace(/\s+\S*$/, '')}…`;
}

function limitsOf(example: Json): JsonObject {
  if (Array.isArray(example)) {
    const items = { type: typeOf(example[0]!), ...(typeof example[0] === 'string' && { minLength: 1 }) };
    return { items, minItems: 1, maxItems: MAX_ENTRIES };
  }
  if (isIsoDay(example)) return { format: 'date' };
  return typeof example === 'string' ? { minLength: 1 } : {};
}

function inputSchemaOf({ inputs, optional }: Task, { steps }: Recipe): JsonObject {
  const properties = Object.entries(inputs).map(([name, example]): [string, JsonObject] => {
    const lookup = steps.find((step): step is LookupStep => step.op === 'lookup' && step.input === name);
    const choices = Object.keys(lookup?.choices ?? {});
    // Not an enum: the site may gain a choice, which the recipe then learns.
    const named = `${choices.slice(0, CHOICES_NAMED).join(', ')}${choices.length > CHOICES_NAMED ? ' and more' : ''}`;
    const such = `${isIsoDay(example) ? 'A date in ISO form, such' : 'Such'} as ${JSON.stringify(example)}.`;
    const among = `${Array.isArray(example) ? 'Some' : 'One'} of the site's choices: ${named}.`;
    const description = choices.length > 0 && typeof example !== 'boolean' ? among : such;
    return [name, { type: typeOf(example), description, ...limitsOf(example), examples: [example] }];
  });
  return {
    type: 'object',
    properties: Object.fromEntries(properties),
    required: Object.keys(inputs).filter((name) => !optional?.includes(name)),
    additionalProperties: false,
  };
}

/** What values like these are. A list is never null, and its entries have a schema of their own. */
function schemaOf(values: (Json | undefined)[]): JsonObject {
  const filled = values.filter((value): value is Json => !isBlank(value));
  const [first] = filled;
  if (first === undefined) return {};
  if (Array.isArray(first)) return { type: 'array', items: schemaOf(filled.flat()) };
  const objects = filled.filter(isObject);
  const names = unique(objects.flatMap((object) => Object.keys(object)));
  return { type: [typeOf(first), 'null'], ...(isObject(first) && { properties: propertiesOf(names, objects) }) };
}

function propertiesOf(names: string[], objects: JsonObject[]): JsonObject {
  return Object.fromEntries(names.map((name) => [name, schemaOf(objects.map((object) => object[name]))]));
}

function outputSchemaOf({ fields, sample }: Task, returns: Returns): JsonObject {
  const record = { type: 'object', properties: propertiesOf(fields, sample), required: fields };
  return returns === 'list' ? { type: 'array', items: record } : record;
}

function originsOf(steps: Step[]): string[] {
  return steps.flatMap((step) => {
    if (step.op === 'each') return originsOf(step.steps);
    if (step.op === 'expect') return originsOf(step.pages?.steps ?? []);
    if (step.op === 'lookup') return originsOf(step.refresh ?? []);
    return 'url' in step ? (/^https?:\/\/[^/?#]+/.exec(step.url) ?? []) : [];
  });
}

export function defineTool(
  task: Task,
  returns: Returns,
  recipe: Recipe,
  fallback: Recipe | undefined,
  canaries: JsonObject[],
): ToolDefinition {
  const takes = Object.entries(task.inputs).map(
    ([name, example]) => `${name} (${task.optional?.includes(name) ? 'optional, ' : ''}such as ${asText(example)})`,
  );
  const gives = `${returns === 'list' ? 'a list of rows' : 'one record'} with ${task.fields.join(', ')}`;
  return parseToolDefinition({
    title: titleOf(task.text),
    summary: summaryOf(task, takes, `Returns ${gives}`),
    authority: 'read',
    site: task.site,
    origins: unique([task.site, ...originsOf([...recipe.steps, ...(fallback?.steps ?? [])])]),
    inputSchema: inputSchemaOf(task, recipe),
    outputSchema: outputSchemaOf(task, returns),
    recipe,
    ...(fallback && { fallback }),
    examples: unique([task.inputs, ...canaries], (input) => JSON.stringify(input)).slice(0, CANARIES_KEPT),
  });
}

export function isPaged({ steps }: Recipe): boolean {
  return steps.some((step) => 'paginate' in step);
}
