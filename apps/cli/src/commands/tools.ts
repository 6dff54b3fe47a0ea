import type { Tool } from '#client';
import { connect } from '../client/api.js';
import { confirmDeletion } from '../client/dependents.js';
import { UsageFailure } from '../failure.js';
import { readArguments, wholeNumber } from '../terminal/arguments.js';
import { type Columns, FORMAT_OPTIONS, formatOf, printList } from '../terminal/formats.js';
import { note, print, printableJson } from '../terminal/output.js';

export const usage = `tooldrop tools [--all] [--json|--csv]
       tooldrop tools --show TOOL
       tooldrop tools --on TOOL | --off TOOL
       tooldrop tools --rename TOOL --title TEXT
       tooldrop tools --cache TOOL --for SECONDS
       tooldrop tools --remove TOOL

Lists the tools with their inputs; "?" marks one that can be left out.

  --all           Also list those that are switched off
  --json          Print the list as JSON, with the schemas
  --csv           Print the list as CSV
  --show TOOL     Print one tool as JSON, with its recipe
  --on, --off     Switch one tool, for every caller and watch
  --rename TOOL   Give it the title that --title says; the name that programs call stays
  --cache TOOL    Reuse a read tool's answers for as long as --for says; 0 switches that off
  --remove TOOL   Delete a tool with all its versions, after naming what depends on it`;

export const examples = ['tooldrop tools', 'tooldrop tools --show droplet_shop_search'];

const OPTIONS = {
  ...FORMAT_OPTIONS,
  all: { type: 'boolean' },
  on: { type: 'string' },
  off: { type: 'string' },
  rename: { type: 'string' },
  title: { type: 'string' },
  show: { type: 'string' },
  cache: { type: 'string' },
  for: { type: 'string' },
  remove: { type: 'string' },
} as const;

const COLUMNS: Columns<Tool> = {
  name: ({ name }) => name,
  state: ({ authority, isDestructive, health, isPinned, enabled, isDropletEnabled }) =>
    [isDestructive ? 'destructive' : authority, health, isPinned && 'pinned', !(enabled && isDropletEnabled) && 'off']
      .filter((word) => word && word !== 'read' && word !== 'healthy')
      .join(', '),
  version: ({ version }) => version,
  inputs: ({ inputSchema: { properties = {}, required = [] } }) =>
    Object.keys(properties)
      .map((input) => (required.includes(input) ? input : `${input}?`))
      .join(', '),
  summary: ({ summary }) => summary,
};

export async function run(args: string[], signal: AbortSignal): Promise<void> {
  const { values } = readArguments(args, [], OPTIONS);
  const format = formatOf(values);
  const seconds = wholeNumber('--for', values.for, 0);
  if ((values.cache === undefined) !== (seconds === undefined))
    throw new UsageFailure('--cache and --for go together.');
  if ((values.rename === undefined) !== (values.title === undefined))
    throw new UsageFailure('--rename and --title go together.');
  const api = connect(signal);
  const { tools } = api;
  if (values.off !== undefined) return tools.setEnabled(values.off, false).then(() => note('Switched off.'));
  if (values.on !== undefined) {
    const { droplet, isDropletEnabled } = await tools.setEnabled(values.on, true);
    return note(
      isDropletEnabled ? 'Switched on.' : `Switched on, but its droplet is off: tooldrop droplets on ${droplet}`,
    );
  }
  if (values.rename !== undefined)
    return api.versions.reword(values.rename, { title: values.title }).then(() => note('Renamed.'));
  if (values.cache !== undefined && seconds !== undefined) {
    await tools.setCache(values.cache, seconds);
    return note(seconds > 0 ? `Its answers are reused for ${seconds} s.` : 'Its answers are not reused.');
  }
  if (values.show !== undefined) return print(printableJson(await tools.get(values.show)));
  if (values.remove !== undefined) {
    await confirmDeletion(api, await tools.dependents(values.remove), signal);
    return tools.remove(values.remove).then(() => note('Removed.'));
  }
  printList(
    (await tools.list({ all: values.all })).items,
    format,
    COLUMNS,
    'There are no tools yet. Make one with "tooldrop build".',
  );
}
