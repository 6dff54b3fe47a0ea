import { Api } from '../client/api.js';
import { readTextFile } from '../client/files.js';
import { followJob } from '../client/jobs.js';
import { readSecrets } from '../client/secrets.js';
import type { Job, Login } from '../client/types.js';
import { Failure } from '../failure.js';
import { note, oneLine, print, printableJson } from '../terminal/output.js';
import { formatTable } from '../terminal/table.js';
import { readArguments, UsageFailure } from './command.js';

export const usage = `tooldrop login add URL [options]
       tooldrop login replace ID [options]
       tooldrop login list [--json]
       tooldrop login sign-in ID
       tooldrop login remove ID

Keeps logins in the vault. URL is the sign-in page. "add" prints the login's id, and "sign-in" tests it.
Secrets come from a prompt, or from standard input, one a line in the order below.

  --username NAME   Also asks for the password
  --password        Asks for a new password
  --totp            Asks for the set-up key of an authenticator app
  --header NAME     Asks for the value of a header such as Authorization or Cookie; may be repeated
  --session FILE    A browser's session, as Playwright's storageState
  --name TEXT       A label for the list`;

const OPTIONS = {
  username: { type: 'string' },
  password: { type: 'boolean' },
  totp: { type: 'boolean' },
  header: { type: 'string', multiple: true },
  session: { type: 'string' },
  name: { type: 'string' },
} as const;

type Action = (args: string[], signal: AbortSignal) => Promise<void>;

const ACTIONS = new Map<string, Action>(Object.entries({ add, replace, list, 'sign-in': signIn, remove }));

export function run([name = '', ...args]: string[], signal: AbortSignal): Promise<void> {
  const action = ACTIONS.get(name);
  if (!action) throw new UsageFailure(`Choose one of ${[...ACTIONS.keys()].join(', ')}.`);
  return action(args, signal);
}

async function add(args: string[], signal: AbortSignal): Promise<void> {
  const { subject: url, contents } = await readContents(args, 'URL', signal);
  print((await api().send<Login>('POST', '/v1/logins', { url, ...contents }, signal)).id);
}

async function replace(args: string[], signal: AbortSignal): Promise<void> {
  const { subject: id, contents } = await readContents(args, 'ID', signal);
  await api().send('PATCH', pathOf(id), contents, signal);
  note('Replaced.');
}

async function list(args: string[], signal: AbortSignal): Promise<void> {
  const { values } = readArguments(args, [], { json: { type: 'boolean' } } as const);
  const logins = await api().list<Login>('/v1/logins', signal);
  if (values.json) return print(printableJson(logins));
  if (logins.length === 0) return note('There are no logins yet. Add one with "tooldrop login add".');
  print(formatTable(logins.map(({ id, name = '', site, kind, status }) => ({ id, name, site, kind, status }))));
  for (const { id, problem, job } of logins) {
    if (job) note(`${id} waits for a code: tooldrop answer ${job}`);
    else if (problem) note(`${id}, at ${problem.at}: ${oneLine(problem.detail)}`);
  }
}

async function signIn(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals } = readArguments(args, ['ID'], {});
  await followJob(api(), await api().send<Job>('POST', `${pathOf(positionals[0]!)}/sign-in`), note, signal);
  note('Signed in.');
}

async function remove(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals } = readArguments(args, ['ID'], {});
  await api().send('DELETE', pathOf(positionals[0]!), undefined, signal);
  note('Removed.');
}

async function readContents(
  args: string[],
  subjectName: string,
  signal: AbortSignal,
): Promise<{ subject: string; contents: object }> {
  const { positionals, values } = readArguments(args, [subjectName], OPTIONS);
  const { name, username, totp, header: headerNames = [] } = values;
  if (Object.keys(values).length === 0) throw new UsageFailure('An option such as --username is missing.');
  if (headerNames.some((header) => /[\s:]/.test(header))) {
    throw new UsageFailure("--header takes only a header's name. Its value is asked for.");
  }
  const hasPassword = values.password === true || username !== undefined;
  const session = values.session === undefined ? undefined : await readSession(values.session, signal);
  const wanted = [...(hasPassword ? ['Password'] : []), ...(totp ? ['TOTP secret'] : []), ...headerNames];
  const secrets = await readSecrets(wanted, signal);
  const password = hasPassword ? secrets.shift() : undefined;
  const totpSecret = totp ? secrets.shift() : undefined;
  const pairs = headerNames.map((header, index) => [header, secrets[index]] as const);
  const headers = pairs.length > 0 ? Object.fromEntries(pairs) : undefined;
  return { subject: positionals[0]!, contents: { name, username, password, totpSecret, headers, session } };
}

async function readSession(path: string, signal: AbortSignal): Promise<unknown> {
  const text = await readTextFile(path, signal);
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message would quote the file.
    throw new Failure(`${path} is not valid JSON.`);
  }
}

function api(): Api {
  return Api.fromEnvironment(process.env);
}

function pathOf(id: string): string {
  return `/v1/logins/${encodeURIComponent(id)}`;
}
