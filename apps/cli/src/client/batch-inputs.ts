import { findColumn, type InputSchema, inputsOfTable, InputTableError, type JsonObject, readInputTable } from '#client';
import { Failure, UsageFailure } from '../failure.js';
import { note, oneLine } from '../terminal/output.js';
import { nameOf, parseJsonText, readTextFile } from './files.js';
import { readInputs } from './inputs.js';

export const BATCH_INPUT_OPTIONS = {
  input: { type: 'string', multiple: true },
  column: { type: 'string', multiple: true },
  'ignore-others': { type: 'boolean' },
} as const;

interface Options {
  input?: string[];
  column?: string[];
  'ignore-others'?: boolean;
}

/** Reads CSV, JSON Lines or a JSON list. What `--input` gives holds where a row has no value of its own. */
export async function readBatchInputs(
  path: string,
  options: Options,
  schema: InputSchema,
  signal?: AbortSignal,
): Promise<object[]> {
  const common = await readInputs({ input: options.input }, schema, signal);
  const [text, name] = [await readTextFile(path, signal), nameOf(path)];
  try {
    const inputs = /^\s*(\[\s*)?\{/.test(text) ? fromJson(text, name) : fromTable(text, options, schema, common);
    return inputs.map((input) => ({ ...common, ...input }));
  } catch (error) {
    throw error instanceof InputTableError ? new Failure(`${name} cannot be read as inputs. ${error.message}`) : error;
  }
}

function fromJson(text: string, name: string): JsonObject[] {
  const lines = (): unknown[] =>
    text.split('\n').flatMap((line, at) => (line.trim() ? [parseJsonText(line, `Line ${at + 1} of ${name}`)] : []));
  const inputs = text.trimStart().startsWith('[') ? (parseJsonText(text, name) as unknown[]) : lines();
  const stray = inputs.findIndex((input) => typeof input !== 'object' || input === null || Array.isArray(input));
  if (stray >= 0) throw new InputTableError(`Its input ${stray + 1} is not an object.`);
  return inputs as JsonObject[];
}

function fromTable(text: string, options: Options, schema: InputSchema, common: JsonObject): JsonObject[] {
  const inputs = Object.keys(schema.properties ?? {});
  const chosen = new Map((options.column ?? []).map((pair) => columnChoice(pair, inputs)));
  const titleOf = (input: string): string => chosen.get(input) ?? input;
  const table = readInputTable(text, inputs.map(titleOf));
  const quoted = (names: string[]): string => oneLine(names.map((each) => `"${each}"`).join(', '));

  const columns = new Map<string, number>();
  const unfilled: string[] = [];
  for (const input of inputs) {
    const place = findColumn(table, titleOf(input));
    if (place !== undefined) columns.set(input, place);
    else if (chosen.has(input) || (schema.required?.includes(input) && !Object.hasOwn(common, input))) {
      throw new InputTableError(
        `It has no column "${titleOf(input)}", but ${quoted(table.header)}. Say which holds it with --column ${input}=NAME.`,
      );
    } else if (!Object.hasOwn(common, input)) unfilled.push(input);
  }
  if (columns.size === 0) throw new InputTableError(`None of its columns is an input: those are ${quoted(inputs)}.`);

  const used = new Set(columns.values());
  const others = table.header.filter((title, at) => title !== '' && !used.has(at));
  // A filter whose column is misspelled would be left out, and every result would be wrong.
  if (others.length > 0 && unfilled.length > 0 && !options['ignore-others']) {
    throw new InputTableError(
      `No input has the name of ${quoted(others)}, and no column that of ${quoted(unfilled)}. ` +
        `Join them with --column ${unfilled[0]}=NAME, or go on without them with --ignore-others.`,
    );
  }
  if (table.skipped.length > 0) note(`Left out above the header: ${quoted(table.skipped)}.`);
  if (others.length > 0) note(`Left out, since they are not inputs: ${quoted(others)}.`);
  return inputsOfTable(table, columns, schema);
}

function columnChoice(pair: string, inputs: string[]): [input: string, title: string] {
  const [, input = '', title] = /^([^=]+)=(.+)$/s.exec(pair) ?? [];
  if (title === undefined) throw new UsageFailure(`--column takes INPUT=NAME, not "${pair}".`);
  if (!inputs.includes(input)) throw new Failure(`The tool has no input "${input}", but ${inputs.join(', ')}.`);
  return [input, title];
}
