import { type CalendarSpec, DAYS_OF_WEEK, MONTHS, type ScheduleSpec } from '@temporalio/client';
import { type CronExpression, CronExpressionParser } from 'cron-parser';
import { messageOf } from '#recipes';
import { ServiceError } from '../errors.js';
import { clockChangesOf, momentOf, timeOnClock } from './clock-changes.js';
import type { Timing, WatchSchedule } from '../domain/watch.js';

const SECONDS_OF_UNIT: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400 };
const MIN_INTERVAL_SECONDS = 5;
const MAX_INTERVAL_DAYS = 366;
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;
/** A schedule holds the clock changes of this year and of so many more, and is renewed each year. */
const YEARS_AHEAD = 2;

const CRON_SHORTHAND = /^@(hourly|daily|weekly|monthly|yearly)$/;
const CRON_NAMES = /sun|mon|tue|wed|thu|fri|sat|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec/gi;

type Cron = Extract<Timing, { cron: string }>;
type Timed = Pick<WatchSchedule, 'timing' | 'position'>;

export interface TimingOrder {
  every?: string;
  cron?: string;
  timeZone?: string;
}

/** What `order` leaves out is as in `before`, so that a cron and its zone can be changed one by one. */
export function parseTiming({ every, cron, timeZone }: TimingOrder, before?: Timing): Timing {
  if (every !== undefined) {
    if (cron !== undefined) refuse('Give every or cron, not both');
    if (timeZone !== undefined) refuse('timeZone goes with cron; an interval needs none');
    secondsOf(every);
    return { every };
  }
  const old = before && 'cron' in before ? before : undefined;
  const expression = (cron ?? old?.cron)?.trim();
  if (expression === undefined) {
    if (!before) refuse('Give every (such as "15m") or cron (such as "0 9 * * 1-5")');
    return timeZone === undefined ? before : refuse('timeZone goes with cron; an interval needs none');
  }
  const timing = { cron: expression, timeZone: timeZone ?? old?.timeZone ?? 'UTC' };
  checkCron(timing);
  return timing;
}

/** Differs whenever `specOf` does. */
export function describeTiming(timing: Timing, now = new Date()): string {
  if ('every' in timing) return `Every ${timing.every}`;
  return `At ${timing.cron} in ${timing.timeZone}, with its clock changes up to ${now.getUTCFullYear() + YEARS_AHEAD}`;
}

export function specOf({ timing, position }: Timed, now = new Date()): ScheduleSpec {
  if ('cron' in timing) {
    const [calendars, timezone] = [calendarsOf(timing.cron), zoneOf(timing.timeZone)];
    return { calendars, timezone, ...(!isHourly(timing) && exceptionsTo(timing.cron, timezone, now)) };
  }
  const { everyMs, offsetMs } = intervalOf(timing.every, position);
  return { intervals: [{ every: everyMs, offset: offsetMs }] };
}

export function nextRunTime({ timing, position }: Timed, now = new Date()): Date {
  if ('cron' in timing) return isHourly(timing) ? parseCron(timing, now).next().toDate() : nextTimeOfDay(timing, now);
  const { everyMs, offsetMs } = intervalOf(timing.every, position);
  return new Date((Math.floor((now.getTime() - offsetMs) / everyMs) + 1) * everyMs + offsetMs);
}

/** It has no time of day, and so keeps its pace when the clocks change. */
function isHourly({ cron }: Cron): boolean {
  return CronExpressionParser.parse(cron).fields.hour.values.length === 24;
}

function nextTimeOfDay({ cron, timeZone }: Cron, now: Date): Date {
  const zone = zoneOf(timeZone);
  const times = timesOnClock(cron, timeOnClock(now.getTime(), zone));
  for (;;) {
    const moment = momentOf(times.next().getTime(), zone);
    if (moment > now.getTime()) return new Date(moment);
  }
}

/** Temporal goes by the clock, so it would lose a time that the clock skips, and run one twice that it repeats. */
function exceptionsTo(cron: string, zone: string, now: Date): Pick<ScheduleSpec, 'intervals' | 'skip'> {
  const years = Array.from({ length: YEARS_AHEAD + 1 }, (_, ahead) => now.getUTCFullYear() + ahead);
  const moments = new Set<number>();
  const skip: CalendarSpec[] = [];
  for (const { from, to, isRepeat } of years.flatMap((year) => clockChangesOf(zone, year))) {
    const times = timesOnClock(cron, from - 1000);
    for (let time = times.next().toDate(); time.getTime() < to; time = times.next().toDate()) {
      // Skipping a time on the clock skips it both times, so the one run comes a second later.
      moments.add(momentOf(time.getTime(), zone) + (isRepeat ? 1000 : 0));
      if (isRepeat) skip.push(calendarOf(time));
    }
  }
  // Intervals count from 1970, so one of that length names a moment whatever the clock shows.
  return { intervals: [...moments].map((every) => ({ every })), skip };
}

function timesOnClock(cron: string, after: number): CronExpression {
  return parseCron({ cron, timeZone: 'UTC' }, new Date(after));
}

function calendarOf(onClock: Date): CalendarSpec {
  const day = {
    year: onClock.getUTCFullYear(),
    month: MONTHS[onClock.getUTCMonth()],
    dayOfMonth: onClock.getUTCDate(),
  };
  return { ...day, hour: onClock.getUTCHours(), minute: onClock.getUTCMinutes(), second: 0 };
}

/** Multiples of the golden ratio spread any number of watches evenly over their interval; random offsets would clump. */
function intervalOf(every: string, position: string): { everyMs: number; offsetMs: number } {
  const seconds = secondsOf(every);
  return { everyMs: seconds * 1000, offsetMs: Math.floor(((Number(position) * GOLDEN_RATIO) % 1) * seconds) * 1000 };
}

function secondsOf(every: string): number {
  if (!/^(\d{1,9}[smhd]){1,4}$/.test(every)) {
    refuse('every must be a whole number with the unit s, m, h or d, such as "30s", "15m" or "1h30m"');
  }
  const parts = [...every.matchAll(/(\d+)(\D)/g)];
  const seconds = parts.reduce((sum, [, count, unit = '']) => sum + Number(count) * (SECONDS_OF_UNIT[unit] ?? 0), 0);
  if (seconds < MIN_INTERVAL_SECONDS) refuse(`every must be at least ${MIN_INTERVAL_SECONDS}s`);
  if (seconds > MAX_INTERVAL_DAYS * 86_400) refuse(`every must be at most ${MAX_INTERVAL_DAYS}d`);
  return seconds;
}

function checkCron(timing: Cron): void {
  const { cron } = timing;
  zoneOf(timing.timeZone);
  if (!CRON_SHORTHAND.test(cron)) {
    if (cron.split(/\s+/).length !== 5) refuse('cron must have five fields: minute, hour, day, month and weekday');
    if (!/^[\d\s*,/-]+$/.test(cron.replace(CRON_NAMES, '1'))) {
      refuse('cron may hold only numbers, names of months and weekdays, and the signs * , - /');
    }
  }
  try {
    parseCron(timing, new Date()).next();
  } catch (error) {
    refuse(`cron is not valid, or names a time that never comes: ${messageOf(error)}`);
  }
}

function parseCron({ cron, timeZone }: Cron, currentDate: Date): CronExpression {
  return CronExpressionParser.parse(cron, { tz: timeZone, currentDate });
}

/** Temporal reads a cron too, but wants both its day and its weekday to fit, where every other cron takes either. */
function calendarsOf(cron: string): CalendarSpec[] {
  const { minute, hour, dayOfMonth, month, dayOfWeek } = CronExpressionParser.parse(cron).fields;
  const times = {
    minute: [...minute.values],
    hour: [...hour.values],
    month: MONTHS.filter((_, index) => month.values.some((value) => value === index + 1)),
  };
  const days = { dayOfMonth: dayOfMonth.values.map(Number) };
  const weekdays = { dayOfWeek: DAYS_OF_WEEK.filter((_, index) => dayOfWeek.values.some((day) => +day % 7 === index)) };
  const isEither = !dayOfMonth.isWildcard && !dayOfWeek.isWildcard;
  return (isEither ? [days, weekdays] : [{ ...days, ...weekdays }]).map((dates) => ({ ...times, ...dates }));
}

/** In the spelling that Temporal needs. */
function zoneOf(timeZone: string): string {
  try {
    const zone = new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
    if (/^[a-z]/i.test(zone)) return zone;
  } catch {
    // Refused below, like an offset.
  }
  return refuse('timeZone must be the name of a time zone, such as "Europe/Berlin"');
}

function refuse(detail: string): never {
  throw new ServiceError('invalid_input', `${detail}.`);
}
