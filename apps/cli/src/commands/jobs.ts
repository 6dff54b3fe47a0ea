import type { Job } from '#client';
import { connect } from '../client/api.js';
import { showReport } from '../client/builds.js';
import { describeUnchecked, logLines, progressOf, whyItEnded } from '../client/jobs.js';
import { describeOutline, describeQuestion } from '../client/questions.js';
import { Failure } from '../failure.js';
import { onlyArgument, readArguments, wholeNumber } from '../terminal/arguments.js';
import { type Columns, FORMAT_OPTIONS, formatFacts, formatOf, JSON_OPTION, printList } from '../terminal/formats.js';
import { note, print, printableJson } from '../terminal/output.js';
import { localTime } from '../terminal/words.js';
import { runAction } from './command.js';

export const usage = `tooldrop jobs [list] [--tool TOOL] [--limit N] [--json|--csv]
       tooldrop jobs show ID [--json]
       tooldrop jobs outline ID
       tooldrop jobs cancel ID

Lists the newest builds, heals, tests, batches and sign-ins, or shows one with its stages and its question. The outline
is that of the page that a build asks about or could not read, for writing a --reader.`;

export const examples = ['tooldrop jobs --tool droplet_shop_search', 'tooldrop jobs show ID'];

export function run(args: string[], signal: AbortSignal): Promise<void> {
  return runAction({ list, show, outline, cancel }, args, signal);
}

async function list(args: string[], signal: AbortSignal): Promise<void> {
  const options = { ...FORMAT_OPTIONS, tool: { type: 'string' }, limit: { type: 'string' } } as const;
  const { values } = readArguments(args, [], options);
  const [format, limit] = [formatOf(values), wholeNumber('--limit', values.limit)];
  const columns: Columns<Job> = {
    id: ({ id }) => id,
    started: ({ createdAt }) => (format === 'csv' ? createdAt : localTime(createdAt)),
    kind: ({ kind }) => kind,
    status: ({ status }) => status,
    tool: ({ tool }) => tool,
    ...(format === 'table' && { progress: progressOf }),
  };
  const { items, next } = await connect(signal).jobs.list({ tool: values.tool, limit });
  printList(items, format, columns, 'There are no jobs.');
  if (next) note('There are older ones; --limit shows up to 500.');
}

async function show(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['ID'], JSON_OPTION);
  const job = await connect(signal).jobs.get(positionals[0]!);
  if (values.json) return print(printableJson(job));
  const { id, kind, status, tool, version, createdAt, workflow, question, error } = job;
  print(
    formatFacts({
      kind,
      status,
      tool,
      version,
      progress: progressOf(job),
      started: localTime(createdAt),
      workflow: workflow?.url,
    }),
  );
  print(['', ...logLines(job)].join('\n'));
  if (job.uncheckedRows) print(describeUnchecked(job.uncheckedRows));
  if (question) print(`\n${describeQuestion(question)}\nAnswer with "tooldrop answer ${id}".`);
  if (error) print(`\n${whyItEnded(job)}`);
  showReport(job);
}

async function outline(args: string[], signal: AbortSignal): Promise<void> {
  const { question, error } = await connect(signal).jobs.get(onlyArgument(args, 'ID'));
  const text = question?.outline ?? error?.outline;
  if (!text)
    throw new Failure('The job has no outline. Only a build that asks about a page, or could not read it, has one.');
  print(describeOutline(text));
}

async function cancel(args: string[], signal: AbortSignal): Promise<void> {
  const id = onlyArgument(args, 'ID');
  note(`It is ${(await connect(signal).jobs.cancel(id)).status}.`);
}
