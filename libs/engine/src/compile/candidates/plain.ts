import type { JsonObject } from '#recipes';
import { pageByControl } from '../../paging/by-control.js';
import { pageByParameter, pageLikeBrowser } from '../../paging/by-request.js';
import type { Proof } from '../../paging/in-browser.js';
import { PAGES_STUDIED, rowCount } from '../../paging/rows.js';
import type { HttpRoute, Trial } from '../../probe/prober.js';
import type { RowsShape } from '../../probe/types.js';
import { jsonOf } from '../../runtime/json-of.js';
import type { PlainSurvey } from '../routes/plain-survey.js';
import { withoutAsides } from '../../solve/asides.js';
import { fitExtraction, type Evidence } from '../../solve/extraction.js';
import { placesIn } from '../../solve/locate.js';
import type { Layout } from '../../solve/types.js';
import { DeadEnd, type Study } from '../../probe/study.js';
import { sameValue } from '../../values/compare.js';
import { cheapest } from '../../values/text.js';
import { assemble, unsentInputs, type Candidate } from './candidate.js';

/** With the pages that it was learned from. */
export interface PlainCandidate extends Candidate {
  route: HttpRoute;
  seen: Trial[];
  cost: number;
}

const LAYOUTS_TRIED = 3;
/** A corrected row may stand far down its list. */
const PAGES_OF_CORRECTED = 50;

async function paged(
  survey: PlainSurvey,
  shape: RowsShape,
  proof: Proof | undefined,
  study: Study,
): Promise<HttpRoute> {
  if (study.returns === 'record' || study.task.isFirstPageOnly || survey.route.fetch.paginate) return survey.route;
  const likeBrowser = async (): Promise<HttpRoute | undefined> => proof && pageLikeBrowser(survey, shape, proof, study);
  const first = survey.firstPages[0]!.pages[0]!;
  if (jsonOf(first) !== undefined || (first.format && shape.op === 'map'))
    return (await likeBrowser()) ?? pageByParameter(survey, shape, study);
  try {
    const route = await pageByControl(survey, shape, study);
    return route.fetch.paginate ? route : ((await likeBrowser()) ?? route);
  } catch (error) {
    // A script may run the control, and ask for the same page with a number.
    const route = error instanceof DeadEnd && (await likeBrowser());
    if (!route) throw error;
    return route;
  }
}

/** An answer without paging may have all the rows of which the browser shows a page at a time. Otherwise it is cut. */
async function checkWhole(route: HttpRoute, shape: RowsShape, { proof, shown }: Witness, study: Study): Promise<void> {
  if (!proof || route.fetch.paginate) return;
  const served = rowCount(shape, await study.prober.observe(route, proof.input));
  const whole = shown.find(({ input }) => input === proof.input)?.rows.length;
  if (whole === undefined ? served <= (proof.firstRows ?? -1) : served < whole)
    throw new DeadEnd('it has only the first rows of a list that the browser goes on with');
}

async function candidateOf(
  survey: PlainSurvey,
  located: Layout,
  witness: Witness,
  study: Study,
): Promise<PlainCandidate> {
  const layout = await withoutAsides(located, { seen: survey.firstPages, unmatched: survey.unmatched }, study);
  const route = await paged(survey, layout.shape, witness.proof, study);
  await checkWhole(route, layout.shape, witness, study);
  const pagesFor = (input: JsonObject): number =>
    study.task.lessons?.some((lesson) => sameValue(lesson.input, input)) ? PAGES_OF_CORRECTED : PAGES_STUDIED;
  const trials = await Promise.all(
    survey.firstPages.map(({ input }) => study.prober.observe(route, input, pagesFor(input), layout.shape)),
  );
  if (trials[0]!.error) throw new DeadEnd(`its pages cannot be followed: ${trials[0]!.error.message}`);
  const seen = trials.filter(({ error }) => !error);
  const evidence: Evidence = {
    seen,
    unmatched: survey.unmatched,
    shown: witness.shown,
    isShown: witness.isShown,
    elsewhere: witness.elsewhere,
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
  proof?: Proof;
  isShown?: boolean;
  elsewhere?: Evidence['elsewhere'];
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
