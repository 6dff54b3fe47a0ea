import type { Fault, Watch } from '#client';
import { asText, counted } from '../format.js';

const UNITS: Record<string, string> = { s: 'second', m: 'minute', h: 'hour', d: 'day' };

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
