import type { Client, Fault } from '#client';
import { connect, isRefusal } from '../client/api.js';
import { followToEnd } from '../client/jobs.js';
import { Failure } from '../failure.js';
import { readArguments } from '../terminal/arguments.js';
import { type Columns, FORMAT_OPTIONS, formatOf, printList } from '../terminal/formats.js';
import { note, oneLine } from '../terminal/output.js';

export const usage = `tooldrop test [TOOL...] [--json|--csv]

Calls read tools with their examples, by default all of them. The exit code is 1 if any fails. A recipe that no longer
fits its site starts a heal.`;

export const examples = ['tooldrop test', 'tooldrop test droplet_shop_search --json'];

interface Outcome {
  tool: string;
  result: 'passed' | 'failed' | 'skipped';
  job?: string;
  /** Its `job` is the heal that was started. */
  error?: Fault & { job?: string };
}

const COLUMNS: Columns<Outcome> = {
  tool: ({ tool }) => tool,
  result: ({ result }) => result,
  code: ({ error }) => error?.code,
  heal: ({ error }) => error?.job,
};

export async function run(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals: named, values } = readArguments(args, ['[TOOL...]'], FORMAT_OPTIONS);
  const format = formatOf(values);
  const api = connect(signal);
  const outcomes: Outcome[] = [];
  for (const tool of named.length > 0 ? named : await readTools(api)) {
    note(tool);
    const outcome = await test(api, tool, signal).catch((error: unknown): Outcome => {
      // Such as a tool without examples. One that was asked for by name must not pass in silence.
      if (named.length > 0 || !isRefusal(error) || error.code !== 'invalid_input') throw error;
      return { tool, result: 'skipped', error: { code: error.code, detail: error.detail } };
    });
    if (outcome.error) note(`  ${oneLine(outcome.error.detail)}`);
    outcomes.push(outcome);
  }
  printList(outcomes, format, COLUMNS, 'There are no read tools to test.');
  const failed = outcomes.filter(({ result }) => result === 'failed');
  if (failed.length > 0) throw new Failure(`${failed.length} of ${outcomes.length} failed.`);
}

async function readTools(api: Client): Promise<string[]> {
  const { items } = await api.tools.list();
  return items
    .filter(({ strategy, needsApproval }) => strategy && strategy !== 'chain' && !needsApproval)
    .map(({ name }) => name);
}

async function test(api: Client, tool: string, signal: AbortSignal): Promise<Outcome> {
  const { id, status, error } = await followToEnd(api, await api.tools.test(tool), signal);
  return { tool, result: status === 'succeeded' ? 'passed' : 'failed', job: id, error };
}
