import { Api } from '../client/api.js';
import { followBuild } from '../client/builds.js';
import { readJsonFile, readJsonOption } from '../client/files.js';
import { INPUT_OPTIONS, readInputs } from '../client/inputs.js';
import { formatDuration, note, oneLine, print, printableJson } from '../terminal/output.js';
import { formatTable } from '../terminal/table.js';
import { readArguments, UsageFailure } from './command.js';

export const usage = `tooldrop build URL --task TEXT [options]

Builds a tool, shows each stage, and prints the tool's name. Ctrl-C cancels the build.

  --task TEXT          What the tool does, in plain words
  --recording FILE     A Chrome DevTools Recorder export of the task, as JSON
  --input NAME=VALUE   An example input, as text; may be repeated
  --inputs JSON|FILE   The example inputs as an object, with their types
  --sample JSON|FILE   A few rows that the example returns; one object for a single record
  --droplet ID         With --name, makes the tool droplet_ID_NAME
  --name NAME
  --json               Print the finished job instead`;

const OPTIONS = {
  ...INPUT_OPTIONS,
  task: { type: 'string' },
  recording: { type: 'string' },
  sample: { type: 'string' },
  droplet: { type: 'string' },
  name: { type: 'string' },
  json: { type: 'boolean' },
} as const;

export async function run(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['URL'], OPTIONS);
  const { task, droplet, name } = values;
  if (!task) throw new UsageFailure('--task is missing.');
  const inputs = await readInputs(values, {}, signal);
  const recording = values.recording === undefined ? undefined : await readJsonFile(values.recording, signal);
  const sample = values.sample === undefined ? undefined : await readJsonOption('--sample', values.sample, signal);

  const began = performance.now();
  const request = { url: positionals[0], task, droplet, name, inputs, recording, sample };
  const job = await followBuild(Api.fromEnvironment(process.env), request, note, signal);
  if (values.json) return print(printableJson(job));
  if (job.report?.rows.length) note(`\n${formatTable(job.report.rows)}\n`);
  for (const claim of job.report?.unproved ?? []) note(`Not proved: ${oneLine(claim)}`);
  note(`Built in ${formatDuration(performance.now() - began)}.`);
  print(job.tool);
}
