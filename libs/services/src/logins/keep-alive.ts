import { Injectable, Logger, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { withDeadline } from '#engine/net/cancellation';
import { RollingSession } from '#engine/net/credentials/rolling-session';
import { Engine } from '#engine/runtime/engine';
import { canBeKeptAlive, revisit } from '#engine/session/revisit';
import { signIn } from '#engine/session/sign-in';
import { withValuesKeptIn } from '#engine/session/kept-values';
import { SiteRepository } from '../catalog/site.repository.js';
import { Config } from '../config/config.js';
import { failureOf } from '../errors.js';
import { LoginRepository } from '../access/login.repository.js';
import { Sessions } from './sessions.js';

const CHECKS_PER_PERIOD = 10;
const VISIT_LIMIT_MS = 60_000;

/** Visits the sites of logins that only a person could sign in again, so that their sessions do not end for idleness. */
@Injectable()
export class KeepAlive implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly logger = new Logger(KeepAlive.name);
  private readonly closing = new AbortController();
  private timer?: NodeJS.Timeout;
  private round?: Promise<void>;

  constructor(
    private readonly config: Config,
    private readonly engine: Engine,
    private readonly logins: LoginRepository,
    private readonly sessions: Sessions,
    private readonly sites: SiteRepository,
  ) {}

  onApplicationBootstrap(): void {
    const { keepAliveMs } = this.config;
    if (keepAliveMs === 0) return;
    const check = (): void => void (this.round ??= this.visitDue().finally(() => (this.round = undefined)));
    this.timer = setInterval(check, keepAliveMs / CHECKS_PER_PERIOD).unref();
  }

  async onModuleDestroy(): Promise<void> {
    clearInterval(this.timer);
    this.closing.abort();
    await this.round;
  }

  /** A visit that fails stops no login: only a call can tell that the session is of no use. */
  private async visitDue(): Promise<void> {
    const note = (error: unknown): void => this.logger.debug(`A session was not kept alive: ${failureOf(error).code}`);
    for (const id of (await this.logins.takeDueForVisit(this.config.keepAliveMs).catch(note)) ?? []) {
      await withDeadline(this.closing.signal, VISIT_LIMIT_MS, (signal) => this.visit(id, signal)).catch(note);
    }
  }

  private async visit(id: string, signal: AbortSignal): Promise<void> {
    const login = await this.sessions.of(id).read();
    if (!login?.session || !canBeKeptAlive(login.session)) return;
    const { url, site, provider, session } = login;
    const network = await this.sites.networkPolicy();
    const access = { site, origins: [site], network, signal, session };
    if (!session.provider?.cookies.length)
      return RollingSession.of(session).use('call', () => revisit(this.engine, url, access));
    // A provider counts only a sign-in as a use.
    const fresh = await signIn(this.engine, { url, provider }, { network, signal, providerSession: session.provider });
    await this.logins.saveSession(login, withValuesKeptIn(session, fresh));
  }
}
