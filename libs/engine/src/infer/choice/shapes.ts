import { applyTransforms, Page } from '#recipes';
import { NO, STATES, YES } from '../../lexicon/fields.js';
import { exactly } from '../../lexicon/match.js';
import { prefersDecimalComma } from '../../solve/values/conversions.js';
import { filledOf } from '../listings/columns.js';
import { DATE } from '../listings/dates.js';
import type { Column } from '../listings/types.js';

const LONGEST_AFFIX = 14;
const NOWHERE = new Page({ url: 'about:blank', text: '' });

export const BLANK_MARK = /^([-–—]|n\/a)$/i;

function all(column: Column, shape: RegExp): boolean {
  return filledOf(column).length > 0 && filledOf(column).every((text) => shape.test(text));
}

export const SHAPES = {
  date: (column: Column): boolean => all(column, DATE),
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
