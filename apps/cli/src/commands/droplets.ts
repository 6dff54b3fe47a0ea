import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Droplet, DropletRules } from '#client';
import { connect } from '../client/api.js';
import { readJsonFile, writeOrPrint } from '../client/files.js';
import { scaffold } from '../droplets/scaffold.js';
import { Failure, UsageFailure } from '../failure.js';
import { onlyArgument, readArguments } from '../terminal/arguments.js';
import { type Columns, type Format, FORMAT_OPTIONS, formatOf, JSON_OPTION, printList } from '../terminal/formats.js';
import { note, oneLine, print, printableJson, printValue } from '../terminal/output.js';
import { type Action, runAction } from './command.js';

export const usage = `tooldrop droplets list [--json|--csv]
       tooldrop droplets search [WORDS] [--json|--csv]
       tooldrop droplets show ID [--json]
       tooldrop droplets on ID [--agree]
       tooldrop droplets off ID
       tooldrop droplets rules ID [--acts-as tool|caller] [--approver caller|other]
       tooldrop droplets install FOLDER|FILE [--replace] [--login ID]
       tooldrop droplets uninstall ID
       tooldrop droplets export ID [--output FILE]
       tooldrop droplets run-action ID TITLE
       tooldrop droplets new ID [--folder FOLDER]

Manages droplets: a site's compiled tools, or a module. "list" shows the installed ones, and "search" the whole Store.
"show" tells why a tool is left out or a module failed. "new" writes a module to start from, by default into ./ID.
"on" and "off" hold for you alone, unless you are an admin.

  --acts-as    With "caller", a call uses its caller's personal login
  --approver   With "other", nobody decides their own call
  --agree      Give a module the permissions that it asks for, which "show" lists
  --replace    Update a droplet that has the same id
  --login ID   The login that a file's tools use`;

export const examples = [
  'tooldrop droplets search clock',
  'tooldrop droplets on world-clock',
  'tooldrop droplets new notes',
];

const ACTIONS: Record<string, Action> = {
  list,
  search,
  show,
  on: switchOn,
  off: switchOff,
  rules: setRules,
  install,
  uninstall,
  export: exportFile,
  'run-action': perform,
  new: create,
};

const COLUMNS: Columns<Droplet> = {
  id: ({ id }) => id,
  kind: ({ kind }) => kind,
  state: stateOf,
  summary: ({ summary }) => summary,
};

export function run(args: string[], signal: AbortSignal): Promise<void> {
  return runAction(ACTIONS, args, signal);
}

async function list(args: string[], signal: AbortSignal): Promise<void> {
  const format = formatOf(readArguments(args, [], FORMAT_OPTIONS).values);
  printDroplets((await connect(signal).droplets.list()).items, format);
}

async function search(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals: words, values } = readArguments(args, ['[WORDS...]'], FORMAT_OPTIONS);
  const format = formatOf(values);
  printDroplets((await connect(signal).droplets.search(words.join(' '))).items, format);
}

async function show(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['ID'], JSON_OPTION);
  const droplet = await connect(signal).droplets.get(positionals[0]!);
  if (values.json) return print(printableJson(droplet));
  const { summary, problem, lastFault, output } = droplet;
  print([...describe(droplet), `  about: ${oneLine(summary)}`].join('\n'));
  if (problem) print(`  problem: ${oneLine(problem)}`);
  else if (lastFault) print(`  last fault, at ${lastFault.at}: ${oneLine(lastFault.detail)}`);
  if (output) print(`\nIts last output:\n${output.trimEnd()}`);
}

async function switchOn(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['ID'], { agree: { type: 'boolean' } } as const);
  const [id, { droplets }] = [positionals[0]!, connect(signal)];
  const asking = values.agree ? (await droplets.search()).items.find((each) => each.id === id) : undefined;
  const droplet = await droplets.setEnabled(id, true, asking?.permissions);
  for (const permission of asking?.asksTo ?? []) note(`It may now ${oneLine(permission)}.`);
  report(droplet);
}

async function switchOff(args: string[], signal: AbortSignal): Promise<void> {
  const id = onlyArgument(args, 'ID');
  report(await connect(signal).droplets.setEnabled(id, false));
}

async function setRules(args: string[], signal: AbortSignal): Promise<void> {
  const options = { 'acts-as': { type: 'string' }, approver: { type: 'string' } } as const;
  const { positionals, values } = readArguments(args, ['ID'], options);
  if (Object.keys(values).length === 0) throw new UsageFailure('--acts-as or --approver is missing.');
  const rules = { actsAs: values['acts-as'], approver: values.approver } as Partial<DropletRules>;
  note(describe(await connect(signal).droplets.setRules(positionals[0]!, rules)).join('\n'));
}

async function install(args: string[], signal: AbortSignal): Promise<void> {
  const options = { replace: { type: 'boolean' }, login: { type: 'string' } } as const;
  const { positionals, values } = readArguments(args, ['FOLDER or FILE'], options);
  const path = positionals[0]!;
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  const source = isFolder ? { folder: resolve(path) } : { file: await readJsonFile(path, signal) };
  const droplet = await connect(signal).droplets.install({ ...source, ...values });
  print(droplet.id);
  if (droplet.enabled) report(droplet);
  else note(`Installed. Switch it on with "tooldrop droplets on ${droplet.id}".`);
}

async function uninstall(args: string[], signal: AbortSignal): Promise<void> {
  const id = onlyArgument(args, 'ID');
  await connect(signal).droplets.uninstall(id);
  note('Uninstalled.');
}

async function exportFile(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['ID'], { output: { type: 'string', short: 'o' } } as const);
  await writeOrPrint(await connect(signal).droplets.export(positionals[0]!), values.output);
}

async function perform(args: string[], signal: AbortSignal): Promise<void> {
  const [id, title] = readArguments(args, ['ID', 'TITLE'], {}).positionals;
  const { result } = await connect(signal).droplets.runAction(id!, title!);
  if (result === null) note('Done.');
  else printValue(result);
}

function create(args: string[]): void {
  const { positionals, values } = readArguments(args, ['ID'], { folder: { type: 'string' } } as const);
  const folder = values.folder ?? positionals[0]!;
  scaffold(positionals[0]!, folder);
  print(folder);
  note(`Install it with "tooldrop droplets install ${folder}".`);
}

function printDroplets(droplets: Droplet[], format: Format): void {
  printList(droplets, format, COLUMNS, 'No droplet was found.');
  for (const { id, problem } of droplets) if (problem) note(`${id}: ${oneLine(problem)}`);
}

function report(droplet: Droplet): void {
  const { id, enabled, problem } = droplet;
  if (enabled && problem) throw new Failure(`${oneLine(problem)}\n"tooldrop droplets show ${id}" prints its output.`);
  note(enabled ? describe(droplet).join('\n') : `${id} is off.`);
}

function describe(droplet: Droplet): string[] {
  const { id, tools, actions, leftOut = [], asksTo = [], logins = [] } = droplet;
  const details = [
    ...tools.map((tool) => `tool: ${tool}`),
    ...actions.map((action) => `action: ${action}`),
    ...logins.map((login) => `acts as the login ${login}`),
    ...(droplet.actsAs === 'caller' ? ["acts as each caller's personal login"] : []),
    ...(droplet.approver === 'other' ? ['its calls are decided by somebody other than their caller'] : []),
    ...asksTo.map((permission) => `asks to ${permission}`),
    ...leftOut.map(({ kind, name, reason }) => `left out: the ${kind} "${name}", since ${reason}`),
  ];
  return [`${id} is ${stateOf(droplet)}.`, ...details.map((line) => `  ${oneLine(line)}`)];
}

function stateOf({ isInstalled, enabled, status }: Droplet): string {
  if (status === 'failed') return 'not working';
  if (!isInstalled) return 'not installed';
  if (!enabled) return 'off';
  return status === 'starting' ? status : 'on';
}
