import type { Fault, Watch } from '#client';
import { loginName, useLogins } from '../api/shared.js';
import { useToolLabel } from '../tools/tool-link.js';
import { asText, counted } from '../ui/format.js';

const MAX_INPUT_LENGTH = 80;
const UNITS: Record<string, string> = { s: 'second', m: 'minute', h: 'hour', d: 'day' };

/** Gives a watch's own name, or else its tool with the input and the login that tell it from others. */
export function useWatchName(): (watch: Watch) => string {
  const [toolLabel, logins] = [useToolLabel(), useLogins().data];
  return ({ name, tool, input, login: id }) => {
    if (name) return name;
    const login = logins?.find((each) => each.id === id);
    const values = inputOf({ input });
    return `${toolLabel(tool)}${values && `: ${values}`}${login ? `, as ${loginName(login)}` : ''}`;
  };
}

/** A single input needs no name. */
export function inputOf({ input }: Pick<Watch, 'input'>): string {
  const entries = Object.entries(input).map(([name, value]) => [name, asText(value)] as const);
  const text = entries.length === 1 ? entries[0]![1] : entries.map((entry) => entry.join(' ')).join(', ');
  return text.length > MAX_INPUT_LENGTH ? `${text.slice(0, MAX_INPUT_LENGTH)}…` : text;
}

export function conditionsOf({ where }: Watch): string[] {
  return where.map(({ field, is, value }) => `${field} is ${is.replace('_', ' ')} ${asText(value)}`.trim());
}

export function faultOfWatch({ obstacle, lastRun }: Watch): Fault | undefined {
  if (obstacle?.remedy?.action === 'find_tool') return { ...obstacle, detail: 'Its tool has been deleted.' };
  return obstacle ?? lastRun?.error;
}

/** The API calls a watch failing only after several failed runs. A person should know of the first. */
export function stateOf({ status, obstacle, lastRun, deliveryProblem }: Watch): string {
  if (status === 'paused') return status;
  return obstacle ? 'stopped' : lastRun?.error ? 'failing' : deliveryProblem ? 'not_delivering' : status;
}

export function scheduleOf({ every, cron, timeZone }: Pick<Watch, 'every' | 'cron' | 'timeZone'>): string {
  if (cron) return `At ${cron} (${timeZone})`;
  const [, count, letter = ''] = /^(\d+)([smhd])$/.exec(every ?? '') ?? [];
  const unit = UNITS[letter];
  return `Every ${unit ? (count === '1' ? unit : counted(Number(count), unit)) : every}`;
}
