import type { BuildOrder, FieldType } from '#client';
import { connect } from '../client/api.js';
import { buildTool } from '../client/builds.js';
import { parseJsonText, readJsonFile, readTextFile } from '../client/files.js';
import { INPUT_OPTIONS, readInputs } from '../client/inputs.js';
import { readSample } from '../client/samples.js';
import { Failure, messageOf, UsageFailure } from '../failure.js';
import { print, printableJson } from '../terminal/output.js';
import { readArguments } from './command.js';

export const usage = `tooldrop build URL --task TEXT [options]

Builds a tool, shows each stage, asks what the page leaves open, and prints the tool's name. Ctrl-C cancels the build.
The URL and the task are enough. A sample makes the result surer.

  --task TEXT          What the tool does, in plain words
  --recording FILE     A Chrome DevTools Recorder export of the task, as JSON
  --har FILE           A HAR file of the task; its cookies and tokens move to the vault
  --curl FILE          A file with the text of "Copy as cURL"; likewise
  --openapi FILE|URL   A description of the site's API, as JSON or YAML
  --login ID           A login from "tooldrop login add"
  --input NAME=VALUE   An example input, as text; may be repeated
  --inputs JSON|FILE   The example inputs as an object, with their types
  --sample JSON|FILE   A few rows that the example returns, as JSON, CSV or TSV; one object for a single record
  --fields A,B:TYPE    Without a sample: the output's fields, each a string unless it says number or boolean
  --write              The task changes the site. Nothing is sent while the tool is built
  --destructive        A write that destroys something
  --droplet ID         With --name, makes the tool droplet_ID_NAME
  --name NAME
  --replace            If a tool has that name, replace it without asking
  --json               Print the finished job instead
  --dry-run            Print the request, to see how the files were read, and build nothing`;

export const examples = [
  "tooldrop build http://127.0.0.1:4750/products --task 'Search the products for a keyword, with name and price.'",
  "tooldrop build http://127.0.0.1:4750/orders --task 'List orders by status.' --input status=open --fields id,total:number",
  "tooldrop build http://127.0.0.1:4750/products --task 'Search the products.' --input query=fern --sample rows.csv",
  "tooldrop build http://127.0.0.1:4750/contact --task 'Send a message.' --write --input subject=Hello --input text=Thanks",
];

const OPTIONS = {
  ...INPUT_OPTIONS,
  task: { type: 'string' },
  recording: { type: 'string' },
  har: { type: 'string' },
  curl: { type: 'string' },
  openapi: { type: 'string' },
  login: { type: 'string' },
  sample: { type: 'string' },
  fields: { type: 'string' },
  write: { type: 'boolean' },
  destructive: { type: 'boolean' },
  droplet: { type: 'string' },
  name: { type: 'string' },
  replace: { type: 'boolean' },
  json: { type: 'boolean' },
  'dry-run': { type: 'boolean' },
} as const;

export async function run(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['URL'], OPTIONS);
  const { task, droplet, name, replace, login } = values;
  if (!task) throw new UsageFailure('--task is missing.');
  const inputs = await readInputs(values, {}, signal);
  const recording = values.recording === undefined ? undefined : await readJsonFile(values.recording, signal);
  const sample = values.sample === undefined ? undefined : await readSample(values.sample, signal);
  const har = values.har === undefined ? undefined : await readTextFile(values.har, signal);
  const curl = values.curl === undefined ? undefined : await readCurl(values.curl, signal);
  const openapi = values.openapi === undefined ? undefined : await readOpenApi(values.openapi, signal);
  const fields = values.fields === undefined ? undefined : readFields(values.fields);
  const authority = values.write || values.destructive ? 'write' : undefined;

  const sources = { inputs, sample, fields, recording, har, curl, openapi };
  const writing = { authority, isDestructive: values.destructive } as const;
  const order: BuildOrder = { url: positionals[0]!, task, droplet, name, replace, login, ...sources, ...writing };
  if (!values['dry-run']) return buildTool(connect(signal), order, signal, values.json);
  // These may hold cookies, tokens and passwords.
  const left = (file: unknown): string | undefined => (file === undefined ? undefined : '(not shown)');
  print(printableJson({ ...order, recording: left(recording), har: left(har), curl: left(curl) }));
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
  const { parse: parseYaml } = await import('yaml');
  try {
    return parseYaml(text.replace(/\r\n?/g, '\n'), { merge: true, uniqueKeys: false }) as object;
  } catch (error) {
    throw new Failure(`${source} is neither JSON nor YAML: ${messageOf(error)}`);
  }
}
