import { Api } from '../client/api.js';
import { followJob, jobPath, sendAnswer } from '../client/jobs.js';
import { readSecrets } from '../client/secrets.js';
import type { Job } from '../client/types.js';
import { Failure } from '../failure.js';
import { note, oneLine } from '../terminal/output.js';
import { readArguments } from './command.js';

export const usage = `tooldrop answer JOB

Shows a job's question, such as for a code that a site has sent, and takes the answer from a prompt or standard input.`;

export async function run(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals } = readArguments(args, ['JOB'], {});
  const api = Api.fromEnvironment(process.env);
  const { id, status, question } = await api.send<Job>('GET', jobPath(positionals[0]!), undefined, signal);
  if (!question) throw new Failure(`The job is ${status}, and waits for no answer.`);
  note(oneLine(question.text));
  const [text = ''] = await readSecrets(['Answer'], signal);
  const job = await sendAnswer(api, id, question, text);
  if (job.kind !== 'sign_in') return note('Answered.');

  const next = await api.send<Job>('GET', `${jobPath(id)}?wait=120`, undefined, signal);
  if (next.question) throw new Failure(`${oneLine(next.question.text)}\nAnswer with "tooldrop answer ${id}".`);
  await followJob(api, next, note, signal);
  note('Signed in.');
}
