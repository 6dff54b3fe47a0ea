import { utc } from '@date-fns/utc';
import { format } from 'date-fns/format';
import { parse } from 'date-fns/parse';
import { parseISO } from 'date-fns/parseISO';
import { messageOf, ToolError } from '../errors.js';
import { collapse, numberIn, show } from '../values.js';
import { isLocale, monthIn, monthInAnyLanguage } from './months.js';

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
const WORD = /(?<![\p{L}\d])\p{L}[\p{L}\p{M}]+[.॰׳]?/gu;
const ORDINAL = /(?<=\d)\p{L}{1,2}(?=[\s,]|$)/u;
const MAX_WORDS = 4;
const QUOTED = /'[^']*'/g;

export function compileDate(from: string, to: string, locale?: string): (value: string | number) => string | number {
  if (locale !== undefined && !isLocale(locale))
    throw new ToolError('invalid_recipe', `${show(locale)} is no known language`);
  checkPattern(from, (pattern) =>
    parse(write({ millis: 0, hasTime: true }, pattern) as string, pattern, 0, { in: utc }),
  );
  checkPattern(to, (pattern) => write({ millis: 0, hasTime: true }, pattern));
  return (value) => {
    const moment = read(collapse(String(value)), from, locale);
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

function read(text: string, from: string, locale?: string): Moment | undefined {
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
  const millis = tokens.includes('MMM') ? millisByName(text, collapse(from), locale) : millisOf(text, collapse(from));
  if (Number.isNaN(millis)) return undefined;
  const zone = /[Xx]/.test(tokens) ? OFFSET_AFTER_TIME.exec(text.endsWith('Z') ? '+00' : text) : undefined;
  const offset = zone === undefined ? undefined : minutesOf(zone?.[1] ?? zone?.[2] ?? 'Z');
  return { millis, offset, hasTime: /[HhKkp]/.test(tokens) };
}

function millisOf(text: string, pattern: string): number {
  return parse(text, pattern, Date.now(), { in: utc }).getTime();
}

/** The month's name is put into English for date-fns. Its dot, and an ordinal's ending, come and go from date to date. */
function millisByName(text: string, pattern: string, locale?: string): number {
  const plainPattern = pattern.replace(/'[^']*'|M{3,4}\.?|do/g, (token) =>
    token.startsWith("'") ? token : token === 'do' ? 'd' : 'MMMM',
  );
  const inLanguage = (monthOf: (word: string) => number | undefined): number => {
    for (const { 0: word, index } of [...text.matchAll(WORD)].slice(0, MAX_WORDS)) {
      const month = monthOf(word);
      if (month === undefined) continue;
      const name = format(Date.UTC(2001, month), 'MMMM', { in: utc });
      const english = text.slice(0, index) + name + text.slice(index + word.length);
      const millis = millisOf(english.replace(ORDINAL, ''), plainPattern);
      if (!Number.isNaN(millis)) return millis;
    }
    return NaN;
  };
  const attempts = [
    () => (locale === undefined ? NaN : inLanguage((word) => monthIn(word, locale))),
    () => millisOf(text, pattern),
    () => inLanguage((word) => monthIn(word, 'en')),
    () => inLanguage((word) => monthInAnyLanguage(word).month),
  ];
  return attempts.reduce((millis, attempt) => (Number.isNaN(millis) ? attempt() : millis), NaN);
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
