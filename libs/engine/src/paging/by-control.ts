import type { ControlPaging, Paging } from '#recipes';
import type { HttpRoute, Trial } from '../probe/prober.js';
import { CutList, Unpaged, type Study } from '../probe/study.js';
import type { RowsShape } from '../probe/types.js';
import { plainPaging } from './control-readers.js';
import { promiseOf } from './ends.js';
import { hasLeave, isWorthAsking, needsLeave, experimentsFor, requestOf, type Experiment } from './experiments.js';
import {
  leadsOnFromShorter,
  ledNowhere,
  provesPaging,
  raisesSize,
  repeatsAPage,
  showsFurtherRows,
  stopsShort,
} from './proof.js';
import { PAGES_STUDIED } from './rows.js';
import { hasLetters, mustBeFollowed } from './turns.js';

const CONTROLS_TRIED = 8;
export const UNFIT_PAGES = 'it brings further rows, but not as the pages of one list do';

/** First pages for a few inputs, the example's first, and for those that match nothing. */
export interface Lists {
  route: HttpRoute;
  firstPages: Trial[];
  unmatched: Trial[];
}

/** Some sites link on from every page. While no list is longer, such a link can be kept but not proved. */
export function mayBeKeptUnproved(experiment: Experiment): boolean {
  const { kind, numbered, isPlain, positions } = experiment;
  return (
    kind === 'link' && numbered !== undefined && positions[0]?.value !== '1' && (isPlain || !hasLetters(experiment))
  );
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
  let isCut = false;
  let unproved: Paging | undefined;

  const attempt = async (experiment: Experiment, paginate: Paging): Promise<boolean> => {
    const trying = withPaging(paginate, experiment.route as HttpRoute);
    const trial = await prober.observe(trying, experiment.input, PAGES_STUDIED, shape);
    if (mustBeFollowed(experiment) && trial.error) doubt ??= trial.error.message;
    if (mayBeKeptUnproved(experiment) && ledNowhere(trial, shape)) unproved ??= paginate;
    if (raisesSize(experiment, trial, shape)) doubt ??= 'it makes the page longer';
    if (!provesPaging(experiment, trial, shape)) {
      isCut ||= showsFurtherRows(experiment, trial, shape);
      return false;
    }
    return !(await leadsOnFromShorter(experiment, trying, shape, study));
  };
  const promising = async (paginate: Paging & ControlPaging): Promise<HttpRoute | undefined> => {
    const inputs = firstPages.map(({ input }) => input);
    const seen = await prober.observeAll(withPaging(paginate), inputs, PAGES_STUDIED, shape);
    if (seen.some((trial) => repeatsAPage(trial, shape))) return void (doubt ??= 'it gives rows twice');
    if (seen.some((trial) => stopsShort(trial, shape))) return void (doubt ??= 'it ends on a page that leads on');
    return withPaging({ ...paginate, ...promiseOf(seen, unmatched, shape) });
  };

  const all = experimentsFor(route, firstPages, shape, study);
  if (
    all.some(
      (experiment) => mustBeFollowed(experiment) && experiment.route === route && !plainPaging(experiment, experiment),
    )
  )
    doubt = 'a script runs it';
  const experiments = all.filter((experiment) => plainPaging(experiment, experiment)).slice(0, CONTROLS_TRIED);
  const held = experiments.filter((experiment) => needsLeave(experiment, study));
  for (const experiment of [...experiments.filter((each) => !held.includes(each)), ...held.filter(isWorthAsking)]) {
    if (held.includes(experiment) && !(await hasLeave(experiment, requestOf(experiment), study))) continue;
    const paginate = plainPaging(experiment, experiment)!;
    const paged = (await attempt(experiment, paginate)) && (await promising(paginate));
    if (paged) return paged;
  }
  if (isCut) throw new CutList(`the control for the next page could not be followed: ${doubt ?? UNFIT_PAGES}`);
  if (doubt) throw new Unpaged(`the control for the next page could not be followed: ${doubt}`);
  return unproved ? withPaging(unproved) : route;
}
