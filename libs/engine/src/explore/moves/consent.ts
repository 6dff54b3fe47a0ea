import { formOf, selectAll, textOf } from '#recipes';
import { endpointOf, type OutgoingRequest } from '../../browser/write-rules.js';
import { CONSENT_REFUSALS, CONSENT_TOPICS } from '../../lexicon/consent.js';
import { containing, exactly } from '../../lexicon/match.js';
import { addressOf, lineage } from '../../page/dom.js';
import { captionOf } from '../../page/screen.js';
import type { Move, Outlook } from '../types.js';

const BUTTONS = 'button, input[type="submit"], a, [role="button"]';
/** A notice is short. A list whose rows can be rejected is not, even if its footer speaks of cookies. */
const LONGEST_NOTICE = 2500;

/** Answers a request for consent with the least that it offers. Nothing else in such a notice is ever clicked. */
export function consentMoves({ screen }: Outlook): Move[] {
  const { page } = screen;
  const refusals = screen.visible(BUTTONS).filter((button) => exactly(CONSENT_REFUSALS).test(captionOf(button)));
  return refusals.slice(0, 1).flatMap((button): Move[] => {
    const notice = lineage(button)
      .slice(1, 5)
      .find((holder) => selectAll('p', holder).some((text) => containing(CONSENT_TOPICS).test(textOf(text))));
    if (!notice || textOf(notice).length > LONGEST_NOTICE || selectAll('table, footer', notice).length > 0) return [];
    const form = formOf(button, page.html);
    const action = form?.attribs.action ?? '';
    const target = form && URL.canParse(action, page.url) ? page.resolve(action) : addressOf(button, page);
    const isVouched = ({ url }: OutgoingRequest): boolean =>
      endpointOf(url) === (target && endpointOf(target.href)) || containing(CONSENT_TOPICS).test(new URL(url).pathname);
    // A banner is in nobody's way, and is answered only if nothing else leads on.
    const isWall = target !== undefined && screen.visible('select, input[type="text"], table').length === 0;
    return [
      {
        key: `${page.url} consent`,
        about: `the least consent, "${captionOf(button)}"`,
        gestures: [{ op: 'click', element: button }],
        promise: isWall ? 50 : 12,
        marks: [],
        permit: { isVouched },
      },
    ];
  });
}
