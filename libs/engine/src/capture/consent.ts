import { CONSENT_GRANTS, CONSENT_REFUSALS, CONSENT_TOPICS } from '../lexicon/consent.js';
import { containing, exactly } from '../lexicon/match.js';
import type { Moment } from './types.js';

const ANSWERS = exactly(CONSENT_REFUSALS, CONSENT_GRANTS);

/** Where a capture answered a consent form that stood in place of the page, and so has to be answered in every session. */
export function consentWallIn(moments: Moment[]): number | undefined {
  const at = moments.findIndex(
    ({ action, control, exchanges }, index) =>
      index > 0 &&
      action.op === 'click' &&
      ANSWERS.test(control?.text ?? '') &&
      containing(CONSENT_TOPICS).test(moments[index - 1]!.html) &&
      exchanges.some(({ kind }) => kind === 'document') &&
      moments[index]!.url !== moments[index - 1]!.url,
  );
  return at < 0 ? undefined : at;
}
