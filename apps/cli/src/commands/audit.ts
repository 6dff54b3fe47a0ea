import type { AuditEntry } from '#client';
import { connect } from '../client/api.js';
import { save } from '../client/files.js';
import { UsageFailure } from '../failure.js';
import { readArguments } from '../terminal/arguments.js';
import { type Columns, JSON_OPTION, printList } from '../terminal/formats.js';
import { localTime } from '../terminal/words.js';
import { runAction } from './command.js';

export const usage = `tooldrop audit [list] [filters] [--json]
       tooldrop audit export FILE [filters]

Tells who allowed and did what. "list" prints the newest 50 entries. "export" writes all to a .csv or .jsonl file.

  --type TYPE    Such as approval.denied, or its first word
  --user ID      Only what this person and their apps did
  --client ID    Only what this app did, or what was decided about it
  --since TIME   Such as 2030-01-01T00:00:00Z
  --until TIME   Entries from this time on are left out`;

export const examples = [
  'tooldrop audit --type approval',
  'tooldrop audit export audit.csv --since 2030-01-01T00:00:00Z',
];

const TEXT = { type: 'string' } as const;
const FILTERS = { type: TEXT, user: TEXT, client: TEXT, since: TEXT, until: TEXT };

export function run(args: string[], signal: AbortSignal): Promise<void> {
  return runAction({ list, export: exportFile }, args, signal);
}

async function list(args: string[], signal: AbortSignal): Promise<void> {
  const { json, ...filter } = readArguments(args, [], { ...FILTERS, ...JSON_OPTION }).values;
  const columns: Columns<AuditEntry> = {
    when: ({ createdAt }) => localTime(createdAt),
    what: ({ type }) => type,
    who: ({ user }) => user?.name ?? 'toolDrop',
    app: ({ clientName }) => clientName,
    about: ({ data }) => data.name ?? data.tool ?? data.droplet ?? data.site,
  };
  printList(
    (await connect(signal).audit.list(filter)).items,
    json ? 'json' : 'table',
    columns,
    'There are no entries.',
  );
}

async function exportFile(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['FILE'], FILTERS);
  const file = positionals[0]!;
  const format = (['csv', 'jsonl'] as const).find((ending) => file.toLowerCase().endsWith(`.${ending}`));
  if (!format) throw new UsageFailure('FILE must end in .csv or .jsonl.');
  await save(file, await connect(signal).audit.export(format, values));
}
