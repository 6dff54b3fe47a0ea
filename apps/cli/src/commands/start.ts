import { clientAt } from '../client/api.js';
import { keepLogsSmall } from '../stack/logs.js';
import { keepRunning } from '../stack/restarts.js';
import { Stack } from '../stack/stack.js';
import { readArguments } from '../terminal/arguments.js';
import { formatDuration, note, print } from '../terminal/output.js';
import { withProgress } from '../terminal/progress.js';

export const usage = `tooldrop start

Runs the API, the worker, Postgres and Temporal until Ctrl-C or SIGTERM, and prints a link to the dashboard.
Settings are environment variables, such as TOOLDROP_HOME and TOOLDROP_PORT.`;

export const examples = ['tooldrop start', 'TOOLDROP_HOME=~/second TOOLDROP_PORT=4800 tooldrop start'];

export async function run(args: string[], signal: AbortSignal): Promise<void> {
  readArguments(args, [], {});
  const began = performance.now();
  note('Starting toolDrop...');
  const stack = await withProgress('starting', Stack.start({ env: process.env, report: note, signal }));
  try {
    // The link holds a token that works once, and not the key. toolDrop runs without it too.
    const link = await clientAt(stack.url, stack.key, signal)
      .sessions.makeLink()
      .then(
        ({ url }) => url,
        () => stack.url,
      );
    print(`toolDrop is ready after ${formatDuration(performance.now() - began)}.\n\n${describe(stack, link)}\n`);
    print('Press Ctrl-C to stop.');
    const parts = [...stack.parts.values()];
    void keepLogsSmall(
      parts.map(({ logFile }) => logFile),
      signal,
    );
    await Promise.all(parts.map((part) => keepRunning(part, note, signal)));
  } finally {
    note('Stopping...');
    await stack.stop();
  }
}

function describe({ url, home, temporalUiUrl, env }: Stack, link: string): string {
  const lines = {
    Dashboard: link,
    '': '(it signs you in once; "tooldrop dashboard" prints another)',
    API: `${url}  (described at /openapi.json)`,
    MCP: `${url}/mcp  (off until switched on)`,
    'Temporal UI': temporalUiUrl ?? `that of the server at ${env.TOOLDROP_TEMPORAL_ADDRESS}`,
    Key: process.env.TOOLDROP_API_KEY ? 'from TOOLDROP_API_KEY' : `in ${home.keyFile('operator')}`,
    Logs: `in ${home.logs}  ("tooldrop logs" prints them)`,
  };
  return Object.entries(lines)
    .map(([name, value]) => `  ${name.padEnd(12)} ${value}`)
    .join('\n');
}
