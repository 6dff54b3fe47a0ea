import { utc } from '@date-fns/utc';
import { format } from 'date-fns/format';
import { parse } from 'date-fns/parse';
import { parseISO } from 'date-fns/parseISO';
import { messageOf, ToolError } from '../errors.js';
import { collapse, numberIn, show } from '../values.js';

/** A time as it was written. One without a zone counts as UTC, so the machine's zone never matters. */
interface Moment {
  millis: number;
  /** Minutes east of UTC, if the text named a zone. */
  offset?: number;
  hasTime: boolean;
}

const MINUTE = 60_000;
const UNITS = new Map([
  ['seconds', 1000],
  ['millis', 1],
]);
const ISO = /^\d{4}-\d\d(?:-\d\d(?:[T ](\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?) ?(Z|[+-]\d\d(?::?\d\d)?)?)?)?$/;
const OFFSET_AFTER_TIME = /\d:\d\d[^+-]*([+-]\d\d(?::?\d\d)?)|([+-]\d\d(?::?\d\d)?)$/;
/** "Aug." and "Sept.", as newspapers and some frameworks write months. */
const SHORTENED_MONTH = /\b(Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:t\b\.?|\.)/i;
const QUOTED = /'[^']*'/g;

export function compileDate(from: string, to: string): (value: string | number) => string | number {
  checkPattern(from, (pattern) =>
    parse(write({ millis: 0, hasTime: true }, pattern) as string, pattern, 0, { in: utc }),
  );
  checkPattern(to, (pattern) => write({ millis: 0, hasTime: true }, pattern));
  return (value) => {
    const moment = read(collapse(String(value)), from);
    const year = new Date(moment?.millis ?? NaN).getUTCFullYear();
    // Otherwise "1/2/24" would pass for the year 24, and milliseconds for seconds.
    if (!moment || !(year >= 1000 && year <= 9999)) {
      throw new ToolError('recipe_failed', `cannot read ${show(value)} as a date in the form ${show(from)}`);
    }
    return write(moment, to);
  };
}

function checkPattern(pattern: string, attempt: (pattern: string) => unknown): void {
  if (pattern === 'iso' || UNITS.has(pattern)) return;
  try {
    if (/[YD]/.test(pattern.replace(QUOTED, ''))) throw new Error('write y for the year and d for the day');
    attempt(pattern);
  } catch (error) {
    throw new ToolError('invalid_recipe', `${show(pattern)} is not a date pattern: ${messageOf(error)}`);
  }
}

function read(text: string, from: string): Moment | undefined {
  const unit = UNITS.get(from);
  if (unit) return { millis: Math.round((numberIn(text) ?? NaN) * unit), offset: 0, hasTime: true };
  if (from === 'iso') {
    const match = ISO.exec(text);
    if (!match) return undefined;
    const [, time, zone] = match;
    const millis = parseISO(text.replace(/ (?=[Z+-])/, ''), { in: utc }).getTime();
    return { millis, offset: zone === undefined ? undefined : minutesOf(zone), hasTime: time !== undefined };
  }
  const tokens = from.replace(QUOTED, '');
  const written = tokens.includes('MMM') && !tokens.includes('M.') ? text.replace(SHORTENED_MONTH, '$1') : text;
  const millis = parse(written, collapse(from), Date.now(), { in: utc }).getTime();
  if (Number.isNaN(millis)) return undefined;
  const zone = /[Xx]/.test(tokens) ? OFFSET_AFTER_TIME.exec(text.endsWith('Z') ? '+00' : text) : undefined;
  const offset = zone === undefined ? undefined : minutesOf(zone?.[1] ?? zone?.[2] ?? 'Z');
  return { millis, offset, hasTime: /[HhKkp]/.test(tokens) };
}

function minutesOf(zone: string): number {
  const digits = zone.replace(/\D/g, '');
  return (zone.startsWith('-') ? -1 : 1) * (Number(digits.slice(0, 2)) * 60 + Number(digits.slice(2)));
}

function write(moment: Moment, to: string): string | number {
  const unit = UNITS.get(to);
  if (unit) return Math.floor(moment.millis / unit);
  const offset = moment.offset ?? 0;
  // The clock time is shifted into UTC for date-fns, so the zone is written here.
  const pattern = (to === 'iso' ? isoPattern(moment) : to).replace(/'[^']*'|X+|x+/g, (token) =>
    token.startsWith("'") || offset === 0 ? token : zoneText(offset, token.length),
  );
  return format(moment.millis + offset * MINUTE, pattern, { in: utc });
}

function isoPattern({ millis, offset, hasTime }: Moment): string {
  if (!hasTime) return 'yyyy-MM-dd';
  return `yyyy-MM-dd'T'HH:mm:ss${millis % 1000 ? '.SSS' : ''}${offset === undefined ? '' : 'XXX'}`;
}

function zoneText(offset: number, width: number): string {
  const pad = (value: number): string => String(value).padStart(2, '0');
  const hours = (offset < 0 ? '-' : '+') + pad(Math.floor(Math.abs(offset) / 60));
  const minutes = Math.abs(offset) % 60;
  if (width === 1 && minutes === 0) return hours;
  return hours + (width === 3 || width === 5 ? ':' : '') + pad(minutes);
}
