import { escapeTemplate, textOf, type JsonObject, type Page, type ReadStep } from '#recipes';
import { isAnswered, pageOf } from '../capture/pages.js';
import type { Route, Trial } from '../probe/prober.js';
import { placesIn } from '../solve/locate.js';
import type { RowsShape } from '../solve/types.js';
import { DeadEnd, type Study } from '../probe/study.js';
import { cheapest, unique } from '../values/text.js';
import { nextControls, pagingOver, type NextControl } from './next-controls.js';

const CONTROLS_TRIED = 5;
const PLAINLY_NEXT = 1;
export const PAGES_STUDIED = 4;

export interface Paged<R extends Route> {
  route: R;
  /** An input's list, followed past its first page. */
  proof?: Trial;
  /** The page draws only the rows in view, so no snapshot has them all. */
  isWindowed?: boolean;
}

function rowTexts(shape: RowsShape, page: Page | undefined): string[] {
  return placesIn(shape, page ? [page] : []).map(({ nodes, json }) => (nodes ? textOf(nodes) : JSON.stringify(json)));
}

function hasNewRows(shape: RowsShape, first: Page | undefined, second: Page | undefined): boolean {
  const [before, after] = [rowTexts(shape, first), rowTexts(shape, second)];
  return after.length > 0 && after.toSorted().join() !== before.toSorted().join();
}

/** Rows that were there before a scroll are gone after it. */
export function losesRows(shape: RowsShape, before: Page, after: Page): boolean {
  const [earlier, later] = [rowTexts(shape, before), new Set(rowTexts(shape, after))];
  return later.size > 0 && earlier.filter((text) => !later.has(text)).length * 2 > earlier.length;
}

/** A control, and the way to the page that has it. */
interface Offer extends NextControl {
  page: Page;
  input: JsonObject;
  route: Route;
}

/** Every probe may fit on one page while the unfiltered list, seen on the way, does not. */
function pagesOnTheWay(route: Route, { approach, task }: Study): Pick<Offer, 'page' | 'input' | 'route'>[] {
  return approach.flatMap((moment) => {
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

function offers(route: Route, firstPages: Trial[], shape: RowsShape, study: Study): Offer[] {
  const controlsOf = (starts: Pick<Offer, 'page' | 'input' | 'route'>[]): Offer[] =>
    starts.flatMap((start) =>
      placesIn(shape, [start.page]).length > 0
        ? nextControls(start.page, shape).map((control) => ({ ...control, ...start }))
        : [],
    );
  const own = controlsOf(firstPages.flatMap(({ input, pages: [page] }) => (page ? { page, input, route } : [])));
  const all = own.length > 0 ? own : controlsOf(pagesOnTheWay(route, study));
  // The same control gets a second chance on another input: the first list may end with its first page.
  const firstTries = unique(cheapest(all), ({ reader }) => JSON.stringify(reader));
  return cheapest([...firstTries, ...all.filter((offer) => !firstTries.includes(offer)).slice(0, 2)], CONTROLS_TRIED);
}

/** Finds the link or form that leads to a list's next page, and proves it by following it. */
export async function pageByHttp<R extends Route>(
  route: R,
  shape: RowsShape,
  firstPages: Trial[],
  study: Study,
): Promise<Paged<R>> {
  const { prober } = study;
  let doubt: string | undefined;
  for (const offer of offers(route, firstPages, shape, study)) {
    const paginate = pagingOver(offer, offer.page);
    const paged = { ...route, fetch: { ...route.fetch, paginate } };
    const trying = { ...offer.route, fetch: { ...offer.route.fetch, paginate } } as Route;
    const proof = paginate && (await prober.observe(trying, offer.input, PAGES_STUDIED));
    if (proof && hasNewRows(shape, proof.pages[0], proof.pages[1])) return { route: paged, proof };
    if (offer.cost <= PLAINLY_NEXT && (!proof || proof.error)) doubt = proof?.error?.message ?? 'a script runs it';
  }
  if (doubt) throw new DeadEnd(`the control for the next page could not be followed: ${doubt}`);
  return { route };
}

function reading(route: Route, paginate: ReadStep['paginate']): Route {
  return { ...route, fetch: { op: 'read', paginate } };
}

/** The same in a browser, where a list may also grow by a button or by scrolling. */
export async function pageByBrowser(
  route: Route,
  shape: RowsShape,
  firstPages: Trial[],
  study: Study,
): Promise<Paged<Route>> {
  const { prober } = study;
  let doubt: string | undefined;
  for (const { reader: next, input, cost, route: there } of offers(route, firstPages, shape, study)) {
    const proof = await prober.observe(reading(there, { next }), input, PAGES_STUDIED - 1);
    const [first, second] = proof.pages;
    if (cost <= PLAINLY_NEXT && proof.error) doubt = proof.error.message;
    if (!hasNewRows(shape, first, second)) continue;
    const [before, after] = [rowTexts(shape, first), rowTexts(shape, second)];
    const grows = after.length > before.length && before.every((text, at) => text === after[at]);
    const kept = grows ? { ...proof, pages: proof.pages.slice(-1) } : proof;
    return { route: reading(route, { next, ...(grows && { grows }) }), proof: kept };
  }
  if (doubt) throw new DeadEnd(`the control for the next page could not be followed: ${doubt}`);

  const count = ({ pages }: Trial): number => placesIn(shape, pages).length;
  const [longest] = firstPages.toSorted((a, b) => count(b) - count(a));
  if (!longest?.pages[0]?.text.includes('<script')) return { route };
  const scrolling = reading(route, { scroll: true, grows: true });
  const proof = await prober.observe(scrolling, longest.input, PAGES_STUDIED * 2);
  // A page that shuffles or ticks loses rows between any two visits, but keeps their number.
  if (proof.pages[0] && count(proof) !== count(longest) && losesRows(shape, longest.pages[0], proof.pages[0]))
    return { route, isWindowed: true };
  return count(proof) > count(longest) ? { route: scrolling, proof } : { route };
}
