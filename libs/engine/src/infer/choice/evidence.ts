import { isText, type Element } from 'domhandler';
import { textOf } from '#recipes';
import { LINK_NAMES, PUBLICATION } from '../../lexicon/fields.js';
import { anyOf, exactly } from '../../lexicon/match.js';
import { childrenOf, contains } from '../../page/dom.js';
import { strikerOf } from '../../page/visibility.js';
import { kindOf } from '../../values/kinds.js';
import { wordsOf } from '../../values/text.js';
import { filledOf, isAddress, isConstant, isLabelled, type Column } from '../../page/columns.js';
import type { Name } from '../../page/names.js';
import { areSynonyms, DATE_WORDS, eventsIn, HEADING_WORDS } from '../sentence/vocabulary.js';
import { withoutBrackets, type WantedField, type Sentence } from '../sentence/sentence.js';
import { NameFit } from './name-fit.js';
import { SHAPES } from './shapes.js';

/** What a name is worth by where the page has it. A person reads a header; a class is the page's own note. */
const WEIGHT: Record<Name['source'], number> = {
  header: 10,
  label: 10,
  key: 9,
  markup: 8,
  unit: 7,
  lead: 6.5,
  wrapper: 5,
};
const BY_SHAPE_ALONE = 5.8;
const SHAPE_BONUS = 2;
const DOUBT = { constant: 2, item: 4, otherShape: 3, frame: 3, struck: 6 };

const SHAPE_OF = new Map([
  ['price', SHAPES.money],
  ['number', SHAPES.serial],
  ['id', SHAPES.serial],
  ['email', SHAPES.email],
  ['state', SHAPES.state],
  [wordsOf('status')[0]!, SHAPES.state],
]);
const PROSE_TAGS = /^(p|ul|ol|pre|blockquote|h\d|code|em|mark)$/;

/** Whether the values look as the field's name promises, and whether that alone may pick them. */
interface ShapeFit {
  fits: boolean;
  isEnough: boolean;
}

function dateFit(field: string[], said: string[], column: Column, columns: Column[]): ShapeFit {
  if (!SHAPES.date(column)) return { fits: false, isEnough: false };
  // The header is on the cell, and not on the element inside it.
  const twins = columns.filter(({ texts }) => texts.every((text, at) => text === column.texts[at]));
  const shown = eventsIn(twins.flatMap(({ names }) => names.flatMap(({ text }) => wordsOf(text))));
  const asked = eventsIn(said);
  const isOtherEvent = asked.length > 0 && shown.length > 0 && !asked.some((event) => shown.includes(event));
  // A date that stands by a text without a word is the day that it was published.
  const isEnough = field.every((word) => DATE_WORDS.has(word) || new RegExp(`^(${anyOf(PUBLICATION)})`).test(word));
  return { fits: !isOtherEvent, isEnough };
}

/** Undefined if the shape says nothing either way. */
function shapeFit(
  wanted: WantedField,
  column: Column,
  columns: Column[],
  { nouns }: Sentence,
  title?: string,
): ShapeFit | undefined {
  const field = wordsOf(wanted.name.replace(/^filename$/, 'file name'));
  const said = [...field, ...wordsOf(withoutBrackets(wanted.phrase))];
  const last = field.at(-1)!;
  // In a list of books, `book_title` says no more than `title`.
  const isPlain = field.slice(0, -1).every((word) => nouns.includes(word));
  const when = (fits: boolean | undefined, isEnough: boolean): ShapeFit | undefined =>
    fits ? { fits, isEnough } : undefined;
  // A page has many a thing with "title" in its class. The record's own is its heading, or names the page.
  const isForeign =
    title !== undefined &&
    isPlain &&
    !column.isHeading &&
    !column.names.some(({ source }) => source === 'key') &&
    !title.includes(column.texts[0]!);
  if (HEADING_WORDS.has(last)) return isForeign ? { fits: false, isEnough: false } : when(column.isHeading, isPlain);
  if (said.includes('date')) return dateFit(field, said, column, columns);
  if (exactly(LINK_NAMES).test(last)) return when(isHeadingsLink(column, columns), true);
  if (SHAPE_OF.has(last)) return when(SHAPE_OF.get(last)!(column), isPlain);
  return when(areSynonyms(last, 'description') && !column.isHeading && SHAPES.prose(column), false);
}

function isHeadingsLink(column: Column, columns: Column[]): boolean {
  const isInLink = (element: Element): boolean => contains(column.elements[0]!, element);
  return isAddress(column) && columns.some(({ isHeading, elements }) => isHeading && elements.some(isInLink));
}

/** It holds unlike things side by side, where a long text would hold paragraphs. */
function isFrame(element: Element): boolean {
  const parts = childrenOf(element).filter((child) => textOf(child) !== '');
  const hasWords = element.children.some((node) => isText(node) && /\p{L}/u.test(node.data));
  return !hasWords && new Set(parts.map(kindOf)).size > 1 && !parts.every(({ name }) => PROSE_TAGS.test(name));
}

function doubtAbout(column: Column): number {
  const { elements, isHeading, isItem, names } = column;
  const isOneValue = names.some(({ source }) => source === 'key' || source === 'unit');
  return (
    (isConstant(column) ? DOUBT.constant : 0) +
    (isItem ? DOUBT.item : 0) +
    (!isHeading && !isOneValue && elements.every(isFrame) ? DOUBT.frame : 0) +
    (SHAPES.money(column) && elements.some(strikerOf) ? DOUBT.struck : 0)
  );
}

function withShape(byName: number, shape: ShapeFit | undefined): number {
  if (!shape) return byName;
  if (!shape.fits) return byName - DOUBT.otherShape;
  return Math.max(byName > 0 ? byName + SHAPE_BONUS : 0, shape.isEnough ? BY_SHAPE_ALONE : 1);
}

/** How strongly the page says that a column is the field: 10 for a header of its very name. `name` says so most. `title` is that of a record's page. */
export function evidenceFor(
  wanted: WantedField,
  columns: Column[],
  sentence: Sentence,
  title?: string,
): (column: Column) => { score: number; name?: Name } {
  const fit = new NameFit(wanted, sentence);
  return (column) => {
    const worths = column.names.map((each) => WEIGHT[each.source] * fit.of(each, column.texts));
    const byName = Math.max(0, ...worths);
    const name = byName > 0 ? column.names[worths.indexOf(byName)] : undefined;
    const shape = shapeFit(wanted, column, columns, sentence, title);
    // A header that says something else outweighs any look of its values.
    if (isLabelled(column))
      return { name, score: byName + (shape?.fits && name ? 0.5 : 0) - (column.isItem ? DOUBT.item : 0) };
    if (filledOf(column).length === 0) return { name, score: Math.min(byName, 1) };
    return { name, score: withShape(byName, shape) - doubtAbout(column) };
  };
}
