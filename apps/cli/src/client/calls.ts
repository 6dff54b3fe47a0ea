import { type Approval, type CallAnswer, type Row, toXlsx } from '#client';
import { Failure, messageOf } from '../failure.js';
import { type Format, printCsv } from '../terminal/formats.js';
import { formatDuration, note, oneLine, print, printableJson, printValue } from '../terminal/output.js';
import { formatTable } from '../terminal/table.js';
import { save } from './files.js';

interface SheetOptions {
  /** They give the header when there are no rows. */
  columns?: string[];
  verbatim?: boolean;
}

export function printAnswer(
  answer: CallAnswer<unknown>,
  format: Format,
  { columns, verbatim }: SheetOptions = {},
): void {
  if (format === 'json') return print(printableJson(answer));
  const rows = rowsOf(answer);
  if (format === 'csv') printCsv(rows, rows.length === 0 ? columns : [], verbatim);
  else if (!answer.meta.strategy)
    printValue(answer.result); // a module's result need not be rows
  else if (rows.length > 0) print(formatTable(rows));
  noteHowItRan(answer, rows);
}

export async function saveAnswer(answer: CallAnswer<unknown>, path: string, { columns }: SheetOptions): Promise<void> {
  const rows = rowsOf(answer);
  const workbook = await toXlsx(rows, rows.length === 0 ? columns : []).catch((error: unknown) => {
    throw new Failure(`Cannot write ${path}: ${messageOf(error)}`);
  });
  await save(path, workbook);
  noteHowItRan(answer, rows);
}

function rowsOf({ result }: CallAnswer<unknown>): Record<string, unknown>[] {
  return [result].flat().map((row) => (row !== null && typeof row === 'object' ? (row as Row) : { result: row }));
}

function noteHowItRan({ meta }: CallAnswer<unknown>, rows: object[]): void {
  if (!meta.strategy) return;
  if (meta.notice) note(meta.notice);
  if (meta.fallbackReason) note(`The browser answered, since the recipe failed: ${oneLine(meta.fallbackReason)}`);
  if (meta.heal?.status === 'healed')
    note(`The site had changed, and the tool was healed: this is version ${meta.version}.`);
  if (meta.heal?.status === 'running') note(`A heal is running: "tooldrop jobs show ${meta.heal.job}".`);
  if (meta.cached) note(`From the cache: the site was read ${formatDuration(meta.ageMs ?? 0)} ago.`);
  for (const { tool, unmatched } of meta.parts ?? []) {
    if (unmatched > 0) note(`${tool} had nothing for ${unmatched} of the rows.`);
  }
  const count = `${rows.length} ${rows.length === 1 ? 'row' : 'rows'}`;
  note(`${count} in ${formatDuration(meta.durationMs)} by ${meta.strategy}${meta.hasMore ? '; there are more' : ''}.`);
}

/** Each value takes one line, so that none can pass for another part of the request. */
export function describePreview({ tool, isDestructive, input, preview = {} }: Approval): string {
  const { method, steps = [], changes = [], notes = [] } = preview;
  const indented = (value: unknown): string => printableJson(value).replace(/^/gm, '  ');
  const lead = `${tool}${isDestructive ? ', which destroys something,' : ''}`;
  if (!method) return `${lead} with this input:\n\n${indented(input ?? {})}\n`;
  const requestLines = ({ method, url, headers = {}, body }: typeof preview): string[] => [
    `  ${oneLine(`${method} ${url}`)}`,
    ...Object.entries(headers).map(([name, value]) => `  ${oneLine(`${name}: ${value}`)}`),
    ...(body === undefined ? [] : ['', indented(body)]),
    '',
  ];
  const changeLines = changes.flatMap(({ field, before, after }) => [
    `  ${oneLine(field)}`,
    `    before: ${oneLine(JSON.stringify(before))}`,
    `    after:  ${oneLine(JSON.stringify(after))}`,
  ]);
  return [
    ...(changes.length > 0 ? [`${lead} changes:\n`, ...changeLines, '\nIt sends:\n'] : [`${lead} sends:\n`]),
    ...steps.flatMap((step) => [...requestLines(step), 'and then:\n']),
    ...requestLines(preview),
    ...notes.map(oneLine),
  ].join('\n');
}

export function howToDecide({ id, mayDecide }: Approval): string {
  if (mayDecide === false) return `  Somebody else must decide it:  tooldrop approvals approve ${id}`;
  return `  To send it:  tooldrop approvals approve ${id}\n  To drop it:  tooldrop approvals deny ${id}`;
}
