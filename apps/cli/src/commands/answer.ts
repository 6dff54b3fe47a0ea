import type { Client, Job, Question } from '#client';
import { connect } from '../client/api.js';
import { readReader } from '../client/build-options.js';
import { followJob } from '../client/jobs.js';
import { describeQuestion, promptForReply, sendReply } from '../client/questions.js';
import { readSecrets } from '../client/secrets.js';
import { Failure } from '../failure.js';
import { readArguments } from '../terminal/arguments.js';
import { note, oneLine } from '../terminal/output.js';
import { hasTerminal } from '../terminal/prompt.js';

export const usage = `tooldrop answer JOB [--reader JSON|FILE]

Shows a job's question, and takes the answer from a prompt or standard input: the number of an option, or a code that a
site has sent.

  --reader JSON|FILE   Where no option fits: where the rows and fields are in "tooldrop jobs outline JOB"`;

export const examples = [
  'tooldrop answer JOB',
  'echo 2 | tooldrop answer JOB',
  `tooldrop answer JOB --reader '{"fields": {"total": "td.sum"}}'`,
];

export async function run(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['JOB'], { reader: { type: 'string' } });
  const api = connect(signal);
  const { id, status, question } = await api.jobs.get(positionals[0]!);
  if (!question) throw new Failure(`The job is ${status}, and waits for no answer.`);
  if (values.reader !== undefined) {
    await api.jobs.propose(id, question.id, await readReader(values.reader, signal));
    return note(`Proposed. "tooldrop jobs show ${id}" tells how it fares.`);
  }
  note(describeQuestion(question));
  const job = await reply(api, id, question, signal);
  if (job.kind !== 'sign_in') return note('Answered.');

  const next = await api.jobs.get(id, { wait: 120 });
  if (next.question) throw new Failure(`${oneLine(next.question.text)}\nAnswer with "tooldrop answer ${id}".`);
  await followJob(api, next, signal);
  note('Signed in.');
}

/** A code is a secret, so it is not shown as it is typed. */
async function reply(api: Client, id: string, question: Question, signal: AbortSignal): Promise<Job> {
  if (question.options && hasTerminal()) return promptForReply(api, id, question, note, signal);
  const [text = ''] = await readSecrets(['Answer'], signal);
  return sendReply(api, id, question, text);
}
