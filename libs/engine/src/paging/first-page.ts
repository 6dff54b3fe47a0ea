import type { Page } from '#recipes';
import type { Moment } from '../capture/types.js';
import type { Route, Trial } from '../probe/prober.js';
import { DeadEnd, type Study } from '../probe/study.js';
import type { RowsShape } from '../probe/types.js';
import { addressWith } from '../request/address-with.js';
import { shapeOfAddress } from '../request/shape.js';
import { beforeTurns, leadsOn } from './captured-turns.js';
import { pageByBrowser } from './in-browser.js';
import { type Reset, resetsOf } from './resets.js';
import { haveGrown, heldValues, rowTexts } from './rows.js';
import { turnsOn } from './turns.js';

/** How far a list is followed in search of the sample's page. */
const PAGES_FOLLOWED = 30;

/** A way to a page that may be the first of the sample's list. */
interface Rewinding {
  approach: Moment[];
  reset?: Reset;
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
