import { textOf, type JsonObject, type Page, type ReadStep } from '#recipes';
import type { Route, Trial } from '../prober.js';
import { placesIn } from '../rows/locate.js';
import type { RowsShape } from '../rows/types.js';
import { DeadEnd, type Study } from '../study.js';
import { cheapest, unique } from '../values/text.js';
import { nextControls, pagingOver, type NextControl } from './next-controls.js';

const CONTROLS_TRIED = 5;
const PLAINLY_NEXT = 1;
export const PAGES_STUDIED = 4;

export interface Paged<R extends Route> {
  route: R;
  /** An input's list, followed past its first page. */
  proof?: Trial;
}

function rowTexts(shape: RowsShape, page: Page | undefined): string[] {
  return placesIn(shape, page ? [page] : []).map(({ nodes, json }) => (nodes ? textOf(nodes) : JSON.stringify(json)));
}

function hasNewRows(shape: RowsShape, first: Page | undefined, second: Page | undefined): boolean {
  const [before, after] = [rowTexts(shape, first), rowTexts(shape, second)];
  return after.length > 0 && after.toSorted().join() !== before.toSorted().join();
}

function offers(firstPages: Trial[], shape: RowsShape): (NextControl & { input: JsonObject; page: Page })[] {
  const all = firstPages.flatMap(({ input, pages: [page] }) =>
    page && placesIn(shape, [page]).length > 0
      ? nextControls(page, shape).map((control) => ({ ...control, input, page }))
      : [],
  );
  // The same control gets a second chance on another input: the first list may end with its first page.
  const firstTries = unique(cheapest(all), ({ reader }) => JSON.stringify(reader));
  return cheapest([...firstTries, ...all.filter((offer) => !firstTries.includes(offer)).slice(0, 2)], CONTROLS_TRIED);
}

/** Finds the link or form that leads to a list's next page, and proves it by following it. */
export async function pageByHttp<R extends Route>(
  route: R,
  shape: RowsShape,
  firstPages: Trial[],
  { prober }: Study,
): Promise<Paged<R>> {
  let doubt: string | undefined;
  for (const offer of offers(firstPages, shape)) {
    const paginate = pagingOver(offer, offer.page);
    const paged = { ...route, fetch: { ...route.fetch, paginate } };
    const proof = paginate && (await prober.observe(paged, offer.input, PAGES_STUDIED));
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
  { prober }: Study,
): Promise<Paged<Route>> {
  let doubt: string | undefined;
  for (const { reader: next, input, cost } of offers(firstPages, shape)) {
    const proof = await prober.observe(reading(route, { next }), input, PAGES_STUDIED - 1);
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
  return count(proof) > count(longest) ? { route: scrolling, proof } : { route };
}
