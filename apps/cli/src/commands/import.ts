import { Api } from '../client/api.js';
import { readJsonFile } from '../client/files.js';
import type { Tool } from '../client/types.js';
import { note, print } from '../terminal/output.js';
import { readArguments } from './command.js';

export const usage = `tooldrop import FILE [--replace]

Adds the tool in FILE ("-" for standard input), and prints its name.

  --replace   If the name is taken, publish this as that tool's next version`;

export async function run(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['FILE'], { replace: { type: 'boolean' } } as const);
  const file = await readJsonFile(positionals[0]!, signal);
  const path = `/v1/tools/import${values.replace ? '?replace=true' : ''}`;
  const tool = await Api.fromEnvironment(process.env).send<Tool>('POST', path, file, signal);
  note(`Imported as version ${tool.version}.`);
  print(tool.name);
}
