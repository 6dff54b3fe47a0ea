import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { type Caller, overseenBy } from '../domain/policy.js';
import { RunLog } from './run-log.js';

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;

const SCALES = {
  hour: { stepMs: 2 * MINUTE_MS, steps: 30 },
  day: { stepMs: HOUR_MS, steps: 24 },
  week: { stepMs: 6 * HOUR_MS, steps: 28 },
  month: { stepMs: 24 * HOUR_MS, steps: 30 },
};
export type Period = keyof typeof SCALES;
export const PERIODS = Object.keys(SCALES) as Period[];

export interface Figures {
  calls: number;
  errors: number;
  /** Of the calls that succeeded, so absent without any. */
  p50Ms?: number;
  p95Ms?: number;
}

export interface CallStatistics extends Figures {
  stepMs: number;
  /** Oldest first, without gaps. The last is still going on. */
  steps: (Figures & { at: Date })[];
}

interface Group {
  /** Null in the total. */
  step: number | null;
  calls: number;
  errors: number;
  percentiles: [number, number] | null;
}

const QUERY = `
  SELECT step, count(*)::int AS calls, count(error)::int AS errors,
    percentile_disc(ARRAY[0.5, 0.95]) WITHIN GROUP (ORDER BY duration_ms) FILTER (WHERE error IS NULL) AS percentiles
  FROM (
    SELECT floor(extract(epoch FROM started_at - $1::timestamptz) * 1000 / $2)::int AS step, error, duration_ms
    FROM runs WHERE started_at >= $1 AND ($3::text IS NULL OR tool_name = $3) AND ($4::uuid IS NULL OR user_id = $4)
  ) AS recent
  GROUP BY ROLLUP (step)`;

/** Calls, errors and durations over time, from the record of calls. */
@Injectable()
export class Statistics {
  constructor(
    private readonly database: DataSource,
    private readonly runLog: RunLog,
  ) {}

  async of(caller: Caller, period: Period, tool?: string): Promise<CallStatistics> {
    const { stepMs, steps } = SCALES[period];
    const start = (Math.floor(Date.now() / stepMs) + 1 - steps) * stepMs;
    await this.runLog.flush();
    const { userId = null } = overseenBy(caller);
    const groups = await this.database.query<Group[]>(QUERY, [new Date(start), stepMs, tool ?? null, userId]);
    const figuresAt = (step: number | null): Figures => {
      const { calls = 0, errors = 0, percentiles } = groups.find((group) => group.step === step) ?? {};
      return { calls, errors, p50Ms: percentiles?.[0], p95Ms: percentiles?.[1] };
    };
    return {
      ...figuresAt(null),
      stepMs,
      steps: Array.from({ length: steps }, (_, step) => ({ at: new Date(start + step * stepMs), ...figuresAt(step) })),
    };
  }
}
