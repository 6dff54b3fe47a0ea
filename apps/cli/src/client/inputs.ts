import { type InputSchema, type Json, type JsonObject, parseExample } from '#client';
import { Failure } from '../failure.js';
import { readJsonOption } from './files.js';

export const INPUT_OPTIONS = { input: { type: 'string', multiple: true }, inputs: { type: 'string' } } as const;

/**
 * `--inputs`, with each `--input name=value` on top. A value is text unless the tool's schema asks for another type, and
 * a list takes one `--input` for each entry. Without a schema, they are a build's examples.
 */
export async function readInputs(
  options: { input?: string[]; inputs?: string },
  schema: InputSchema | undefined,
  signal?: AbortSignal,
): Promise<JsonObject> {
  const base = options.inputs === undefined ? {} : await readJsonOption('--inputs', options.inputs, signal);
  if (base === null || typeof base !== 'object' || Array.isArray(base)) {
    throw new Failure('--inputs must be a JSON object, such as {"status": "open"}.');
  }
  const types = new Map(Object.entries(schema?.properties ?? {}).map(([name, { type }]) => [name, [type].flat()]));
  const pairs = new Map<string, Json>();
  for (const pair of options.input ?? []) {
    const split = pair.indexOf('=');
    if (split < 1) throw new Failure(`--input takes name=value, not "${pair}".`);
    const [name, text] = [pair.slice(0, split), pair.slice(split + 1)];
    const isList = types.get(name)?.includes('array') ?? (!schema && pairs.has(name));
    if (pairs.has(name) && !isList) throw new Failure(`--input gives "${name}" twice.`);
    const value = !schema || (isList && text.startsWith('[')) ? parseExample(text) : typed(text, types.get(name) ?? []);
    pairs.set(name, isList ? [pairs.get(name) ?? [], value].flat() : value);
  }
  return Object.fromEntries([...Object.entries(base), ...pairs]);
}

/** A value that does not fit stays text, for the API to refuse by name. */
export function typed(text: string, types: unknown[]): string | number | boolean {
  if (types.includes('string')) return text;
  if (types.includes('boolean') && (text === 'true' || text === 'false')) return text === 'true';
  const isNumber = /^-?\d+(\.\d+)?$/.test(text) && Math.abs(Number(text)) <= Number.MAX_SAFE_INTEGER;
  return isNumber && (types.includes('number') || types.includes('integer')) ? Number(text) : text;
}
