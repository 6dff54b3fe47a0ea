import { textOf, type ExpectStep, type ListPages } from '#recipes';
import { pageOf } from '../../capture/pages.js';
import { bodyOf } from '../../page/dom.js';
import { CutList, type Study } from '../../probe/study.js';
import { longestFirst, rowCount, rowTexts } from '../../paging/rows.js';
import { quote } from '../../probe/calls.js';
import { isUsualCap } from '../../runtime/site-cap.js';
import { unique } from '../../values/text.js';
import { recipeOf } from '../candidates/candidate.js';
import type { PlainCandidate } from '../candidates/plain.js';

/** Two lists are often as long as each other by chance. */
const LISTS_OF_A_CEILING = 3;

/** The lists are of several lengths, and the longest all end at one. The inputs kept for validation are counted too. */
async function hasCeiling({ route, seen, extraction }: PlainCandidate, { prober, probes }: Study): Promise<boolean> {
  const trials = [...seen, ...(await prober.observeAll(route, probes.unused))];
  const lists = trials.map(({ pages }) => rowTexts(extraction.step, pages[0]));
  const lengths = unique(lists, String).map(({ length }) => length);
  const most = Math.max(...lengths);
  const shorter = unique(lengths.filter((length) => length > 0 && length < most));
  return shorter.length > 1 && lengths.filter((length) => length === most).length >= LISTS_OF_A_CEILING;
}

/** The candidate, which fails where an export is longer than any that was proved whole and may have been cut. */
export function heldToCap(candidate: PlainCandidate, provedRows: number, pages?: ListPages): PlainCandidate {
  const check: ExpectStep = { op: 'expect', provedRows, what: 'the whole list' };
  const reading = [check, ...candidate.reading, ...(pages ? [{ ...check, pages }] : [])];
  return { ...candidate, reading, recipe: recipeOf(candidate.route, candidate.guards, reading) };
}

/** For an export whose rows no page shows. A feed was asked for as it is, with its latest entries alone. */
export async function provedUncut(candidate: PlainCandidate, study: Study): Promise<PlainCandidate> {
  const { step } = candidate.extraction;
  const longest = longestFirst(step, candidate.seen)[0]!;
  const { format } = longest.pages[0]!;
  if (format === 'feed' || candidate.isPaged || step.total || study.task.isFirstPageOnly) return candidate;
  const rows = rowCount(step, longest);
  if (!isUsualCap(rows, format) && !(await hasCeiling(candidate, study))) return heldToCap(candidate, rows);

  const offering = longest === candidate.seen[0] ? study.approach.at(-2) : undefined;
  const numbers = offering ? (textOf(bodyOf(pageOf(offering))).match(/\d+(?:[,.]\d{3})*/g) ?? []) : [];
  const isStated = Math.max(...numbers.map((each) => Number(each.replace(/\D/g, '')))) === rows;
  const question = {
    key: `export/${rows}`,
    kind: 'input' as const,
    text: `For ${quote(longest.input)} the export has exactly ${rows} rows, where a site may cut one. Is that all of them?`,
    evidence: '',
    options: [{ id: 'whole', label: `Yes: the site has ${rows} such rows` }],
    isForCaller: true,
  };
  if (isStated || (await study.asker?.ask(question)) === 'whole') return heldToCap(candidate, rows);
  throw new CutList(`it ends after exactly ${rows} rows, and nothing shows that the site has no more`);
}
