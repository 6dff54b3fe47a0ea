import type { HttpRequest } from './redirects.js';
import { isCommandAddress } from './safety.js';
import { LONGEST_NOTICE_PAGE, type Wording, wordingOf } from './wording.js';

export interface LoggedAnswer extends Wording {
  request: HttpRequest;
}

const MAX_ANSWERS = 400;

/** What one stage of a build was answered with status 200, to requests that may be sent again. */
export class AnswerLog {
  readonly answers: LoggedAnswer[] = [];

  note(request: HttpRequest, text: string): void {
    if (this.answers.length >= MAX_ANSWERS || text === '' || isCommandAddress(request.url, [])) return;
    const headers = Object.fromEntries(Object.entries(request.headers).filter(([name]) => !name.startsWith('if-')));
    this.answers.push({ ...wordingOf(text.slice(0, LONGEST_NOTICE_PAGE)), request: { ...request, headers } });
  }
}
