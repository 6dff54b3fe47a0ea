import { chmodSync, statSync, writeFileSync } from 'node:fs';
import type { Login, LoginContents } from '#client';
import { connect } from '../client/api.js';
import { confirmDeletion } from '../client/dependents.js';
import { readSecretJsonFile } from '../client/files.js';
import { followJob } from '../client/jobs.js';
import { readSecrets } from '../client/secrets.js';
import { UsageFailure } from '../failure.js';
import { onlyArgument, readArguments, webAddress } from '../terminal/arguments.js';
import { type Columns, FORMAT_OPTIONS, formatOf, printList } from '../terminal/formats.js';
import { note, oneLine, print, printableJson } from '../terminal/output.js';
import { runAction } from './command.js';

export const usage = `tooldrop login add URL [options]
       tooldrop login --browser URL [--name TEXT] [--output FILE]
       tooldrop login replace ID [options]
       tooldrop login list [--json|--csv]
       tooldrop login sign-in ID
       tooldrop login confirm ID...
       tooldrop login remove ID

Keeps logins in the vault. URL is the sign-in page. "add" prints the login's id, and "sign-in" tests it.
After a restore every login is paused until "confirm".
Secrets come from a prompt, or from standard input, one a line in the order below.

  --username NAME   Also asks for the password
  --password        Asks for a new password
  --provider URL    For single sign-on, the only origin that gets the password; else the first sign-in finds it
  --totp            Asks for the set-up key of an authenticator app
  --header NAME     Asks for the value of a header such as Authorization or Cookie; may be repeated
  --session FILE    A browser's session, as Playwright's storageState
  --browser         Opens a browser for you to sign in by hand, and saves the session but no password
  --output FILE     With --browser: write the session there instead, unencrypted, for "tooldrop mcp --file"
  --personal        With "add": only you and your apps can use it. Anybody's but an admin's always is
  --name TEXT       A label for the list`;

export const examples = [
  'tooldrop login add http://127.0.0.1:4750/sign-in --username keeper',
  'tooldrop login --browser http://127.0.0.1:4750/sign-in',
  'tooldrop login replace ID --browser',
];

const OPTIONS = {
  username: { type: 'string' },
  password: { type: 'boolean' },
  provider: { type: 'string' },
  totp: { type: 'boolean' },
  header: { type: 'string', multiple: true },
  session: { type: 'string' },
  browser: { type: 'boolean' },
  name: { type: 'string' },
} as const;

type Values = ReturnType<typeof readArguments<typeof OPTIONS>>['values'];

const ACTIONS = { add, replace, list, 'sign-in': signIn, confirm, remove };

const COLUMNS: Columns<Login> = {
  id: ({ id }) => id,
  name: ({ name }) => name,
  site: ({ site }) => site,
  kind: ({ kind }) => kind,
  status: ({ status }) => status,
  account: ({ account }) => account,
  personal: ({ personal }) => (personal ? 'yes' : undefined),
  provider: ({ provider }) => provider,
};

export async function run(args: string[], signal: AbortSignal): Promise<void> {
  // The parser's own refusal would repeat the value.
  const withValue = args.findIndex((arg) => arg === '--password' || arg === '--totp') + 1;
  const isAfterSubject = args.slice(1, withValue).some((arg, at) => !arg.startsWith('-') && !args[at]!.startsWith('-'));
  if (args.some((arg) => /^--(password|totp)=/.test(arg)) || (isAfterSubject && /^[^-]/.test(args[withValue] ?? ''))) {
    throw new UsageFailure('No option takes a secret, since other programs can read a command line. It is asked for.');
  }
  const isAdding = args.includes('--browser') && !Object.hasOwn(ACTIONS, args[0]!);
  await runAction(ACTIONS, isAdding ? ['add', ...args] : args, signal);
}

async function add(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['URL'], {
    ...OPTIONS,
    output: { type: 'string', short: 'o' },
    personal: { type: 'boolean' },
  } as const);
  const url = positionals[0]!;
  if (values.output !== undefined) {
    if (!values.browser) throw new UsageFailure('--output goes with --browser.');
    const text = printableJson(await signInByHand(url, signal, false));
    // A file that exists would keep its mode.
    if (statSync(values.output, { throwIfNoEntry: false })?.isFile()) chmodSync(values.output, 0o600);
    writeFileSync(values.output, `${text}\n`, { mode: 0o600 });
    return note(`Wrote ${values.output}. Whoever reads it is signed in as you.`);
  }
  const { logins } = connect(signal);
  // A toolDrop that cannot take the session should say so before the user has signed in.
  if (values.browser) await logins.list();
  print((await logins.add({ url, personal: values.personal, ...(await readContents(values, url, signal)) })).id);
}

async function replace(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['ID'], OPTIONS);
  const { logins } = connect(signal);
  const { id, url, kind } = await logins.get(positionals[0]!);
  const contents = await readContents(values, url, signal);
  // A stored password stays with its provider, wherever the user went in the browser.
  const keepsPassword = kind === 'password' && contents.password === undefined;
  await logins.replace(id, keepsPassword ? { ...contents, provider: values.provider } : contents);
  note('Replaced.');
}

async function list(args: string[], signal: AbortSignal): Promise<void> {
  const format = formatOf(readArguments(args, [], FORMAT_OPTIONS).values);
  const { items } = await connect(signal).logins.list();
  printList(items, format, COLUMNS, 'There are no logins yet. Add one with "tooldrop login add".');
  for (const { id, problem, job } of format === 'table' ? items : []) {
    if (job) note(`${id} waits for a code: tooldrop answer ${job}`);
    else if (problem) note(`${id}, at ${problem.at}: ${oneLine(problem.detail)}`);
  }
}

async function signIn(args: string[], signal: AbortSignal): Promise<void> {
  const id = onlyArgument(args, 'ID');
  const api = connect(signal);
  await followJob(api, await api.logins.signIn(id), signal);
  const { site, provider = site } = await api.logins.get(id);
  note(provider === site ? 'Signed in.' : `Signed in at ${provider}, which alone is given the password.`);
}

async function confirm(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals } = readArguments(args, ['ID', '[ID...]'], {});
  const { logins } = connect(signal);
  for (const id of positionals) note(`Confirmed the login for ${(await logins.confirm(id)).site}.`);
}

async function remove(args: string[], signal: AbortSignal): Promise<void> {
  const id = onlyArgument(args, 'ID');
  const api = connect(signal);
  await confirmDeletion(api, await api.logins.dependents(id), signal);
  await api.logins.remove(id);
  note('Removed.');
}

async function readContents(values: Values, url: string, signal: AbortSignal): Promise<LoginContents> {
  const { name, provider, username, totp, header: headerNames = [] } = values;
  if (Object.keys(values).length === 0) throw new UsageFailure('An option such as --username is missing.');
  if (values.browser && values.session !== undefined)
    throw new UsageFailure('Choose --browser or --session, not both.');
  if (headerNames.some((header) => /[\s:]/.test(header))) {
    throw new UsageFailure("--header takes only a header's name. Its value is asked for.");
  }
  const hasPassword = values.password === true || username !== undefined;
  const session = values.session === undefined ? undefined : await readSecretJsonFile(values.session, signal);
  const wanted = [...(hasPassword ? ['Password'] : []), ...(totp ? ['TOTP secret'] : []), ...headerNames];
  const secrets = await readSecrets(wanted, signal);
  const password = hasPassword ? secrets.shift() : undefined;
  const totpSecret = totp ? secrets.shift() : undefined;
  const pairs = headerNames.map((header, index) => [header, secrets[index]!] as const);
  const headers = pairs.length > 0 ? Object.fromEntries(pairs) : undefined;
  const contents = { name, provider, username, password, totpSecret, headers, session };
  if (!values.browser) return contents;
  const made = await signInByHand(url, signal, true);
  return { ...contents, ...made, provider: provider ?? made.provider };
}

async function signInByHand(url: string, signal: AbortSignal, withProvider: boolean): Promise<LoginContents> {
  const address = webAddress(url);
  return (await import('../recorder/sign-in.js')).signInByHand(address, signal, withProvider);
}
