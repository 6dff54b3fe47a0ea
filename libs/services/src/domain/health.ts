import type { ToolDefinition } from '#recipes';
import type { ErrorCode, Failure } from '../errors.js';
import type { Job } from './job.js';

export const HEALTHS = ['healthy', 'unverified', 'healing', 'degraded'] as const;
export type Health = (typeof HEALTHS)[number];

export type Problem = Pick<Failure, 'code' | 'detail'>;

/** What changes about a compiled tool while its version stays the same. */
export interface ToolState {
  name: string;
  version: number;
  isPinned: boolean;
  /** The version has been seen to work on its site. */
  isVerified: boolean;
  healJobId: string | null;
  problem: Problem | null;
  degradedAt: Date | null;
  fruitlessHeals: number;
  healAfter: Date | null;
  /** How long its answers are reused. */
  cacheSeconds?: number;
  /** The login of its version has been deleted. */
  isLoginGone?: boolean;
}

/** `interrupted`: the heal ended for a reason that says nothing about the recipe. */
export type HealOutcome = 'healed' | 'not_needed' | 'failed' | 'interrupted';

export interface Clock {
  now: Date;
  /** How long the first failed heal holds off the next. */
  backOffMs: number;
}

const HOUR_MS = 60 * 60_000;
const BACK_OFF_GROWTH = 4;
/** Less than a day, so that the daily test can always start a heal. */
const MAX_BACK_OFF_MS = 6 * HOUR_MS;
const FAILURES_FORGOTTEN_AFTER_MS = 48 * HOUR_MS;

const INTERRUPTIONS = new Set<ErrorCode>([
  'site_unavailable',
  'blocked',
  'overloaded',
  'browser_unavailable',
  'service_unavailable',
  'signed_out',
  'cancelled',
  'conflict',
]);

export const RECOVERED = { problem: null, degradedAt: null, isVerified: true };

export const LOGIN_IS_GONE: Problem = { code: 'signed_out', detail: 'The login has been deleted.' };

export function problemOf(state: ToolState | undefined): Problem | undefined {
  return state?.isLoginGone ? LOGIN_IS_GONE : (state?.problem ?? undefined);
}

export function healthOf(state: ToolState | undefined): Health {
  if (problemOf(state)) return 'degraded';
  if (state?.healJobId) return 'healing';
  return state?.isVerified === false ? 'unverified' : 'healthy';
}

/** Whether running it changes nothing, so that toolDrop may do so unasked. */
export function isRead({ authority, isDestructive }: Pick<ToolDefinition, 'authority' | 'isDestructive'>): boolean {
  return authority === 'read' && !isDestructive;
}

export function isBackingOff({ healAfter }: ToolState, now = new Date()): boolean {
  return healAfter !== null && healAfter > now;
}

export function outcomeOf(heal: Pick<Job, 'status' | 'stage' | 'version' | 'error'> | undefined): HealOutcome {
  if (heal?.status === 'succeeded') return heal.version === undefined ? 'not_needed' : 'healed';
  // One that never left the queue had no worker.
  if (!heal?.error || heal.stage === 'queued' || INTERRUPTIONS.has(heal.error.code)) return 'interrupted';
  return 'failed';
}

/** The count outlasts a recovery: one input that no heal can mend must not start a heal after every good call. */
export function degraded(state: ToolState, { code, detail }: Problem, { now, backOffMs }: Clock): Partial<ToolState> {
  const isForgotten = now.getTime() - (state.healAfter?.getTime() ?? 0) > FAILURES_FORGOTTEN_AFTER_MS;
  const earlier = isForgotten ? 0 : state.fruitlessHeals;
  const holdMs = Math.min(backOffMs * BACK_OFF_GROWTH ** earlier, MAX_BACK_OFF_MS);
  return {
    problem: { code, detail },
    degradedAt: state.degradedAt ?? now,
    fruitlessHeals: earlier + 1,
    healAfter: new Date(now.getTime() + holdMs),
  };
}

/** How the end of its heal changes a tool. */
export function afterHeal(state: ToolState, heal: Job | undefined, clock: Clock): Partial<ToolState> {
  // Without a pause, steady calls would start one heal after the other.
  const pause = { healAfter: new Date(clock.now.getTime() + clock.backOffMs / BACK_OFF_GROWTH) };
  switch (outcomeOf(heal)) {
    case 'healed':
      return {};
    case 'not_needed':
      return { ...RECOVERED, ...pause };
    case 'failed':
      return degraded(state, heal!.error!, clock);
    case 'interrupted':
      return isBackingOff(state, pause.healAfter) ? {} : pause;
  }
}
