import pLimit from 'p-limit';
import { SESSION_SECRETS } from '../../lexicon/credentials.js';
import { containing } from '../../lexicon/match.js';
import { covers } from './cookies.js';
import { isRedirect } from '../redirects.js';
import { storedTokens } from './stored-tokens.js';
import type { Session, SessionCookie } from '../types.js';

/** A cookie whose end has moved by less is not worth saving again. */
const NOTABLE_EXTENSION_SECONDS = 60;
const MAX_COOKIES = 300;

const known = new WeakMap<Session, RollingSession>();

export function cookieId({ domain, path, name }: SessionCookie): string {
  return `${domain} ${path} ${name}`;
}

/** Other cookies hold a preference or the last search, which one call must not hand to the next. */
function mayBeCredential({ name, value, httpOnly }: SessionCookie): boolean {
  return httpOnly || containing(SESSION_SECRETS).test(name) || /^(?=.*\d)(?=.*[a-z])[\w.~+/=-]{20,}$/i.test(value);
}

function hasEnded({ expires }: SessionCookie): boolean {
  return expires >= 0 && expires * 1000 <= Date.now();
}

/** Keeps a session up with a site that replaces its cookies or tokens as they are used. The session stays the same object. */
export class RollingSession {
  /** Told of each change. */
  onRenewed?: () => void;
  /** How often it was used while another call or request was using it. */
  overlaps = 0;
  /** Set once an overlap has ended in `signed_out`: the site may take each value only once. */
  takesTurns = false;
  private readonly running = { call: new Set<Promise<unknown>>(), request: new Set<Promise<unknown>>() };
  private readonly lines = { call: pLimit(1), request: pLimit(1) };

  private constructor(private readonly session: Session) {}

  static of(session: Session): RollingSession {
    if (!known.has(session)) known.set(session, new RollingSession(session));
    return known.get(session)!;
  }

  use<T>(kind: 'call' | 'request', work: () => Promise<T>): Promise<T> {
    const running = this.running[kind];
    if (this.takesTurns) return this.lines[kind](() => Promise.allSettled(running).then(() => work()));
    if (running.size > 0) this.overlaps++;
    const started: Promise<T> = work().finally(() => running.delete(started));
    running.add(started);
    return started;
  }

  /**
   * Takes the cookies of one answer, if they renew one that the session has. A refusal's are a stranger's, and
   * so may a redirect's be, if the `Cookie` header that was `sent` has been overtaken.
   */
  takeCookies(received: readonly SessionCookie[], status: number, sent = ''): void {
    if (status === 401 || status === 403 || received.length === 0) return;
    const held = new Map(this.session.cookies.map((cookie) => [cookieId(cookie), cookie]));
    // A copied `Cookie` header does not say which domain and path its cookies have.
    const before = (cookie: SessionCookie): SessionCookie | undefined =>
      held.get(cookieId(cookie)) ??
      this.session.cookies.find(
        ({ name, domain, path }) => name === cookie.name && path === '/' && covers(cookie.domain, domain),
      );
    const credentials = received.filter(mayBeCredential);
    const renews = (cookie: SessionCookie): boolean => {
      const old = before(cookie);
      if (!old || hasEnded(cookie) || cookie.value === '') return false;
      if (isRedirect(status) && !sent.includes(old.value)) return false;
      return (
        old.value !== cookie.value || (old.expires >= 0 && cookie.expires > old.expires + NOTABLE_EXTENSION_SECONDS)
      );
    };
    if (!credentials.some(renews)) return;
    for (const cookie of credentials) {
      const old = before(cookie);
      if (old?.path === cookie.path) held.delete(cookieId(old));
      // A new one beside it may be a further part of a long value.
      if (!hasEnded(cookie) && (old ?? (cookie.httpOnly && held.size < MAX_COOKIES)))
        held.set(cookieId(cookie), cookie);
    }
    this.renew({ cookies: [...held.values()] });
  }

  /** Takes the tokens that a page has replaced in its storage, and nothing else that it has stored. */
  takeTokens(before: Record<string, string>, now: Record<string, string>): void {
    const fresh = storedTokens(now);
    const held = storedTokens(this.session.values);
    const swaps = [...storedTokens(before)].flatMap(([name, old]): [string, string][] =>
      held.has(name) && (fresh.get(name) ?? old) !== old ? [[held.get(name)!, fresh.get(name)!]] : [],
    );
    if (swaps.length === 0) return;
    const swapped = (text: string): string => swaps.reduce((rest, [old, next]) => rest.replaceAll(old, next), text);
    const entries = Object.entries(this.session.values).map(([name, text]) => [name, swapped(text)] as const);
    this.renew({ values: Object.fromEntries(entries) });
  }

  private renew(changes: Partial<Session>): void {
    // It must grow even if another machine's clock is ahead.
    const renewedAt = Math.max(Date.now(), (this.session.renewedAt ?? 0) + 1);
    Object.assign(this.session, changes, { renewedAt });
    this.onRenewed?.();
  }
}
