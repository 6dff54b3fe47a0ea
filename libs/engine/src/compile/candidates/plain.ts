import { pageOf } from '../../capture/pages.js';
import { jsonOf } from '../../page/json-documents.js';
import { PAGES_STUDIED, pageByHttp } from '../../paging/by-control.js';
import { learnUntil, pageLikeBrowser, pagingGuesses, requestsOfList, type Series } from '../../paging/by-request.js';
import type { Trial } from '../../probe/prober.js';
import type { HttpRoute } from '../routes/http-routes.js';
import type { PlainSurvey } from '../routes/plain-survey.js';
import { fitExtraction, type Evidence } from '../../solve/extraction.js';
import { placesIn } from '../../solve/locate.js';
import type { Layout, RowsShape } from '../../solve/types.js';
import { DeadEnd, type Study } from '../../probe/study.js';
import { cheapest } from '../../values/text.js';
import { assemble, unsentInputs, type Candidate } from './candidate.js';
import { signsOfMore } from '../../paging/signs-of-more.js';

/** With the pages that it was learned from. */
export interface PlainCandidate extends Candidate {
  route: HttpRoute;
  seen: Trial[];
  cost: number;
}

const LAYOUTS_TRIED = 3;

function seriesOf({ pages, isComplete }: Trial, shape: RowsShape): Series {
  // A counter without an end of its own asks for one page too many.
  const filled = pages.filter(
    (page, at) => at === 0 || (placesIn(shape, [page]).length > 0 && page.text !== pages[at - 1]!.text),
  );
  return { pages: filled.map((page) => page.json), isComplete };
}

function ending(route: HttpRoute, seen: Series[]): HttpRoute {
  const { paginate } = route.fetch;
  const until = paginate && 'var' in paginate ? learnUntil(seen) : undefined;
  const isImplied = paginate && 'cursor' in paginate && until?.endsWith('== null');
  return until && !isImplied ? { ...route, fetch: { ...route.fetch, paginate: { ...paginate!, until } } } : route;
}

async function pageJson(
  { route, exchange, firstPages, isFollowUp }: PlainSurvey,
  shape: RowsShape,
  proof: Trial | undefined,
  study: Study,
): Promise<HttpRoute> {
  const opening = proof && isFollowUp ? (await study.prober.observe(route, proof.input)).exchanges.slice(-1) : [];
  const requests = proof ? [...opening, ...requestsOfList(proof, shape)] : [];
  const learned = pageLikeBrowser(route, shape, requests);
  const count = ({ pages }: Trial): number => placesIn(shape, pages).length;
  const [longest] = firstPages.toSorted((a, b) => count(b) - count(a));
  const inputs = firstPages.map(({ input }) => input);
  if (learned) {
    const series = { pages: requests.map((request) => pageOf(request).json), isComplete: proof!.isComplete };
    const hinted = ending(learned, [series]);
    const trials = await study.prober.observeAll(
      hinted === learned || !series.isComplete ? learned : hinted,
      inputs,
      PAGES_STUDIED,
      shape,
    );
    return ending(learned, [series, ...trials.filter(({ error }) => !error).map((trial) => seriesOf(trial, shape))]);
  }
  for (const guess of pagingGuesses(route, shape, longest?.exchanges.at(-1) ?? exchange)) {
    const trials = (await study.prober.observeAll(guess, inputs, PAGES_STUDIED, shape)).filter(({ error }) => !error);
    const seen = trials.map((trial) => seriesOf(trial, shape));
    // Unproved paging may be ignored by the site. An answer that would say so itself is the safer guard.
    const isProved = seen.some(({ pages }) => pages.length > 1);
    const wouldSaySo = signsOfMore(seen.flatMap(({ pages }) => pages)).length > 0;
    if (trials.length === inputs.length && (isProved || !wouldSaySo)) return ending(guess, seen);
  }
  return route;
}

async function paged(
  survey: PlainSurvey,
  shape: RowsShape,
  proof: Trial | undefined,
  study: Study,
): Promise<HttpRoute> {
  if (study.returns === 'record' || survey.route.fetch.paginate) return survey.route;
  const isJson = jsonOf(survey.firstPages[0]!.pages[0]!) !== undefined;
  return isJson
    ? pageJson(survey, shape, proof, study)
    : (await pageByHttp(survey.route, shape, survey.firstPages, study)).route;
}

async function candidateOf(
  survey: PlainSurvey,
  layout: Layout,
  witness: Witness,
  study: Study,
): Promise<PlainCandidate> {
  const route = await paged(survey, layout.shape, witness.proof, study);
  const [whole] =
    witness.proof && !route.fetch.paginate ? witness.shown.filter(({ input }) => input === witness.proof!.input) : [];
  const served = whole && placesIn(layout.shape, (await study.prober.observe(route, whole.input)).pages).length;
  if (whole && served! < whole.rows.length)
    throw new DeadEnd('it has only the first rows of a list that the browser goes on with');
  const trials = await study.prober.observeAll(
    route,
    survey.firstPages.map(({ input }) => input),
    PAGES_STUDIED,
    layout.shape,
  );
  if (trials[0]!.error) throw new DeadEnd(`its pages cannot be followed: ${trials[0]!.error.message}`);
  const seen = trials.filter(({ error }) => !error);
  const evidence: Evidence = {
    seen,
    unmatched: survey.unmatched,
    shown: witness.shown,
    isShown: witness.isShown,
    unsent: unsentInputs(route, study),
  };
  const extraction = await fitExtraction(layout, evidence, study);
  const surplus = witness.shown.map(({ input, rows }) => {
    const same = seen.find((each) => each.input === input && each.isComplete);
    return same && evidence.unsent.length === 0 ? Math.abs(placesIn(layout.shape, same.pages).length - rows.length) : 0;
  });
  const cost = extraction.cost + (surplus.some((difference) => difference > 0) ? 100 : 0);
  return { ...(await assemble(route, layout, extraction, evidence, study)), route, seen, cost };
}

/** What the browser can tell about a plain route: whole lists as it showed them, and how it turned a page. */
export interface Witness {
  shown: Evidence['shown'];
  proof?: Trial;
  isShown?: boolean;
}

export async function plainCandidate(survey: PlainSurvey, witness: Witness, study: Study): Promise<PlainCandidate> {
  const isMarkup = survey.layouts[0]!.shape.op === 'select';
  const candidates: PlainCandidate[] = [];
  let deadEnd: DeadEnd | undefined;
  for (const layout of survey.layouts.slice(0, LAYOUTS_TRIED)) {
    try {
      candidates.push(await candidateOf(survey, layout, witness, study));
      if (isMarkup) break;
    } catch (error) {
      if (!(error instanceof DeadEnd)) throw error;
      deadEnd ??= error;
    }
  }
  if (candidates.length === 0) throw deadEnd!;
  return cheapest(candidates)[0]!;
}
