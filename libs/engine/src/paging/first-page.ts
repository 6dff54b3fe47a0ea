import { joinQuery, queryOf, splitQuery, type JsonObject, type Page } from '#recipes';
import { pageOf } from '../capture/pages.js';
import type { Moment } from '../capture/types.js';
import { isPositionName } from '../lexicon/parameters.js';
import type { Exchange } from '../net/types.js';
import type { HttpRoute, Route, Trial } from '../probe/prober.js';
import { DeadEnd, type Study } from '../probe/study.js';
import type { RowsShape } from '../probe/types.js';
import { shapeOf, shapeOfAddress, type Part } from '../request/shape.js';
import { changesOfPairs, changesOfPath, isToken, mayBeNext } from '../runtime/onward/positions.js';
import { sameText } from '../values/text.js';
import { pageByBrowser } from './in-browser.js';
import { areNewRows, haveGrown, heldValues, rowTexts } from './rows.js';
import { turnsOn } from './turns.js';

const RESETS_TRIED = 5;
const ROWS_COMPARED = 4;
/** How far a list is followed in search of the sample's page. */
const PAGES_FOLLOWED = 30;

/** Parts of a request, each set to a value or left out. */
type Reset = Map<Part, string | null>;

/** What might turn the request for a later page into that for the first, likeliest first. */
export function resetsOf(parts: Part[], held: string[]): Reset[] {
  const segments = parts.filter(({ place, value }) => place === 'path' && value !== '');
  const resets = parts.toReversed().flatMap((part): Reset[] => {
    const { place, value, name } = part;
    const isNamed = isPositionName(name);
    if (place === 'header' || place === 'fragment' || (held.includes(value) && !isNamed)) return [];
    const isNumber = /^[1-9]\d{0,5}$/.test(value);
    const to = (first: string | null): Reset => new Map([[part, first]]);
    const numbers = isNumber ? ['0', '1'].filter((first) => first !== value).map(to) : [];
    if (place !== 'path')
      return isNumber || isToken(value) || (isNamed && !/^0?$/.test(value)) ? [to(null), ...numbers] : [];
    if (part !== segments.at(-1) || !/^\D{0,12}[1-9]\d{0,3}(\.\w+)?$/.test(value)) return [];
    const word = segments.at(-2);
    const withWord = word && !held.includes(word.value) ? [to(null).set(word, null)] : [];
    return [...withWord, to(null), to(value.replace(/\d+/, '1'))];
  });
  const isNamed = (reset: Reset): boolean => [...reset.keys()].some(({ name }) => isPositionName(name));
  return [...resets.filter(isNamed), ...resets.filter((reset) => !isNamed(reset))].slice(0, RESETS_TRIED);
}

/** The other parameters keep their spelling, which may be in another character set. */
function addressWith(address: string, reset: Reset): string {
  const url = new URL(address);
  const setting = (place: Part['place'], name: string): string | null | undefined =>
    [...reset].find(([part]) => part.place === place && part.name === name)?.[1];
  const segments = url.pathname
    .slice(1)
    .split('/')
    .flatMap((segment, at) => {
      const value = setting('path', String(at));
      return value === null ? [] : (value ?? segment);
    });
  const pairs = splitQuery(url.search.slice(1)).flatMap((pair) => {
    const value = setting('query', [...new URLSearchParams(pair.text).keys()][0] ?? '');
    return value === null ? [] : value === undefined ? pair : { ...pair, text: pair.text.replace(/=.*/, `=${value}`) };
  });
  return Object.assign(url, { pathname: `/${segments.join('/')}`, search: joinQuery(pairs) }).href;
}

function leadsOn(shape: RowsShape, before: Page, after: Page): boolean {
  const [earlier, later] = [rowTexts(shape, before), rowTexts(shape, after)];
  return earlier.length > 0 && (haveGrown(earlier, later) || areNewRows(earlier, later));
}

/** The action may have turned a page: it brought further rows, entered nothing, and changed at most a position. */
function mayBeTurn(before: Moment, moment: Moment, shape: RowsShape, held: string[]): boolean {
  const { action, control } = moment;
  const isSending = ['fill', 'choose'].includes(before.action.op);
  if (isSending || !['click', 'scroll', 'goto'].includes(action.op)) return false;
  if (held.some((value) => sameText(control?.text ?? '', value))) return false;
  const [from, to] = [new URL(before.url), new URL(moment.url)];
  const inPath = changesOfPath(from, to);
  const moved = [...(inPath ?? []), ...changesOfPairs('query', queryOf(from), queryOf(to))];
  const isPosition = moved.length === 0 || moved.some((change) => mayBeNext(change) || /^\d+$/.test(change.value));
  return inPath !== undefined && isPosition && leadsOn(shape, pageOf(before), pageOf(moment));
}

/** A way to a page that may be the first of the sample's list. */
interface Rewinding {
  approach: Moment[];
  reset?: Reset;
}

/** The index of the last moment that no turn of a page led to. */
function beforeTurns(approach: Moment[], shape: RowsShape, held: string[]): number {
  let start = approach.length - 1;
  while (start > 0 && mayBeTurn(approach[start - 1]!, approach[start]!, shape, held)) start--;
  return start;
}

function rewindings({ approach }: Study, shape: RowsShape, held: string[]): Rewinding[] {
  const start = beforeTurns(approach, shape, held);
  const opening = approach[start]!;
  const byAddress = resetsOf(shapeOfAddress(opening.url).parts, held).map((reset): Rewinding => {
    const url = addressWith(opening.url, reset);
    const moment: Moment = { ...opening, action: { op: 'goto', url }, control: undefined, url, exchanges: [] };
    return { approach: [...approach.slice(0, start), moment], reset };
  });
  const cuts = [start + 1, start + 2].filter((length) => length < approach.length);
  return [...byAddress, ...cuts.map((length) => ({ approach: approach.slice(0, length) }))];
}

/** A page that sets what was reset, by a control that may turn it. A filter that was lifted leaves none. */
function offersReset(page: Page, shape: RowsShape, reset: Reset, held: string[][]): boolean {
  const isReset = (place: string, name: string): boolean =>
    [...reset.keys()].some((part) => part.place === place && (place === 'path' || part.name === name));
  return turnsOn(page, shape, held).some(
    ({ kind, isPlain, positions }) =>
      (kind === 'script' && isPlain) || positions.some(({ place, name }) => isReset(place, name)),
  );
}

async function reaches(route: Route, first: Trial, sample: Page, shape: RowsShape, study: Study): Promise<boolean> {
  const wanted = rowTexts(shape, sample);
  const isThere = (page: Page): boolean => {
    const rows = rowTexts(shape, page);
    return (
      rows.join() === wanted.join() ||
      (paged.route.fetch.paginate !== undefined && haveGrown(wanted.slice(0, -1), rows))
    );
  };
  const paged = await pageByBrowser(route, shape, [first], study).catch((error: unknown) => {
    if (error instanceof DeadEnd) return { route, proof: undefined };
    throw error;
  });
  if (!paged.proof) return false;
  const { paginate } = paged.route.fetch;
  if (paged.proof.pages.some(isThere) || (paginate && 'windowed' in paginate)) return true;
  if (paged.proof.isComplete) return false;
  return (await study.prober.observe(paged.route, first.input, PAGES_FOLLOWED, shape)).pages.some(isThere);
}

/**
 * The browser's way to the first page of a list, if `sample` is a later one. The proof is that turning pages from there
 * leads to the very same rows. `routeTo` gives the route for an approach.
 */
export async function firstPageInBrowser(
  sample: Page,
  shape: RowsShape,
  routeTo: (approach: Moment[]) => Route | undefined,
  study: Study,
): Promise<{ route: Route; example: Trial } | undefined> {
  const { inputs } = study.task;
  const held = heldValues(inputs, study);
  const seen = new Set<string>();
  for (const { approach, reset } of rewindings(study, shape, held.flat())) {
    const route = routeTo(approach);
    const example = route && (await study.prober.observe(route, inputs));
    const [page] = example?.pages ?? [];
    const rows = rowTexts(shape, page).join();
    if (!route || !example || !page || seen.has(rows) || !leadsOn(shape, page, sample)) continue;
    if (reset && !offersReset(page, shape, reset, held)) continue;
    seen.add(rows);
    if (await reaches(route, example, sample, shape, study)) return { route, example };
  }
  return undefined;
}

/** From 0 to 1: how well the first rows that are shown are each matched by one row of an answer, in any form. */
function likeness(shown: string[], answered: string[]): number {
  const piecesOf = (row: string): Set<string> => new Set(row.toLowerCase().match(/\p{L}+|\d+/gu));
  const [ours, theirs] = [shown.slice(0, ROWS_COMPARED).map(piecesOf), answered.map(piecesOf)];
  const isLabel = (piece: string): boolean => ours.length > 1 && ours.every((row) => row.has(piece));
  const shares = ours.map((row) => {
    const own = [...row].filter((piece) => !isLabel(piece));
    const most = theirs.reduce((best, other) => Math.max(best, own.filter((piece) => other.has(piece)).length), 0);
    return most / Math.max(1, own.length);
  });
  return shares.reduce((sum, share) => sum + share, 0) / Math.max(1, shares.length);
}

function withReset(route: HttpRoute, reset: Reset): HttpRoute {
  const rewritten: HttpRoute['rewritten'] = (changes) => route.rewritten(new Map([...reset, ...changes]));
  return { ...route, rewritten, fetch: rewritten(new Map()) };
}

/**
 * The request for the list's first page: the one whose answer has the rows that the browser shows first. Without a
 * browser, it is one whose rows the capture saw before it turned pages. If it turned none, a parameter that is named as
 * a position is reset if that gives other rows.
 */
export async function firstPageByRequest(
  route: HttpRoute,
  source: Exchange,
  shape: RowsShape,
  shown: string[] | undefined,
  study: Study,
): Promise<HttpRoute> {
  const inputs: JsonObject = study.task.inputs;
  const held = heldValues(inputs, study).flat();
  const { approach } = study;
  const wasTurned = !shown && beforeTurns(approach, shape, held) < approach.length - 1;
  const answerOf = async (of: HttpRoute): Promise<Page | undefined> =>
    (await study.prober.observe(of, inputs)).pages[0];
  const own = (await answerOf(route))!;
  const fit = (page: Page): number => likeness(shown!, rowTexts(shape, page));
  const wasCaptured = (page: Page): boolean =>
    approach.some((moment) => rowTexts(shape, pageOf(moment)).join() === rowTexts(shape, page).join());
  const isFirst = (page: Page): boolean => (wasTurned ? wasCaptured(page) : !shown || fit(page) > fit(own) + 0.15);
  if (shown && fit(own) > 0.9) return route;
  for (const reset of resetsOf(shapeOf(source)?.parts ?? [], held)) {
    if (!shown && !wasTurned && ![...reset.keys()].some(({ name }) => isPositionName(name))) continue;
    const earlier = withReset(route, reset);
    const isUnchanged =
      JSON.stringify(earlier.fetch).split('{{input.').length === JSON.stringify(route.fetch).split('{{input.').length;
    const page = isUnchanged ? await answerOf(earlier) : undefined;
    if (page && leadsOn(shape, page, own) && isFirst(page)) return earlier;
  }
  if (wasTurned) throw new DeadEnd("the sample is on a later page, and no request gives the list's first page");
  return route;
}
