import { percentDecoded, type Page } from '#recipes';
import { anyOf, withWord } from '../../lexicon/match.js';
import { ASKING_HEADINGS, FAILURE_ADDRESSES } from '../../lexicon/outcomes.js';
import { spelled } from '../../net/safety.js';
import { looksSignedOut } from '../../page/sign-in-signs.js';
import { withoutFragment } from '../../net/addresses.js';
import { isNewRecordAddress, leadsBackToWrite } from './addresses.js';
import { toneOf } from './tone.js';
import { type Attempt, type Finding, rejected, unknown, written } from './types.js';
import { type Notice, type View, viewOf } from './view.js';

/** A page that came after the write, beside the one that had the form. */
class Comparison {
  readonly view: View;
  readonly earlier?: View;
  private readonly news: Notice[];

  constructor(
    readonly page: Page,
    readonly attempt: Attempt,
  ) {
    this.view = viewOf(page, attempt);
    this.earlier = attempt.formPage && viewOf(attempt.formPage, attempt);
    const old = new Set(this.earlier?.notices.map(({ text }) => text));
    this.news = this.view.notices.filter(({ text }) => !old.has(text));
  }

  /** The new notices of a kind, as one text. */
  said(kind: Notice['kind']): string | undefined {
    return (
      [...new Set(this.news.flatMap((notice) => (notice.kind === kind ? notice.text : [])))].join(' ') || undefined
    );
  }

  get isAtForm(): boolean {
    const { formPage, fields } = this.attempt;
    const isSameAddress = formPage !== undefined && withoutFragment(formPage.url) === withoutFragment(this.page.url);
    return fields.length > 0 ? this.view.hasForm : isSameAddress;
  }

  /** The input's longest text is shown more often than before, or for a deletion less often. */
  get showsChange(): boolean {
    const { view, earlier, attempt } = this;
    const gains = view.counts.map((count, at) => count - (earlier?.counts[at] ?? 0));
    if (attempt.isDestructive) return gains.some((gain) => gain < 0) && gains.every((gain) => gain <= 0);
    const isNew = (text: string): boolean => !earlier?.mentions.includes(text);
    const isComplaint = (text: string): boolean => isNew(text) && this.soundsBad(text);
    return gains.some((gain) => gain > 0) && !view.mentions.some(isComplaint);
  }

  get hasBadHeading(): boolean {
    return this.view.headings !== this.earlier?.headings && this.soundsBad(this.view.headings);
  }

  get hasGoodHeading(): boolean {
    return this.view.headings !== this.earlier?.headings && toneOf(this.view.headings, this.attempt.values) === 'good';
  }

  get isSignIn(): boolean {
    const hadNone = !this.earlier?.asksForPassword;
    return hadNone && this.view.asksForPassword && !this.isAtForm && looksSignedOut(this.page);
  }

  private soundsBad(text: string): boolean {
    return ['bad', 'mixed'].includes(toneOf(text, this.attempt.values));
  }
}

/** A refused input is shown once; a stored one stays. */
async function judgeHeldValues({ page, attempt }: Comparison): Promise<Finding> {
  const again = await attempt.read(page.url);
  return again && viewOf(again, attempt).holdsValues
    ? written('the form now has the new values', { page })
    : unknown('the site showed the form again, and said nothing', { page });
}

/** The form is there again. Without a redirect, its values are only an echo of the request. */
async function judgeFormAgain(seen: Comparison, wasRedirected: boolean): Promise<Finding> {
  const { page, view, earlier } = seen;
  const [error, success, doubt] = [seen.said('error'), seen.said('success'), seen.said('doubt')];
  const isEcho = view.holdsValues && !wasRedirected;
  if (error && !success && (isEcho || !seen.showsChange)) {
    return rejected('it showed the form again with an error', { page, message: error });
  }
  if (error ?? doubt) return unknown('the site gave mixed signs', { page, message: error ?? doubt });
  if (success) return written('the site said so', { page, message: success });
  if (seen.showsChange && !view.holdsValues) return written('the page shows the change', { page });
  if (wasRedirected && view.holdsValues && !earlier?.holdsValues) return judgeHeldValues(seen);
  return unknown('the site showed the form again, and said nothing', { page });
}

async function judgeElsewhere(seen: Comparison): Promise<Finding> {
  const { page, view, attempt } = seen;
  const { pathname, search } = new URL(page.url);
  const success = seen.said('success');
  const isShown = !attempt.isDestructive && view.counts.some((count) => count > 0);
  const complaint = seen.said('error') ?? seen.said('doubt');
  if (complaint) {
    // A message about this write is gone when the page is read again; a part of the page that looks like one stays.
    const again = await attempt.read(page.url);
    const later = again && new Comparison(again, attempt);
    const isStanding = (later?.said('error') ?? later?.said('doubt')) === complaint;
    if (later && !isStanding && seen.said('error') && !success && !isShown) {
      return rejected('it answered with an error', { page, message: complaint });
    }
    if (!isStanding || !(success ?? isShown)) return unknown('the site gave mixed signs', { page, message: complaint });
  }
  if (success) return written('the site said so', { page, message: success });
  const address = attempt.values.reduce((rest, value) => rest.replaceAll(value, ''), percentDecoded(pathname + search));
  if (seen.hasBadHeading || (withWord(FAILURE_ADDRESSES).test(spelled(address)) && !seen.hasGoodHeading)) {
    return unknown('the site went on to a page that may tell of a failure', { page, message: view.headings });
  }
  if (isShown) return written('the site went on to a page that shows it', { page });
  if (view.holdsValues) return judgeHeldValues(seen);
  const isStranger = attempt.hasSession && looksSignedOut(page);
  if ((address === '/' || isStranger) && !seen.hasGoodHeading)
    return unknown('the site went to its front page', { page });
  if (seen.hasGoodHeading) return written('the site said so', { page, message: view.headings });
  if (attempt.isDestructive ? seen.showsChange : isNewRecordAddress(page, attempt)) {
    const what = attempt.isDestructive ? 'a page that no longer shows it' : "a new record's page";
    return written(`the site went on to ${what}`, { page });
  }
  // A site that refuses in silence goes on to an ordinary page too.
  return unknown('the site went on to a page that shows no sign of the change', { page });
}

function judgeDirectAnswer(seen: Comparison): Finding {
  const { page, view, attempt } = seen;
  const [error, success, doubt] = [seen.said('error'), seen.said('success'), seen.said('doubt')];
  if (error && !success && !seen.showsChange && !seen.hasGoodHeading)
    return rejected('it answered with an error', { page, message: error });
  if (error ?? doubt) return unknown('the site gave mixed signs', { page, message: error ?? doubt });
  if (success ?? seen.hasGoodHeading) return written('the site said so', { page, message: success ?? view.headings });
  // A page that shows the input and has a button may be asking whether to go ahead.
  const mayAsk = /<form\b/i.test(page.text) && new RegExp(`\\b(${anyOf(ASKING_HEADINGS)})`, 'i').test(view.headings);
  if (seen.showsChange && !attempt.isDestructive && !seen.hasBadHeading && !mayAsk) {
    return written('the answer shows it', { page });
  }
  return unknown("the site's answer does not say", { page, message: view.headings || undefined });
}

/** Judges the page that the write led to, after this many redirects. */
export function judgePage(page: Page, redirects: number, attempt: Attempt): Promise<Finding> | Finding {
  const seen = new Comparison(page, attempt);
  if (seen.isSignIn && !seen.said('success')) {
    // Signing up ends on a sign-in page too, as do a write that ends the session and a record for members only.
    const wasStopped = redirects === 0 || (redirects === 1 && leadsBackToWrite(page, attempt));
    const isRefusal = wasStopped && attempt.hasSession && !attempt.mayEndSession;
    return (isRefusal ? rejected : unknown)('it asked to sign in', { page, isSignedOut: true });
  }
  // A record's own page may have a form like the one that made it.
  const hasMoved = redirects > 0 && new URL(page.url).pathname !== new URL(attempt.formPage?.url ?? page.url).pathname;
  if (seen.isAtForm && !hasMoved) return judgeFormAgain(seen, redirects > 0);
  return redirects > 0 ? judgeElsewhere(seen) : judgeDirectAnswer(seen);
}

/** When the answer was lost or says nothing, the form's page may show the change. Its silence proves nothing. */
export async function judgeByReadingAgain(attempt: Attempt): Promise<Finding | undefined> {
  const page = attempt.formPage && (await attempt.read(attempt.formPage.url));
  if (!page || page.status !== 200) return undefined;
  const seen = new Comparison(page, attempt);
  const isShown = seen.isAtForm && seen.showsChange && !seen.said('error') && !seen.said('doubt');
  return isShown ? written('the page shows the change when it is read again', { page }) : undefined;
}

/** The site's words on an error page. */
export function complaintOn(page: Page, attempt: Attempt): string | undefined {
  const seen = new Comparison(page, attempt);
  return seen.said('error') ?? (seen.view.headings || undefined);
}
