import type { FieldType, Json } from '../types/index.js';
import { SampleError } from './sample-error.js';

const TYPED_NAME = /^(.*\S) ?: ?(string|number|boolean)$/;
/** With more digits, a number would not keep them all. */
const MAX_DIGITS = 15;
const GROUPED = {
  '.': /^-?(?:0|[1-9]\d*|[1-9]\d{0,2}(?:[,'’\s]\d{3})+|[1-9]\d?(?:,\d{2})+,\d{3})(?:\.\d+)?$/,
  ',': /^-?(?:0|[1-9]\d*|[1-9]\d{0,2}(?:[.'’\s]\d{3})+)(?:,\d+)?$/,
};

const EXPONENT = /^-?\d(?:[.,]\d+)?E[-+]\d\d?$/i;
const NEGATIVE = /^\(([\d.,]+)\)$|^([\d.,]+)-$/;
/** Nine digits or more in groups with spaces between are as likely to be a telephone number. */
const LIKE_TELEPHONE = /^\d{3}(\s\d{3}){2,}$/;
/** As a number, 1.10 is 1.1. Three digits may be a group of thousands. */
const TRAILING_ZERO = /^\d+\.(?:\d|\d{3,})0$/;
/** The days from 2000 to 2049, as spreadsheets count them. */
const DAY_NUMBERS = { least: 36_526, most: 54_788 };

type Decimal = keyof typeof GROUPED;

/** The table's decimal sign, if its numbers show it, or else if commas part its cells. */
export function decimalSignOf(cells: string[], delimiter: string): Decimal | undefined {
  const shown = new Set(cells.map((cell) => /^-?\d+([.,])(?:\d\d?|\d{4,})$/.exec(cell)?.[1] as Decimal | undefined));
  shown.delete(undefined);
  return shown.size === 1 ? [...shown][0] : delimiter === ',' ? '.' : undefined;
}

/**
 * A table has no types, so they are read from the values, or from a name such as `zip:string`. What is not plainly a
 * number or a boolean stays text, which a tool then returns as the page shows it.
 */
export function readColumn(
  heading: string,
  cells: string[],
  usualDecimal: Decimal | undefined,
  onNote: (note: string) => void,
): { name: string; values: Json[] } {
  const [, name = heading, type] = (TYPED_NAME.exec(heading) ?? []) as [string?, string?, FieldType?];
  const given = cells.filter((cell) => cell !== '');
  const column = (read: (cell: string) => Json): { name: string; values: Json[] } => ({
    name,
    values: cells.map((cell) => (cell === '' ? null : read(cell))),
  });
  if (type === 'string') return column(String);

  const truth = type === 'boolean' ? /^(?:(true|yes|1)|false|no|0)$/i : /^(?:(true)|false)$/i;
  if (type !== 'number' && given.every((cell) => truth.test(cell))) return column((cell) => !!truth.exec(cell)![1]);
  if (type === 'boolean')
    throw misfit(
      name,
      given.find((cell) => !truth.test(cell))!,
      'true or false',
    );

  const hasPlainNumber = given.some((cell) => /^\d[\d.,]*$/.test(cell));
  const bare = (cell: string): string => {
    const text = plain(cell, hasPlainNumber);
    return type === 'number' && !EXPONENT.test(text) ? withoutUnit(text) : text;
  };
  const fitting = (['.', ','] as const).filter((decimal) => given.every((cell) => isNumber(bare(cell), decimal)));
  const doubtful = given.find((cell) => new Set(fitting.map((decimal) => numberOf(bare(cell), decimal))).size > 1);
  const decimal = doubtful === undefined ? fitting[0] : usualDecimal;
  const padded = type ? undefined : given.find((cell) => TRAILING_ZERO.test(cell));
  if (decimal && padded && !showsPadding(given)) {
    const reason = `the last 0 of "${padded}" may count, as in a version`;
    onNote(`"${name}" is kept as text, since ${reason}. Name it "${name}:number" to get a number.`);
    return column(String);
  }
  if (decimal && (type === 'number' || !given.some((cell) => LIKE_TELEPHONE.test(cell)))) {
    const isDay = (cell: string): boolean =>
      /^\d{5}$/.test(cell) && +cell >= DAY_NUMBERS.least && +cell <= DAY_NUMBERS.most;
    if (!type && given.every(isDay))
      onNote(`"${name}" is read as numbers. If they are dates, write them as the page does.`);
    if (padded) {
      const reading = `so "${padded}" is ${numberOf(padded, decimal)}`;
      onNote(`"${name}" is read as numbers, ${reading}. Name it "${name}:string" to keep it as written.`);
    }
    return column((cell) => numberOf(bare(cell), decimal));
  }

  const fix = 'Write it without a thousands separator, or with other than three decimals';
  if (type === 'number' && doubtful)
    throw new SampleError(`"${doubtful}" under "${name}" can be read two ways. ${fix}.`);
  if (type === 'number') {
    throw misfit(name, given.find((cell) => !isNumber(bare(cell), '.')) ?? given[0]!, 'a number like the others');
  }
  if (doubtful) onNote(`"${name}" is kept as text, since "${doubtful}" can be read two ways. ${fix}, to get a number.`);
  else if (given.every((cell) => isAmount(cell))) {
    onNote(`"${name}" is kept as text, such as "${given[0]}". Name it "${name}:number" to get a number.`);
  } else if (given.filter((cell) => isNumber(cell, '.')).length * 2 > given.length) {
    onNote(
      `"${name}" is kept as text, since "${given.find((cell) => !isNumber(cell, '.')) ?? given[0]}" is not a plain number.`,
    );
  }
  return column(String);
}

/**
 * Amounts are padded to one length whatever their size, as in 4.00, or 8.25 beside 12.50. Versions and sections count on
 * from 1.9 to 1.10 and 1.11, so one value, or several with the same whole part, show nothing.
 */
function showsPadding(cells: string[]): boolean {
  const parts = cells.map((cell) => cell.split('.')).filter(({ length }) => length === 2) as [string, string][];
  const lengths = new Set(parts.map(([, decimals]) => decimals.length));
  const wholes = new Set(parts.map(([whole]) => whole));
  return lengths.size === 1 && (wholes.size > 1 || parts.some(([, decimals]) => decimals.startsWith('0')));
}

/** With ASCII digits, and a minus in front. Alone, `(2019)` is more likely a remark than a debit. */
function plain(cell: string, isAmongNumbers: boolean): string {
  const text = cell.replace(/[－-９]/g, (wide) => wide.normalize('NFKC')).replace(/^[−–]/, '-');
  return isAmongNumbers ? text.replace(NEGATIVE, '-$1$2') : text;
}

/** `$ 4.50`, `-€4`, `4,50 EUR`, `12 %` and `(4.50)`, as the number alone. */
function withoutUnit(text: string): string {
  const [, before = '', digits = '', after = ''] = /^(\D{0,8})(\d(?:.{0,30}\d)?)(\D{0,8})$/.exec(text) ?? [];
  const isNegative = /[-−–]/.test(before) || /^\s?-$/.test(after) || (before.includes('(') && after.includes(')'));
  return `${isNegative ? '-' : ''}${/(?:^|\P{L})[.,]$/u.test(before) ? `0${before.at(-1)}` : ''}${digits}`;
}

function isAmount(text: string): boolean {
  return /[\p{Sc}%]/u.test(text) && !/\p{L}{4}/u.test(text) && withoutUnit(text) !== '';
}

function isNumber(text: string, decimal: Decimal): boolean {
  if (EXPONENT.test(text)) return Math.abs(numberOf(text, decimal)) < 10 ** MAX_DIGITS;
  return text.replace(/\D/g, '').length <= MAX_DIGITS && GROUPED[decimal].test(text);
}

function numberOf(text: string, decimal: Decimal): number {
  if (EXPONENT.test(text)) return Number(text.replace(',', '.'));
  return Number(text.replace(decimal === '.' ? /[^-\d.]/g : /[^-\d,]/g, '').replace(',', '.'));
}

function misfit(name: string, cell: string, wanted: string): SampleError {
  return new SampleError(`"${cell}" under "${name}" is not ${wanted}.`);
}
