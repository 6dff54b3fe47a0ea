import { escapeTemplate } from '#recipes';
import { FORM_PARAMETERS, NEUTRAL_VALUES, ORDER_PARAMETERS } from '../../lexicon/apis.js';
import { containing, exactly } from '../../lexicon/match.js';
import type { PlainCandidate } from '../candidates/plain.js';
import type { PlainSurvey } from '../routes/plain-survey.js';
import { rowsFrom } from '../../solve/reading.js';
import type { Study } from '../../probe/study.js';
import { affinity, cheapest } from '../../values/text.js';
import { compareListings, type Disagreement } from '../candidates/agreement.js';
import type { Call } from './calls.js';
import type { Parameter } from './operation.js';
import { withParameter } from './paging.js';

const SETTINGS_TRIED = 10;

/** The listed values of the parameters that the call leaves out, those that the task's words suggest first. */
function settingsOf(call: Call, isOrderOnly: boolean, { task }: Study): { parameter: Parameter; value: string }[] {
  const sent = new URL(call.url).searchParams;
  const unset = (call.operation?.parameters ?? []).filter(
    ({ name, place }) => place === 'query' && !sent.has(name) && !exactly(FORM_PARAMETERS).test(name),
  );
  const settings = unset
    .filter(({ name }) => !isOrderOnly || containing(ORDER_PARAMETERS).test(name))
    .flatMap((parameter) =>
      parameter.choices
        .filter((value) => value !== parameter.preset)
        .map((value, at) => {
          const isSuggested = affinity(value, task.text) === 1 || exactly(NEUTRAL_VALUES).test(value);
          const cost =
            (containing(ORDER_PARAMETERS).test(parameter.name) ? 1 : 0) + (value === 'false' ? 1 : 0) + at / 100;
          return { parameter, value, cost: cost - (isSuggested ? 1.5 : 0) };
        }),
    );
  return cheapest(settings, SETTINGS_TRIED);
}

/** The call with one more parameter, such as a filter by type, if that removes the disagreement or all of it but the order. */
export async function mend(
  call: Call,
  { route, firstPages }: PlainSurvey,
  { extraction: { step } }: PlainCandidate,
  { input, expected, isOrderOnly }: Disagreement,
  study: Study,
): Promise<Call | undefined> {
  const { fields } = study.task;
  const pageSize = Math.max(...firstPages.map((trial) => rowsFrom(step, trial.pages, trial.input)?.length ?? 0));
  for (const { parameter, value } of settingsOf(call, isOrderOnly, study)) {
    const { pages, error } = await study.prober.observe(withParameter(route, parameter, escapeTemplate(value)), input);
    const rows = error ? undefined : rowsFrom(step, pages, input);
    if (!rows) continue;
    const left = compareListings({ rows, hasMore: rows.length >= pageSize, fields }, expected);
    if (left && (isOrderOnly || !left.isOrderOnly)) continue;
    const url = new URL(call.url);
    url.searchParams.set(parameter.name, value);
    return { ...call, url: url.href };
  }
  return undefined;
}
