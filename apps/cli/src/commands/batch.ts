import { resolve } from 'node:path';
import type { Client, Job } from '#client';
import { connect } from '../client/api.js';
import { BATCH_INPUT_OPTIONS, readBatchInputs } from '../client/batch-inputs.js';
import { type Destination, destinationOf, RESULT_OPTIONS, writeResults } from '../client/batch-results.js';
import { followToEnd, progressOf, whyItEnded } from '../client/jobs.js';
import { Failure, UsageFailure } from '../failure.js';
import { commaList, readArguments, wholeNumber } from '../terminal/arguments.js';
import { note, print } from '../terminal/output.js';

export const usage = `tooldrop batch TOOL FILE [options]
       tooldrop batch results ID [options]
       tooldrop batch retry ID [options]

Calls a read tool for each row of FILE, up to 10,000, and writes the results in the same order. FILE is CSV whose header
names the inputs, or JSON Lines; "-" is standard input. The exit code is 1 unless every input has its result.
"results" waits for a batch and writes them again. "retry" first runs the inputs that failed or were never run.

  --output FILE         Where the results go: a .csv, .xlsx or .jsonl file. By default they are printed as CSV
  --format FORMAT       csv, xlsx or jsonl, whatever the file's name
  --failed              Write only the inputs that failed
  --verbatim            With CSV: a text that could run as a formula gets no ' in front
  --column INPUT=NAME   The column that holds an input, where its name differs; may be repeated
  --input NAME=VALUE    An input for every row that has none of its own; may be repeated
  --ignore-others       Leave out other columns, although an optional input has none
  --limit N             At most this many rows for each input
  --fields A,B          Only these fields
  --login ID            Another login for the tool's site
  --concurrency N       Inputs that run at once, within the site's limits
  --detach              Print the job's id, and do not wait. Otherwise Ctrl-C cancels the batch`;

export const examples = [
  'tooldrop batch droplet_shop_search queries.csv --output products.xlsx',
  'tooldrop batch retry ID --output products.xlsx',
];

const DETACH = { detach: { type: 'boolean' } } as const;
const OPTIONS = {
  ...BATCH_INPUT_OPTIONS,
  ...RESULT_OPTIONS,
  ...DETACH,
  limit: { type: 'string' },
  fields: { type: 'string' },
  login: { type: 'string' },
  concurrency: { type: 'string' },
} as const;

export function run(args: string[], signal: AbortSignal): Promise<void> {
  if (args[0] === 'results') return results(args.slice(1), signal);
  return args[0] === 'retry' ? retry(args.slice(1), signal) : start(args, signal);
}

async function start(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['TOOL', 'FILE'], OPTIONS);
  const [name, file] = positionals as [string, string];
  const destination = destinationUnlessDetached(values);
  if (values.output !== undefined && resolve(values.output) === resolve(file)) {
    throw new UsageFailure('--output would write over the inputs. Choose another file.');
  }
  const options = {
    limit: wholeNumber('--limit', values.limit),
    concurrency: wholeNumber('--concurrency', values.concurrency),
    fields: commaList(values.fields),
    login: values.login,
  };
  const api = connect(signal);
  const tool = await api.tools.get(name);
  const inputs = await readBatchInputs(file, values, tool.inputSchema, signal);
  await follow(api, await api.batches.start(tool.name, { inputs, ...options }), destination, signal);
}

async function retry(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['ID'], { ...RESULT_OPTIONS, ...DETACH });
  const destination = destinationUnlessDetached(values);
  const api = connect(signal);
  await follow(api, await api.batches.retry(positionals[0]!), destination, signal);
}

async function results(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['ID'], RESULT_OPTIONS);
  const destination = destinationOf(values);
  const api = connect(signal);
  // Refuses a job that is no batch, before any wait for it.
  await api.batches.results(positionals[0]!, { limit: 1 });
  const job = await followToEnd(api, await api.jobs.get(positionals[0]!), signal, note, { onlyWatches: true });
  await conclude(api, job, destination, signal);
}

function destinationUnlessDetached(
  values: Parameters<typeof destinationOf>[0] & { detach?: boolean },
): Destination | undefined {
  if (!values.detach) return destinationOf(values);
  if (values.output === undefined) return undefined;
  throw new UsageFailure('With --detach there is no --output yet. Give it to "tooldrop batch results ID".');
}

async function follow(api: Client, job: Job, destination: Destination | undefined, signal: AbortSignal): Promise<void> {
  if (!destination) return print(job.id);
  note(`Batch ${job.id} runs.`);
  await conclude(api, await followToEnd(api, job, signal), destination, signal);
}

async function conclude(api: Client, job: Job, destination: Destination, signal: AbortSignal): Promise<void> {
  await writeResults(api, job.id, destination, signal);
  const summary = `${progressOf(job)}.${destination.output === undefined ? '' : ` Saved ${destination.output}.`}`;
  const { total, succeeded } = job.progress!;
  if (succeeded === total) return note(summary);
  const ending = job.status === 'succeeded' ? [] : whyItEnded(job);
  const again = job.error ? [] : `Run those without a result again with "tooldrop batch retry ${job.id}".`;
  throw new Failure([summary, ending, again].flat().join('\n'));
}
