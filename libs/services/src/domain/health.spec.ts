import { describe, expect, it } from 'vitest';
import type { Job } from './job.js';
import { afterHeal, healthOf, isBackingOff, outcomeOf, type ToolState } from './health.js';

const MINUTE = 60_000;
const HEALTHY: ToolState = {
  name: 'droplet_shop_orders',
  version: 1,
  isPinned: false,
  isVerified: true,
  healJobId: null,
  problem: null,
  degradedAt: null,
  fruitlessHeals: 0,
  healAfter: null,
};
const START = new Date('2030-01-01');
const failed = (code: string, stage = 'validate') =>
  ({ status: 'failed', stage, error: { code, detail: 'Why' } }) as Job;
const after = (state: ToolState, heal: Job, now: Date) => ({
  ...state,
  ...afterHeal(state, heal, { now, backOffMs: MINUTE }),
});
const holdOf = (state: ToolState, now: Date) => (state.healAfter!.getTime() - now.getTime()) / MINUTE;

describe('the end of a heal', () => {
  it.each([
    ['healed', { status: 'succeeded', version: 2 } as Job],
    ['not_needed', { status: 'succeeded' } as Job],
    ['failed', failed('build_failed')],
    ['failed', failed('timeout')],
    ['interrupted', failed('timeout', 'queued')],
    ['interrupted', failed('site_unavailable')],
    ['interrupted', failed('browser_unavailable')],
    ['interrupted', failed('blocked')],
    ['interrupted', failed('signed_out')],
    ['interrupted', { status: 'cancelled' } as Job],
    ['interrupted', undefined],
  ])('is %s for %j', (outcome, heal) => expect(outcomeOf(heal)).toBe(outcome));

  it('backs off four times as long after each failure, up to six hours, and forgets old failures', () => {
    let [state, now] = [HEALTHY, START];
    const holds = Array.from({ length: 7 }, () => {
      now = state.healAfter ?? now;
      state = after(state, failed('build_failed'), now);
      return holdOf(state, now);
    });
    expect(holds).toEqual([1, 4, 16, 64, 256, 360, 360]);
    expect(state.degradedAt).toEqual(START);

    const weekLater = new Date(now.getTime() + 7 * 24 * 60 * MINUTE);
    expect(holdOf(after(state, failed('build_failed'), weekLater), weekLater)).toBe(1);
  });

  it('only pauses after an outage, and neither degrades nor shortens a back-off', () => {
    const paused = after(HEALTHY, failed('site_unavailable'), START);
    expect([healthOf(paused), paused.fruitlessHeals, holdOf(paused, START)]).toEqual(['healthy', 0, 0.25]);
    expect(isBackingOff(paused, START)).toBe(true);

    const degraded = after(HEALTHY, failed('build_failed'), START);
    expect(after(degraded, failed('site_unavailable'), START)).toEqual(degraded);
  });
});
