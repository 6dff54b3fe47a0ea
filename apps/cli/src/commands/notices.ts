import type { ReceiverFormat, WebhookRoutes } from '#client';
import { connect } from '../client/api.js';
import { problemInWords, readAddress, sendTest } from '../client/receivers.js';
import { readArguments } from '../terminal/arguments.js';
import { formatFacts, JSON_OPTION } from '../terminal/formats.js';
import { note, print, printableJson } from '../terminal/output.js';
import { runAction } from './command.js';

export const usage = `tooldrop notices [show] [--mine] [--json]
       tooldrop notices set ADDRESS [--format NAME] [--mine]
       tooldrop notices test|remove [--mine]

Says where to hear of a call that waits for approval, a broken tool, and a job's question. ADDRESS is a URL or a mail
address. With "-" it is asked for, or read from standard input, since a chat's address is a secret.

  --format NAME   slack, teams, discord, ntfy, mail, or webhook for signed JSON. Without it, a mail address and
                  the addresses of slack.com, discord.com and ntfy.sh are recognized
  --mine          Your own notices, of what you can act on. Without it an admin sets those of all toolDrop`;

export const examples = ['tooldrop notices set - --format teams', 'tooldrop notices set ada@example.com --mine'];

const MINE = { mine: { type: 'boolean' } } as const;

export function run(args: string[], signal: AbortSignal): Promise<void> {
  const isNamed = args[0] !== undefined && !args[0].startsWith('-');
  return runAction({ show, set, test, remove }, isNamed ? args : ['show', ...args], signal);
}

async function show(args: string[], signal: AbortSignal): Promise<void> {
  const { values } = readArguments(args, [], { ...MINE, ...JSON_OPTION });
  const webhook = await (await routesOf(values, signal)).get();
  if (values.json) return print(printableJson(webhook));
  const { url, format, isGone, deliveryProblem, pendingDeliveries } = webhook;
  const delivery = isGone ? 'stopped, because the receiver answered 410' : problemInWords(deliveryProblem);
  print(formatFacts({ address: url, format, delivery, undelivered: pendingDeliveries || undefined }));
}

async function set(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['ADDRESS'], { ...MINE, format: { type: 'string' } } as const);
  const routes = await routesOf(values, signal);
  const address = (await readAddress(positionals[0], signal))!;
  const { url, format, secret } = await routes.set(address, values.format as ReceiverFormat | undefined);
  note(`Notices go to ${url}, as ${format}. Try it with: tooldrop notices test${values.mine ? ' --mine' : ''}`);
  if (secret && format === 'webhook') note(`They are signed with this secret, which is shown this once: ${secret}`);
}

async function test(args: string[], signal: AbortSignal): Promise<void> {
  await sendTest((await routesOf(readArguments(args, [], MINE).values, signal)).deliveries());
}

async function remove(args: string[], signal: AbortSignal): Promise<void> {
  await (await routesOf(readArguments(args, [], MINE).values, signal)).remove();
  note('Removed.');
}

async function routesOf({ mine }: { mine?: boolean }, signal: AbortSignal): Promise<WebhookRoutes> {
  const api = connect(signal);
  return mine || !(await api.users.me()).roles.includes('admin') ? api.ownWebhook : api.webhook;
}
