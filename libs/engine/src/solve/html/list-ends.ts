import type { Element } from 'domhandler';
import { selectAll, tableCells, textOf, type JsonObject, type Page, type Place } from '#recipes';
import { cellTexts, likenessOf, lookOf, totalsAmong } from '../../page/sums.js';
import { groupedBy, unique } from '../../values/text.js';
import { inputsOf, openingRows, standingOf, type Standing } from './fixed-rows.js';

/** A page, and the input that it answers. Without one it answers nonsense. */
export interface Shown {
  page: Page;
  input?: JsonObject;
}

/** Something on such a page that may be a row. */
export interface Candidate extends Shown {
  place: Place;
  element: Element;
  text: string;
  look: string;
  /** By the model's cells: what it has in their place. */
  values: (string | undefined)[];
}

/** Rows at the ends of lists, and what the pages show them to be. */
interface Judged {
  rows: Candidate[];
  standing: Standing;
}

const MANY_INPUTS = 3;

function looksBesides(some: Candidate[], lists: Candidate[][]): Set<string> {
  const own = new Set(some);
  return new Set(lists.flat().flatMap((each) => (own.has(each) ? [] : each.look)));
}

function hasOwnHeaders(row: Element): boolean {
  return unique(tableCells(row).flatMap(({ header }) => header ?? [])).length > 1;
}

/** A row's look, and which of its cells have letters and digits. */
function formOf({ look, place }: Candidate): string {
  return [look, ...cellTexts(place.nodes!).map((text) => [/\p{L}/u.test(text), /\d/.test(text)])].join();
}

/** What opens every list may be a record that they all have, unless nonsense shows it too, its form differs or its grid needs a header. */
function openers(lists: Candidate[][]): Judged {
  const opening = openingRows(lists);
  if (opening.standing !== 'frame') return opening;
  const own = new Set(opening.rows);
  const forms = new Set(lists.flat().flatMap((each) => (own.has(each) ? [] : formOf(each))));
  const mayBeHeader = (row: Element): boolean => (row.name === 'tr' ? !hasOwnHeaders(row) : row.attribs.role === 'row');
  const mayBeRecord = (each: Candidate): boolean =>
    each.input !== undefined && each.values.every(Boolean) && !mayBeHeader(each.element);
  const isOpen = opening.rows.every(mayBeRecord) && opening.rows.some((each) => forms.has(formOf(each)));
  return isOpen ? { ...opening, standing: 'doubtful' } : opening;
}

/** A first row that has words where all the others have digits. It may come again further down. */
function headers(lists: Candidate[][], model: Place): Judged[] {
  const hasDigits = /\d/.test(textOf(model.nodes!));
  const width = cellTexts(model.nodes!).filter(Boolean).length;
  const isHeader = ([first, ...rest]: Candidate[]): boolean => {
    const { text, element, look, place } = first!;
    const isWordy =
      hasDigits && !/\d/.test(text) && rest.every((other) => other.text === text || /\d/.test(other.text));
    const isGrid = element.name === 'tr' || element.attribs.role === 'row' || look !== lookOf(model.nodes!);
    return isWordy && isGrid && cellTexts(place.nodes!).filter(Boolean).length >= width;
  };
  const opened = lists.filter(isHeader);
  const rows = opened.flatMap((list) => list.filter(({ text }) => text === list[0]!.text));
  const looks = looksBesides(rows, lists);
  // A record may lack its numbers too. What looks like one must open most lists, and the table must need a header.
  const isUsual = inputsOf(rows) * 2 > inputsOf(lists.flat());
  const isProved = ({ look, element }: Candidate): boolean => !looks.has(look) || (isUsual && !hasOwnHeaders(element));
  return [
    { rows: rows.filter(isProved), standing: 'frame' },
    { rows: rows.filter((each) => !isProved(each)), standing: 'doubtful' },
  ];
}

/** Rows whose amount is the sum of those above, and that are set apart by their look or do so on several pages. */
function totals(lists: Candidate[][]): Judged[] {
  const totals = lists.flatMap((list) => totalsAmong(list.map(({ place }) => place.nodes!)));
  const sums = (hasTwin: boolean): Candidate[] => {
    const rows = new Set(totals.flatMap((total) => (total.hasTwin === hasTwin ? [total.row] : [])));
    return lists.flat().filter(({ place }) => rows.has(place.nodes!));
  };
  const lasts = lists.map((list) => list.at(-1)!);
  const likeness = ({ place }: Candidate): string => likenessOf(place.nodes!);
  // What closes different lists with the same words and fewer values is no record either.
  const closing = groupedBy(
    lasts.filter(({ values }) => !values.every(Boolean)),
    likeness,
  ).filter(
    (group) =>
      group.length * 2 > lists.length &&
      unique(group, ({ page }) => page).length > 1 &&
      areListsDifferent(group, lists),
  );
  const withTheirLike = (some: Candidate[]): Candidate[] => {
    const known = new Set(some.map(likeness));
    return lists.flat().filter((each) => known.has(likeness(each)));
  };
  // A total changes with its list. What stays the same may be one record that they all have.
  const isUnchanging = (group: Candidate[]): boolean => unique(group, ({ text }) => text).length === 1;
  const summing = withTheirLike(sums(false));
  const [looks, inputs] = [looksBesides(summing, lists), inputsOf(lists.flat())];
  // Among many lists, one that ends in a sum is to be expected. Only a look of its own, or another sum, makes it a total.
  const isUsual = inputs < MANY_INPUTS || inputsOf(summing) * 2 > inputs;
  return [
    ...groupedBy(summing, likeness).map((rows): Judged => ({
      rows,
      standing: isUsual || !isUnchanging(rows) || !looks.has(rows[0]!.look) ? 'frame' : 'doubtful',
    })),
    // A sum that looks and begins like a record may be chance, and says nothing about other rows.
    { rows: sums(true), standing: 'doubtful' },
    ...closing.map((group) => ({
      rows: withTheirLike(group),
      standing: isUnchanging(group) ? standingOf(group, lists, 2) : 'frame',
    })),
  ];
}

function areListsDifferent(lasts: Candidate[], lists: Candidate[][]): boolean {
  const own = new Set(lasts);
  return unique(lists.filter((list) => own.has(list.at(-1)!)).map((list) => list.at(-2)?.text)).length > 1;
}

/** The headers and totals of some lists, each group with its standing. `model` is a row of the sample. */
export function judgeEnds(lists: Candidate[][], model: Place): Judged[] {
  return [openers(lists), ...headers(lists, model), ...totals(lists)];
}

/** A last row with a look of its own, which lacks a value that every other has or merges cells. */
export function oddEnds(list: Candidate[], all: Candidate[], model: Place, sampled: Set<Element>): Candidate[] {
  const last = list.at(-1);
  if (!last || list.length < 2 || sampled.has(last.element)) return [];
  const rest = list.slice(0, -1);
  const lacks = last.values.some((value, at) => !value && rest.every(({ values }) => values[at]));
  const [own] = model.nodes as [Element];
  const mergedIn = (row: Element): number => selectAll(':scope > th, :scope > [colspan]', row).length;
  const isMerged = mergedIn(last.element) > mergedIn(own);
  if (!lacks && !isMerged) return [];
  const isMarked = isMerged || last.element.attribs.class !== own.attribs.class;
  const nameOf = (each: Candidate): string => (isMerged ? each.look : (each.element.attribs.class ?? ''));
  const isAlwaysLast = all.every(
    (each, at) => nameOf(each) !== nameOf(last) || all[at + 1]?.element.parent !== each.element.parent,
  );
  return isMarked && isAlwaysLast ? [last] : [];
}
