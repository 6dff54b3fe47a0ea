import { compileText, filterOf, type Json } from '#recipes';

export const ISO_DAY = 'yyyy-MM-dd';
const DAY_MS = 86_400_000;

/** A day of the calendar as an input has it, such as 2031-03-14. */
export function isIsoDay(value: unknown): value is string {
  if (typeof value !== 'string' || !/^[1-9]\d{3}-\d\d-\d\d$/.test(value)) return false;
  return new Date(value).toJSON()?.startsWith(value) === true;
}

/** The filter by which a template writes an ISO day in this pattern. */
export function dayFilter(pattern: string): string {
  return pattern === ISO_DAY ? '' : filterOf('date', pattern);
}

/** The day as a call would write it. */
export function spellDay(day: Json, pattern: string): string {
  const scope = { site: '', input: { day }, session: {}, loop: {}, vars: {} };
  return compileText(`{{input.day${dayFilter(pattern)}}}`)(scope);
}

export function daysAfter(day: string, count: number): string {
  return new Date(Date.parse(day) + count * DAY_MS).toISOString().slice(0, 10);
}

/** The pattern with day and month exchanged, where both are numbers and come before the year. */
export function inOtherOrder(pattern: string): string {
  return pattern.replace(
    /^(dd?|MM?)([^\p{L}]*)(dd?|MM?)(?![dM])/u,
    (whole, first: string, gap: string, second: string) => (first[0] === second[0] ? whole : second + gap + first),
  );
}
