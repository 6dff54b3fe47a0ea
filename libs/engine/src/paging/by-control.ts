import type { ControlPaging, Paging } from '#recipes';
import type { HttpRoute, Trial } from '../probe/prober.js';
import { DeadEnd, type Study } from '../probe/study.js';
import type { RowsShape } from '../probe/types.js';
import { plainPaging } from './control-readers.js';
import { promiseOf } from './ends.js';
import { hasLeave, needsLeave, offersFor, requestOf, type Offer } from './offers.js';
import { ledNowhere, provesPaging } from './proof.js';
import { PAGES_STUDIED } from './rows.js';
import { hasLetters, mustBeFollowed } from './turns.js';

const CONTROLS_TRIED = 8;

/** First pages for a few inputs, the example's first, and for those that match nothing. */
export interface Lists {
  route: HttpRoute;
  firstPages: Trial[];
  unmatched: Trial[];
}

/** Some sites link on from every page. While no list is longer, such a link can be kept but not proved. */
export function mayBeKeptUnproved(offer: Offer): boolean {
  const { kind, numbered, isPlain, positions } = offer;
  return kind === 'link' && numbered !== undefined && positions[0]?.value !== '1' && (isPlain || !hasLetters(offer));
}

/** Finds the link, form or address that leads to a list's next page, by following those that evidently only read. */
export async function pageByControl(
  { route, firstPages, unmatched }: Lists,
  shape: RowsShape,
  study: Study,
): Promise<HttpRoute> {
  const { prober } = study;
  const withPaging = (paginate: Paging, { fetch, ...rest } = route): HttpRoute => ({
    ...rest,
    fetch: { ...fetch, paginate },
  });
  let doubt: string | undefined;
  let unproved: Paging | undefined;

  const attempt = async (offer: Offer, paginate: Paging): Promise<boolean> => {
    const trying = withPaging(paginate, offer.route as HttpRoute);
    const trial = await prober.observe(trying, offer.input, PAGES_STUDIED, shape);
    if (mustBeFollowed(offer) && trial.error) doubt ??= trial.error.message;
    if (mayBeKeptUnproved(offer) && ledNowhere(trial, shape)) unproved ??= paginate;
    if (!provesPaging(offer, trial, shape)) return false;
    const short = !offer.isPlain && offer.shorter && (await prober.observe(trying, offer.shorter, 2, shape));
    return !short || short.pages.length < 2 || ledNowhere(short, shape);
  };
  const promising = async (paginate: Paging & ControlPaging): Promise<HttpRoute> => {
    const inputs = firstPages.map(({ input }) => input);
    const seen = await prober.observeAll(withPaging(paginate), inputs, PAGES_STUDIED, shape);
    return withPaging({ ...paginate, ...promiseOf(seen, unmatched, shape) });
  };

  const all = offersFor(route, firstPages, shape, study);
  if (all.some((offer) => mustBeFollowed(offer) && offer.route === route && !plainPaging(offer, offer)))
    doubt = 'a script runs it';
  const offers = all.filter((offer) => plainPaging(offer, offer)).slice(0, CONTROLS_TRIED);
  const held = offers.filter((offer) => needsLeave(offer, study));
  for (const offer of [...offers.filter((each) => !held.includes(each)), ...held.filter(({ shorter }) => !shorter)]) {
    if (held.includes(offer) && !(await hasLeave(offer, requestOf(offer), study))) continue;
    const paginate = plainPaging(offer, offer)!;
    if (await attempt(offer, paginate)) return promising(paginate);
  }
  if (doubt) throw new DeadEnd(`the control for the next page could not be followed: ${doubt}`);
  return unproved ? withPaging(unproved) : route;
}
