import { Injectable, Logger } from '@nestjs/common';
import { type CopiedSession, importSession } from '#engine/session/imported';
import { withValuesKeptIn } from '#engine/session/kept-values';
import { parseTotp } from '#engine/session/totp';
import { Gate } from '../access/gate.js';
import { type Caller, demand, may, mayNameLogin } from '../domain/policy.js';
import { Audit } from '../audit/audit.js';
import { SiteRepository } from '../catalog/site.repository.js';
import { failureOf, ServiceError, traceOf } from '../errors.js';
import type { Job } from '../domain/job.js';
import { JobRepository } from '../job-records/job.repository.js';
import { assertReachable } from '../job-records/named-origins.js';
import type { Credentials, Login, LoginContents } from '../domain/login.js';
import { LoginRepository } from '../access/login.repository.js';
import { Sessions } from './sessions.js';

export interface LoginChanges extends Partial<Credentials>, CopiedSession {
  name?: string;
  url?: string;
  /** An empty one lets the next sign-in find it. */
  provider?: string;
}

/** The care of logins: a personal one by its person, and a shared one by an admin. Nothing that it returns holds a secret. */
@Injectable()
export class LoginsService {
  private readonly logger = new Logger(LoginsService.name);

  constructor(
    private readonly logins: LoginRepository,
    private readonly sessions: Sessions,
    private readonly sites: SiteRepository,
    private readonly jobs: JobRepository,
    private readonly gate: Gate,
    private readonly audit: Audit,
  ) {}

  /** Those that the caller may name. */
  async list(caller: Caller): Promise<Login[]> {
    return (await this.logins.all()).filter((login) => isShownTo(caller, login));
  }

  /** Somebody else's personal login is as good as absent, to an admin too. */
  async get(caller: Caller, id: string): Promise<Login> {
    const login = await this.logins.find(id);
    if (login && isShownTo(caller, login)) return login;
    throw new ServiceError('not_found', `There is no login with the id "${id}".`);
  }

  /** One that the caller may change. */
  async kept(caller: Caller, id: string): Promise<Login> {
    const login = await this.get(caller, id);
    if (!login.userId) demand(caller, 'admin');
    return login;
  }

  /** Only an admin shares a login, so anybody else's is personal. */
  async add(
    caller: Caller,
    { personal = !may(caller, 'admin'), ...given }: LoginChanges & { url: string; personal?: boolean },
  ): Promise<Login> {
    if (!personal) demand(caller, 'admin');
    const contents = contentsOf(given, { url: given.url });
    await this.admit(caller, [siteOf(contents.url), ...namedProvider(given)]);
    const id = await this.logins.add({ ...contents, userId: personal ? caller.id : undefined });
    const login = await this.get(caller, id);
    await this.audit.record(caller, 'login.added', { login: id, site: login.site, ...(personal && { personal }) });
    await this.gate.refresh();
    return login;
  }

  /** In place, so that the tools and apps that have the login keep it. */
  async replace(caller: Caller, id: string, changes: LoginChanges): Promise<Login> {
    const { name, url, site } = await this.kept(caller, id);
    if (siteOf(changes.url ?? url) !== site) {
      throw new ServiceError('invalid_input', `url must stay on ${site}. Add another login for another site.`);
    }
    const { name: newName, url: newUrl = url, ...secrets } = changes;
    if (new URL(newUrl).href !== url || Object.values(secrets).some((value) => value !== undefined)) {
      const contents = contentsOf(changes, { ...(await this.logins.open(id)), name, url });
      if (changes.provider) await this.admit(caller, namedProvider(changes));
      await this.logins.replace(id, contents);
      const changed = Object.entries(changes).flatMap(([field, value]) => (value === undefined ? [] : field));
      await this.audit.record(caller, 'login.replaced', { login: id, site, changed });
    } else if (newName !== undefined) await this.logins.rename(id, newName);
    await this.sessions.refresh(id);
    return this.get(caller, id);
  }

  /** Ends the pause that a restore began. */
  async confirm(caller: Caller, id: string): Promise<Login> {
    const { site, status } = await this.kept(caller, id);
    if (status === 'paused') {
      await this.logins.unpause(id);
      await this.audit.record(caller, 'login.confirmed', { login: id, site });
      await this.sessions.refresh(id);
    }
    return this.get(caller, id);
  }

  async remove(caller: Caller, id: string): Promise<void> {
    const { site } = await this.kept(caller, id);
    await this.logins.remove(id);
    await this.audit.record(caller, 'login.removed', { login: id, site });
    await Promise.all([this.sessions.refresh(id), this.gate.refresh()]);
  }

  /** Starts a job that signs in now, or gives the one that already waits for this login's code. */
  async signIn(caller: Caller, id: string): Promise<Job> {
    const login = await this.kept(caller, id);
    if (login.kind !== 'password') {
      throw new ServiceError('invalid_input', 'This login has no password to sign in with. Call a tool to test it.');
    }
    const asking = login.job ? await this.jobs.find(login.job) : undefined;
    if (asking?.status === 'waiting') return asking;

    const job = await this.jobs.createSignIn(id, caller.id);
    this.sessions
      .of(id)
      .signIn(job.id)
      .then(
        () => this.jobs.succeed(job.id),
        (error: unknown) => {
          const failure = failureOf(error);
          if (failure.code === 'internal_error') this.logger.error(traceOf(error));
          return this.jobs.fail(job.id, failure);
        },
      )
      // The housekeeper ends a job that could not be ended here.
      .catch(() => undefined);
    return job;
  }

  /** An admin allows a private origin by naming it. Anybody else can name only one that is allowed. */
  private async admit(caller: Caller, origins: string[]): Promise<void> {
    if (may(caller, 'admin')) await this.sites.allow(origins);
    else assertReachable(origins, await this.sites.networkPolicy());
  }
}

function isShownTo(caller: Caller, { id, userId }: Login): boolean {
  return userId ? userId === caller.id : mayNameLogin(caller, id);
}

function contentsOf(changes: LoginChanges, before: LoginContents): LoginContents {
  const { name = before.name, url = before.url } = changes;
  const site = siteOf(url);
  const credentials = credentialsOf(changes, before.credentials);
  const provider = providerOf(changes, before);
  const isImported = changes.headers !== undefined || changes.session !== undefined;
  // A session can take a person to get, so it goes only where it may be another user's.
  const isSameUser = credentials?.username === before.credentials?.username && provider === before.provider;
  const kept = isSameUser ? before.session : undefined;
  const session = isImported ? withValuesKeptIn(kept, importSession(changes, site, provider)) : kept;
  if (!credentials && !session) {
    throw new ServiceError('invalid_input', 'A login needs username and password, or headers, or session.');
  }
  return { name, url: new URL(url).href, provider, credentials, session };
}

function namedProvider({ provider }: LoginChanges): string[] {
  return provider ? [siteOf(provider, 'provider')] : [];
}

function providerOf(changes: LoginChanges, before: LoginContents): string | undefined {
  const [provider] = changes.provider === '' ? [] : [...namedProvider(changes), before.provider];
  // Otherwise whoever may change a login could have its password sent to them.
  if (provider !== before.provider && before.credentials && changes.password === undefined) {
    throw new ServiceError(
      'invalid_input',
      'A password goes to one provider only. Give the password again with another.',
    );
  }
  return provider;
}

function credentialsOf(changes: LoginChanges, before?: Credentials): Credentials | undefined {
  const { username = before?.username, password = before?.password, totpSecret = before?.totpSecret } = changes;
  if (username === undefined && password === undefined && !totpSecret) return undefined;
  if (username === undefined || password === undefined) {
    throw new ServiceError('invalid_input', `${username === undefined ? 'username' : 'password'} is required.`);
  }
  if (totpSecret) parseTotp(totpSecret);
  return { username, password, totpSecret: totpSecret || undefined };
}

function siteOf(address: string, field = 'url'): string {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new ServiceError('invalid_input', `${field} must be a whole address that starts with http:// or https://.`);
  }
  if (url.username || url.password) {
    throw new ServiceError('invalid_input', `${field} must not hold a password. Give username and password instead.`);
  }
  return url.origin;
}
