import type { Target } from '#recipes';
import {
  ACKNOWLEDGEMENTS,
  CLOSING_SIGNS,
  CONSENT_GRANTS,
  CONSENT_REFUSALS,
  CONSENT_SETTINGS,
  CONSENT_TOPICS,
  COOKIE_TOPICS,
  DISMISSALS,
} from '../../lexicon/consent.js';
import { containing, exactly, withWord } from '../../lexicon/match.js';
import { spelled } from '../../net/safety.js';
import type { NoticeWords } from './page-scripts.js';

export const CONSENT_TOPIC = containing(CONSENT_TOPICS, COOKIE_TOPICS);

export const NOTICE_WORDS: NoticeWords = {
  topics: CONSENT_TOPIC.source,
  cookies: containing(COOKIE_TOPICS).source,
  refusals: exactly(CONSENT_REFUSALS).source,
  grants: exactly(CONSENT_GRANTS).source,
  settings: exactly(CONSENT_SETTINGS).source,
};

const ANSWER = exactly(CONSENT_REFUSALS, CONSENT_GRANTS);
const ANY_CAPTION = exactly(
  CONSENT_REFUSALS,
  CONSENT_GRANTS,
  CONSENT_SETTINGS,
  ACKNOWLEDGEMENTS,
  DISMISSALS,
  CLOSING_SIGNS,
);
const ANY_WORD = withWord(CONSENT_REFUSALS, CONSENT_GRANTS, DISMISSALS);

function captionsIn(target: Target): string[] {
  return target
    .flat()
    .flatMap((selector) => /^(?:aria|text)\/(.+?)[.!]?(\[role=.*)?$/s.exec(selector)?.[1]?.trim() ?? []);
}

export function namesAnswer(target: Target): boolean {
  return captionsIn(target).some((caption) => ANSWER.test(caption));
}

export function namesSettings(target: Target): boolean {
  return captionsIn(target).some((caption) => exactly(CONSENT_SETTINGS).test(caption));
}

/** By its caption, or else by the names in its selectors, it may be a part of a banner or dialog that not every visit has. */
export function mayBeInNotice(target: Target): boolean {
  if (captionsIn(target).some((caption) => ANY_CAPTION.test(caption))) return true;
  const names = target.flat().filter((selector) => !/^(aria|text)\/|href/.test(selector));
  return names.some((selector) => CONSENT_TOPIC.test(selector) || ANY_WORD.test(spelled(selector)));
}

/** The control, in a dialog or banner with this text, does no more than send that away. */
export function dismisses(caption: string, layerText: string): boolean {
  return CONSENT_TOPIC.test(layerText) || exactly(DISMISSALS, CLOSING_SIGNS).test(caption);
}
