import type { JsonObject } from '#recipes';
import { isAnswered, pageOf } from '../capture/pages.js';
import type { Exchange } from '../net/types.js';
import type { HttpRoute, Trial } from '../probe/prober.js';
import type { Study } from '../probe/study.js';
import type { RowsShape } from '../probe/types.js';
import { isSameEndpoint, partId } from '../request/shape.js';
import { dataOf } from '../runtime/json-of.js';
import { mayTellOfMore, membersOf } from '../runtime/onward/signs.js';
import { PAST_THE_END } from '../runtime/steps/http.js';
import type { Lists } from './by-control.js';
import { changes, pagingGuesses, pagingsLike } from './parameters.js';
import { areNewRows, longestFirst, PAGES_STUDIED, rowCount, rowTexts } from './rows.js';
import { learnUntil, type Series } from './until.js';

/** How far a list is followed to see how the site ends one. */
const PAGES_TO_AN_END = 60;

/** The requests by which a browser went through one list: the last ones that differ only in what the last two do. */
function requestsOfList({ exchanges }: Trial, own: Exchange, shape: RowsShape): Exchange[] {
  const alike = exchanges.filter((exchange) => isSameEndpoint(exchange, own) && isAnswered(exchange));
  const rowsOf = (exchange: Exchange): string => rowTexts(shape, pageOf(exchange)).join();
  const first = alike.findLastIndex((exchange, at) => rowsOf(exchange) === rowsOf(own) && at < alike.length - 1);
  if (first >= 0) return alike.slice(first);
  // The first rows came with the page, and an unfiltered list may have come before them.
  const paging = new Set(alike.length > 0 ? changes(own, alike.at(-1)!).map(partId) : []);
  const later = alike.filter(
    (exchange) => rowsOf(exchange) !== rowsOf(own) && changes(own, exchange).every((part) => paging.has(partId(part))),
  );
  return [own, ...later];
}

function seriesOf({ pages, isComplete }: Trial, shape: RowsShape): Series {
  // A counter without an end of its own asks for one page too many.
  const rows = pages.map((page) => rowTexts(shape, page).join());
  const isPastEnd = pages.length > 1 && isComplete && ['', rows[0], rows.at(-2)].includes(rows.at(-1));
  return { pages: (isPastEnd ? pages.slice(0, -1) : pages).map((page) => dataOf(page) ?? null), isComplete };
}

function withEnd(route: HttpRoute, end: { until?: string; pastEnd?: number[] }): HttpRoute {
  return { ...route, fetch: { ...route.fetch, paginate: { ...route.fetch.paginate!, ...end } } };
}

/** A counter that takes any refusal for the end, in order to see which the site gives. */
function lenient(route: HttpRoute): HttpRoute {
  const paginate = route.fetch.paginate!;
  return 'var' in paginate && !('cursor' in paginate) ? withEnd(route, { pastEnd: PAST_THE_END }) : route;
}

/** Learns how lists end: by a member of the last page, by a refusal after it, or by nothing more. */
async function ended(route: HttpRoute, inputs: JsonObject[], shape: RowsShape, { prober }: Study): Promise<HttpRoute> {
  const paginate = route.fetch.paginate!;
  if (!('var' in paginate)) return route;
  const trials = (await prober.observeAll(lenient(route), inputs, PAGES_STUDIED, shape)).filter(({ error }) => !error);
  if (trials[0] && !trials.some((trial) => trial.isComplete && rowCount(shape, trial) > 0)) {
    trials.push(await prober.observe(lenient(route), trials[0].input, PAGES_TO_AN_END, shape));
  }
  const until = learnUntil(trials.filter(({ error }) => !error).map((trial) => seriesOf(trial, shape)));
  if (until) return 'cursor' in paginate && until.endsWith('== null') ? route : withEnd(route, { until });
  const refusal = trials
    .map(({ exchanges }) => exchanges.at(-1)?.status ?? 0)
    .find((status) => PAST_THE_END.includes(status));
  return refusal ? withEnd(route, { pastEnd: [refusal] }) : route;
}

/** Pages a request as the browser did. Of the rules that explain its second request, one must give its pages again. */
export async function pageLikeBrowser(
  { route, firstPages }: Lists,
  shape: RowsShape,
  proof: Trial,
  study: Study,
): Promise<HttpRoute | undefined> {
  const own = (await study.prober.observe(route, proof.input)).exchanges.at(-1);
  const requests = own ? requestsOfList(proof, own, shape) : [];
  const theirs = requests.map((request) => rowTexts(shape, pageOf(request)).length).slice(0, PAGES_STUDIED);
  for (const guess of pagingsLike(route, shape, requests)) {
    const trial = await study.prober.observe(lenient(guess), proof.input, PAGES_STUDIED, shape);
    const ours = trial.pages.map((page) => rowTexts(shape, page));
    const isNew = (at: number): boolean => at === 0 || areNewRows(ours.slice(0, at).flat(), ours[at]!);
    const agrees = theirs.every(
      (rows, at) =>
        rows === 0 || !ours[at] || (ours[at].length === rows && isNew(at)) || (at === theirs.length - 1 && at > 1),
    );
    if (ours.length > 1 && agrees)
      return ended(guess, [proof.input, ...firstPages.map(({ input }) => input)], shape, study);
  }
  return undefined;
}

/** Tries what the request and its answer offer, for when no browser showed a second page. */
export async function pageByParameter(
  { route, firstPages }: Lists,
  shape: RowsShape,
  study: Study,
): Promise<HttpRoute> {
  const [longest, second] = longestFirst(shape, firstPages) as [Trial, Trial?];
  const inputs = firstPages.map(({ input }) => input);
  const isCut = second !== undefined && rowCount(shape, second) === rowCount(shape, longest);
  for (const { isNamed, ...guess } of pagingGuesses(route, shape, longest.exchanges.at(-1)!)) {
    if (!isNamed && !isCut && 'var' in guess.fetch.paginate!) continue;
    const trials = await study.prober.observeAll(lenient(guess), inputs, PAGES_STUDIED, shape);
    if (trials.some(({ error }) => error)) continue;
    const lists = trials.map((trial) =>
      trial.pages.slice(0, seriesOf(trial, shape).pages.length).map((page) => rowTexts(shape, page)),
    );
    const turns = lists.flatMap((pages) => pages.slice(1).map((rows, at) => ({ before: pages[at]!, rows })));
    // A filter's next value would bring rows after a short list too.
    const isFull = (rows: string[]): boolean => isNamed || rows.length === rowCount(shape, longest);
    if (!turns.every(({ before, rows }) => isFull(before) && (rows.length === 0 || areNewRows(before, rows)))) continue;
    // Unproved paging may be ignored by the site. An answer that would say so itself is the safer guard.
    const wouldSaySo = membersOf(dataOf(longest.pages[0]!)).some(([path]) => mayTellOfMore(path));
    if (turns.length > 0 || (isNamed && !wouldSaySo)) return ended(guess, inputs, shape, study);
  }
  return route;
}
