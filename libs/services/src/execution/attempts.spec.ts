import 'reflect-metadata';
import { expect, test } from 'vitest';
import type { DropletTool, ToolCallOptions } from '../domain/droplet.js';
import type { Config } from '../config/config.js';
import { Attempts } from './attempts.js';
import type { ToolStates } from '../heals/tool-states.js';

const session = { cookies: [], values: {}, headers: {} };

test.each<[string, (options: ToolCallOptions) => unknown, boolean]>([
  ['a first try', ({ onSession }) => onSession!(session), false],
  ['a new sign-in', ({ onSession }) => [session, { ...session }].forEach((each) => onSession!(each)), true],
  ['the browser', ({ beforeFallback }) => beforeFallback!('the list is gone'), true],
])('an answer from %s ends what an earlier try left under way, if there was one', async (_, tries, isEnded) => {
  const attempts = new Attempts({ callLimitMs: 60_000, limits: { queueLength: 5 } } as Config, {} as ToolStates);
  const stop = new AbortController();
  const answer = { result: [], meta: {} };
  const call: DropletTool['call'] = async (_input, options) => {
    await tries(options);
    return answer;
  };
  expect(await attempts.run({ call } as DropletTool, {}, { signal: stop.signal }, { stop })).toEqual({ answer });
  expect(stop.signal.aborted).toBe(isEnded);
});
