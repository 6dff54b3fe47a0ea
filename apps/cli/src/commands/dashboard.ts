import { connect } from '../client/api.js';
import { readArguments } from '../terminal/arguments.js';
import { note, print } from '../terminal/output.js';
import { localTime } from '../terminal/words.js';

export const usage = `tooldrop dashboard

Prints a link that signs you in to the dashboard, once.`;

export const examples = ['tooldrop dashboard'];

export async function run(args: string[], signal: AbortSignal): Promise<void> {
  readArguments(args, [], {});
  const { url, expiresAt } = await connect(signal).sessions.makeLink();
  print(url);
  note(`It works once, until ${localTime(expiresAt)}.`);
}
