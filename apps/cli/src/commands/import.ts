import { connect } from '../client/api.js';
import { readJsonFile } from '../client/files.js';
import { readArguments } from '../terminal/arguments.js';
import { note, print } from '../terminal/output.js';

export const usage = `tooldrop import FILE [--replace] [--login ID]

Adds the tool in FILE ("-" for standard input), and prints its name.

  --replace    If the name is taken, publish this as that tool's next version
  --login ID   The login that its calls use`;

export const examples = ['tooldrop import search.json', 'tooldrop import search.json --replace'];

const OPTIONS = { replace: { type: 'boolean' }, login: { type: 'string' } } as const;

export async function run(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['FILE'], OPTIONS);
  const file = await readJsonFile(positionals[0]!, signal);
  const tool = await connect(signal).tools.import(file, { replace: values.replace, login: values.login });
  const doubt = tool.chain ? '' : ' It is unverified until a test or a call has worked on its site.';
  note(`Imported as version ${tool.version}.${doubt}`);
  print(tool.name);
}
