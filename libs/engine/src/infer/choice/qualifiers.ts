import { selectAll, textOf } from '#recipes';
import { NO, YES } from '../../lexicon/fields.js';
import { sidesOf } from '../../solve/left-out.js';
import { unique, wordsIn, wordsOf } from '../../values/text.js';
import { contentWords, shareIn, type Clues } from '../../explore/clues.js';
import type { Stop } from '../../explore/types.js';
import { containing, exactly, startingWith, withWord } from '../../lexicon/match.js';
import {
  ANY_STATE,
  COMPARING_WORDS,
  IDLE_WORDS,
  INPUT_MARKERS,
  NAME_OPENERS,
  NEGATIONS,
  PICKING_WORDS,
  PUT_AWAY_STATES,
  RESTRICTIONS,
  STATE_OPENERS,
} from '../../lexicon/qualifiers.js';
import { hasHeader, isLabelled } from '../../page/columns.js';
import type { Listing } from '../../page/listings.js';
import type { Sentence } from '../sentence/sentence.js';
import { narrowingParts, RELATIVE, wideningParts, type Part } from './clauses.js';
import { choicesIn, comparing, comparisonIn, namingWords, type Condition, type Rows } from './conditions.js';
import { contextOf, type Context } from './context.js';
import { refusedWords } from './ranking.js';

/** Words that narrow nothing. */
const IDLE = wordsIn(IDLE_WORDS);
/** The states of rows that a list often leaves out until it is asked for them. */
const PUT_AWAY = wordsIn(PUT_AWAY_STATES);
const LONGEST_STATE = 25;

/** A part of the task that says which rows are wanted, and that the way to the page has not applied. */
export interface Qualifier {
  text: string;
  /** The tests of the rows that its words speak of. */
  proposed: Condition[];
  /** The one that is proposed says all that the words say. */
  isPlain?: boolean;
  /** It leaves rows out by its very form, or a control shows that it does. Other words may only describe the list. */
  isExplicit?: boolean;
}

const isIn = (word: string, words: string[]): boolean => shareIn([word], words) > 0;

/** The columns in which some rows have the part's words as their whole value, and others do not. */
function conditionsFor(words: string[], isNegated: boolean, { listing, kept }: Rows): Condition[] {
  return listing.columns.flatMap((column): Condition[] => {
    const texts = unique(kept.map((row) => column.texts[row]!));
    const named = texts.filter(
      (text) => contentWords(text).length > 0 && contentWords(text).every((word) => words.includes(word)),
    );
    const isFlag = column.names.some(
      ({ text, source }) => source === 'header' && shareIn(contentWords(text), words) === 1,
    );
    const flag = isFlag ? texts.find((text) => (isNegated ? exactly(NO) : exactly(YES)).test(text)) : undefined;
    // Rows that agree on the first page may not on the next.
    if (texts.length < 2 && !hasHeader(column)) return [];
    return flag
      ? [{ column, is: 'equal', value: flag }]
      : named.map((value) => ({ column, is: isNegated ? 'different' : 'equal', value }));
  });
}

/** In "the rare boats moored", the noun may have another name here and the participle only leads on. "Rare" narrows. */
function modifiersIn(head: string): string[] {
  const said = contentWords(head);
  const leadsOn = (word: string): boolean => /(ed|ing)$/.test(word);
  const plural = said.findLastIndex((word) => new RegExp(`\\b${word}s\\b`, 'i').test(head));
  const noun = plural >= 0 && !/\b(every|each)\b/.test(head) ? plural : said.findLastIndex((word) => !leadsOn(word));
  const at = Math.max(0, noun);
  return [...said.slice(0, at), ...said.slice(at + 1).filter((word) => !leadsOn(word) || PUT_AWAY.includes(word))];
}

/** Whether the page says of itself what `words`, the part's telling ones, say. */
function isAccountedFor({ text, isHead }: Part, words: string[], { stated, topics, nearby }: Context): boolean {
  // "full-text" is "fulltext" to some.
  const joined = /\w+-\w+/.exec(text.toLowerCase())?.[0].replace('-', '') ?? '';
  const among = (said: string[]) => (word: string) => isIn(word, said) || said.includes(joined);
  if (containing(NEGATIONS).test(text) || withWord(COMPARING_WORDS).test(text)) return false;
  if (containing(PICKING_WORDS).test(text)) {
    const numbers = text.match(/\d+/g) ?? [];
    return words.every(among(isHead ? stated : nearby)) && numbers.every((digits) => stated.includes(digits));
  }
  // A name, as in "from Portugal", narrows the rows however often the page's prose has it.
  if (!isHead && (RELATIVE.test(text) || /\s\p{Lu}/u.test(text))) return words.every(among(stated));
  if (!isHead) return words.some(among(stated)) || words.every(among(nearby));
  return modifiersIn(text)
    .filter((word) => words.includes(word))
    .every(among([...stated, ...topics]));
}

function saysAll(part: Part, words: string[], conditions: Condition[], context: Context): boolean {
  const [condition] = conditions as [Condition];
  if (
    conditions.length > 1 ||
    condition.column.isItem ||
    withWord(COMPARING_WORDS).test(part.text) ||
    containing(PICKING_WORDS).test(part.text)
  )
    return false;
  const covered = wordsOf(`${condition.value} ${condition.column.names[0]?.text ?? ''}`);
  const rest = words.filter((word) => !covered.includes(word));
  const affirmed = { ...part, text: part.text.replace(containing(NEGATIONS), '') };
  return rest.length === 0 || isAccountedFor(affirmed, rest, context);
}

/** "only hardbacks", "from Portugal" and "that are damaged" pick some rows, where "of the marina" may say whose list it is. */
function isRestriction(text: string, words: string[], { nearby }: Context): boolean {
  if (withWord(RESTRICTIONS).test(text)) return true;
  if (containing(NEGATIONS).test(text)) return false;
  const isName = startingWith(NAME_OPENERS).test(text) && /^\S+( \p{Lu}\p{Ll}+)+$/u.test(text);
  return isName || (startingWith(STATE_OPENERS).test(text) && !words.every((word) => isIn(word, nearby)));
}

/** "with a label" speaks of an input only while the task has named one of them nowhere else. */
function speaksOfInput({ text, isHead }: Part, { subject }: Sentence, { inputs }: Clues): boolean {
  if (inputs.length === 0 || isHead) return false;
  const inputWords = inputs.flatMap(({ name, example }) => wordsOf(`${name} ${example}`));
  if (withWord(INPUT_MARKERS).test(text) || shareIn(contentWords(text), inputWords) > 0) return true;
  const areAllNamed = inputs.every(({ name }) => shareIn(wordsOf(name), wordsOf(subject)) > 0);
  return /\b(a|an|one)\b/.test(text) && !(areAllNamed && RELATIVE.test(text));
}

/** The names and the short values of the rows. */
function wordsInRows({ columns }: Listing): string[] {
  const texts = columns.flatMap((column) => [
    ...column.names.map(({ text }) => text),
    ...column.texts.filter(({ length }) => length < LONGEST_STATE),
  ]);
  return unique(texts.flatMap(wordsOf));
}

/** "Closed ones included" is open while no row is closed and a control leads to those that are. */
function isLeftOut(text: string, { screen }: Stop, inRows: string[]): boolean {
  const named = contentWords(text).filter((word) => !IDLE.includes(word) && !/^includ/.test(word));
  const putAway = PUT_AWAY.filter((word) => named.includes(word) || containing(ANY_STATE).test(text));
  const kinds = putAway.length > 0 ? putAway : named;
  const captions = selectAll('a[href], option, label, button', screen.page.html).map((each) => textOf(each));
  const offered = unique(captions.filter(({ length }) => length < LONGEST_STATE).flatMap(wordsOf));
  return kinds.some((word) => offered.includes(word)) && !kinds.some((word) => inRows.includes(word));
}

/** What the task says of its rows, besides its inputs, that neither the way there nor the page is seen to apply. */
export function openQualifiers(stop: Stop, ranked: Rows, sentence: Sentence, clues: Clues): Qualifier[] {
  const context = contextOf(stop, ranked.listing);
  const applied = [
    ...stop.marks.filter(({ kind }) => kind === 'word').map(({ name }) => name),
    ...clues.inputs.map(({ name, example }) => `${name} ${example}`),
  ].flatMap(wordsOf);

  const inRows = wordsInRows(ranked.listing);
  const ruledOut = wordsOf(sidesOf(clues.task).refused);

  const unapplied = (part: Part): Qualifier[] => {
    const { text } = part;
    const said = contentWords(text).filter((word) => !IDLE.includes(word) && !containing(NEGATIONS).test(word));
    const words = said.filter((word) => !isIn(word, applied));
    const isBareAmount = said.length === 0 && (withWord(COMPARING_WORDS).test(text) || /\d/.test(text));
    const { listing } = ranked;
    const comparison = listing.returns === 'list' ? comparisonIn(text) : undefined;
    if (comparison && ![...applied, ...context.stated].includes(comparison.value))
      return [{ text, isExplicit: true, ...comparing(comparison, listing, stop.screen.page, sentence.nouns) }];
    if (words.length === 0 && !isBareAmount) return [];
    const proposed = listing.returns === 'list' ? conditionsFor(words, containing(NEGATIONS).test(text), ranked) : [];
    const isExplicit = isRestriction(text, words, context);
    const isPlain = proposed.length > 0 && saysAll(part, words, proposed, context);
    // What the rows are called may well stand in some of them.
    const telling = part.isHead ? modifiersIn(text) : words;
    if (isPlain || (proposed.length > 0 && telling.length > 0)) return [{ text, proposed, isExplicit, isPlain }];
    if (speaksOfInput(part, sentence, clues)) {
      const stray = containing(PICKING_WORDS).exec(text)?.[0];
      const isOpen = containing(NEGATIONS).test(text) || (stray && shareIn(wordsOf(stray), context.nearby) < 1);
      return isOpen ? [{ text, proposed }] : [];
    }
    // What the task rules out and the page does not show is the solver's to watch for, on other pages and at each call.
    const isWatched = words.every((word) => ruledOut.includes(word) && !isIn(word, inRows));
    if ((words.length > 0 && isWatched) || isAccountedFor(part, words, context)) return [];
    const byName = choicesIn(ranked).filter(
      ({ column }) => isLabelled(column) && namingWords(telling, column).length > 0,
    );
    return [{ text, proposed: byName, isExplicit }];
  };

  const refused = refusedWords(sentence).filter((word) => !IDLE.includes(word) && isIn(word, inRows));
  // After an input, "(open or closed)" only gives its values.
  const widening = wideningParts(sentence).filter(
    (text) => !clues.inputs.some(({ example }) => isIn(example.toLowerCase(), wordsOf(text))),
  );
  const leftOut = widening.filter((text) => isLeftOut(text, stop, inRows));
  return [
    ...narrowingParts(sentence, clues).flatMap(unapplied),
    ...refused.map((word) => ({ text: `not ${word}`, proposed: [] })),
    ...leftOut.map((text) => ({ text, proposed: [], isExplicit: true })),
  ];
}
