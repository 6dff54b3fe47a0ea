import { keepRunning } from '../stack/restarts.js';
import { Stack } from '../stack/stack.js';
import { formatDuration, note, print } from '../terminal/output.js';
import { readArguments } from './command.js';

export const usage = `tooldrop start

Runs the API, the worker, Postgres and Temporal until Ctrl-C or SIGTERM.
Settings are environment variables, such as TOOLDROP_HOME and TOOLDROP_PORT.`;

export async function run(args: string[], signal: AbortSignal): Promise<void> {
  readArguments(args, [], {});
  const began = performance.now();
  note('Starting toolDrop...');
  const stack = await Stack.start({ env: process.env, report: note, signal });
  try {
    print(`toolDrop is ready after ${formatDuration(performance.now() - began)}.\n\n${describe(stack)}\n`);
    print('Press Ctrl-C to stop.');
    await Promise.all([...stack.parts.values()].map((part) => keepRunning(part, note, signal)));
  } finally {
    note('Stopping...');
    await stack.stop();
  }
}

function describe({ url, home, temporalUiUrl, env }: Stack): string {
  const lines = {
    API: `${url}  (described at /openapi.json)`,
    MCP: `${url}/mcp  (off until switched on)`,
    'Temporal UI': temporalUiUrl ?? `that of the server at ${env.TOOLDROP_TEMPORAL_ADDRESS}`,
    Key: process.env.TOOLDROP_API_KEY ? 'from TOOLDROP_API_KEY' : `in ${home.keyFile('operator')}`,
    Logs: `in ${home.logs}`,
  };
  return Object.entries(lines)
    .map(([name, value]) => `  ${name.padEnd(12)} ${value}`)
    .join('\n');
}
