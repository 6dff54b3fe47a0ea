import type { Reach } from '#client';
import { commaList } from '../terminal/arguments.js';

export const REACH_OPTIONS = {
  logins: { type: 'string' },
  droplets: { type: 'string' },
  tools: { type: 'string' },
} as const;

/** What a person or an app is to be held to. */
export function reachOf({ logins, droplets, tools }: Partial<Record<keyof Reach, string>>): Partial<Reach> {
  const listOrAll = (text?: string): string[] | 'all' | undefined => (text === 'all' ? text : commaList(text));
  return { logins: commaList(logins), droplets: listOrAll(droplets), tools: listOrAll(tools) };
}
