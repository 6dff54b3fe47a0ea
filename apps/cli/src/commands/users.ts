import type { Invitation, Role, User, UserDetails, UserWithKey } from '#client';
import { connect } from '../client/api.js';
import { REACH_OPTIONS, reachOf } from '../client/reach.js';
import { UsageFailure } from '../failure.js';
import { commaList, onlyArgument, readArguments } from '../terminal/arguments.js';
import { type Columns, FORMAT_OPTIONS, formatOf, JSON_OPTION, printList } from '../terminal/formats.js';
import { note, oneLine, print, printableJson } from '../terminal/output.js';
import { runAction } from './command.js';

export const usage = `tooldrop users [list] [--json|--csv]
       tooldrop users invite NAME EMAIL [rights] [--json]
       tooldrop users invite-again ID [--json]
       tooldrop users add NAME EMAIL [rights] [--json]
       tooldrop users change ID [rights] [--name TEXT] [--email EMAIL]
       tooldrop users confirm ID...
       tooldrop users remove ID
       tooldrop users me [--json]
       tooldrop users new-key [--json]

Manages the people who share toolDrop. "invite" prints a one-time link by which a person joins and gets their key, and
"invite-again" replaces it. "add" prints a person's key itself, this once, which they set as TOOLDROP_API_KEY.
"remove" also ends their apps, watches and personal logins. After a restore everybody but the operator is paused until
"confirm". "me" tells whose key is in use, and "new-key" replaces that key.

  --roles A,B      member (the default: call tools, and have apps, logins and watches), builder, approver, admin
  --droplets A,B   The only droplets that they may use, or "all"
  --tools A,B      The only tools that they may use, by their full names, or "all"
  --logins A,B     The shared logins that they may name`;

export const examples = [
  "tooldrop users invite 'Ada Lovelace' ada@example.com --roles builder,approver",
  'tooldrop users change ID --droplets shop',
];

const RIGHTS = { ...REACH_OPTIONS, roles: { type: 'string' } } as const;

export function run(args: string[], signal: AbortSignal): Promise<void> {
  return runAction(
    { list, invite, 'invite-again': inviteAgain, add, change, confirm, remove, me, 'new-key': newKey },
    args,
    signal,
  );
}

async function list(args: string[], signal: AbortSignal): Promise<void> {
  const format = formatOf(readArguments(args, [], FORMAT_OPTIONS).values);
  const columns: Columns<User> = {
    id: ({ id }) => id,
    name: ({ name }) => name,
    email: ({ email }) => email,
    roles: ({ roles }) => roles.join(', '),
    droplets: ({ droplets }) => [droplets].flat().join(', '),
    tools: ({ tools }) => [tools].flat().join(', '),
    status: ({ isPaused, isInvited }) => (isPaused ? 'paused' : isInvited ? 'invited' : 'active'),
  };
  printList((await connect(signal).users.list()).items, format, columns, 'There is nobody.');
}

async function invite(args: string[], signal: AbortSignal): Promise<void> {
  const { user, json } = readNewUser(args);
  printLink(await connect(signal).users.invite(user), json);
}

async function inviteAgain(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['ID'], JSON_OPTION);
  printLink(await connect(signal).users.inviteAgain(positionals[0]!), values.json);
}

async function add(args: string[], signal: AbortSignal): Promise<void> {
  const { user, json } = readNewUser(args);
  printKey(await connect(signal).users.add(user), { json });
}

function readNewUser(args: string[]): { user: UserDetails; json?: boolean } {
  const { positionals, values } = readArguments(args, ['NAME', 'EMAIL'], { ...RIGHTS, ...JSON_OPTION });
  const { roles = ['member'], ...reach } = rightsOf(values);
  return { user: { ...reach, name: positionals[0]!, email: positionals[1]!, roles }, json: values.json };
}

async function change(args: string[], signal: AbortSignal): Promise<void> {
  const options = { ...RIGHTS, name: { type: 'string' }, email: { type: 'string' } } as const;
  const { positionals, values } = readArguments(args, ['ID'], options);
  if (Object.keys(values).length === 0) throw new UsageFailure('An option such as --roles is missing.');
  const changes = { ...rightsOf(values), name: values.name, email: values.email };
  note(describe(await connect(signal).users.change(positionals[0]!, changes)));
}

async function confirm(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals } = readArguments(args, ['ID', '[ID...]'], {});
  const { users } = connect(signal);
  for (const id of positionals) note(`Confirmed. ${describe(await users.confirm(id))}`);
}

async function remove(args: string[], signal: AbortSignal): Promise<void> {
  const id = onlyArgument(args, 'ID');
  await connect(signal).users.remove(id);
  note('Removed, with their key, apps, watches and personal logins.');
}

async function me(args: string[], signal: AbortSignal): Promise<void> {
  const { json } = readArguments(args, [], JSON_OPTION).values;
  const user = await connect(signal).users.me();
  print(json ? printableJson(user) : describe(user));
}

async function newKey(args: string[], signal: AbortSignal): Promise<void> {
  const { values } = readArguments(args, [], JSON_OPTION);
  printKey(await connect(signal).users.replaceOwnKey(), values);
}

function rightsOf(values: Partial<Record<keyof typeof RIGHTS, string>>): Partial<UserDetails> {
  return { ...reachOf(values), roles: commaList(values.roles) as Role[] | undefined };
}

function printKey(user: UserWithKey, { json }: { json?: boolean }): void {
  note(`${describe(user)} Their id is ${user.id}, and their key is shown this once.`);
  print(json ? printableJson(user) : user.key);
}

function printLink(invitation: Invitation, json?: boolean): void {
  const { user, url, expiresAt } = invitation;
  note(`${describe(user)} Their id is ${user.id}. Send them this link, which works once until ${expiresAt}.`);
  print(json ? printableJson(invitation) : url);
}

function describe({ name, roles }: User): string {
  return `"${oneLine(name)}" has the roles: ${roles.join(', ')}.`;
}
