import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { areTwins } from '#engine/net/twins';
import type { Session } from '#engine/net/types';
import { redactError, redactor, tokensOf } from '#engine/session/redact';
import { withSession } from '#engine/session/with-session';
import type { BuildRequest } from '#engine/spec/types';
import { ToolError } from '#recipes';
import { ChangeFeed } from '../database/change-feed.js';
import { ServiceError } from '../errors.js';
import type { OpenedLogin } from '../domain/login.js';
import { LoginMoves } from './login-moves.js';
import { LoginRepository } from '../access/login.repository.js';
import { Renewals } from './renewals.js';
import { SharedLogin } from './shared-login.js';

/** The logins that this process has used, kept up to date by the change feed. */
@Injectable()
export class Sessions implements OnModuleDestroy {
  private readonly shared = new Map<string, SharedLogin>();
  private readonly closing = new AbortController();

  constructor(
    feed: ChangeFeed,
    private readonly logins: LoginRepository,
    private readonly renewals: Renewals,
    private readonly moves: LoginMoves,
  ) {
    feed.subscribe('logins', (id) => this.refresh(id));
  }

  of(loginId: string): SharedLogin {
    let login = this.shared.get(loginId);
    if (!login) {
      login = new SharedLogin(loginId, this.logins, this.renewals, this.closing.signal);
      this.shared.set(loginId, login);
    }
    return login;
  }

  /** From memory. It is another object once the login has been replaced or has signed in again. */
  current(loginId: string): Session | undefined {
    return this.shared.get(loginId)?.session;
  }

  /** Refuses a login that does not exist or is for another site. */
  async check(loginId: string, site: string): Promise<void> {
    const login = await this.readFor(loginId, site);
    if (!login) {
      this.shared.delete(loginId);
      throw new ServiceError('invalid_input', `There is no login with the id "${loginId.slice(0, 100)}".`);
    }
    if (login.site !== site) {
      throw new ServiceError('invalid_input', `That login is for ${login.site}, and cannot be used on ${site}.`);
    }
  }

  /** Undefined if there is no such login. */
  async siteOf(loginId: string): Promise<string | undefined> {
    const login = await this.of(loginId).read();
    if (!login) this.shared.delete(loginId);
    return login?.site;
  }

  /** As `check`, for a build. Gives its request at the login's site, to which its start may redirect. */
  async checkStart(loginId: string, request: BuildRequest): Promise<BuildRequest> {
    const login = await this.readFor(loginId, new URL(request.url).origin);
    const there = login ? await this.moves.startAt(login.site, request, this.closing.signal) : request;
    await this.check(loginId, new URL(there.url).origin);
    return there;
  }

  /** Runs a call as a login. It waits for a sign-in, but not for a person. */
  async use<T>(loginId: string, signal: AbortSignal, call: (session?: Session) => Promise<T>): Promise<T> {
    const login = this.of(loginId);
    return withSession(login.sourceFor({ signal, onHeldUp: askForCode }), async (session) => {
      try {
        const answer = await call(session);
        login.confirm(session);
        return answer;
      } catch (error) {
        // A site's error message can echo the token.
        throw session && error instanceof ToolError ? redactError(error, redactor(tokensOf(session))) : error;
      }
    });
  }

  /** One that cannot be read now fails at its next use, and holds up no other. */
  async refresh(loginId?: string): Promise<void> {
    const affected = loginId === undefined ? [...this.shared.values()] : [this.shared.get(loginId) ?? []].flat();
    await Promise.all(affected.map((login) => login.reload().catch(() => login.forget())));
  }

  async onModuleDestroy(): Promise<void> {
    this.closing.abort(new ToolError('cancelled', 'toolDrop stopped during the sign-in'));
    await Promise.all([...this.shared.values()].map((login) => login.whenIdle()));
  }

  /** A login that is wanted on the twin of its site may belong there by now. */
  private async readFor(loginId: string, site: string): Promise<OpenedLogin | undefined> {
    const shared = this.of(loginId);
    const login = await shared.read();
    if (!login || login.site === site || !areTwins(new URL(login.site), new URL(site))) return login;
    await this.moves.follow(login, this.closing.signal);
    await shared.reload();
    return shared.read();
  }
}

function askForCode(jobId: string): never {
  throw new ToolError('signed_out', 'The site has sent a code, and the sign-in waits for it.', {
    remedy: { action: 'answer_job', id: jobId },
  });
}
