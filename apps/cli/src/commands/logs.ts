import { Failure } from '../failure.js';
import { homeOf } from '../settings.js';
import { Home } from '../stack/home.js';
import { readable, readLogs } from '../stack/logs.js';
import { readArguments, wholeNumber } from '../terminal/arguments.js';
import { print, printableJson } from '../terminal/output.js';

const DEFAULT_LINES = 100;

export const usage = `tooldrop logs [ID] [--lines N] [--json]

Prints the last ${DEFAULT_LINES} lines that this home's API and worker have logged, in order of time.
With an ID, only those about that request, job, workflow, watch, approval, app or tool.`;

export const examples = ['tooldrop logs', 'tooldrop logs 3fa85f64d1c2-1k', 'tooldrop logs droplet_shop_search --json'];

export function run(args: string[]): Promise<void> {
  const options = { lines: { type: 'string', short: 'n' }, json: { type: 'boolean' } } as const;
  const { positionals, values } = readArguments(args, ['[ID]'], options);
  const [id] = positionals;
  const count = wholeNumber('--lines', values.lines) ?? DEFAULT_LINES;
  const { logs } = new Home(homeOf(process.env));
  const lines = readLogs(logs, id).slice(-count);
  if (lines.length === 0) throw new Failure(`There is no line ${id === undefined ? '' : `about ${id} `}in ${logs}.`);
  for (const line of lines) print(values.json ? printableJson(line, 0) : readable(line));
  return Promise.resolve();
}
