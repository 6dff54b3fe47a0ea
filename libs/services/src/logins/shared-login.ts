import { setTimeout as sleep } from 'node:timers/promises';
import { BehaviorSubject } from 'rxjs';
import { untilAborted, withDeadline } from '#engine/net/cancellation';
import { RollingSession } from '#engine/net/credentials/rolling-session';
import type { Session, SessionSource } from '#engine/net/types';
import { ToolError } from '#recipes';
import { coalesce } from '../database/coalesce.js';
import { LOGIN_IS_GONE } from '../domain/health.js';
import type { OpenedLogin } from '../domain/login.js';
import type { LoginRepository } from '../access/login.repository.js';
import { pausedError, type Renewals, stoppedError } from './renewals.js';

/** Includes the wait for a code. */
export const SIGN_IN_LIMIT_MS = 9 * 60_000;

/** Time for another process to save a cookie that it has just been given. */
const SAVING_MS = 150;

/** Who needs the session. */
export interface SessionUser {
  signal: AbortSignal;
  /** A job asks for a code itself. */
  jobId?: string;
  /** Called when the sign-in waits for an answer to another job. It may throw to stop waiting. */
  onHeldUp(jobId: string): void;
}

/** One login in this process: its session in memory, and one renewal for all who need it. */
export class SharedLogin {
  readonly reload = coalesce(() => this.load());

  /** Without credentials, which are read only to sign in. Null once the login is deleted. */
  private known?: OpenedLogin | null;
  private readonly asking = new BehaviorSubject<string | undefined>(undefined);
  private renewing?: Promise<void>;
  private readonly save = coalesce(() => this.store());
  private saving?: Promise<void>;
  /** The `renewedAt` of the latest cookies or tokens that came from another process. */
  private adoptedAt = 0;

  constructor(
    readonly id: string,
    private readonly logins: LoginRepository,
    private readonly renewals: Renewals,
    private readonly closing: AbortSignal,
  ) {}

  get session(): Session | undefined {
    return this.known?.session;
  }

  async read(): Promise<OpenedLogin | undefined> {
    if (this.known === undefined) await this.reload();
    return this.known ?? undefined;
  }

  /** Makes the next use read it again. */
  forget(): void {
    this.known = undefined;
  }

  sourceFor(user: SessionUser): SessionSource {
    return {
      current: () => this.sessionOtherThan(undefined, user),
      renew: (stale) => this.sessionOtherThan(stale, user),
      catchUp: (since) => this.catchUp(since),
    };
  }

  /** Signs in now, even if the login has a session or has stopped. */
  async signIn(jobId: string): Promise<void> {
    await (this.renewing ??= this.renew(undefined, jobId));
  }

  /** The site has accepted the session. That is the only test of an imported one. */
  confirm(session: Session | undefined): void {
    const { known } = this;
    if (!known || known.session !== session || known.status === 'working') return;
    if (known.kind === 'password' && known.status === 'stopped') return;
    this.known = { ...known, status: 'working' };
    this.logins.noteWorking(known).catch(() => undefined);
  }

  async whenIdle(): Promise<void> {
    await this.renewing?.catch(() => undefined);
    await this.saving;
  }

  private async catchUp(since: number): Promise<boolean> {
    await sleep(SAVING_MS);
    await this.reload().catch(() => undefined);
    return this.adoptedAt > since;
  }

  /** Behind the answer. What cannot be saved now is saved when the login is next read. */
  private saveSoon(): void {
    this.saving = this.save().catch(() => undefined);
  }

  private async store(): Promise<void> {
    if (this.known?.session) await this.logins.updateSession(this.known, this.known.session);
  }

  private async sessionOtherThan(stale: Session | undefined, user: SessionUser): Promise<Session> {
    for (;;) {
      const login = await this.read();
      if (!login) throw new ToolError('signed_out', LOGIN_IS_GONE.detail);
      if (login.status === 'paused') throw pausedError(this.id);
      if (login.session && login.session !== stale) return login.session;
      if (login.status === 'stopped' && !this.renewing) throw stoppedError(login);
      await this.join((this.renewing ??= this.renew(login.revision, user.jobId)), user);
    }
  }

  /** It outlasts whoever started it, since others may be waiting and the next call will need it. */
  private async renew(staleRevision: number | undefined, jobId: string | undefined): Promise<void> {
    const onAsking = (asking: string | undefined): void => {
      if (asking !== this.asking.value) this.asking.next(asking);
    };
    let work: Promise<void> | undefined;
    try {
      await withDeadline(this.closing, SIGN_IN_LIMIT_MS, (signal) => {
        work = this.renewals.renew({ loginId: this.id, staleRevision, jobId, signal, onAsking });
        return work;
      });
    } finally {
      await work?.catch(() => undefined);
      onAsking(undefined);
      await this.reload().catch(() => this.forget());
      this.renewing = undefined;
    }
  }

  private async join(renewing: Promise<void>, user: SessionUser): Promise<void> {
    const givenUp = new AbortController();
    const watch = this.asking.subscribe((jobId) => {
      try {
        if (jobId && jobId !== user.jobId) user.onHeldUp(jobId);
      } catch (error) {
        givenUp.abort(error);
      }
    });
    await untilAborted(user.signal, untilAborted(givenUp.signal, renewing)).finally(() => watch.unsubscribe());
  }

  private async load(): Promise<void> {
    const login = await this.logins.open(this.id);
    // A session is told from its successor by identity.
    const session = this.known?.revision === login?.revision ? this.known?.session : login?.session;
    this.known = login ? { ...login, session, credentials: undefined } : null;
    if (!session || !login?.session) return;
    RollingSession.of(session).onRenewed = () => this.saveSoon();
    const { cookies, values, renewedAt = 0 } = login.session;
    if (renewedAt < (session.renewedAt ?? 0)) this.saveSoon();
    else if (renewedAt > (session.renewedAt ?? 0)) {
      Object.assign(session, { cookies, values, renewedAt });
      this.adoptedAt = renewedAt;
    }
  }
}
