import { wordsOf } from '../../values/text.js';
import { DATE } from './dates.js';
import { nameForBy } from './names.js';
import type { Column, Name } from './types.js';

const LONGEST_LINE = 120;
const BYLINE = /^((?:\p{L}+ ){0,2}by) (\S+(?: \S+){0,3}?)(?: on (.+))?$/iu;
const DATELINE = /^((?:last )?\p{L}+ed|due|on)(?: on| at)?:? (.+)$/iu;
const COUNT = /(?<![^\s(])\d[\d,]* (\p{L}{3,})/gu;

/** A column of what `cut` finds in each text, if it finds something in all of them. */
function partOf(whole: Column, id: string, names: Name[], cut: (text: string) => string | undefined): Column[] {
  const texts = whole.texts.map((text) => text && cut(text));
  if (texts.some((text) => text === undefined) || texts.every((text, at) => text === whole.texts[at])) return [];
  return [{ ...whole, id: `${whole.id} ${id}`, names, texts: texts as string[], elements: [...whole.elements] }];
}

const asDate = (text = ''): string | undefined => (DATE.test(text) ? text : undefined);

/** The person and the day of "Posted by Ada on 3 May 2020". */
function bylineParts(column: Column, first: string): Column[] {
  const [, lead, , day] = BYLINE.exec(first) ?? [];
  if (!lead || (day && !asDate(day))) return [];
  const person = (text: string): string | undefined => {
    const name = BYLINE.exec(text)?.[2];
    return name && !/[,|·•»]|\b\d+\b/.test(name) ? name : undefined;
  };
  const verb: Name = { text: lead.replace(/ ?by$/i, ''), source: 'lead' };
  return [
    ...partOf(column, 'by', [...(day ? [] : column.names), nameForBy(lead)], person),
    ...partOf(column, 'on', verb.text ? [verb] : [], (text) => asDate(BYLINE.exec(text)?.[3])),
  ];
}

/** The day of "Updated 3 May 2020". */
function datelineParts(column: Column, first: string): Column[] {
  const lead = DATELINE.exec(first)?.[1];
  const day = (text: string): string | undefined =>
    text.startsWith(lead!) ? asDate(DATELINE.exec(text)?.[2]) : undefined;
  return lead ? partOf(column, 'date', [...column.names, { text: lead, source: 'lead' }], day) : [];
}

/** The counts of "4 KB (310 words)". */
function countParts(column: Column, first: string): Column[] {
  const countIn = (text: string, unit: string): string | undefined => {
    const found = [...text.matchAll(COUNT)].filter(([, word]) => wordsOf(word!)[0] === wordsOf(unit)[0]);
    return found.length === 1 ? found[0]![0] : undefined;
  };
  // In one row alone, a number before a word may be part of any sentence.
  if (column.texts.length < 2 || column.texts.includes('')) return [];
  return [...first.matchAll(COUNT)].flatMap(([, unit]) =>
    partOf(column, unit!, [{ text: unit!, source: 'unit' }], (text) => countIn(text, unit!)),
  );
}

/** The values that a short line of text holds besides its fixed words. `hasOwnText`: it is no mere frame of others. */
export function partsOf(column: Column, hasOwnText: boolean): Column[] {
  const first = column.texts.find(Boolean);
  if (!first || !hasOwnText || column.texts.some(({ length }) => length > LONGEST_LINE)) return [];
  return [...bylineParts(column, first), ...datelineParts(column, first), ...countParts(column, first)];
}
