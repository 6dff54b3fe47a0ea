import { escapeTemplate, isObject, readerOf } from '#recipes';
import { SELECTION_PARAMETERS } from '../../lexicon/apis.js';
import { exactly } from '../../lexicon/match.js';
import type { PlainCandidate } from '../candidates/plain.js';
import { Variants } from '../candidates/variants.js';
import { envelopeOf, pathOf } from '../../page/json-leaves.js';
import type { Trial } from '../../probe/prober.js';
import type { Study } from '../../probe/study.js';
import { unique } from '../../values/text.js';
import type { Operation } from './operation.js';
import { withParameter } from './paging.js';

/** The members of a row that the candidate reads; undefined if it reads anything else. */
function membersRead({ extraction: { step, places } }: PlainCandidate): string[] | undefined {
  const members = Object.values({ ...step.fields, ...step.locals }).map(
    (field) => /^\$\.(\w+)(?:[.[]|$)/.exec(readerOf(field).path ?? '')?.[1],
  );
  const row = places[0]?.json;
  // Without it, two pages of rows that are alike would pass for a repeat.
  const identity = isObject(row) && Object.hasOwn(row, 'id') ? ['id'] : [];
  return members.every((member) => member !== undefined) ? unique([...identity, ...members]) : undefined;
}

/** What a list's first answer has beside its rows. A total or a next link must not be selected away. */
function frameOf({ pages: [page] }: Trial): string {
  return [...envelopeOf(page!.json).map(({ keys }) => pathOf(keys)), 'link' in page!.headers].join();
}

/** The candidate that asks for no more than the members that it reads, if its operation has a parameter for that. */
export async function withSelectedFields(
  candidate: PlainCandidate,
  { parameters }: Operation,
  study: Study,
): Promise<PlainCandidate | undefined> {
  const { route } = candidate;
  const parameter = parameters.find(
    ({ name, place }) =>
      place === 'query' && exactly(SELECTION_PARAMETERS).test(name) && route.fetch.query?.[name] === undefined,
  );
  const members = membersRead(candidate)?.map(escapeTemplate);
  if (!parameter || !members) return undefined;
  const variants = new Variants(candidate, study);
  const longest = variants.lists[0]!;
  for (const value of [members.join(','), members]) {
    const selecting = withParameter(route, parameter, value);
    const trial = await variants.sameList(selecting, longest);
    if (!trial || trial.pages[0]!.text.length >= longest.pages[0]!.text.length) continue;
    if (study.returns === 'record' || frameOf(trial) === frameOf(longest)) return variants.adopt(selecting);
  }
  return undefined;
}
