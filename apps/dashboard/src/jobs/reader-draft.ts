import type { ProposedReader } from '#client';

type Field = NonNullable<ProposedReader['fields']>[string];

export interface ReaderDraft {
  rows: string;
  run: boolean;
  /** As JSON. */
  embedded: string;
  /** `where` is a selector, a path, or a whole reader as JSON. */
  fields: { name: string; where: string; pattern: string }[];
}

/** The form for some fields, with what was proposed last. */
export function readerDraftOf(
  names: string[],
  { rows = '', run = false, embedded, fields = {} }: ProposedReader = {},
): ReaderDraft {
  const proposed = new Map(Object.entries(fields));
  const all = [...new Set([...names, ...proposed.keys()])];
  return {
    rows,
    run,
    embedded: embedded ? JSON.stringify(embedded) : '',
    fields: (all.length > 0 ? all : ['']).map((name) => ({ name, ...textsOf(proposed.get(name) ?? '') })),
  };
}

function textsOf(field: Field): { where: string; pattern: string } {
  if (typeof field === 'string') return { where: field, pattern: '' };
  const { css, path, transforms = [], ...rest } = field;
  const [only] = transforms;
  const pattern = only?.op === 'pattern' ? only.pattern : '';
  const isPlain =
    Object.keys(rest).length === 0 && JSON.stringify(transforms) === JSON.stringify([{ op: 'pattern', pattern }]);
  return isPlain && !(css && path)
    ? { where: css ?? path ?? '', pattern }
    : { where: JSON.stringify(field), pattern: '' };
}

/** What is left empty is the compiler's to find. The API checks the rest. */
export function readerOfDraft({ rows, run, embedded, fields }: ReaderDraft): ProposedReader {
  const filled = fields.filter(({ where, pattern }) => (where + pattern).trim() !== '');
  if (filled.some(({ name }) => name.trim() === '')) throw new Error('Give each field its name.');
  const entries = filled.map(({ name, where, pattern }): [string, Field] => [
    name.trim(),
    fieldOf(name, where.trim(), pattern),
  ]);
  return {
    ...(rows.trim() && { rows: rows.trim() }),
    ...(run && { run }),
    ...(embedded.trim() && { embedded: parsed<ProposedReader['embedded']>(embedded, 'The place of the JSON') }),
    ...(entries.length > 0 && { fields: Object.fromEntries(entries) }),
  };
}

function fieldOf(name: string, where: string, pattern: string): Field {
  const isWhole = where.startsWith('{');
  if (!isWhole && pattern === '') return where;
  const place = where === '' ? {} : { [where.startsWith('$') ? 'path' : 'css']: where };
  const reader: Exclude<Field, string> = isWhole ? parsed(where, `The place of "${name}"`) : place;
  return pattern === ''
    ? reader
    : { ...reader, transforms: [...(reader.transforms ?? []), { op: 'pattern', pattern }] };
}

function parsed<T>(text: string, what: string): T {
  try {
    return JSON.parse(text) as T;
  } catch (cause) {
    throw new Error(`${what} is not valid JSON.`, { cause });
  }
}
