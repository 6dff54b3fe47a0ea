import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { BuildOrder } from '#client';
import { connect } from '../client/api.js';
import { buildTool } from '../client/builds.js';
import { readArguments, webAddress } from '../terminal/arguments.js';
import { JSON_OPTION } from '../terminal/formats.js';
import { note, printableJson } from '../terminal/output.js';
import { shellWord } from '../terminal/words.js';

export const usage = `tooldrop record URL [options]

Opens a browser with a panel beside it. Do the task, click the values that you want, name them and the inputs, and the
tool is built from that. A password that you type is never recorded: the session is saved as a login instead.
What you do in that browser really happens, a write too. Building the tool does not repeat a write.

  --task TEXT     What the tool does; the panel asks otherwise
  --write         The task changes the site
  --destructive   A write that destroys something
  --login ID      The tool's login, in place of the session that you make in the browser
  --droplet ID    With --name, makes the tool droplet_ID_NAME
  --name NAME
  --replace       If a tool has that name, replace it without asking
  --save FOLDER   Keep the recording and the sample there, for "tooldrop build"
  --json          Print the finished job instead of the tool's name`;

export const examples = [
  'tooldrop record http://127.0.0.1:4750/products',
  "tooldrop record http://127.0.0.1:4750/contact --write --task 'Send a message.'",
];

const OPTIONS = {
  ...JSON_OPTION,
  task: { type: 'string' },
  write: { type: 'boolean' },
  destructive: { type: 'boolean' },
  login: { type: 'string' },
  droplet: { type: 'string' },
  name: { type: 'string' },
  replace: { type: 'boolean' },
  save: { type: 'string' },
} as const;

export async function run(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['URL'], OPTIONS);
  const { task, droplet, name, save, destructive: isDestructive } = values;
  const url = webAddress(positionals[0]!);
  const api = connect(signal);
  // What would stop the build is better heard before the user has done the task.
  await (values.login === undefined ? api.logins.list() : api.logins.get(values.login));
  if (save !== undefined) mkdirSync(save, { recursive: true });

  const { record } = await import('../recorder/record.js');
  const wishes = { task, isWrite: values.write || isDestructive, hasLogin: values.login !== undefined };
  const recorded = await record(url, wishes, signal);
  const order: BuildOrder = { ...recorded.order, droplet, name, replace: values.replace, login: values.login };
  if (order.authority === 'write') order.isDestructive = isDestructive;
  try {
    if (recorded.session) {
      order.login = (await api.logins.add({ url: order.url, name: 'From the recorder', session: recorded.session })).id;
      note(`Your session is saved as the login ${order.login}.`);
    }
    if (save !== undefined) keep(order, save);
    await buildTool(api, order, signal, values.json);
  } catch (error) {
    if (save === undefined) keep(order, mkdtempSync(join(tmpdir(), 'tooldrop-recording-')));
    throw error;
  }
}

/** Writes the files, and shows the command that builds from them. */
function keep(order: BuildOrder, folder: string): void {
  const { url, task, droplet, name, login, recording, inputs, sample, authority, isDestructive } = order;
  const words = ['tooldrop', 'build', url];
  for (const [option, value] of Object.entries({ task, droplet, name, login })) {
    if (value !== undefined) words.push(`--${option}`, value);
  }
  for (const [option, content] of Object.entries({ recording, inputs, sample })) {
    if (content === undefined) continue;
    const file = join(folder, `${option}.json`);
    writeFileSync(file, `${printableJson(content)}\n`);
    words.push(`--${option}`, file);
  }
  if (authority === 'write') words.push(isDestructive ? '--destructive' : '--write');
  note(`The recording is kept. To build from it again:\n  ${words.map(shellWord).join(' ')}`);
}
