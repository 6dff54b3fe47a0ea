import type { Correction, ResultChange, Row, WatchEvent } from '#client';
import { oneLine } from './output.js';
import { localTime } from './words.js';

/** A line for each row: `+` is new, `~` has changed and `-` is gone. */
export function formatEvent(event: WatchEvent): string {
  const heading = `${event.sequence}. ${localTime(event.timestamp)}`;
  if (event.type === 'watch.failing') return `${heading} failing: ${oneLine(event.data.error?.detail ?? '')}`;
  if (event.type !== 'watch.changed') return `${heading} works again`;
  const { created, updated, deleted } = event.data;
  return [
    heading,
    ...created.map((row) => `  + ${formatRow(row)}`),
    ...updated.map(({ before, after }) => `  ~ ${formatRow(after, before)}`),
    ...deleted.map((row) => `  - ${formatRow(row)}`),
  ].join('\n');
}

/** What a correction does to one input's result, with the same signs. */
export function formatResultChange({ input, rows, count, errorBefore }: ResultChange): string {
  const outcome = errorBefore ? 'no longer fails' : count === 0 ? 'no change' : `${count} changed`;
  const lines = rows.map(({ before, after }) =>
    after ? `  ${before ? '~' : '+'} ${formatRow(after, before)}` : `  - ${formatRow(before!)}`,
  );
  const more = count > rows.length ? [`  and ${count - rows.length} more`] : [];
  return [`${formatRow(input) || 'The result'}: ${outcome}`, ...lines, ...more].join('\n');
}

export function formatCorrection({
  version,
  input,
  rows = [],
  notRows = [],
}: Correction & { version: number }): string {
  return [
    `Version ${version}${Object.keys(input).length > 0 ? `, for ${formatRow(input)}` : ''}`,
    ...rows.map((row) => `  + ${formatRow(row)}`),
    ...notRows.map((row) => `  - ${formatRow(row)}`),
  ].join('\n');
}

/** For CSV. An updated row is there twice, as it was and as it is. */
export function rowsOfEvent(event: WatchEvent): Row[] {
  const rowOf = (change: string, row: Row = {}): Row => {
    const own = { event: event.sequence, event_time: event.timestamp, change };
    const fields = Object.entries(row).map(([name, value]) => [Object.hasOwn(own, name) ? `row.${name}` : name, value]);
    return { ...own, ...(Object.fromEntries(fields) as Row) };
  };
  if (event.type !== 'watch.changed') return [rowOf(event.type.replace('watch.', ''))];
  const { created, updated, deleted } = event.data;
  return [
    ...created.map((row) => rowOf('created', row)),
    ...updated.flatMap(({ before, after }) => [rowOf('before', before), rowOf('updated', after)]),
    ...deleted.map((row) => rowOf('deleted', row)),
  ];
}

function formatRow(row: Row, before = row): string {
  const fields = Object.keys({ ...before, ...row }).map((name) => {
    const [old, now] = [before[name], row[name]].map((value) => JSON.stringify(value ?? null));
    return `${oneLine(name)}: ${old === now ? now : `${old} -> ${now}`}`;
  });
  return fields.join(', ');
}
