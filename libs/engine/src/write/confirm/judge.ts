import type { Page } from '#recipes';
import { jsonOf } from '../../runtime/json-of.js';
import { shownAddress, withoutFragment } from '../../net/addresses.js';
import { judgeJson, judgeText, judgeXml, redirectIn, wordsIn } from './data.js';
import { complaintOn, judgePage } from './pages.js';
import { type Attempt, type Finding, rejected, unknown, written } from './types.js';

function isXml({ text, headers }: Page): boolean {
  return !/html/i.test(headers['content-type'] ?? '') && /^\s*<\?xml/.test(text);
}

function isMarkup(page: Page): boolean {
  return page.text.trimStart().startsWith('<') && !isXml(page);
}

function judgeRefusal(answer: Page, attempt: Attempt): Finding {
  const { status, text } = answer;
  const message = isMarkup(answer) ? complaintOn(answer, attempt) : (wordsIn(jsonOf(answer)) ?? text);
  // A server may fail, or a proxy give up, after the change was made.
  if (status >= 500 || status === 408 || status === 499) return unknown(`it answered ${status}`, { message });
  return rejected(`it answered ${status}`, {
    message,
    isSignedOut: status === 401,
    isMissing: [404, 410].includes(status),
  });
}

async function judgeRedirect(address: string, attempt: Attempt): Promise<Finding> {
  const page = await attempt.read(address);
  if (!page || page.status >= 300) return unknown(`it went on to ${shownAddress(address)}, which could not be read`);
  if (!isMarkup(page)) return judgeContent(page, attempt);
  return judgePage(page, withoutFragment(page.url) === withoutFragment(address) ? 1 : 2, attempt);
}

function judgeContent(page: Page, attempt: Attempt): Promise<Finding> | Finding {
  const json = jsonOf(page);
  if (json !== undefined) return judgeJson(json, page, attempt);
  if (isXml(page)) return judgeXml(page, attempt);
  return isMarkup(page) ? judgePage(page, 0, attempt) : judgeText(page.text, page, attempt.values);
}

/** Whether the site made the change, by its answer. `location` is where that redirects to. */
export async function judgeAnswer(answer: Page, location: string | undefined, attempt: Attempt): Promise<Finding> {
  const { status } = answer;
  if (status >= 400) return judgeRefusal(answer, attempt);
  // Some sites answer so after making the change, so the request is not sent again.
  if (status === 307 || status === 308) return unknown(`it answered ${status}, which asks to send the request again`);
  if (location !== undefined) return judgeRedirect(location, attempt);
  if (status >= 300) return unknown(`it answered ${status}`);

  const finding = await judgeContent(answer, attempt);
  const next = answer.headers['hx-redirect'] ?? redirectIn(jsonOf(answer));
  if (finding.outcome === 'written' && next !== undefined && URL.canParse(next, answer.url)) {
    return judgeRedirect(new URL(next, answer.url).href, attempt);
  }
  const isCreated = status === 201 && finding.outcome !== 'written' && !finding.isUnfinished;
  return isCreated ? written('the site answered 201', { page: answer }) : finding;
}
