import { Api, toolPath } from '../client/api.js';
import type { Tool } from '../client/types.js';
import { note, print, printableJson } from '../terminal/output.js';
import { formatTable } from '../terminal/table.js';
import { readArguments } from './command.js';

export const usage = `tooldrop tools [--json] [--show TOOL]

Lists the tools with their inputs; "?" marks one that can be left out.

  --json        Print the list as JSON, with the schemas
  --show TOOL   Print one tool as JSON, with its recipe`;

export async function run(args: string[], signal: AbortSignal): Promise<void> {
  const { values } = readArguments(args, [], { json: { type: 'boolean' }, show: { type: 'string' } } as const);
  const api = Api.fromEnvironment(process.env);
  if (values.show) return print(printableJson(await api.send('GET', toolPath(values.show), undefined, signal)));
  const tools = await api.list<Tool>('/v1/tools', signal);
  if (values.json) return print(printableJson(tools));
  if (tools.length === 0) return note('There are no tools yet. Make one with "tooldrop build".');
  print(formatTable(tools.map(summarise)));
}

function summarise({
  name,
  version,
  summary,
  inputSchema: { properties = {}, required = [] },
}: Tool): Record<string, unknown> {
  const inputs = Object.keys(properties).map((input) => (required.includes(input) ? input : `${input}?`));
  return { name, version, inputs: inputs.join(', '), summary };
}
