import { collapse } from '#recipes';
import { anyOf, containing, exactly, openingWith, startingWith, withWord } from '../../lexicon/match.js';
import {
  DETERMINERS,
  FIELD_VERBS,
  JOINING_WORDS,
  LIST_WORDS,
  NAME_ENDINGS,
  NOT_IN_FIELD_NAMES,
  PREAMBLE_OPENERS,
  PROVISO_OPENERS,
  READING_VERBS,
  RECORD_VERBS,
  ROW_PHRASES,
  SINGLE_THINGS,
} from '../../lexicon/tasks.js';
import { readFirstPageOnly } from '../../spec/first-page-only.js';
import type { Returns } from '../../spec/task.js';
import type { BuildRequest, FieldType } from '../../spec/types.js';
import { wordsOf } from '../../values/text.js';
import { contentWords, shareIn } from '../../explore/clues.js';
import { FORMS, unitsIn } from './vocabulary.js';

/** A field of the output, before it has been found. */
export interface WantedField {
  name: string;
  /** Undefined when the page decides. */
  type?: FieldType;
  /** What the task says of it, such as "price (in euros, as a number)". */
  phrase: string;
}

/** A task's sentence, taken apart. */
export interface Sentence {
  returns: Returns;
  /** The part that says which rows are meant. */
  subject: string;
  /** What a row is, such as "lot" in "List the surplus lots of…". */
  nouns: string[];
  /** Empty when neither the request nor its sentence names any. */
  fields: WantedField[];
}

/** "In the admin area, " or "Given a number, " before the verb. */
const PREAMBLE = new RegExp(`^(?:${anyOf(PREAMBLE_OPENERS)}\\b[^,]*, )+`, 'i');
const OPENS_FIELDS = new RegExp(`\\b(?:each )?with (?:the |its |their )?|: |\\b${anyOf(FIELD_VERBS)} (?=\\S)`, 'gi');
const ENDS_FIELDS = /\s+(?:of|for) (?:each|all|every)\b[^,(]*/i;
export const VERBS = new RegExp(`^\\W*(?:please )?${anyOf(READING_VERBS)}(?: me)?\\b`, 'i');
export const JOINERS = new RegExp(`\\b${anyOf(JOINING_WORDS)}\\b`, 'gi');
/** After the fields: ", but only the open ones", ". Leave out the drafts." */
const PROVISO = new RegExp(`[.;,] (?=${anyOf(PROVISO_OPENERS)}(?!.*(?:, with |: |\\. )))`, 'i');
const MAX_FIELD_WORDS = 6;

export function withoutBrackets(text: string): string {
  return collapse(text.replace(/\([^()]*\)/g, ' '));
}

/** The same length as the text, so that a position in one is a position in the other. */
function masked(text: string): string {
  return text.replace(/\([^()]*\)|"[^"]*"/g, (inside) => '_'.repeat(inside.length));
}

function splitAt(text: string, separator: RegExp): string[] {
  const cuts = [...masked(text).matchAll(separator)];
  const starts = [0, ...cuts.map(({ index, 0: cut }) => index + cut.length)];
  return starts.map((start, at) => text.slice(start, cuts[at]?.index).trim()).filter(Boolean);
}

/** "a, b and c" as people mean it, where "and" may also lie inside an item; the likelier reading first. */
function itemisations(tail: string): string[][] {
  const byCommas = splitAt(tail.replace(/[.!]\s*$/, ''), /,(?: and )?/g);
  const everyAnd = byCommas.flatMap((item) => splitAt(item, / and /g));
  return [[...byCommas.slice(0, -1), ...splitAt(byCommas.at(-1) ?? '', / and /g)], everyAnd];
}

interface Reading {
  subject: string;
  items: string[];
}

/** Each way to read the sentence as a subject and a list of fields, the latest cut first. */
function readingsOf(text: string): Reading[] {
  return [...masked(text).matchAll(OPENS_FIELDS)].reverse().flatMap(({ index, 0: opener }) => {
    const tail = text.slice(index + opener.length);
    const end = ENDS_FIELDS.exec(masked(tail));
    const listed = end ? tail.slice(0, end.index) + tail.slice(end.index + end[0].length) : tail;
    const before = text.slice(0, index).replace(/,? and $|, $/, '');
    // "…the title of each open issue" says more of the rows after their fields.
    const ending = end ? tail.slice(end.index, end.index + end[0].length) : '';
    const after = ending.replace(/^\s*\w+ (each|all)\b|\(.*/g, '');
    const subject = `${before}, ${after}`.trim().replace(/,? and$|,$/, '');
    return itemisations(listed)
      .filter(({ length }) => length > 0)
      .map((items) => ({ subject: collapse(subject), items }));
  });
}

function namesRows(subject: string): boolean {
  return contentWords(subject).length > 0 || /\bpages?\b/i.test(subject);
}

function mentions(item: string, field: string): boolean {
  const words = wordsOf(item);
  const compounds = words.slice(1).map((word, at) => words[at]! + word);
  return shareIn(wordsOf(field), words) > 0 || compounds.includes(field);
}

function isAligned({ items, subject }: Reading, names: string[]): boolean {
  if (items.length !== names.length || !namesRows(subject)) return false;
  const own = items.map((item, at) => mentions(item, names[at]!));
  return own.includes(true) && items.every((item, at) => own[at] || !names.some((name) => mentions(item, name)));
}

function phrasesFor(text: string, names: string[]): Reading {
  const readings = readingsOf(text);
  const aligned = readings.find((reading) => isAligned(reading, names));
  if (aligned) return aligned;
  const partial = readings.find(
    ({ items, subject }) =>
      namesRows(subject) && !/\bgiven\b/.test(items[0]!) && names.some((name) => mentions(items[0]!, name)),
  );
  const items = names.map((name) => partial?.items.find((item) => mentions(item, name)) ?? '');
  return { subject: partial?.subject ?? text, items };
}

function fieldFrom(phrase: string): WantedField {
  const plain = withoutBrackets(phrase).toLowerCase();
  const owner = /^(?:the |its )?name of (?:the |its )?(.+)/.exec(plain)?.[1];
  const [core = ''] = (owner ?? plain).split(new RegExp(` ${anyOf(NAME_ENDINGS)}\\b`, 'u'));
  const words = core.match(/[\p{L}\d]+/gu)?.filter((word) => !exactly(DETERMINERS).test(word));
  const isNumber =
    /\b(a number|number of)\b/.test(phrase) || unitsIn(/\bin (\p{L}+)/u.exec(phrase)?.[1] ?? '').size > 0;
  const type = /\bas text\b/.test(phrase) ? 'string' : isNumber ? 'number' : undefined;
  return { name: (words ?? []).join('_').replace(/^number_of_/, ''), type, phrase };
}

/** With no fields given, the sentence's own list of them, if it has one. */
function fieldsNamedIn(text: string): Pick<Sentence, 'subject' | 'fields'> {
  const reading = readingsOf(text).find(
    ({ items, subject }) =>
      namesRows(subject) &&
      items.every((item) => !containing(NOT_IN_FIELD_NAMES).test(withoutBrackets(item))) &&
      items.every(
        (item) =>
          withoutBrackets(item)
            .split(/ (?:that|which|named) /)[0]!
            .split(' ').length <= MAX_FIELD_WORDS,
      ) &&
      !startingWith(ROW_PHRASES).test(items[0] ?? ''),
  );
  const fields = reading?.items.map(fieldFrom) ?? [];
  const areNames = new Set(fields.map(({ name }) => name)).size === fields.length && fields.every(({ name }) => name);
  return reading && areNames ? { subject: reading.subject, fields } : { subject: text, fields: [] };
}

function nounsOf(subject: string): string[] {
  const clauses = withoutBrackets(subject).split(/[,:] ?| and /);
  return clauses.flatMap((clause) => {
    const [first = ''] = VERBS.test(clause) ? clause.replace(VERBS, '').split(JOINERS) : [];
    return contentWords(first).filter((word) => !FORMS.has(word));
  });
}

function asksForOne(text: string): boolean {
  const [opening = ''] = withoutBrackets(text).replace(PREAMBLE, '').split(/[.,:]/);
  if (!openingWith(RECORD_VERBS).test(opening) || withWord(LIST_WORDS).test(opening)) return false;
  const thing = opening.replace(VERBS, '').split(JOINERS)[0]!.trim();
  // "The issues assigned" are many, and "the details" are of one. In "the comments of one post" the post is not what is asked for.
  const isPlural = /\w[^su]s( \w+(ed|ing))?$/.test(thing) && !withWord(SINGLE_THINGS).test(thing);
  return !isPlural;
}

export function parseSentence({ task, fields }: Pick<BuildRequest, 'task' | 'fields'>): Sentence {
  const [text = '', ...provisos] = splitAt(collapse(readFirstPageOnly(task).text), new RegExp(PROVISO, 'gi'));
  const types = Array.isArray(fields) ? fields.map((name) => [name, undefined] as const) : Object.entries(fields ?? {});
  const said = phrasesFor(
    text,
    types.map(([name]) => name),
  );
  const { subject, fields: wanted } =
    types.length > 0
      ? { subject: said.subject, fields: types.map(([name, type], at) => ({ name, type, phrase: said.items[at]! })) }
      : fieldsNamedIn(text);
  return {
    returns: asksForOne(text) ? 'record' : 'list',
    subject: [subject, ...provisos].join(', '),
    nouns: nounsOf(subject),
    fields: wanted,
  };
}
