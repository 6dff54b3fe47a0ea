import { writeFile } from 'node:fs/promises';
import { Api, toolPath } from '../client/api.js';
import { Failure, messageOf } from '../failure.js';
import { print, printableJson } from '../terminal/output.js';
import { readArguments } from './command.js';

export const usage = `tooldrop export TOOL [--output FILE]

Prints a tool as JSON that "tooldrop import" reads, or writes it to FILE.`;

export async function run(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['TOOL'], { output: { type: 'string', short: 'o' } } as const);
  const api = Api.fromEnvironment(process.env);
  const text = printableJson(await api.send('GET', `${toolPath(positionals[0]!)}/export`, undefined, signal));
  if (values.output === undefined) return print(text);
  await writeFile(values.output, `${text}\n`).catch((error: unknown) => {
    throw new Failure(`Cannot write ${values.output}: ${messageOf(error)}`);
  });
}
