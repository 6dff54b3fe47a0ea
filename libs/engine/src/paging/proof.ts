import { selectAll, textOf, type Page } from '#recipes';
import { lineage } from '../page/dom.js';
import type { Route, Trial } from '../probe/prober.js';
import { DeadEnd, type Study } from '../probe/study.js';
import type { RowsShape } from '../probe/types.js';
import { controlsAround, standsLikePager, type Control } from '../runtime/onward/controls.js';
import type { Change } from '../runtime/onward/positions.js';
import { elementsOfRows } from '../runtime/onward/row-elements.js';
import { placesIn } from '../solve/locate.js';
import { overlapOf } from '../values/overlap.js';
import { asText, unique } from '../values/text.js';
import type { Experiment } from './experiments.js';
import { areNewRows, FULL, haveGrown, rowTexts, SMALLEST_CUT } from './rows.js';
import { hasLetters } from './turns.js';

/** So many rows that all have the input are no chance. */
const TELLING_ROWS = 3;

/** What the page is about. Another record's page has another heading. */
function headingOf(page: Page, shape: RowsShape): string {
  const places = placesIn(shape, [page]);
  const rows = new Set(places.flatMap(({ nodes }) => nodes ?? []));
  const headings = selectAll('h1', (places[0]?.page ?? page).html);
  return textOf(headings.filter((heading) => !lineage(heading).some((each) => rows.has(each))));
}

function isSameSubject(first: string, later: string): boolean {
  const [ours, theirs] = [first, later].map((text) => text.replace(/\P{L}+/gu, '')) as [string, string];
  return ours.includes(theirs) || theirs.includes(ours);
}

/** An input that every row of the first page has must be in the later rows too. */
function holdsInput({ input }: Trial, [first = [], ...later]: string[][]): boolean {
  return Object.values(input).every((value) => {
    const hasIt = (text: string): boolean => text.toLowerCase().includes(asText(value).toLowerCase());
    const isTelling = first.length >= TELLING_ROWS && first.every(hasIt);
    return !isTelling || later.every((rows) => rows.length < TELLING_ROWS || rows.some(hasIt));
  });
}

/** A filter or an order stays where it leads, and its neighbours have other names. A pager's control moves on. */
function movesOn(experiment: Experiment, second: Page, hasThird: boolean): boolean {
  if (experiment.isPlain || !hasLetters(experiment) || !experiment.request || experiment.kind === 'address')
    return true;
  const bare = (caption: string): string => caption.replace(/\d+/g, '');
  const isSame = ({ kind, caption }: Control): boolean =>
    kind === experiment.kind && bare(caption) === bare(experiment.caption);
  const again = controlsAround(second, []).filter(isSame);
  const asked = ({ request }: Control): string => JSON.stringify(request);
  if (again.length === 0) return !hasThird;
  return again.every((control) => asked(control) !== asked(experiment) && control.changes.length > 0);
}

/** A later page has all of the one before it and more: what was followed sets a size, and is no position. */
export function repeatsAPage({ pages }: Trial, shape: RowsShape): boolean {
  const texts = pages.map((page) => rowTexts(shape, page));
  return texts.some((rows, at) => at > 1 && texts[at - 1]!.length >= TELLING_ROWS && haveGrown(texts[at - 1]!, rows));
}

/** The rows of each page that brought new ones. Undefined if one of them went back or came after such a page. */
function pagesOfRows(shape: RowsShape, { pages, isComplete }: Trial): string[][] | undefined {
  const texts = pages.map((page) => rowTexts(shape, page));
  const goesOn = (rows: string[], at: number): boolean => {
    const [earlier, before] = [texts.slice(0, at).flat(), texts[at - 1]!];
    // Pages may overlap. So do the views of a period that slides, but they differ in size and have no end.
    const isPage = rows.length === before.length || (isComplete && at === texts.length - 1);
    return areNewRows(earlier, rows) || (isPage && areNewRows(earlier, rows.slice(overlapOf(before, rows))));
  };
  const end = texts.findIndex((rows, at) => at > 0 && !goesOn(rows, at));
  if (end < 0) return texts;
  const isRepeat = [texts[0]!, texts[end - 1]!].some((rows) => rows.join() === texts[end]!.join());
  // The last page may be a few rows that are alike with earlier ones.
  const isEnd = isRepeat || texts[end]!.length < texts[0]!.length * FULL;
  return isEnd ? texts.slice(0, end) : undefined;
}

function areAllFull(pages: string[][]): boolean {
  const most = Math.max(...pages.map((rows) => rows.length));
  return pages.slice(0, -1).every((rows) => rows.length >= most * FULL);
}

/** The first page has a size of its own, as a front page has, and something else shows that the list is cut there. */
function areFullAfterFirst(experiment: Experiment, { isComplete }: Trial, [, ...later]: string[][]): boolean {
  const { shorter, isCutAlike, isOnlyOnLong } = experiment;
  if (shorter || !areAllFull(later)) return false;
  const [second = 0, third] = later.map((rows) => rows.length);
  if (isCutAlike || (second >= SMALLEST_CUT && second === third)) return true;
  return !hasLetters(experiment) && (isOnlyOnLong === true || (isComplete && third !== undefined));
}

/** Whether following a control went through one list: no other record's, filter's or order's rows. */
export function provesPaging(experiment: Experiment, trial: Trial, shape: RowsShape): boolean {
  const texts = pagesOfRows(shape, trial);
  if (!texts || texts.length < 2 || !holdsInput(trial, texts) || repeatsAPage(trial, shape)) return false;
  const [first, second] = trial.pages.slice(0, 2).map((page) => headingOf(page, shape)) as [string, string];
  if (!isSameSubject(first, second) || !movesOn(experiment, trial.pages[1]!, texts.length > 2)) return false;

  // Some rows may stand twice, one of them hidden.
  const areFull =
    areAllFull(texts) || areAllFull(texts.map((rows) => unique(rows))) || areFullAfterFirst(experiment, trial, texts);
  const isFirst = (experiment.numbered?.start ?? 0) <= 1;
  if (!areFull && !(experiment.isPlain && isFirst && first === second)) return false;
  if (!isFirst && first !== second) return false;
  if (!isFirst) throw new DeadEnd('its page is a later one of a list, and no way to the first was found');
  return true;
}

/**
 * For a control that is not proved to page: it brought further rows, and nothing shows them to be another list's.
 * The first page must then not pass for the whole list, nor the control for one that every list has.
 */
export function showsFurtherRows(experiment: Experiment, trial: Trial, shape: RowsShape): boolean {
  const { request, shorter, positions, isLongest = false, isCutAlike = false, isOnlyOnLong = false } = experiment;
  if (!request || !standsLikePager(experiment) || trial.pages.length < 2) return false;
  const texts = trial.pages.map((page) => rowTexts(shape, page));
  const [first, second] = texts as [string[], string[]];
  const known = new Set(first);
  if (!holdsInput(trial, texts)) return false;
  const [ours, theirs] = trial.pages.slice(0, 2).map((page) => headingOf(page, shape)) as [string, string];
  // Rows that are much alike cannot prove a second page, but any other rows on it show that there is one.
  if (experiment.isPlain && positions[0]?.value === '2' && ours === theirs && !ledNowhere(trial, shape)) return true;
  if (shorter || second.every((row) => known.has(row))) return false;
  if (isCutAlike && isOnlyOnLong) return true;
  if (!isSameSubject(ours, theirs) || !movesOn(experiment, trial.pages[1]!, texts.length > 2)) return false;
  const goesToAnEnd = trial.isComplete && (areNewRows(first, second) || overlapOf(first, second) > 1);
  const mayBePager = hasLetters(experiment) ? isLongest && positions.length > 0 : first.length >= SMALLEST_CUT;
  return isCutAlike || isOnlyOnLong || (goesToAnEnd && mayBePager);
}

/** The paging has ended on a later page from which a link counts on, and no page was asked for after it. */
export function stopsShort({ pages, isComplete }: Trial, shape: RowsShape): boolean {
  const rows = placesIn(shape, pages.slice(-1));
  const isNew = pages.length > 1 && areNewRows(rowTexts(shape, pages.at(-2)), rowTexts(shape, pages.at(-1)));
  if (!isComplete || !isNew || rows.length < rowTexts(shape, pages[0]).length) return false;
  const countsOn = ({ before, value }: Change): boolean => Number(before) > 1 && Number(value) === Number(before) + 1;
  const controls = controlsAround(rows[0]!.page, elementsOfRows(rows));
  return controls.some(
    ({ kind, keepsPath, changes }) => kind === 'link' && keepsPath && changes.length === 1 && countsOn(changes[0]!),
  );
}

/** The link sets a size, and gives the same rows with more after them: the first page was not the whole list. */
export function raisesSize({ kind, positions: [position] }: Experiment, { pages }: Trial, shape: RowsShape): boolean {
  const [first, second] = [0, 1].map((at) => rowTexts(shape, pages[at])) as [string[], string[]];
  return kind === 'link' && haveGrown(first, second) && Number(position?.value) >= second.length * FULL;
}

/** The control led past the end of a list: to no rows, or to the same ones. */
export function ledNowhere({ pages: [first, second] }: Trial, shape: RowsShape): boolean {
  const after = rowTexts(shape, second);
  return second !== undefined && (after.length === 0 || after.join() === rowTexts(shape, first).join());
}

/** From a list that is shorter than a page, a filter or an order leads to other rows, and a pager does not. */
export async function leadsOnFromShorter(
  { isPlain, shorter }: Experiment,
  paged: Route,
  shape: RowsShape,
  { prober }: Study,
): Promise<boolean> {
  if (isPlain || !shorter) return false;
  const trial = await prober.observe(paged, shorter, 2, shape);
  return trial.pages.length > 1 && !ledNowhere(trial, shape);
}
