import {
  allItems,
  type App,
  type AppRequest,
  type AppWithKey,
  type Client,
  type Grant,
  hasRole,
  loginsOpenTo,
  type Rights,
} from '#client';
import { connect } from '../client/api.js';
import { REACH_OPTIONS, reachOf } from '../client/reach.js';
import { UsageFailure } from '../failure.js';
import { commaList, onlyArgument, readArguments, wholeNumber } from '../terminal/arguments.js';
import { type Columns, FORMAT_OPTIONS, formatOf, JSON_OPTION, printList } from '../terminal/formats.js';
import { note, oneLine, print, printableJson } from '../terminal/output.js';
import { type Action, runAction } from './command.js';

export const usage = `tooldrop clients [list] [--json|--csv]
       tooldrop clients on|off
       tooldrop clients add NAME [rights] [--config|--json]
       tooldrop clients requests [--json|--csv]
       tooldrop clients approve REQUEST [rights]
       tooldrop clients deny REQUEST
       tooldrop clients change ID [rights]
       tooldrop clients new-key ID [--config|--json]
       tooldrop clients confirm ID...
       tooldrop clients revoke ID

Manages the apps that may use toolDrop. "on" and "off" switch MCP, without which no app's key works. "add" prints a new
app's key, this once. An app that has no key asks by itself, and shows under "requests". After a restore
every app is paused until "confirm".

  --grants A,B     droplets (the default: browse and manage droplets, and call their tools), delete (delete and clear
                   items), build, watch
  --logins A,B     The logins that it may name
  --droplets A,B   The only droplets that it may use, or "all"
  --tools A,B      The only tools that it may use, by their full names, or "all"
  --rate N|none    How many requests and tool calls it may make in a minute
  --config         Print an "mcpServers" entry with the key in it, for the app's settings`;

export const examples = [
  'tooldrop clients on',
  "tooldrop clients add 'My assistant' --grants droplets,build --config",
  'tooldrop clients change ID --grants droplets',
];

const RIGHTS = {
  grants: { type: 'string' },
  ...REACH_OPTIONS,
  rate: { type: 'string' },
} as const;
const KEY_OPTIONS = { ...JSON_OPTION, config: { type: 'boolean' } } as const;

const ACTIONS: Record<string, Action> = {
  list,
  on: (args, signal) => switchTo(true, args, signal),
  off: (args, signal) => switchTo(false, args, signal),
  add,
  requests,
  approve,
  deny,
  change,
  'new-key': newKey,
  confirm,
  revoke,
};

export function run(args: string[], signal: AbortSignal): Promise<void> {
  return runAction(ACTIONS, args, signal);
}

async function list(args: string[], signal: AbortSignal): Promise<void> {
  const format = formatOf(readArguments(args, [], FORMAT_OPTIONS).values);
  const api = connect(signal);
  const columns: Columns<App> = {
    id: ({ id }) => id,
    name: ({ name }) => name,
    grants: ({ grants }) => grants.join(', '),
    droplets: ({ droplets }) => [droplets].flat().join(', '),
    tools: ({ tools }) => [tools].flat().join(', '),
    logins: ({ logins }) => logins.join(', '),
    rate: ({ requestsPerMinute: rate }) => (rate === 'none' ? undefined : rate),
    status: ({ isPaused }) => (isPaused ? 'paused' : 'active'),
  };
  const { items } = await api.apps.list();
  printList(items, format, columns, 'No app is approved. Add one with "tooldrop clients add".');
  if (items.some(({ isPaused }) => isPaused))
    note('A restore has paused apps. Check each, then run "tooldrop clients confirm ID".');
  const waiting =
    hasRole(await api.users.me(), 'admin') && (await api.appRequests.list({ status: 'pending', limit: 1 }));
  if (waiting && waiting.items.length > 0) note('An app asks to be approved: see "tooldrop clients requests".');
  await noteIfOff(api);
}

async function switchTo(mcp: boolean, args: string[], signal: AbortSignal): Promise<void> {
  readArguments(args, [], {});
  await connect(signal).settings.change({ mcp });
  note(mcp ? 'MCP is on.' : "MCP is off, and no app's key works.");
}

async function add(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['NAME'], { ...RIGHTS, ...KEY_OPTIONS });
  const api = connect(signal);
  const { grants = ['droplets'], ...reach } = rightsOf(values);
  await printKey(api, await api.apps.add({ name: positionals[0]!, grants, ...reach }), values);
}

async function requests(args: string[], signal: AbortSignal): Promise<void> {
  const format = formatOf(readArguments(args, [], FORMAT_OPTIONS).values);
  const { appRequests } = connect(signal);
  const columns: Columns<AppRequest> = {
    id: ({ id }) => id,
    name: ({ name }) => name,
    wants: ({ grants }) => grants.join(', '),
    from: ({ address }) => address,
    reason: ({ reason }) => reason,
  };
  const pending = await allItems((cursor) => appRequests.list({ status: 'pending', cursor }));
  printList(pending, format, columns, 'No app asks to be approved.');
}

async function approve(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['REQUEST'], RIGHTS);
  const api = connect(signal);
  const { client } = await api.appRequests.approve(positionals[0]!, rightsOf(values));
  const app = await api.apps.get(client!);
  note(describe(app));
  await noteLogins(api, app);
  print(client);
}

async function deny(args: string[], signal: AbortSignal): Promise<void> {
  const id = onlyArgument(args, 'REQUEST');
  await connect(signal).appRequests.deny(id);
  note('Denied.');
}

async function change(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['ID'], RIGHTS);
  if (Object.keys(values).length === 0) throw new UsageFailure('An option such as --grants is missing.');
  const api = connect(signal);
  const app = await api.apps.change(positionals[0]!, rightsOf(values));
  note(describe(app));
  await noteLogins(api, app);
}

async function newKey(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['ID'], KEY_OPTIONS);
  const api = connect(signal);
  await printKey(api, await api.apps.replaceKey(positionals[0]!), values);
}

async function confirm(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals } = readArguments(args, ['ID', '[ID...]'], {});
  const { apps } = connect(signal);
  for (const id of positionals) note(`Confirmed. ${describe(await apps.confirm(id))}`);
}

async function revoke(args: string[], signal: AbortSignal): Promise<void> {
  const id = onlyArgument(args, 'ID');
  await connect(signal).apps.revoke(id);
  note('Revoked.');
}

function rightsOf({ grants, rate, ...reach }: Partial<Record<keyof typeof RIGHTS, string>>): Partial<Rights> {
  return {
    grants: commaList(grants) as Grant[] | undefined,
    ...reachOf(reach),
    requestsPerMinute: rate === 'none' ? rate : wholeNumber('--rate', rate),
  };
}

async function printKey(api: Client, app: AppWithKey, shown: { json?: boolean; config?: boolean }): Promise<void> {
  note(`${describe(app)} Its id is ${app.id}, and its key is shown this once.`);
  await noteLogins(api, app);
  // Desktop apps start programs without the shell's PATH.
  const server = {
    command: process.execPath,
    args: [process.argv[1], 'mcp'],
    env: { TOOLDROP_URL: api.url, TOOLDROP_APP_KEY: app.key },
  };
  print(shown.config ? printableJson({ mcpServers: { tooldrop: server } }) : shown.json ? printableJson(app) : app.key);
  await noteIfOff(api);
}

function describe({ name, grants }: App): string {
  return `"${oneLine(name)}" has ${grants.length > 0 ? `the grants: ${grants.join(', ')}` : 'no grants'}.`;
}

async function noteLogins(api: Client, app: App): Promise<void> {
  const signedIn = (await api.droplets.list()).items.filter((droplet) => loginsOpenTo(app, droplet).length > 0);
  if (signedIn.length === 0) return;
  const ids = signedIn.map(({ id }) => id).join(', ');
  note(`It acts as your logins in: ${ids}. To choose: "tooldrop clients change ${app.id} --droplets A,B".`);
}

async function noteIfOff(api: Client): Promise<void> {
  if (!(await api.settings.get()).mcp)
    note(`MCP is off, so no app's key works. Switch it on with "tooldrop clients on".`);
}
