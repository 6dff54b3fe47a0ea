const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;

/** Times are milliseconds. A time on the clock is the one at which a clock in UTC shows the same. */
export interface ClockChange {
  at: number;
  /** The times on the clock from `from` to just before `to` are skipped, or come twice. */
  from: number;
  to: number;
  isRepeat: boolean;
}

const known = new Map<string, ClockChange[]>();

/** When a zone's clocks are set forward or back in a year. */
export function clockChangesOf(timeZone: string, year: number): ClockChange[] {
  const key = `${timeZone} ${year}`;
  if (!known.has(key)) known.set(key, findChanges(offsetsOf(timeZone), year));
  return known.get(key)!;
}

/** The first moment at which the zone's clock shows a time, or has jumped past it. */
export function momentOf(onClock: number, timeZone: string): number {
  const year = new Date(onClock).getUTCFullYear();
  const changes = [year - 1, year, year + 1].flatMap((each) => clockChangesOf(timeZone, each));
  const change = changes.find(({ from, to }) => from <= onClock && onClock < to);
  if (change) return change.isRepeat ? change.at - (change.to - onClock) : change.at;
  const offsetAt = offsetsOf(timeZone);
  return onClock - offsetAt(onClock - offsetAt(onClock));
}

export function timeOnClock(moment: number, timeZone: string): number {
  return moment + offsetsOf(timeZone)(moment);
}

function findChanges(offsetAt: (moment: number) => number, year: number): ClockChange[] {
  const changes: ClockChange[] = [];
  for (let day = Date.UTC(year, 0); day < Date.UTC(year + 1, 0); day += DAY_MS) {
    const [before, after] = [offsetAt(day), offsetAt(day + DAY_MS)];
    if (before === after) continue;
    let at = day;
    while (offsetAt(at) === before) at += MINUTE_MS;
    changes.push({
      at,
      from: at + Math.min(before, after),
      to: at + Math.max(before, after),
      isRepeat: after < before,
    });
  }
  return changes;
}

function offsetsOf(timeZone: string): (moment: number) => number {
  const format = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
  return (moment) => {
    const [, sign = '+', hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(format.format(moment)) ?? [];
    return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * MINUTE_MS;
  };
}
