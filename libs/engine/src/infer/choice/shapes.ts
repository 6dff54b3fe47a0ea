import { applyTransforms, languagesWithMonth, memoize, monthIn, Page } from '#recipes';
import { NO, STATES, YES } from '../../lexicon/fields.js';
import { exactly } from '../../lexicon/match.js';
import { prefersDecimalComma } from '../../solve/values/conversions.js';
import { filledOf, type Column } from '../../page/columns.js';
import { datesIn } from '../../solve/values/dates.js';

const LONGEST_AFFIX = 14;
const LONGEST_DATE = 60;
const NOWHERE = new Page({ url: 'about:blank', text: '' });

const BLANK_MARK = /^([-–—]|n\/a)$/i;

const isMonth = memoize(
  (name) => ({ is: monthIn(name, 'en') !== undefined || languagesWithMonth(name).length > 0 }),
  2000,
);

/** A text that is a date, with at most a weekday before it and a time after it. */
export function isDate(text: string): boolean {
  return (text.length <= LONGEST_DATE && /\d{4}/.test(text) ? datesIn(text) : []).some(
    ({ start, end, monthName }) =>
      /^(\p{L}+, |\p{L}{2,3} |\p{L}+day |\d\d?:\d\d,? )?$/u.test(text.slice(0, start)) &&
      /^(\W.{0,30})?$/.test(text.slice(end)) &&
      (!monthName || isMonth(monthName).is),
  );
}

function all(column: Column, shape: RegExp): boolean {
  return filledOf(column).length > 0 && filledOf(column).every((text) => shape.test(text));
}

export const SHAPES = {
  date: (column: Column): boolean => filledOf(column).length > 0 && filledOf(column).every(isDate),
  money: (column: Column): boolean => all(column, /^\p{Sc} ?[\d.,]+$|^[\d., ]+ ?\p{Sc}$/u),
  serial: (column: Column): boolean => all(column, /^#\d+$/),
  email: (column: Column): boolean => all(column, /^\S+@\S+\.\p{L}+$/u),
  state: (column: Column): boolean => all(column, exactly(STATES)),
  prose: (column: Column): boolean =>
    !SHAPES.date(column) && all(column, /\p{L}.* .* .*\p{L}/u) && !all(column, /\d{4}|\bago\b/),
};

function readNumbers(texts: string[], decimal: '.' | ','): (number | null)[] | undefined {
  try {
    const values = texts.map((text) =>
      text === '' || BLANK_MARK.test(text)
        ? null
        : (applyTransforms(text, [{ op: 'number', decimal }], NOWHERE) ?? NaN),
    );
    return values.some((value) => Number.isNaN(value)) ? undefined : (values as (number | null)[]);
  } catch {
    return undefined;
  }
}

/** Undefined unless each text is one number in one unit: "2 s" and "40 ms" are no column of numbers. */
export function numbersOf(column: Column, page: Page): (number | null)[] | undefined {
  const filled = filledOf(column).filter((text) => !BLANK_MARK.test(text));
  const affixes = new Set(filled.map((text) => text.replace(/[\d\s.,'’()+−-]/g, '').replace(/(?<=\p{L}{3})s$/u, '')));
  if (affixes.size > 1 || ([...affixes][0]?.length ?? 0) > LONGEST_AFFIX || SHAPES.date(column)) return undefined;
  const signs = prefersDecimalComma(page) ? ([',', '.'] as const) : (['.', ','] as const);
  return readNumbers(column.texts, signs[0]) ?? readNumbers(column.texts, signs[1]);
}

export function booleansOf(column: Column): (boolean | null)[] | undefined {
  const read = (text: string): boolean | undefined =>
    text === '1' || exactly(YES).test(text) ? true : text === '0' || exactly(NO).test(text) ? false : undefined;
  return filledOf(column).every((text) => read(text) !== undefined)
    ? column.texts.map((text) => read(text) ?? null)
    : undefined;
}
