import type { Correction, Row } from '#client';
import { connect } from '../client/api.js';
import { readJsonOption } from '../client/files.js';
import { INPUT_OPTIONS, readInputs } from '../client/inputs.js';
import { followJob } from '../client/jobs.js';
import { Failure, UsageFailure } from '../failure.js';
import { readArguments } from '../terminal/arguments.js';
import { formatCorrection, formatResultChange } from '../terminal/changes.js';
import { JSON_OPTION } from '../terminal/formats.js';
import { note, print, printableJson } from '../terminal/output.js';

export const usage = `tooldrop correct TOOL [options]

Says which rows one input must give, and which it must not. The tool is changed so, for other inputs too, and the rows
that change are printed. For a wrong value, give the row as it came with --not-row and as it should be with --row.
If the site does not bear it out, nothing changes.

  --input NAME=VALUE      An input of the call whose result is wrong; may be repeated
  --inputs JSON|FILE      The inputs as an object
  --row JSON|FILE         A row that it must give, or a list of them; may be repeated
  --not-row JSON|FILE     A row that it must not give, or a list of them; may be repeated
  --list                  Print the corrections that the tool is held to
  --json                  Print the API's answer`;

export const examples = [
  `tooldrop correct droplet_shop_search --input query=basil --row '{"name": "Thai Basil", "price": 4.5}'`,
  `tooldrop correct droplet_shop_search --input query=basil --not-row '{"name": "Gift card"}'`,
  'tooldrop correct droplet_shop_search --list',
];

const OPTIONS = {
  ...INPUT_OPTIONS,
  ...JSON_OPTION,
  row: { type: 'string', multiple: true },
  'not-row': { type: 'string', multiple: true },
  list: { type: 'boolean' },
} as const;

export async function run(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['TOOL'], OPTIONS);
  const name = positionals[0]!;
  if (Boolean(values.list) === Boolean(values.row ?? values['not-row']))
    throw new UsageFailure('Give --row or --not-row, or else --list.');
  const api = connect(signal);
  if (values.list) {
    const listing = await api.tools.corrections(name);
    if (values.json) return print(printableJson(listing));
    return listing.items.length > 0 ? print(listing.items.map(formatCorrection).join('\n')) : note('It has none.');
  }

  const { inputSchema } = await api.tools.get(name);
  const correction: Correction = {
    input: await readInputs(values, inputSchema, signal),
    rows: await readRows('--row', values.row, signal),
    notRows: await readRows('--not-row', values['not-row'], signal),
  };
  const job = await followJob(api, await api.tools.correct(name, correction), signal);
  if (values.json) return print(printableJson(job));
  print((job.report?.changes ?? []).map(formatResultChange).join('\n'));
  note(`Corrected, as version ${job.version}. "tooldrop rollback ${name}" takes that back.`);
}

async function readRows(option: string, given: string[] = [], signal: AbortSignal): Promise<Row[]> {
  const rows: unknown[] = [];
  for (const text of given) rows.push(...[await readJsonOption(option, text, signal)].flat());
  if (rows.every((row) => typeof row === 'object' && row !== null && !Array.isArray(row))) return rows as Row[];
  throw new Failure(`${option} must be a JSON object, such as {"name": "Thai Basil"}, or a list of them.`);
}
