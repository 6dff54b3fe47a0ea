import { queryOf } from '#recipes';
import type { LoggedAnswer } from '../net/answer-log.js';
import { phrasesBeyond } from '../net/wording.js';
import { unique } from '../values/text.js';

/** A notice says no more than so many things of its own. */
export const LONGEST_NOTICE = 12;
const SHARED_BY = 3;
const MOST = { inAll: 4, ofAKind: 2 };

function requestKey({ request: { method, url, body } }: LoggedAnswer): string {
  return `${method} ${url.href} ${body}`;
}

export function endpointKey({ request: { method, url } }: LoggedAnswer): string {
  return `${method} ${url.origin}${url.pathname} ${[...queryOf(url).keys()].join()}`;
}

const wordingKey = ({ phrases }: LoggedAnswer): string => [...phrases].join('\n');

function groups(answers: LoggedAnswer[], keyOf: (answer: LoggedAnswer) => string): LoggedAnswer[][] {
  const found = new Map<string, LoggedAnswer[]>();
  for (const answer of answers) found.set(keyOf(answer), [...(found.get(keyOf(answer)) ?? []), answer]);
  return [...found.values()];
}

/** It lacks what the other has, and says a little in its place. */
function standsIn(answer: LoggedAnswer, other: LoggedAnswer): boolean {
  const own = answer.size < other.size ? phrasesBeyond(answer, other).length : 0;
  return own > 0 && own <= LONGEST_NOTICE;
}

/**
 * The answers that may be a notice: those to a request that had a fuller one at another time, those that many requests
 * share, and after a failure any. An ordinary stage has one at most.
 */
export function suspectsAmong(
  answers: LoggedAnswer[],
  { hasFailed, isSignedIn }: { hasFailed: boolean; isSignedIn: boolean },
): LoggedAnswer[] {
  const fullest = answers.reduce((a, b) => (b.size > a.size ? b : a), answers[0]!);
  const changed = groups(answers, requestKey).flatMap((same) =>
    same.filter((answer) => same.some((other) => standsIn(answer, other))),
  );
  // A search that is sent again could stay in the login's session.
  const shared = (isSignedIn ? [] : groups(answers, wordingKey)).flatMap((same) =>
    unique(same, requestKey).length >= SHARED_BY && standsIn(same[0]!, fullest) ? same[0]! : [],
  );
  const barest = (some: LoggedAnswer[], count: number): LoggedAnswer[] =>
    unique(some, wordingKey)
      .sort((a, b) => a.size - b.size)
      .slice(0, count);
  const last = hasFailed ? [...answers.slice(-1), ...barest(answers, MOST.ofAKind)] : [];
  return unique([...barest(changed, MOST.ofAKind), ...barest(shared, 1), ...last], wordingKey).slice(0, MOST.inAll);
}
