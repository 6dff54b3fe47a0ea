import { compilePattern } from '../pattern.js';
import type { Json, JsonObject } from '../types.js';
import { Location } from '../validation/location.js';
import { show } from '../values.js';
import { type ChainPart, orNull, passedOnBy, placeholdersIn, propertiesIn, requiredIn, typesIn } from './schemas.js';
import type { Chain, ChainDefinition, ChainStep } from './types.js';

const TEXT = { type: 'string' };

/** Works out a chain's inputs and fields from `parts`, the tools of its steps, and refuses what does not fit them. */
export function planChain({ title, summary, chain }: Chain, parts: ChainPart[]): ChainDefinition {
  const plan = new Plan();
  const steps = chain.map((step, at) => plan.add(step, parts[at]!, at));
  const isList = steps.some(({ ifNone }, at) => ifNone === 'drop' || parts[at]!.outputSchema.type === 'array');
  const row = { type: 'object', properties: Object.fromEntries(plan.fields) };
  const [first, ...later] = parts.map((part) => part.title);
  return {
    title:
      title ??
      [first, ...later.map((each) => each.replace(/^\p{Lu}(?=\p{Ll})/u, (it) => it.toLowerCase()))].join(', then '),
    summary: summary ?? `Calls "${first}", and then for each row ${later.map((each) => `"${each}"`).join(' and ')}.`,
    authority: 'read',
    inputSchema: {
      type: 'object',
      properties: Object.fromEntries(plan.inputs),
      required: [...plan.required],
      additionalProperties: false,
    },
    outputSchema: isList ? { type: 'array', items: row } : row,
    chain: steps,
  };
}

class Plan {
  readonly inputs = new Map<string, JsonObject>();
  readonly required = new Set<string>();
  readonly fields = new Map<string, JsonObject>();

  /** Gives the step with its defaults written out. */
  add(step: ChainStep, part: ChainPart, at: number): ChainStep {
    const here: Location = new Location().at('chain', at);
    const { tool, patterns, ifNone = 'keep' } = step;
    const taken = propertiesIn(part.inputSchema);
    const passed = at === 0 ? [...taken.keys()].map((name) => [name, `{{input.${name}}}`] as const) : [];
    const input = { ...Object.fromEntries(passed), ...step.input };
    const needed = requiredIn(part.inputSchema);

    for (const [name, template] of Object.entries(input)) {
      const place: Location = here.at('input', name);
      const schema = taken.get(name);
      if (!schema) place.fail(`${tool} has no input ${show(name)}; its inputs are ${listed(taken)}`);
      const isCut = patterns !== undefined && Object.hasOwn(patterns, name);
      this.connect(template, isCut ? TEXT : schema, needed.includes(name), place);
    }
    const missing = needed.find((name) => !Object.hasOwn(input, name as string));
    if (missing !== undefined) here.at('input').fail(`${tool} needs the input ${show(missing)}`);
    if (at > 0 && !placeholdersIn(input).some(({ root }) => root === 'row')) {
      here.at('input').fail(`must use a field of the rows so far, as in {{row.${[...this.fields.keys()][0]}}}`);
    }
    for (const [name, pattern] of Object.entries(patterns ?? {})) {
      if (!Object.hasOwn(input, name)) here.at('patterns', name).fail('is not among the inputs of its step');
      here.at('patterns', name).attempt(() => compilePattern(pattern));
    }
    if (at === 0 && step.ifNone) here.at('ifNone').fail('is for the steps after the first');

    const fields = this.addFields(step, part, at > 0 && ifNone === 'keep', here.at('fields'));
    return { tool, input, ...(patterns && { patterns }), fields, ...(at > 0 && { ifNone }) };
  }

  /** `schema` is that of the tool's input which the template fills. */
  private connect(template: Json, schema: JsonObject, isNeeded: boolean, place: Location): void {
    const placeholders = place.attempt(() => placeholdersIn(template));
    const isWhole = passedOnBy(template) !== undefined;
    for (const { root, name, label, filters } of placeholders) {
      if (filters.includes('or') || filters.includes('optional')) {
        place.fail(`${label} cannot have "or" or "optional": ifNone says what becomes of a row without a value`);
      }
      if (root === 'input') {
        if (!this.inputs.has(name) || (isWhole && this.inputs.get(name) === TEXT)) {
          this.inputs.set(name, isWhole ? schema : TEXT);
        }
        if (isNeeded || !isWhole) this.required.add(name);
        continue;
      }
      if (root !== 'row') place.fail(`${label} must start with "input" or "row"`);
      if (!this.fields.has(name)) place.fail(`the rows so far have no field ${show(name)}, but ${listed(this.fields)}`);
      const several = typesIn(this.fields.get(name)).find((type) => type === 'array' || type === 'object');
      if (several !== undefined && !(isWhole && typesIn(schema).includes(several))) {
        place.fail(`${label} is ${several === 'array' ? 'a list' : 'an object'}, and one value is needed here`);
      }
    }
  }

  private addFields(step: ChainStep, part: ChainPart, mayLack: boolean, place: Location): Record<string, string> {
    const given = propertiesIn(part.outputSchema);
    if (given.size === 0) place.fail(`${step.tool} does not say which fields it gives`);
    const fields = step.fields ?? this.freeNamesFor([...given.keys()], step.tool);
    if (Object.keys(fields).length === 0) place.fail('must name at least one field');
    for (const [name, field] of Object.entries(fields)) {
      const schema = given.get(field);
      if (!schema) place.fail(`${step.tool} has no field ${show(field)}; its fields are ${listed(given)}`);
      if (this.fields.has(name)) place.fail(`an earlier step gives ${show(name)} already`);
      this.fields.set(name, mayLack || !requiredIn(part.outputSchema).includes(field) ? orNull(schema) : schema);
    }
    return fields;
  }

  /** A name that an earlier step has taken gets the tool's own name in front. */
  private freeNamesFor(fields: string[], tool: string): Record<string, string> {
    const prefix = tool.replace(/^[^_]*_[^_]*_/, '');
    const taken = new Set([...this.fields.keys(), ...fields]);
    const named = fields.map((field) => {
      let name = field;
      if (this.fields.has(field)) while (taken.has(name)) name = `${prefix}_${name}`;
      taken.add(name);
      return [name, field] as const;
    });
    return Object.fromEntries(named);
  }
}

function listed(properties: Map<string, unknown>): string {
  return [...properties.keys()].join(', ') || 'none';
}
