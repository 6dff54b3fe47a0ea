import { applyTransforms, type Json, type Page, type Row } from '#recipes';
import { FORM_INSTRUCTIONS, ID_NAMES, ISO_DATES, NO, OMISSIONS, YES } from '../../lexicon/fields.js';
import { anyOf, exactly, withWord } from '../../lexicon/match.js';
import type { FieldType } from '../../spec/types.js';
import { dateFormats } from '../../solve/values/dates.js';
import { isDash, sameText } from '../../values/text.js';
import { filledOf, type Column } from '../../page/columns.js';
import { unitsIn } from '../sentence/vocabulary.js';
import type { WantedField } from '../sentence/sentence.js';
import { booleansOf, numbersOf, SHAPES } from './shapes.js';

/** A column's values as the task wants them. */
export interface Values {
  values: Json[];
  /** What the task asks of them that could not be done. */
  unapplied?: string;
}

/** Each field's value in each row of a listing, as far as it is known. */
export type Preview = Record<string, (Json | undefined)[]>;

export function rowsAt(preview: Preview, places: number[]): Row[] {
  const entriesAt = (at: number): [string, Json][] =>
    Object.entries(preview).flatMap(([field, values]) => (values[at] === undefined ? [] : [[field, values[at]]]));
  return places.map((at) => Object.fromEntries(entriesAt(at)));
}

const DROPS_AFFIX = /\bwithout (?:the |its |a |any )?(leading|trailing) ["“']?([^\s"”')]+)["”']?/i;
const NAMES_CASE = /\b(upper|lower)[ -]?case\b/i;
const WANTS_ISO = new RegExp(`\\b(${anyOf(ISO_DATES)})\\b`, 'i');
const LISTS_VALUES = /\(((?:[^(),]+, )*[^(),]+ or [^(),]+)\)/;
const LEAVES_OUT = new RegExp(`\\b(${anyOf(OMISSIONS)})\\b[^,)]*`, 'i');
const TRANSFORMS = new RegExp(`\\b(${anyOf(FORM_INSTRUCTIONS)})\\b[^,)]*`, 'i');

/** A number only where it is written as an amount: a code of digits stays text. */
function typeOfColumn(name: string, column: Column, page: Page): FieldType {
  const texts = filledOf(column);
  if (texts.length > 0 && texts.every((text) => exactly(YES, NO).test(text))) return 'boolean';
  const isAmount = texts.every((text) => /^[-−+]?\p{Sc}?(?!0\d)[\d., ]+(\p{Sc}|%| \p{L}+)?$/u.test(text));
  return isAmount && !withWord(ID_NAMES).test(name) && numbersOf(column, page) ? 'number' : 'string';
}

/** Only where one format reads every date: 03/04/2025 alone could be March or April. */
function asIsoDates(texts: string[], page: Page): string[] | undefined {
  const readings = dateFormats(texts.find(Boolean) ?? '').flatMap((from) => {
    try {
      return [
        texts.map((text) => text && (applyTransforms(text, [{ op: 'date', from, to: 'yyyy-MM-dd' }], page) as string)),
      ];
    } catch {
      return [];
    }
  });
  return new Set(readings.map(String)).size === 1 ? readings[0] : undefined;
}

function asText({ phrase }: WantedField, column: Column, page: Page, isPart: boolean): Values {
  let { texts } = column;
  let rest = phrase;
  const take = (instruction: RegExp): string[] | undefined => {
    const found = instruction.exec(rest);
    rest = rest.replace(instruction, '');
    return found?.slice(1);
  };
  const [side, affix] = take(DROPS_AFFIX) ?? [];
  if (affix && side!.toLowerCase() === 'leading')
    texts = texts.map((text) => (text.startsWith(affix) ? text.slice(affix.length) : text));
  else if (affix) texts = texts.map((text) => (text.endsWith(affix) ? text.slice(0, -affix.length) : text));
  const [letters] = take(NAMES_CASE) ?? [];
  if (letters) texts = texts.map((text) => (/upper/i.test(letters) ? text.toUpperCase() : text.toLowerCase()));
  const spellings = take(LISTS_VALUES)?.[0]?.split(/, | or /) ?? [];
  texts = texts.map((text) => spellings.find((spelling) => sameText(spelling, text)) ?? text);
  if (take(WANTS_ISO)) {
    const dates = SHAPES.date(column) ? asIsoDates(texts, page) : undefined;
    return dates ? { values: dates } : { values: texts, unapplied: 'an ISO date' };
  }
  // Where the page has the value in parts, the part is what is left without the others.
  const omission = isPart ? undefined : LEAVES_OUT.exec(rest);
  const unapplied = (omission ?? TRANSFORMS.exec(/\(.*\)|, .*/.exec(rest)?.[0] ?? ''))?.[0];
  return { values: texts, unapplied };
}

function otherUnit({ name, phrase }: WantedField, column: Column): string | undefined {
  const asked = unitsIn(`${/\bin (\p{L}+)/u.exec(phrase)?.[1] ?? ''} ${name.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')}`);
  const labels = column.names.filter(({ source }) => source === 'header' || source === 'label');
  const shown = unitsIn([...labels.map(({ text }) => text), ...column.texts.slice(0, 5)].join(' '));
  const differs = asked.size > 0 && shown.size > 0 && ![...asked].some((unit) => shown.has(unit));
  return differs ? `in ${[...asked].join(', ')}, where the page has ${[...shown].join(', ')}` : undefined;
}

/** `isPart`: the column is a piece of a longer text, such as the name in "owner/name". */
export function valuesOf(wanted: WantedField, column: Column, page: Page, isPart: boolean): Values {
  const type = wanted.type ?? typeOfColumn(wanted.name, column, page);
  if (type === 'boolean') return { values: booleansOf(column)! };
  if (type === 'number')
    return {
      values: numbersOf(column, page)!,
      unapplied: otherUnit(wanted, column) ?? /\b(rounded|converted)\b[^,)]*/.exec(wanted.phrase)?.[0],
    };
  const { values, unapplied } = asText(wanted, column, page, isPart);
  const isNothing = (value: Json): boolean =>
    value === '' || (isDash(value) && column.texts.some((text) => text.length > 1 && !isDash(text)));
  return { values: values.map((value) => (isNothing(value) ? null : value)), unapplied };
}
