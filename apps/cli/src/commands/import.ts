import { Api } from '../client/api.js';
import { readJsonFile } from '../client/files.js';
import type { Tool } from '../client/types.js';
import { note, print } from '../terminal/output.js';
import { readArguments } from './command.js';

export const usage = `tooldrop import FILE [--replace] [--login ID]

Adds the tool in FILE ("-" for standard input), and prints its name.

  --replace    If the name is taken, publish this as that tool's next version
  --login ID   The login that its calls use`;

const OPTIONS = { replace: { type: 'boolean' }, login: { type: 'string' } } as const;

export async function run(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['FILE'], OPTIONS);
  const file = await readJsonFile(positionals[0]!, signal);
  const query = new URLSearchParams({ replace: String(values.replace === true) });
  if (values.login !== undefined) query.set('login', values.login);
  const path = `/v1/tools/import?${query}`;
  const tool = await Api.fromEnvironment(process.env).send<Tool>('POST', path, file, signal);
  note(`Imported as version ${tool.version}.`);
  print(tool.name);
}
