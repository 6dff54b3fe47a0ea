import type { HttpRequest } from './redirects.js';
import { isCommandAddress } from './safety.js';
import { LONGEST_NOTICE_PAGE, type Wording, wordingOf } from './wording.js';

export interface LoggedAnswer extends Wording {
  request: HttpRequest;
  site: string;
  /** Its cookies are then left out, since the site may have renewed them by the time it is sent again. */
  hadSession: boolean;
}

const MAX_ANSWERS = 400;

/** What one stage of a build was answered with status 200, to requests that may be sent again. */
export class AnswerLog {
  readonly answers: LoggedAnswer[] = [];

  note(request: HttpRequest, text: string, { site, session }: { site: string; session?: object }): void {
    const hadSession = session !== undefined;
    if (this.answers.length >= MAX_ANSWERS || text === '' || isCommandAddress(request.url, [])) return;
    const isPassing = (name: string): boolean => name.startsWith('if-') || (hadSession && name === 'cookie');
    const headers = Object.fromEntries(Object.entries(request.headers).filter(([name]) => !isPassing(name)));
    this.answers.push({
      ...wordingOf(text.slice(0, LONGEST_NOTICE_PAGE)),
      request: { ...request, headers },
      site,
      hadSession,
    });
  }
}
