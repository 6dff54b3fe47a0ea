import { isText } from 'domhandler';
import { collapse, type Page } from '#recipes';
import { ENVELOPE_KEYS, NAME_KEYS } from '../../lexicon/markup.js';
import { exactly } from '../../lexicon/match.js';
import { filledOf, isLabelled, type Column } from '../../page/columns.js';
import { documentsOf } from '../../page/json-documents.js';
import { leavesOf, type Keys } from '../../page/json-leaves.js';
import { listsOn, type Listing } from '../../page/listings.js';
import { nameForBy, type Name } from '../../page/names.js';
import { recordOn } from '../../page/record.js';
import type { Returns } from '../../spec/task.js';
import { isDate } from './shapes.js';
import { unique, wordsOf } from '../../values/text.js';

/** By value, the keys under which the page's data has it. What a page draws from data has no other names. */
type DataKeys = Map<string, Set<string>>;

const LARGEST_DOCUMENT = 2_000_000;
const LONGEST_LINE = 120;
const BYLINE = /^((?:\p{L}+ ){0,2}by) (\S+(?: \S+){0,3}?)(?: on (.+))?$/iu;
const DATELINE = /^((?:last )?\p{L}+ed|due|on)(?: on| at)?:? (.+)$/iu;
const COUNT = /(?<![^\s(])\d[\d,]* (\p{L}{3,})/gu;

/** A column of what `cut` finds in each text, if it finds something in all of them. */
function partOf(whole: Column, id: string, names: Name[], cut: (text: string) => string | undefined): Column[] {
  const texts = whole.texts.map((text) => text && cut(text));
  if (texts.some((text) => text === undefined) || texts.every((text, at) => text === whole.texts[at])) return [];
  return [{ ...whole, id: `${whole.id} ${id}`, names, texts: texts as string[] }];
}

const asDate = (text = ''): string | undefined => (isDate(text) ? text : undefined);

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

/** The counts of "4 KB (310 words)". In one row alone, a number before a word may be part of any sentence. */
function countParts(column: Column, first: string): Column[] {
  const countIn = (text: string, unit: string): string | undefined => {
    const found = [...text.matchAll(COUNT)].filter(([, word]) => wordsOf(word!)[0] === wordsOf(unit)[0]);
    return found.length === 1 ? found[0]![0] : undefined;
  };
  if (column.texts.length < 2 || column.texts.includes('')) return [];
  return [...first.matchAll(COUNT)].flatMap(([, unit]) =>
    partOf(column, unit!, [{ text: unit!, source: 'unit' }], (text) => countIn(text, unit!)),
  );
}

/** The values that a short line of text holds besides its fixed words. */
function partsOf(column: Column): Column[] {
  const { texts, elements, isHeading } = column;
  const first = texts.find(Boolean);
  const hasWords = elements.some(({ children }) => children.some((node) => isText(node) && /\p{L}/u.test(node.data)));
  const isLine = hasWords && !isHeading && !isLabelled(column) && texts.every(({ length }) => length <= LONGEST_LINE);
  return first && isLine ? [bylineParts, datelineParts, countParts].flatMap((parts) => parts(column, first)) : [];
}

function nameOf(keys: Keys): string | undefined {
  const [parent, key] = [keys.at(-2), keys.at(-1)];
  if (typeof key !== 'string') return undefined;
  const isOwner = typeof parent === 'string' && /^[a-z_]+$/i.test(parent) && !exactly(ENVELOPE_KEYS).test(parent);
  return isOwner && exactly(NAME_KEYS).test(key) ? `${parent} ${key}` : key;
}

/** A version is shown with a "v" that the data lacks. */
const plain = (text: string): string => collapse(text).replace(/^v(?=\d)/, '');

function dataKeysOf(responses: Page[]): DataKeys {
  const found: DataKeys = new Map();
  const documents = responses.filter(({ text }) => text.length <= LARGEST_DOCUMENT).flatMap(documentsOf);
  for (const { keys, value } of documents.flatMap(({ json }) => leavesOf(json))) {
    const name = nameOf(keys);
    const text = typeof value === 'string' || typeof value === 'number' ? plain(String(value)) : '';
    if (name && text && !found.get(text)?.add(name)) found.set(text, new Set([name]));
  }
  return found;
}

function keyNames(column: Column, keys: DataKeys): Name[] {
  const filled = filledOf(column);
  // One small number is under many a key.
  if (new Set(filled).size < 3 && filled.every((text) => text.length < 3)) return [];
  const found = filled.map((text) => keys.get(plain(text)) ?? new Set<string>());
  return unique(found.flatMap((names) => [...names]))
    .filter((name) => found.filter((names) => names.has(name)).length >= found.length * 0.8)
    .map((text) => ({ text, source: 'key' }));
}

/** The column under its keys too, or else with one for the value in a text such as "Latest v2.0". */
function withKeys(column: Column, keys: DataKeys): Column[] {
  const own = keyNames(column, keys);
  if (own.length > 0) return [{ ...column, names: [...column.names, ...own] }];
  const parts = partOf(column, 'value', [], (text) => /^\p{L}+:? (\S*\d\S*)$/u.exec(text)?.[1]);
  const named = parts.map((part) => ({ ...part, names: keyNames(part, keys) }));
  return [column, ...named.filter(({ names }) => names.length > 0)];
}

/**
 * The page's lists, or the page as a record, with the columns and names that words and the data of `responses` add.
 * `knownHeadings` are those of the pages seen before it.
 */
export function listingsOn(
  page: Page,
  returns: Returns,
  responses: Page[] = [],
  knownHeadings: string[] = [],
): Listing[] {
  const keys = dataKeysOf([...responses, page]);
  return (returns === 'list' ? listsOn(page) : recordOn(page, knownHeadings)).map((listing) => {
    const columns = [...listing.columns, ...listing.columns.flatMap(partsOf)];
    return { ...listing, columns: columns.flatMap((column) => withKeys(column, keys)) };
  });
}
