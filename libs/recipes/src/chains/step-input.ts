import { ToolError } from '../errors.js';
import { compilePattern } from '../pattern.js';
import { compileJson } from '../templates/render.js';
import type { Json, JsonObject, Row } from '../types.js';
import { isContainer, own, show } from '../values.js';
import { type ChainPart, placeholdersIn, propertiesIn, typesIn } from './schemas.js';
import type { ChainStep } from './types.js';

/** Undefined for a row that lacks a value which the step needs: left out, that would ask for everything. */
export type StepInput = (input: JsonObject, row: Row) => JsonObject | undefined;

export function compileStepInput({ input = {}, patterns = {} }: ChainStep, { inputSchema }: ChainPart): StepInput {
  const render = compileJson(input);
  const needed = placeholdersIn(input).flatMap(({ root, name }) => (root === 'row' ? name : []));
  const cuts = new Map(Object.entries(patterns).map(([name, pattern]) => [name, compileCut(name, pattern)]));
  const schemas = propertiesIn(inputSchema);
  return (given, row) => {
    if (needed.some((name) => isEmpty(own(row, name)))) return undefined;
    const values = render({ site: '', input: given, row, session: {}, loop: {}, vars: {} }) as JsonObject;
    const entries = Object.entries(values).map(([name, value]) => {
      return [name, asTaken(cuts.get(name)?.(value) ?? value, schemas.get(name))] as const;
    });
    return Object.fromEntries(entries);
  };
}

function isEmpty(value: Json | undefined): boolean {
  return Array.isArray(value) ? value.length === 0 : String((value as string | null) ?? '').trim() === '';
}

function compileCut(name: string, source: string): (value: Json) => Json {
  const pattern = compilePattern(source);
  return (value) => {
    const part = isContainer(value) ? undefined : pattern.extract(String(value));
    if (part) return part;
    throw new ToolError('invalid_input', `the pattern for ${show(name)} finds nothing in ${show(value)}`);
  };
}

/** One site's number is another's text. The way back is every call's, which reads digits as a number. */
function asTaken(value: Json, schema: JsonObject | undefined): Json {
  const types = typesIn(schema);
  if (isContainer(value) || value === null || types.length !== 1) return value;
  if (types[0] === 'array') return [asTaken(value, schema!.items as JsonObject | undefined)];
  return types[0] === 'string' ? String(value) : value;
}
