import { connect } from '../client/api.js';
import { writeOrPrint } from '../client/files.js';
import { readSitesFile, writeFolder } from '../client/folder.js';
import { readArguments } from '../terminal/arguments.js';
import { note, oneLine, print } from '../terminal/output.js';

export const usage = `tooldrop export DIR [--with-choices]
       tooldrop export TOOL [--output FILE]

Writes all droplets, tools, corrections and watches to the folder DIR, for git and "tooldrop apply". The files hold no
secret and no row from behind a login. It prints those that have changed. A tool that needs choices or a row's text
from behind its login, and cannot read them again, is left out unless you give --with-choices.

With a tool's full name, prints that tool as JSON that "tooldrop import" reads, or writes it to FILE. A read tool's file
also runs with no server, in "tooldrop mcp --file" or in a program of your own. "tooldrop droplets export" writes all of
a site's tools.`;

export const examples = ['tooldrop export ./tools', 'tooldrop export droplet_shop_search --output search.json'];

const OPTIONS = { output: { type: 'string', short: 'o' }, 'with-choices': { type: 'boolean' } } as const;

export async function run(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['DIR or TOOL'], OPTIONS);
  const [api, name] = [connect(signal), positionals[0]!];
  if (values.output !== undefined || /^droplet_[\w-]*$/.test(name))
    return writeOrPrint(await api.tools.export(name), values.output);

  const exported = await api.folder.export(await readSitesFile(name), { withChoices: values['with-choices'] });
  const changed = await writeFolder(name, exported);
  for (const line of changed) print(line);
  for (const { path, reason } of exported.leftOut) note(`Left out ${path}: ${oneLine(reason)}`);
  if (changed.length === 0) note(`${name} is up to date.`);
}
