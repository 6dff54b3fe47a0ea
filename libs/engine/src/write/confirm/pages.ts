import { percentDecoded, type Page } from '#recipes';
import { withWord } from '../../lexicon/match.js';
import { FAILURE_ADDRESSES } from '../../lexicon/outcomes.js';
import { spelled } from '../../net/safety.js';
import { looksSignedOut } from '../../page/sign-in-signs.js';
import { isInCollection, isNewRecordAddress, leadsBackToWrite } from './addresses.js';
import { Comparison } from './comparison.js';
import { asksToGoOn } from './further-step.js';
import { type Attempt, type Finding, rejected, silent, unfinished, unknown, written } from './types.js';

/** A refused input is shown once; a stored one stays. */
async function keepsShowing(seen: Comparison): Promise<boolean> {
  return seen.showsChange && ((await seen.again())?.showsChange ?? false);
}

/** The form is there again. Without a redirect, whatever the page shows may be an echo of the request. */
async function judgeFormAgain(seen: Comparison, wasRedirected: boolean): Promise<Finding> {
  const { page } = seen;
  const [error, success, doubt] = [seen.said('error'), seen.said('success'), seen.said('doubt')];
  if (error && !success && ((seen.holdsNewValue && !wasRedirected) || !seen.showsChange)) {
    return rejected('it showed the form again with an error', { page, message: error });
  }
  if (error ?? doubt) return unknown('the site gave mixed signs', { page, message: error ?? doubt });
  if (success) return written('the site said so', { page, message: success });
  if (wasRedirected && !seen.holdsNewValue && (await keepsShowing(seen))) {
    return written('the page shows the change', { page });
  }
  // A form that was empty, and keeps what it was given, may only be keeping a draft.
  const isStored = wasRedirected && seen.holdsNewValue && seen.holdsAll && (await seen.again())?.holdsAll;
  return isStored
    ? written('the form now has the new values', { page })
    : silent('the site showed the form again, and said nothing', { page });
}

async function judgeElsewhere(seen: Comparison): Promise<Finding> {
  const { page, view, attempt } = seen;
  const { pathname, search } = new URL(page.url);
  const success = seen.said('success');
  const complaint = seen.said('error') ?? seen.said('doubt');
  if (complaint) {
    // A message about this write is gone when the page is read again; a part of the page that looks like one stays.
    const later = await seen.again();
    const isStanding = (later?.said('error') ?? later?.said('doubt')) === complaint;
    if (later && !isStanding && seen.said('error') && !success && !later.showsChange) {
      return rejected('it answered with an error', { page, message: complaint });
    }
    if (!isStanding || !(success ?? seen.showsChange))
      return unknown('the site gave mixed signs', { page, message: complaint });
  }
  if (success) return written('the site said so', { page, message: success });
  const address = attempt.values.reduce((rest, value) => rest.replaceAll(value, ''), percentDecoded(pathname + search));
  if (seen.hasBadHeading || (withWord(FAILURE_ADDRESSES).test(spelled(address)) && !seen.hasGoodHeading)) {
    return unknown('the site went on to a page that may tell of a failure', { page, message: view.headings });
  }
  if (await keepsShowing(seen)) {
    const what = attempt.isDestructive ? 'no longer shows it' : 'shows it';
    return written(`the site went on to a page that ${what}`, { page });
  }
  if (seen.hasGoodHeading) return written('the site said so', { page, message: view.headings });
  if (attempt.hasSession && looksSignedOut(page)) return unknown("the site went on to a stranger's view", { page });
  const mayBeRecord = !attempt.isDestructive && !seen.showsChange && isNewRecordAddress(page, attempt);
  if (mayBeRecord && (isInCollection(page, attempt) || view.counts.length === 0 || seen.showsInput)) {
    return written("the site went on to a new record's page", { page });
  }
  // A site that refuses in silence goes on to an ordinary page too.
  return silent('the site went on to a page that shows no sign of the change', { page });
}

/** That it shows the input proves nothing: it was made from the request. */
function judgeDirectAnswer(seen: Comparison): Finding {
  const { page, view } = seen;
  const [error, success, doubt] = [seen.said('error'), seen.said('success'), seen.said('doubt')];
  if (error && !success && !seen.showsChange && !seen.hasGoodHeading)
    return rejected('it answered with an error', { page, message: error });
  if (error ?? doubt) return unknown('the site gave mixed signs', { page, message: error ?? doubt });
  if (success ?? seen.hasGoodHeading) return written('the site said so', { page, message: success ?? view.headings });
  const details = { page, message: view.headings || undefined };
  return (seen.hasBadHeading ? unknown : silent)("the site's answer does not say", details);
}

/** Judges the page that the write led to, after this many redirects. */
export async function judgePage(page: Page, redirects: number, attempt: Attempt): Promise<Finding> {
  const seen = new Comparison(page, attempt);
  if (seen.isSignIn && !seen.said('success')) {
    // Signing up ends on a sign-in page too, as do a write that ends the session and a record for members only.
    const wasStopped = redirects === 0 || (redirects === 1 && leadsBackToWrite(page, attempt));
    const isRefusal = wasStopped && attempt.hasSession && !attempt.mayEndSession;
    return (isRefusal ? rejected : unknown)('it asked to sign in', { page, isSignedOut: true });
  }
  // A record's own page may have a form like the one that made it.
  const hasMoved = redirects > 0 && new URL(page.url).pathname !== new URL(attempt.formPage?.url ?? page.url).pathname;
  const finding =
    seen.isAtForm && !hasMoved
      ? await judgeFormAgain(seen, redirects > 0)
      : await (redirects > 0 ? judgeElsewhere(seen) : judgeDirectAnswer(seen));
  const isOpen = finding.outcome !== 'rejected' && !seen.isSignIn && asksToGoOn(seen, redirects > 0);
  return isOpen ? unfinished({ page, message: finding.message ?? seen.view.headings }) : finding;
}

/** The site's words on an error page. */
export function complaintOn(page: Page, attempt: Attempt): string | undefined {
  const seen = new Comparison(page, attempt);
  return seen.said('error') ?? (seen.view.headings || undefined);
}
