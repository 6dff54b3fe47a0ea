import { escapeTemplate, type JsonObject, type Page } from '#recipes';
import { endpointOf } from '../browser/write-rules.js';
import { isAnswered, pageOf } from '../capture/pages.js';
import type { Route, Trial } from '../probe/prober.js';
import { DeadEnd, type Study } from '../probe/study.js';
import type { RowsShape } from '../probe/types.js';
import { onlyReadsQuestion, type HeldRequest } from '../questions/only-reads.js';
import { NOBODY, ONLY_READS } from '../questions/types.js';
import { cheapest, unique } from '../values/text.js';
import { findersOf, type Finder } from './control-readers.js';
import { FULL, heldValues, rowTexts } from './rows.js';
import { isPagerForm, turnsOn, type Turn } from './turns.js';

/** A list's first page, and the way to it. */
interface Start {
  page: Page;
  input: JsonObject;
  route: Route;
}

/** One experiment: a control, a way to find it, and the list on which to try it. */
export interface Offer extends Turn, Finder, Start {
  rows: number;
  /** A clearly shorter list that has the same control. There a pager brings nothing, and a filter or an order does. */
  shorter?: JsonObject;
}

const SECOND_CHANCES = 2;

/** Every probe may fit on one page while the unfiltered list, seen on the way, does not. */
function startsOnTheWay(route: Route, { approach, task }: Study): Start[] {
  return approach.slice(0, -1).flatMap((moment) => {
    const served = moment.exchanges.findLast(
      (exchange) => exchange.kind === 'document' && exchange.method === 'GET' && isAnswered(exchange),
    );
    if (!served) return [];
    const url = escapeTemplate(served.url);
    const there: Route =
      route.fetch.op === 'read'
        ? { ...route, lead: [{ op: 'goto', url }] }
        : { ...route, lead: [], fetch: { op: 'http', url } };
    return { page: pageOf(route.fetch.op === 'read' ? moment : served), input: { ...task.inputs }, route: there };
  });
}

function offersAt(start: Start, shape: RowsShape, study: Study): Offer[] {
  const rows = rowTexts(shape, start.page).length;
  const turns = rows > 0 ? turnsOn(start.page, shape, heldValues(start.input, study)) : [];
  return turns.flatMap((turn) => findersOf(turn).map((finder) => ({ ...start, ...turn, ...finder, rows })));
}

function keyOf({ kind, reader, numbered }: Offer): string {
  return JSON.stringify([kind, reader, numbered]);
}

/** The experiments worth making on these first pages, likeliest first. */
export function offersFor(route: Route, firstPages: Trial[], shape: RowsShape, study: Study): Offer[] {
  const own = firstPages.flatMap(({ input, pages: [page] }) =>
    page ? offersAt({ page, input, route }, shape, study) : [],
  );
  const most = Math.max(...firstPages.map(({ pages }) => rowTexts(shape, pages[0]).length));
  const isFull = ({ rows }: Offer): boolean => rows >= most * FULL;
  const promising = own.filter((offer) => offer.isPlain || isFull(offer));
  const onTheWay = own.some(({ isPlain }) => isPlain)
    ? []
    : startsOnTheWay(route, study)
        .flatMap((start) => offersAt(start, shape, study))
        .filter(({ isPlain, numbered, kind }) => isPlain || (numbered && kind === 'link'))
        .map((offer) => ({ ...offer, cost: offer.cost + 3 }));
  const all = cheapest([...promising.filter(isFull), ...promising.filter((offer) => !isFull(offer)), ...onTheWay]);
  const firstTries = unique(all, keyOf);
  // A control gets a second chance on another input: the first list may end with its first page.
  const again = unique(all, (offer) => JSON.stringify([keyOf(offer), offer.input])).filter(
    (offer) => !firstTries.includes(offer) && firstTries[0] && keyOf(offer) === keyOf(firstTries[0]),
  );
  return [...firstTries.slice(0, 1), ...again.slice(0, SECOND_CHANCES), ...firstTries.slice(1)].map((offer) => ({
    ...offer,
    shorter: own.find((other) => keyOf(other) === keyOf(offer) && other.rows < offer.rows * FULL)?.input,
  }));
}

/** A POST is sent as a read if it plainly turns a page, or is the pager of a search that went to the same address. */
export function needsLeave(offer: Offer, { approach }: Study): boolean {
  const { request, isPlain } = offer;
  if (request?.method !== 'POST' || isPlain) return false;
  const passed = approach
    .flatMap(({ exchanges }) => exchanges)
    .filter(({ method, status }) => method === 'POST' && status > 0);
  return !isPagerForm(offer) || !passed.some(({ url }) => endpointOf(url) === endpointOf(request.url.href));
}

/** Asks whether the request of a control only reads. If it is made like a pager, the list cannot be read without it. */
export async function hasLeave(offer: Offer, held: HeldRequest, { asker = NOBODY }: Study): Promise<boolean> {
  const isPager = offer.kind !== 'form' || isPagerForm(offer);
  const shown = `The control "${offer.caption.slice(0, 60)}" beside the list`;
  const question = onlyReadsQuestion(
    held,
    "may bring the list's next page",
    shown,
    isPager ? '' : offer.caption.slice(0, 40),
  );
  if ((await asker.ask(question)) === ONLY_READS) return true;
  if (isPager) throw new DeadEnd(`the list may go on behind a ${held.method} request, which may not be sent`);
  return false;
}

export function requestOf({ request }: Offer): HeldRequest {
  const { method, url, fields } = request!;
  return { method, url: url.href, fields: fields.map(([name]) => name) };
}
