import type { Version } from '#client';
import { connect } from '../client/api.js';
import { UsageFailure } from '../failure.js';
import { readArguments, wholeNumber } from '../terminal/arguments.js';
import { type Columns, FORMAT_OPTIONS, formatOf, printList } from '../terminal/formats.js';
import { note, print, printableJson } from '../terminal/output.js';
import { localTime } from '../terminal/words.js';

export const usage = `tooldrop versions TOOL [options]

Lists a tool's versions, newest first, and why each was made.

  --show N   Print one version as JSON, with its recipe and what was proved
  --pin      Keep the version in use from being healed or replaced
  --unpin    Let it be again
  --json
  --csv`;

export const examples = ['tooldrop versions droplet_shop_search', 'tooldrop versions droplet_shop_search --unpin'];

const OPTIONS = {
  ...FORMAT_OPTIONS,
  show: { type: 'string' },
  pin: { type: 'boolean' },
  unpin: { type: 'boolean' },
} as const;

export async function run(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['TOOL'], OPTIONS);
  const [tool, format, shown] = [positionals[0]!, formatOf(values), wholeNumber('--show', values.show)];
  if (values.pin && values.unpin) throw new UsageFailure('Choose --pin or --unpin, not both.');
  const { tools, versions } = connect(signal);
  if (shown) return print(printableJson(await versions.get(tool, shown)));

  const changed = values.pin ? tools.pin(tool) : values.unpin ? tools.unpin(tool) : tools.health(tool);
  const { isPinned, health, problem } = await changed;
  const columns: Columns<Version> = {
    version: ({ version }) => version,
    state: ({ isActive }) => (isActive ? (isPinned ? 'in use, pinned' : 'in use') : ''),
    made: ({ createdAt }) => (format === 'csv' ? createdAt : localTime(createdAt)),
    by: ({ reason }) => reason,
    strategy: ({ strategy }) => strategy,
    note: (version) => version.note,
  };
  printList((await versions.list(tool)).items, format, columns, 'It has no versions.');
  if (health !== 'healthy') note(`It is ${health}${problem ? `: ${problem.detail}` : '.'}`);
}
