import type { Grant } from '#client';
import { UsageFailure } from '../failure.js';
import { commaList, readArguments } from '../terminal/arguments.js';

export const usage = `tooldrop mcp [--compact] [--name TEXT] [--grants A,B]
       tooldrop mcp --file TOOLS [--login FILE]

Serves MCP on standard input and output, for the toolDrop that is running, with the key in TOOLDROP_APP_KEY.
Without a key it asks the operator to approve the app, and keeps the key that it is given.
With --file it runs exported read tools itself: it needs no server, and heals nothing.

  --compact      List only find_tool and run_tool
  --name TEXT    The name to ask under; by default the one that the app gives
  --grants A,B   The grants to ask for; by default droplets
  --file TOOLS   An exported tool or droplet, or a folder of them; may be repeated
  --login FILE   A session from "tooldrop login --browser URL --output FILE"; may be repeated`;

export const examples = [
  "tooldrop mcp --name 'My assistant' --grants droplets,build",
  'tooldrop mcp --file search.json',
];

const OPTIONS = {
  compact: { type: 'boolean' },
  name: { type: 'string' },
  grants: { type: 'string' },
  file: { type: 'string', multiple: true },
  login: { type: 'string', multiple: true },
} as const;

export async function run(args: string[], signal: AbortSignal): Promise<void> {
  const { file, login, ...app } = readArguments(args, [], OPTIONS).values;
  if (!file) {
    if (login) throw new UsageFailure('--login goes with --file.');
    const { serveBridge } = await import('../mcp/serve-bridge.js');
    return serveBridge({ ...app, grants: commaList(app.grants) as Grant[] | undefined }, signal);
  }
  const [other] = Object.keys(app);
  if (other) throw new UsageFailure(`--${other} does not go with --file.`);
  if ([...file, ...(login ?? [])].includes('-')) throw new UsageFailure('Standard input is for MCP, so name a file.');
  const { serveFiles } = await import('../mcp/serve-files.js');
  return serveFiles(file, login ?? [], signal);
}
