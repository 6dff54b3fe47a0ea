import { ToolError, type Json, type JsonObject, type Recipe, type Row } from '#recipes';
import type { Inferred, Picked, RowCondition } from '../capture/types.js';
import type { Proposal } from '../questions/types.js';
import { lessonOf, type Lesson } from './corrections.js';
import { fileIn, isFileValue } from './file-inputs.js';
import { readFirstPageOnly } from './first-page-only.js';
import { tellingRows } from './telling-rows.js';
import { FIELD_TYPES, type BuildRequest } from './types.js';
import { isBlank } from '../values/text.js';

const MAX_SAMPLE_ROWS = 50;
const MAX_FIELDS = 50;
const MAX_INPUTS = 12;
const INPUT_NAME = /^[A-Za-z][\w-]{0,63}$/;

export type Returns = 'list' | 'record';

/** A build request, checked and in one shape. */
export interface Task {
  site: string;
  url: string;
  text: string;
  inputs: JsonObject;
  /** The examples of the inputs that are files. `inputs` has their names. */
  files?: Record<string, ReturnType<typeof fileIn>>;
  /** The inputs that a call may leave out. */
  optional?: string[];
  /** Rows that the result has, by which each source is searched: the user's, or a few of those that were picked. */
  sample: Row[];
  fields: string[];
  picked?: Picked;
  conditions?: RowCondition[];
  /** Corrections, oldest first. */
  lessons?: Lesson[];
  former?: Recipe[];
  /** Undefined when the page decides. */
  returns?: Returns;
  reader?: Proposal;
  /** The user wants no more of the list than its first page. */
  isFirstPageOnly?: true;
}

/** Neither a write nor a download. */
export function readsRows({ authority, output }: BuildRequest): boolean {
  return authority !== 'write' && output !== 'file';
}

function refusal(detail: string): ToolError {
  return new ToolError('invalid_input', detail);
}

export function typeOf(value: Json): string {
  return Array.isArray(value) ? 'array' : typeof value;
}

function checkInputs(inputs: JsonObject): void {
  if (Object.keys(inputs).length > MAX_INPUTS) throw refusal(`inputs: a tool takes at most ${MAX_INPUTS}`);
  for (const [name, value] of Object.entries(inputs)) {
    if (!INPUT_NAME.test(name)) throw refusal(`inputs: "${name}" must be a letter, then letters, digits, _ or -`);
    const entries = [value].flat();
    const isPlain = (entry: Json): boolean =>
      typeof entry !== 'object' && typeof entry === typeof entries[0] && !isBlank(entry);
    if (isBlank(value) || !entries.every(isPlain)) {
      throw refusal(
        `inputs.${name}: give an example that is a text, a number or a boolean, or a list of one of them, and not empty`,
      );
    }
  }
}

function filesIn({ inputs = {}, authority }: BuildRequest): [string, ReturnType<typeof fileIn>][] {
  return Object.entries(inputs).flatMap(([name, value]): [string, ReturnType<typeof fileIn>][] => {
    if (!isFileValue(value)) return [];
    if (authority !== 'write') throw refusal(`inputs.${name}: an upload needs authority "write"`);
    const file = fileIn(value, `inputs.${name}`);
    if (file.bytes.length === 0) throw refusal(`inputs.${name}: give an example file that is not empty`);
    return [[name, file]];
  });
}

function checkOptional(optional: string[], inputs: JsonObject): void {
  const unknown = optional.find((name) => !Object.hasOwn(inputs, name));
  if (unknown === undefined) return;
  throw refusal(`optional: ${JSON.stringify(unknown.slice(0, 70))} is not in inputs; give it an example there too`);
}

function fieldsOf(sample: Row[]): string[] {
  if (sample.length > MAX_SAMPLE_ROWS) throw refusal(`sample: give at most ${MAX_SAMPLE_ROWS} rows; two are enough`);
  for (const [index, row] of sample.entries()) {
    if (row === null || typeOf(row) !== 'object') throw refusal(`sample[${index}]: a row is an object of fields`);
  }
  const fields = [...new Set(sample.flatMap((row) => Object.keys(row)))];
  if (fields.length === 0) throw refusal('sample: give one or two rows as the page shows them for the example inputs');
  if (fields.length > MAX_FIELDS) throw refusal(`sample: a row has at most ${MAX_FIELDS} fields`);
  for (const field of fields) {
    if (field === '' || field === '__proto__') throw refusal(`sample: "${field}" cannot name a field`);
    const types = new Set(sample.flatMap(({ [field]: value }) => (isBlank(value) ? [] : typeOf(value!))));
    if (types.size === 0) throw refusal(`sample: "${field}" is empty in every row; add a row in which it is filled`);
    if (types.size > 1) throw refusal(`sample: "${field}" is a ${[...types].join(' in one row and a ')} in another`);
  }
  return fields;
}

function checkFields(fields: BuildRequest['fields']): string[] {
  const names = Array.isArray(fields) ? fields : Object.keys(fields ?? {});
  if (names.length > MAX_FIELDS) throw refusal(`fields: a row has at most ${MAX_FIELDS}`);
  for (const [at, name] of names.entries()) {
    if (typeof name !== 'string' || !/[\p{L}\d]/u.test(name) || name === '__proto__' || name.length > 64)
      throw refusal(`fields: ${JSON.stringify(name).slice(0, 70)} cannot name a field`);
    if (names.indexOf(name) < at) throw refusal(`fields: "${name}" is there twice`);
  }
  for (const [name, type] of Array.isArray(fields) ? [] : Object.entries(fields ?? {})) {
    if (!FIELD_TYPES.includes(type)) throw refusal(`fields.${name}: the type is one of ${FIELD_TYPES.join(', ')}`);
  }
  return names;
}

/** The request without its sample: what a build knows before it has seen a row. */
export function outlineOf(request: BuildRequest): Task {
  const url = URL.canParse(request.url) ? new URL(request.url) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw refusal('url: give an address that starts with http:// or https://');
  if (url.username || url.password) throw refusal('url: leave the user name and password out of the address');
  const files = filesIn(request);
  const inputs = { ...request.inputs, ...Object.fromEntries(files.map(([input, { name }]) => [input, name])) };
  checkInputs(inputs);
  checkOptional(request.optional ?? [], inputs);
  return {
    site: url.origin,
    url: url.href,
    ...readFirstPageOnly(request.task),
    inputs,
    ...(files.length > 0 && { files: Object.fromEntries(files) }),
    optional: request.optional,
    sample: [],
    fields: checkFields(request.fields),
    reader: request.reader,
  };
}

function rowsToSeek({ rows, names }: Picked): Row[] {
  const fields = Object.keys(names);
  const whole = rows.filter((row) => fields.every((field) => row[field] !== undefined));
  if (whole.length === 0) throw new ToolError('build_failed', 'No row shows all fields plainly. Give a sample.');
  return tellingRows(whole, fields, false).map((row) =>
    Object.fromEntries(fields.map((field) => [field, row[field]!])),
  );
}

/** What is asked: the request, with what its capture has added. */
export function taskOf(request: BuildRequest, inferred?: Inferred): Task {
  const { inputs = request.inputs, picked, conditions, sample: rows = request.sample } = inferred ?? {};
  const outline = outlineOf({ ...request, inputs });
  const sample = !rows && picked ? rowsToSeek(picked) : [rows ?? []].flat();
  const returns = !Array.isArray(request.sample) ? 'record' : sample.length > 1 ? 'list' : request.returns;
  const { corrections = [], correction, former } = request;
  const lessons = [
    ...corrections.map((each) => lessonOf(each, false)),
    ...(correction ? [lessonOf(correction, true)] : []),
  ];
  const asked = { sample, fields: fieldsOf(sample), returns: inferred?.returns ?? returns, picked, conditions };
  return { ...outline, ...asked, lessons, former };
}
