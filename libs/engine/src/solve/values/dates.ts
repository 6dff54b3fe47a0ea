import { escapePattern, memoize } from '#recipes';
import { unique } from '../../values/text.js';

/** Something in a text that is written like a date. */
export interface DateSighting {
  start: number;
  end: number;
  /** Every pattern that it may have been written by. 03/04/2025 has one for each order of day and month. */
  formats: string[];
  /** Matches other dates that are written alike, in RE2's syntax. */
  shape: string;
  monthName?: string;
}

const NAME = String.raw`(?![a-z]{2}\s)(?<name>\p{L}[\p{L}\p{M}]+)[.॰׳]?`;
const DAY = String.raw`(?<day>\d\d?)(?<ordinal>\p{L}{1,2}(?=[\s,]))?`;
const YEAR = String.raw`(?<year>\d{4}|\d\d(?!:))`;
/** Signs, and at most one little word, as in "3 de marzo de 2024". */
const GAP = String.raw`[\s.,/-]{1,3}(?:\p{Ll}{1,4}\.?\s)?`;
const SIGN = String.raw`(?:\p{Cf}?[./-] ?| ?\p{Lo} ?)`;
const TIME =
  /^(?<gap>,? (?:[^\d\s]{1,5} )?)(?<hour>\d\d?):\d\d(?<seconds>:\d\d)?(?<half> ?[AP]M\b)?(?<zone> ?[+-]\d\d:?\d\d)?/i;
const ISO_TIME = String.raw`\d{4}-\d\d-\d\dT\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z|[+-]\d\d:?\d\d)?`;
const LONGEST_DATE = 60;

const dated = (body: string): RegExp => new RegExp(String.raw`(?<!\d)${body}(?!\d)`, 'gu');
const NUMERIC = dated(String.raw`(?<a>\d{4}|\d\d?)(?<one>${SIGN})(?<b>\d\d?)(?<two>${SIGN})(?<c>\d{4}|\d\d?)`);
const NAMED = [
  { order: ['day', 'name', 'year'], form: dated(`${DAY}(?<one>${GAP})${NAME}(?<two>${GAP})${YEAR}`) },
  {
    order: ['name', 'day', 'year'],
    form: dated(String.raw`(?<!\p{L})${NAME}(?<one>[\s-])${DAY}(?<two>${GAP})${YEAR}`),
  },
  { order: ['year', 'name', 'day'], form: dated(String.raw`(?<year>\d{4})(?<one>${GAP})${NAME}(?<two>[\s-])${DAY}`) },
  { order: ['year', 'day', 'name'], form: dated(String.raw`(?<year>\d{4})(?<one>${GAP})${DAY}(?<two>\. )${NAME}`) },
] as const;

function quoted(literal: string): string {
  return literal.replace(/\s+/g, ' ').replace(/\p{L}+/gu, "'$&'");
}

function shapeOfGap(literal: string): string {
  return escapePattern(literal).replace(/\s+/g, '\\s+');
}

/** A number of two digits that starts with none of them 0 does not tell whether others are padded. */
function paddings(...numbers: string[]): number[] {
  if (numbers.some(({ length }) => length === 1)) return [1];
  return numbers.some((number) => number.startsWith('0')) ? [2] : [2, 1];
}

function numeric({ 0: whole, index, groups, input }: RegExpExecArray): DateSighting[] {
  const { a, b, c, one, two } = groups as Record<'a' | 'b' | 'c' | 'one' | 'two', string>;
  const hasUnits = /\p{L}/u.test(one);
  if (!hasUnits && one !== two) return [];
  const unit = hasUnits ? (/^\p{Lo}/u.exec(input.slice(index + whole.length))?.[0] ?? '') : '';
  // Nobody writes the month first with dots, and with a short year 1.2.10 is a version.
  const isDotted = one.startsWith('.');
  const isShort = a.length < 4 && c.length < 4;
  if (isShort && one === '.' && a.length + b.length < 4) return [];
  const yearLast = c.length > 1 && a.length < 4 && !hasUnits ? [...(isDotted ? [] : ['Mdy']), 'dMy'] : [];
  const orders = [...yearLast, ...(a.length > 1 && c.length < 4 ? ['yMd'] : [])];
  const formats = orders.flatMap((order) => {
    const [year, ...rest] = order[0] === 'y' ? [a, b, c] : [c, a, b];
    const widths = order[0] === 'y' && one === '-' && b.length + c.length === 4 ? [2] : paddings(...rest);
    return widths.map((width) => {
      const [x, y, z] = [...order].map((letter) => letter.repeat(letter === 'y' ? year.length : width));
      return `${x}${quoted(one)}${y}${quoted(two)}${z}${quoted(unit)}`;
    });
  });
  const digits = ({ length }: string): string => (length === 4 ? '\\d{4}' : '\\d\\d?');
  const shape = digits(a) + shapeOfGap(one) + digits(b) + shapeOfGap(two) + digits(c) + unit;
  return [{ start: index, end: index + whole.length + unit.length, formats, shape }];
}

function named(
  { 0: whole, index, groups }: RegExpExecArray,
  order: readonly ('day' | 'name' | 'year')[],
): DateSighting {
  const { day, name, year, one, two, ordinal } = groups as Record<'day' | 'name' | 'year' | 'one' | 'two', string> & {
    ordinal?: string;
  };
  const days = ordinal
    ? ['do']
    : paddings(day)
        .toReversed()
        .map((width) => 'd'.repeat(width));
  const formats = days.flatMap((dayToken) =>
    ['MMMM', 'MMM'].map((month) => {
      const [x, y, z] = order.map((part) => ({ day: dayToken, name: month, year: 'y'.repeat(year.length) })[part]);
      return `${x}${quoted(one)}${y}${quoted(two)}${z}`;
    }),
  );
  // Any word is taken for the month, so that one which cannot be read is an error and not a row without a date.
  const shapes = { day: '\\d\\d?\\pL{0,2}', name: '[^\\s\\d]+', year: `\\d{${year.length}}` };
  const [x, y, z] = order.map((part) => shapes[part]);
  const shape = `${x}${shapeOfGap(one)}${y}${shapeOfGap(two)}${z}`;
  return { start: index, end: index + whole.length, formats, shape, monthName: name };
}

/** The same date with the time of day that follows it. */
function withTime(date: DateSighting, text: string): DateSighting[] {
  const time = TIME.exec(text.slice(date.end));
  if (!time) return [];
  const { gap = '', hour = '', seconds, half, zone } = time.groups!;
  const rest = [
    seconds ? ':mm:ss' : ':mm',
    half?.replace(/[AP]M/, 'a').replace(/[ap]m/i, 'aaa'),
    zone?.replace(/\S+/, zone.includes(':') ? 'xxx' : 'xx'),
  ].join('');
  const hours = paddings(hour).map((width) => (half ? 'h' : 'H').repeat(width));
  const formats = date.formats.flatMap((format) => hours.map((token) => format + quoted(gap) + token + rest));
  const shape = `${date.shape}${shapeOfGap(gap)}\\d\\d?:[\\d:]+${half ? '\\s?[AaPp][Mm]' : ''}${zone ? '\\s?[+-][\\d:]+' : ''}`;
  return [{ ...date, end: date.end + time[0].length, formats, shape }];
}

export function datesIn(text: string): DateSighting[] {
  const days = [
    ...[...text.matchAll(NUMERIC)].flatMap(numeric),
    ...NAMED.flatMap(({ order, form }) => [...text.matchAll(form)].map((match) => named(match, order))),
  ];
  const stamps = [...text.matchAll(new RegExp(ISO_TIME, 'g'))].map(({ 0: whole, index }) => ({
    start: index,
    end: index + whole.length,
    formats: ['iso'],
    shape: ISO_TIME,
  }));
  return [...stamps, ...days.flatMap((date) => [date, ...withTime(date, text)])];
}

/** The patterns by which a whole text may be a date. */
export function dateFormats(text: string): string[] {
  return text.length > LONGEST_DATE || !/\d\d/.test(text) ? [] : formatsOf(text);
}

/** A sample's value is asked about for each value of a page. */
const formatsOf = memoize((text): string[] => {
  if (/^\d+$/.test(text)) return { 10: ['seconds'], 13: ['millis'] }[text.length] ?? [];
  return unique(
    datesIn(text).flatMap(({ start, end, formats }) => (start === 0 && end === text.length ? formats : [])),
  );
}, 1000);
