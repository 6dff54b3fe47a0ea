import { isFileProperty } from '#client';
import { asText, isRecord } from '../format.js';

/** One property of a tool's input schema, as a form shows it. */
export interface InputField {
  name: string;
  kind: 'text' | 'date' | 'number' | 'boolean' | 'choice' | 'file' | 'json';
  isRequired: boolean;
  description?: string;
  /** The values of a `choice` or a `boolean`. */
  choices: unknown[];
  suggestion?: unknown;
}

const KINDS: Record<string, InputField['kind']> = {
  string: 'text',
  number: 'number',
  integer: 'number',
  boolean: 'boolean',
};

export function fieldsOf(schema: { properties?: unknown; required?: unknown }): InputField[] {
  const required: unknown[] = Array.isArray(schema.required) ? schema.required : [];
  return Object.entries(isRecord(schema.properties) ? schema.properties : {}).map(([name, given]) => {
    const property = isRecord(given) ? given : {};
    const types = [property.type].flat();
    const type = types.includes('string') ? 'string' : types.find((each) => each !== 'null');
    const plain = type === 'string' && property.format === 'date' ? 'date' : KINDS[String(type)];
    const kind = Array.isArray(property.enum) ? 'choice' : (plain ?? (isFileProperty(property) ? 'file' : 'json'));
    return {
      name,
      kind,
      isRequired: required.includes(name),
      description: typeof property.description === 'string' ? property.description : undefined,
      choices: Array.isArray(property.enum) ? property.enum : kind === 'boolean' ? [true, false] : [],
      suggestion: property.default ?? (Array.isArray(property.examples) ? property.examples[0] : undefined),
    };
  });
}

export function textOf({ kind }: InputField, value: unknown): string {
  return kind === 'json' ? (JSON.stringify(value) ?? '') : asText(value);
}

/** A form's other fields cannot clash with an input's. */
export function formName({ name }: InputField): string {
  return `input:${name}`;
}

/** The input that a form holds. An empty field is left out. */
export function readInput(fields: InputField[], form: FormData): Record<string, unknown> {
  return Object.fromEntries(
    fields.flatMap((field) => {
      const text = form.get(formName(field));
      return typeof text === 'string' && text !== '' ? [[field.name, valueOf(field, text)]] : [];
    }),
  );
}

/** The files that a form holds, by their inputs. */
export function filesIn(fields: InputField[], form: FormData): [string, File][] {
  return fields.flatMap((field): [string, File][] => {
    const file = form.get(formName(field));
    return file instanceof File && file.name !== '' ? [[field.name, file]] : [];
  });
}

function valueOf({ name, kind, choices }: InputField, text: string): unknown {
  if (kind === 'text' || kind === 'date') return text;
  if (kind === 'number') return Number(text);
  if (kind !== 'json') return choices.find((choice) => asText(choice) === text);
  try {
    return JSON.parse(text);
  } catch {
    throw new Error(`${name} must be JSON, such as ["a", "b"].`);
  }
}
