import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Engine } from '#engine/runtime/engine';
import { isRecipeFailure } from '#engine/runtime/failures';
import type { Session } from '#engine/net/types';
import { throwIfAborted } from '#engine/net/cancellation';
import { withValuesKeptIn } from '#engine/session/kept-values';
import { NeedsPerson } from '#engine/session/needs-person';
import { refreshTokens } from '#engine/session/revisit';
import { signIn, type SignInOptions } from '#engine/session/sign-in';
import { ToolError } from '#recipes';
import { SiteRepository } from '../catalog/site.repository.js';
import { Config } from '../config/config.js';
import { AdvisoryLock } from '../database/advisory-lock.js';
import { failureOf } from '../errors.js';
import { JobRepository } from '../job-records/job.repository.js';
import { Questions } from '../questions/questions.js';
import type { OpenedLogin } from '../domain/login.js';
import { LoginMoves } from './login-moves.js';
import { LoginRepository } from '../access/login.repository.js';

const TRY_LOCK_EVERY_MS = 100;
const CODE_SCHEMA = { type: 'string', minLength: 1, maxLength: 64 };
const SESSION_REFUSED = 'The site does not accept its session or token';

export interface Renewal {
  loginId: string;
  /** The revision whose session has lapsed. Without one the login signs in whatever its state. */
  staleRevision?: number;
  /** The job that asks if the site wants a code. Without one, a job is made for that. */
  jobId?: string;
  signal: AbortSignal;
  /** Tells which job waits for a code, in this process or another, and when none does any more. */
  onAsking(jobId: string | undefined): void;
}

export function stoppedError({ id, problem }: Pick<OpenedLogin, 'id' | 'problem'>): ToolError {
  const remedy = { action: 'replace_login', id } as const;
  return new ToolError('signed_out', `The login has stopped working: ${problem?.detail}.`, { remedy });
}

export function pausedError(id: string): ToolError {
  const remedy = { action: 'confirm_login', id } as const;
  return new ToolError('signed_out', 'The login is paused, since toolDrop was restored from a backup.', { remedy });
}

/** Signs a login in, one process at a time, and saves the session or the reason for its lack. */
@Injectable()
export class Renewals {
  constructor(
    private readonly config: Config,
    private readonly engine: Engine,
    private readonly logins: LoginRepository,
    private readonly sites: SiteRepository,
    private readonly jobs: JobRepository,
    private readonly questions: Questions,
    private readonly moves: LoginMoves,
  ) {}

  /** Afterwards the login is newer than `staleRevision`, or gone. */
  async renew(renewal: Renewal): Promise<void> {
    const { loginId, staleRevision, signal } = renewal;
    const lock = await AdvisoryLock.open(this.config.databaseUrl, `login ${loginId}`);
    try {
      while (!(await lock.tryToTake())) {
        throwIfAborted(signal);
        renewal.onAsking((await this.logins.find(loginId))?.job);
        await sleep(TRY_LOCK_EVERY_MS);
      }
      renewal.onAsking(undefined);
      const login = await this.logins.open(loginId);
      if (!login) return;
      if (login.status === 'paused') throw pausedError(loginId);
      if (staleRevision !== undefined) {
        if (login.revision !== staleRevision && login.session) return;
        if (login.status === 'stopped') throw stoppedError(login);
      }
      // Left by a process that died while it waited.
      if (login.job) await this.logins.noteAsking(loginId, null);
      const mayHaveMoved = login.kind === 'password' && login.status !== 'working';
      await this.attempt(mayHaveMoved ? await this.moves.follow(login, signal) : login, renewal);
    } finally {
      await lock.close();
    }
  }

  private async attempt(login: OpenedLogin, renewal: Renewal): Promise<void> {
    const { id, url, site, provider, credentials } = login;
    let ownJobId: string | undefined;
    const askCode = async (prompt: string): Promise<string> =>
      this.askCode(renewal.jobId ?? (ownJobId ??= (await this.jobs.createSignIn(id)).id), prompt, renewal);

    try {
      // A sign-in that was asked for tests the password.
      const providerSession = renewal.staleRevision === undefined ? undefined : login.session?.provider;
      const options = { network: await this.sites.patientPolicy(), signal: renewal.signal, providerSession };
      const session = credentials
        ? await signIn(this.engine, { url, provider, ...credentials }, { ...options, askCode })
        : await this.resume(login, options);
      const fixed = credentials && (session.provider?.origins[0] ?? site);
      await this.logins.saveSession(login, withValuesKeptIn(login.session, session), fixed);
      if (ownJobId) await this.jobs.succeed(ownJobId);
    } catch (error) {
      const failure = failureOf(error);
      if (ownJobId) await this.jobs.fail(ownJobId, failure);
      if (error instanceof NeedsPerson) return this.stop(login, error.message);
      // A failed retry does not lift a stop.
      const status = login.status === 'stopped' ? 'stopped' : 'failing';
      if (failure.code !== 'cancelled') await this.logins.noteProblem(login, status, failure.detail);
      throw error;
    }
  }

  /** Without a password, the page may still trade in a token, or the provider may still know the user. */
  private async resume({ url, site, provider, session }: OpenedLogin, options: SignInOptions): Promise<Session> {
    if (session?.provider?.cookies.length) return signIn(this.engine, { url, provider }, options);
    const access = { site, origins: [site], network: options.network, signal: options.signal };
    const unlessLapsed = (error: unknown): false => {
      if (isRecipeFailure(error)) return false;
      throw error;
    };
    if (session && (await refreshTokens(this.engine, url, { ...access, session }).catch(unlessLapsed))) return session;
    throw new NeedsPerson('signed_out', SESSION_REFUSED);
  }

  private async askCode(jobId: string, text: string, renewal: Renewal): Promise<string> {
    const { loginId, signal } = renewal;
    const announce = async (asking: string | undefined): Promise<void> => {
      await this.logins.noteAsking(loginId, asking ?? null);
      renewal.onAsking(asking);
    };
    const question = { text, schema: CODE_SCHEMA };
    const code = await this.questions
      .ask<string>(jobId, question, { signal, onAsked: () => announce(jobId) })
      .finally(() => announce(undefined));
    // Otherwise each later call would have the site send another code.
    if (code === undefined) throw new NeedsPerson('signed_out', 'Nobody gave the code that the site sent in time');
    return code;
  }

  private async stop(login: OpenedLogin, detail: string): Promise<void> {
    if (!(await this.logins.noteProblem(login, 'stopped', detail))) return;
    throw stoppedError((await this.logins.find(login.id)) ?? login);
  }
}
