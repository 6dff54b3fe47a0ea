import type { ChangeKind, ReceiverFormat, RowCondition, Tool, Watch, WatchSettings } from '#client';
import { fieldsOf, type InputField, readInput } from '../tools/input.js';
import { isRecord } from '../format.js';

export const CHANGE_KINDS: ChangeKind[] = ['created', 'updated', 'deleted'];

/** A condition as it is typed. */
export type DraftCondition = Omit<RowCondition, 'value'> & { value: string };

/** The settings that a `FormData` does not hold. */
export interface Rules {
  key: string[];
  ignore: string[];
  only: ChangeKind[];
  where: DraftCondition[];
  crossing: boolean;
}

export function outputsOf({ outputSchema = {} }: Pick<Tool, 'outputSchema'>): InputField[] {
  return fieldsOf(isRecord(outputSchema.items) ? outputSchema.items : outputSchema);
}

export function rulesOf({
  key = [],
  ignore = [],
  only = CHANGE_KINDS,
  where = [],
  crossing = false,
}: Partial<Watch> = {}): Rules {
  return { key, ignore, only, crossing, where: where.map((each) => ({ ...each, value: String(each.value ?? '') })) };
}

export function readSettings(tool: Tool, form: FormData, { where, crossing, ...lists }: Rules): WatchSettings {
  // The API takes an empty list for all three.
  if (lists.only.length === 0) throw new Error('Choose at least one kind of change to report.');
  const text = (name: string): string => (form.get(name) as string | null)?.trim() ?? '';
  return {
    name: text('name'),
    input: readInput(fieldsOf(tool.inputSchema), form),
    ...(form.has('cron') ? { cron: text('cron'), timeZone: text('timeZone') || 'UTC' } : { every: text('every') }),
    ...(form.has('login') && { login: text('login') }),
    webhook: text('webhook'),
    format: ((text('webhook') && text('format')) || undefined) as ReceiverFormat | undefined,
    limit: Number(text('limit')),
    ...lists,
    crossing: crossing && where.length > 0,
    where: where.map((condition) => typedCondition(condition, outputsOf(tool))),
  };
}

/** Only what differs, since the API runs a watch at once when it is given an input or a limit. */
export function changesTo(watch: Watch, settings: WatchSettings): WatchSettings {
  const before: WatchSettings = {
    name: '',
    login: '',
    limit: 0,
    crossing: false,
    ...watch,
    webhook: watch.webhook?.replace(/^mailto:/, '') ?? '',
  };
  const isChanged = ([name, value]: [string, unknown]): boolean =>
    JSON.stringify(value) !== JSON.stringify(before[name as keyof WatchSettings]);
  const changes: WatchSettings = Object.fromEntries(Object.entries(settings).filter(isChanged));
  return changes.webhook ? { ...changes, format: settings.format } : changes;
}

function typedCondition({ field, is, value, ignoreCase }: DraftCondition, outputs: InputField[]): RowCondition {
  if (is === 'filled') return { field, is };
  const kind = outputs.find(({ name }) => name === field)?.kind;
  const isNumber = kind === 'number' && value.trim() !== '' && Number.isFinite(Number(value));
  const isBoolean = kind === 'boolean' && (value === 'true' || value === 'false');
  return { field, is, value: isNumber ? Number(value) : isBoolean ? value === 'true' : value, ignoreCase };
}
