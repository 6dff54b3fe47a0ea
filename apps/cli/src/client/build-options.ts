import type { parseArgs } from 'node:util';
import type { BuildOrder, FieldType, ProposedReader } from '#client';
import { Failure, messageOf, UsageFailure } from '../failure.js';
import { parseJsonText, readJsonFile, readJsonOption, readTextFile } from './files.js';
import { INPUT_OPTIONS, readInputs } from './inputs.js';
import { readSample } from './samples.js';
import { readExampleFiles } from './transfers.js';

export const BUILD_OPTIONS = {
  ...INPUT_OPTIONS,
  task: { type: 'string' },
  optional: { type: 'string', multiple: true },
  recording: { type: 'string' },
  har: { type: 'string' },
  curl: { type: 'string' },
  openapi: { type: 'string' },
  login: { type: 'string' },
  sample: { type: 'string' },
  download: { type: 'string' },
  upload: { type: 'string', multiple: true },
  fields: { type: 'string' },
  reader: { type: 'string' },
  write: { type: 'boolean' },
  destructive: { type: 'boolean' },
  droplet: { type: 'string' },
  name: { type: 'string' },
  replace: { type: 'boolean' },
  json: { type: 'boolean' },
} as const;

type Values = ReturnType<typeof parseArgs<{ options: typeof BUILD_OPTIONS }>>['values'];

/** The fields of a build's request that the options give, with their files read. */
export async function readBuildOptions(values: Values, signal: AbortSignal): Promise<Partial<BuildOrder>> {
  const { task, droplet, name, replace, login } = values;
  const inputs = { ...(await readInputs(values, undefined, signal)), ...(await readExampleFiles(values.upload)) };
  const optional = values.optional?.flatMap((names) => names.split(',')).map((each) => each.trim());
  const recording = values.recording === undefined ? undefined : await readJsonFile(values.recording, signal);
  const sample = values.sample === undefined ? undefined : await readSample(values.sample, signal);
  const har = values.har === undefined ? undefined : await readTextFile(values.har, signal);
  const curl = values.curl === undefined ? undefined : await readCurl(values.curl, signal);
  const openapi = values.openapi === undefined ? undefined : await readOpenApi(values.openapi, signal);
  const fields = values.fields === undefined ? undefined : readFields(values.fields);
  const reader = values.reader === undefined ? undefined : await readReader(values.reader, signal);
  const authority = values.write || values.destructive || values.upload ? 'write' : undefined;

  const sources = { inputs, optional, sample, fields, recording, har, curl, openapi, reader };
  const writing = { authority, isDestructive: values.destructive } as const;
  const downloading = values.download !== undefined && ({ output: 'file', sample: { name: values.download } } as const);
  return { task, droplet, name, replace, login, ...sources, ...writing, ...downloading };
}

/** The API checks it. */
export async function readReader(source: string, signal: AbortSignal): Promise<ProposedReader> {
  return (await readJsonOption('--reader', source, signal)) as ProposedReader;
}

function readFields(text: string): BuildOrder['fields'] {
  const fields = text.split(',').map((field) => field.split(':').map((part) => part.trim()));
  if (fields.every(({ length }) => length === 1)) return fields.flat();
  if (fields.some(({ length }) => length > 2))
    throw new UsageFailure('--fields takes NAME or NAME:TYPE, with commas between.');
  return Object.fromEntries(fields.map(([name = '', type = 'string']) => [name, type as FieldType]));
}

function readCurl(path: string, signal: AbortSignal): Promise<string> {
  if (/^curl(\.exe)?\s/.test(path)) throw new UsageFailure('--curl takes a file, or "-" for standard input.');
  return readTextFile(path, signal);
}

async function readOpenApi(source: string, signal: AbortSignal): Promise<BuildOrder['openapi']> {
  if (/^https?:\/\//i.test(source)) return source;
  const text = await readTextFile(source, signal);
  if (/^\s*\{/.test(text)) return parseJsonText(text, source) as object;
  const { parseYaml } = await import('#recipes');
  try {
    return parseYaml(text) as object;
  } catch (error) {
    throw new Failure(`${source} is neither JSON nor YAML: ${messageOf(error)}`);
  }
}
