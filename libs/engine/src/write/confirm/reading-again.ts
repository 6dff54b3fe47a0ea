import type { Page } from '#recipes';
import { withWord } from '../../lexicon/match.js';
import { UNCHANGED } from '../../lexicon/outcomes.js';
import { looksSignedOut } from '../../page/sign-in-signs.js';
import { isSamePlace, knownPages } from './addresses.js';
import { Comparison } from './comparison.js';
import { asksToGoOn } from './further-step.js';
import { type Attempt, type Finding, written } from './types.js';

/** The form had all the values before the write, and the site objected to nothing but that. */
function setsNothingNew({ earlier }: Comparison, { isSilent, message }: Finding): boolean {
  const hadAll = earlier !== undefined && earlier.held.size > 0 && [...earlier.held.values()].every(Boolean);
  return hadAll && (isSilent === true || withWord(UNCHANGED).test(message ?? ''));
}

/** What a page that was read before the write now shows of it. */
function evidenceOn(known: Page, page: Page, finding: Finding, attempt: Attempt): string | undefined {
  const isForm = known === attempt.formPage;
  const mayBeGone = isForm && attempt.isDestructive && finding.isSilent && finding.page?.url !== page.url;
  if (mayBeGone && [404, 410].includes(page.status)) return "the record's page is gone";
  if (page.status !== 200 || !isSamePlace(known.url, page.url)) return undefined;
  if (attempt.hasSession && looksSignedOut(page) && !looksSignedOut(known)) return undefined;
  const seen = new Comparison(page, attempt);
  if (seen.said('error') ?? seen.said('doubt') ?? asksToGoOn(seen, true)) return undefined;
  if (isForm && seen.holdsAll && setsNothingNew(seen, finding)) return 'the form had these values, and still has them';
  if (finding.outcome === 'rejected') return undefined;

  // A site keeps a refused or unconfirmed input in its form too, to be sent again.
  const mayBeDraft = finding.isUnfinished === true || (finding.page?.status === 200 && !finding.isSilent);
  const wasEcho = finding.page?.url === attempt.url && new Comparison(finding.page, attempt).holdsNewValue;
  if (isForm && seen.holdsNewValue) {
    return seen.holdsAll && !mayBeDraft && !(wasEcho && seen.earlier?.isBlank)
      ? 'the form now has the new values'
      : undefined;
  }
  return seen.showsChange ? 'the page shows the change when it is read again' : undefined;
}

/**
 * When the answer was lost or does not tell, the pages that were read before the write may show the change. Their
 * silence proves nothing. Each must show it twice, since a site shows a refused input once.
 */
export async function judgeByReadingAgain(finding: Finding, attempt: Attempt): Promise<Finding | undefined> {
  if (finding.outcome === 'rejected' && !withWord(UNCHANGED).test(finding.message ?? '')) return undefined;
  for (const known of knownPages(attempt)) {
    const first = await attempt.read(known.url);
    const second = first && evidenceOn(known, first, finding, attempt) ? await attempt.read(known.url) : undefined;
    const evidence = second && evidenceOn(known, second, finding, attempt);
    // The page that only looked like a further step is the record's own.
    if (evidence) return written(evidence, { page: finding.isUnfinished ? finding.page : second });
  }
  return undefined;
}
