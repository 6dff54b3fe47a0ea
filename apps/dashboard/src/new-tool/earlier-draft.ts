import { type BuildChanges, type BuildOrder, type BuildRequest, type JsonObject, parseSample, type Row } from '#client';
import { isRecord } from '../format.js';
import { buildOrder, type Draft } from './draft.js';

const areSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);
const asText = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value ?? ''));

const isFile = (value: unknown): value is JsonObject => isRecord(value) && 'base64' in value;

/** As a table if that reads back as the same values and types, and else as JSON. */
export function sampleText(sample: Row | Row[]): string {
  const rows = [sample].flat();
  const names = Object.keys(rows[0] ?? {});
  const table = [names, ...rows.map((row) => names.map((name) => asText(row[name])))];
  const text = table.map((cells) => cells.join('\t')).join('\n');
  try {
    if (areSame(parseSample(text), sample)) return text;
  } catch {
    // Not every sample can be told as a table.
  }
  return JSON.stringify(sample, null, 2);
}

/** The form as it was when a build was started. */
export function draftOf(request: BuildRequest): Draft {
  const { url, task, inputs = {}, sample, fields = [], file, login = '', droplet = '', name = '', openapi } = request;
  return {
    url,
    task,
    inputs: Object.entries(inputs).map(([input, value]) => ({
      name: input,
      value: isFile(value) ? asText(value.name) : asText(value),
      file: isFile(value) ? value : undefined,
      isOptional: request.optional?.includes(input),
    })),
    download: request.output && asText([sample].flat()[0]?.name),
    sample: sample && !request.output ? sampleText(sample) : '',
    fields: (Array.isArray(fields) ? fields : Object.keys(fields)).join(', '),
    guide: file && { kind: file, label: 'The one that was given before' },
    authority: request.isDestructive ? 'destroy' : (request.authority ?? 'read'),
    login,
    droplet,
    name,
    openapi: typeof openapi === 'string' ? openapi : '',
  };
}

/** Only what was changed in the form, so that what the form cannot show, such as an input's type, stays. */
export function changesOf(request: BuildRequest, draft: Draft, isConfirmed: boolean): BuildChanges {
  const [before, after] = [buildOrder(draftOf(request)), buildOrder(draft)];
  const fields = Object.keys({ ...before, ...after }) as (keyof BuildOrder)[];
  const changed = fields.filter((field) => !areSame(before[field], after[field]));
  const changes: BuildChanges = Object.fromEntries(changed.map((field) => [field, after[field]]));
  for (const [name, value] of Object.entries(request.inputs ?? {})) {
    if (changes.inputs && name in changes.inputs && asText(changes.inputs[name]) === asText(value))
      changes.inputs[name] = value;
  }
  const emptied = changed.filter((field) => after[field] === undefined);
  const without = [...emptied, ...(request.file && !draft.guide ? [request.file] : [])] as BuildChanges['without'];
  const isMoved = changed.some((field) => ['url', 'droplet', 'name'].includes(field));
  return { ...changes, without, replace: isConfirmed || (isMoved ? false : undefined) };
}
