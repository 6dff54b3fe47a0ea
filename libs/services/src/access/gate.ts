import { Injectable } from '@nestjs/common';
import { Subject } from 'rxjs';
import { coalesce } from '../database/coalesce.js';
import { Config } from '../config/config.js';
import { ChangeFeed } from '../database/change-feed.js';
import { ServiceError } from '../errors.js';
import { LoginRepository } from './login.repository.js';
import { AppRates } from './app-rates.js';
import { callersOf } from './callers.js';
import { ClientRepository } from './client.repository.js';
import { hashKey, isSameHash } from './keys.js';
import { type OAuthToken, OAuthTokenRepository } from './oauth-token.repository.js';
import { PASS_PREFIXES, PassRepository } from './pass.repository.js';
import { type App, type Caller, may, OPERATOR_ID, type Owner, type Person } from '../domain/policy.js';
import { DEFAULT_SETTINGS, SettingsRepository } from './settings.repository.js';
import { UserRepository } from './user.repository.js';

/** The one place that tells whose a key or token is. It answers from memory. */
@Injectable()
export class Gate {
  /** Emits after people, apps or settings were loaded. */
  readonly changes = new Subject<void>();
  readonly refresh = coalesce(() => this.load());

  private readonly operatorKeyHash: string;
  // Looking up a hash leaks nothing about a key through its timing.
  private byKeyHash = new Map<string, Caller | undefined>();
  private people = new Map<string, Person>();
  private apps = new Map<string, App>();
  /** Of people and of apps. */
  private pausedIds = new Set<string>();
  private sessions = new Map<string, { userId: string; expiresAt: Date }>();
  private accessTokens = new Map<string, OAuthToken>();
  private readonly rates = new AppRates();
  private settings = DEFAULT_SETTINGS;

  constructor(
    config: Config,
    private readonly feed: ChangeFeed,
    private readonly users: UserRepository,
    private readonly clients: ClientRepository,
    private readonly storedSettings: SettingsRepository,
    private readonly logins: LoginRepository,
    private readonly passes: PassRepository,
    private readonly oauthTokens: OAuthTokenRepository,
  ) {
    this.operatorKeyHash = hashKey(config.operatorKey);
    feed.subscribe('access', this.refresh);
  }

  /** An OAuth token counts only on a route of MCP, which gives the `mcpOrigin` by which it was reached. */
  admit(key: string | undefined, mcpOrigin?: string): Caller {
    if (!key) throw new ServiceError('unauthorized', 'Send a key in the header "Authorization: Bearer KEY".');
    const keyHash = hashKey(key);
    const caller = isSameHash(keyHash, this.operatorKeyHash)
      ? this.people.get(OPERATOR_ID)
      : (this.byKeyHash.get(keyHash) ?? this.holderOfSession(key) ?? this.holderOfToken(keyHash, mcpOrigin));
    if (!caller) throw new ServiceError('unauthorized', "The key is neither a person's nor an approved app's.");
    return this.letIn(caller);
  }

  /** Counts a request, and refuses one past the app's rate limit. */
  charge(caller: Caller): void {
    if (caller.kind === 'app') this.rates.count(caller.id);
  }

  /** Whether the key is the token of a browser that has signed in. */
  isSession(key: string): boolean {
    return this.holderOfSession(key) !== undefined;
  }

  /** Whoever owns a stored approval, job or watch, with their present rights. Refuses as their next request would be. */
  readmit({ userId, clientId }: Owner): Caller {
    const caller = clientId === null ? this.people.get(userId) : this.apps.get(clientId);
    if (caller) return this.letIn(caller);
    throw new ServiceError('forbidden', clientId ? "The app's key has been revoked." : 'The user has been deleted.');
  }

  /** Whether there is nobody but the operator. */
  get isAlone(): boolean {
    return this.people.size === 1;
  }

  /** Refuses while no app may come in. */
  demandOpen(): void {
    this.demandKnown();
    if (!this.settings.mcp) {
      throw new ServiceError('forbidden', 'MCP is switched off. The operator can switch it on in the settings.');
    }
  }

  /** The app with its present grants, unless it has lost all access. For connections that outlast a request. */
  currentApp(id: string): App | undefined {
    const app = this.apps.get(id);
    return app && this.settings.mcp && !this.isPaused(app) && may(app, 'droplets') ? app : undefined;
  }

  private holderOfSession(key: string): Person | undefined {
    const session = key.startsWith(PASS_PREFIXES.session) ? this.sessions.get(this.passes.hashOf(key)) : undefined;
    return session && session.expiresAt > new Date() ? this.people.get(session.userId) : undefined;
  }

  private holderOfToken(tokenHash: string, mcpOrigin: string | undefined): App | undefined {
    const token = this.accessTokens.get(tokenHash);
    if (!token || token.expiresAt <= new Date()) return undefined;
    if (token.origin === mcpOrigin) return this.apps.get(token.clientId);
    throw new ServiceError('unauthorized', `This token is for ${token.origin}/mcp alone.`);
  }

  private letIn(caller: Caller): Caller {
    if (caller.id === OPERATOR_ID) return caller;
    if (caller.kind === 'app') this.demandOpen();
    else this.demandKnown();
    if (!this.isPaused(caller)) return caller;
    const paused = this.pausedIds.has(caller.id) ? `this ${caller.kind}` : "this app's person";
    const detail = `toolDrop was restored from a backup, and ${paused} is paused until the operator confirms it.`;
    throw new ServiceError('forbidden', detail);
  }

  private isPaused(caller: Caller): boolean {
    return this.pausedIds.has(caller.id) || (caller.kind === 'app' && this.pausedIds.has(caller.person.id));
  }

  private demandKnown(): void {
    if (!this.feed.isCutOff) return;
    throw new ServiceError('service_unavailable', 'Postgres cannot be reached, so roles and grants are not known.');
  }

  private async load(): Promise<void> {
    const [users, clients, logins, settings, sessions, accessTokens] = await Promise.all([
      this.users.all(),
      this.clients.all(),
      this.logins.holders(),
      this.storedSettings.read(),
      this.passes.sessions(),
      this.oauthTokens.accessTokens(),
    ]);
    const { people, apps } = callersOf(users, clients, logins);
    const holders = [...users, ...clients];
    this.people = people;
    this.apps = apps;
    this.byKeyHash = new Map(
      holders.flatMap(({ id, keyHash }) => (keyHash ? [[keyHash, people.get(id) ?? apps.get(id)] as const] : [])),
    );
    this.pausedIds = new Set(holders.filter(({ isPaused }) => isPaused).map(({ id }) => id));
    this.rates.update(clients);
    this.settings = settings;
    this.sessions = sessions;
    this.accessTokens = accessTokens;
    this.changes.next();
  }
}
