import type { ChangeKind, JsonObject, ReceiverFormat, RowCondition, Tool, WatchSettings } from '#client';
import { UsageFailure } from '../failure.js';
import { commaList, type readArguments, wholeNumber } from '../terminal/arguments.js';
import { INPUT_OPTIONS, readInputs, typed } from './inputs.js';
import { readAddress } from './receivers.js';

export const WATCH_OPTIONS = {
  ...INPUT_OPTIONS,
  every: { type: 'string' },
  cron: { type: 'string' },
  'time-zone': { type: 'string' },
  webhook: { type: 'string' },
  format: { type: 'string' },
  feed: { type: 'boolean' },
  'no-feed': { type: 'boolean' },
  crossing: { type: 'boolean' },
  'no-crossing': { type: 'boolean' },
  key: { type: 'string' },
  ignore: { type: 'string' },
  where: { type: 'string', multiple: true },
  only: { type: 'string' },
  limit: { type: 'string' },
  login: { type: 'string' },
  name: { type: 'string' },
} as const;

type Values = ReturnType<typeof readArguments<typeof WATCH_OPTIONS>>['values'];

const RELATIONS: Record<string, RowCondition['is']> = {
  '=': 'equal',
  '==': 'equal',
  '!=': 'different',
  '~': 'containing',
  '<': 'below',
  '<=': 'at_most',
  '>': 'above',
  '>=': 'at_least',
};

/** What is not given stays undefined, so that a change leaves it alone. */
export async function readWatchSettings(values: Values, tool: Tool, signal: AbortSignal): Promise<WatchSettings> {
  const { name, every, cron, login } = values;
  const hasInput = values.input !== undefined || values.inputs !== undefined;
  return {
    ...{ name, every, cron, login, timeZone: values['time-zone'] },
    webhook: await readAddress(values.webhook, signal),
    format: values.format as ReceiverFormat | undefined,
    feed: values['no-feed'] ? false : values.feed,
    crossing: values['no-crossing'] ? false : values.crossing,
    input: hasInput ? await readInputs(values, tool.inputSchema, signal) : undefined,
    key: commaList(values.key),
    ignore: commaList(values.ignore),
    only: commaList(values.only) as ChangeKind[] | undefined,
    where: values.where?.filter(Boolean).map((text) => readCondition(text, tool)),
    limit: wholeNumber('--limit', values.limit, 0),
  };
}

function readCondition(text: string, { outputSchema = {} }: Tool): RowCondition {
  const [, field, sign = '', value = ''] =
    /^([^=!<>~]+)([=!<>]=|[=<>~])(.+)$/s.exec(text)?.map((part) => part.trim()) ?? [];
  if (!field) throw new UsageFailure(`--where takes a test such as price<10 or status=open, not "${text}".`);
  const { properties = {} } = (outputSchema.items ?? outputSchema) as { properties?: Record<string, JsonObject> };
  return { field, is: RELATIONS[sign]!, value: typed(value, [properties[field]?.type].flat()) };
}
