import { Injectable } from '@nestjs/common';
import { Subject } from 'rxjs';
import { coalesce } from '../coalesce.js';
import { Config } from '../config.js';
import { ChangeFeed } from '../database/change-feed.js';
import { ServiceError } from '../errors.js';
import type { Login } from '../vault/login.js';
import { LoginRepository } from '../vault/login.repository.js';
import { AppRates } from './app-rates.js';
import { type Client, ClientRepository } from './client.repository.js';
import { hashKey, isSameHash } from './keys.js';
import { PASS_PREFIXES, PassRepository } from './pass.repository.js';
import { type App, type Caller, may, OPERATOR } from './policy.js';
import { DEFAULT_SETTINGS, SettingsRepository } from './settings.repository.js';

/** Tells who holds a key, from memory. */
@Injectable()
export class Gate {
  /** Emits after apps or settings were loaded. */
  readonly changes = new Subject<void>();
  readonly refresh = coalesce(() => this.load());

  private readonly operatorKeyHash: string;
  // Looking up a hash leaks nothing about a key through its timing.
  private appsByKeyHash = new Map<string, App>();
  private appsById = new Map<string, App>();
  private pausedIds = new Set<string>();
  private sessionEnds = new Map<string, Date>();
  private readonly rates = new AppRates();
  private settings = DEFAULT_SETTINGS;

  constructor(
    config: Config,
    private readonly feed: ChangeFeed,
    private readonly clients: ClientRepository,
    private readonly storedSettings: SettingsRepository,
    private readonly logins: LoginRepository,
    private readonly passes: PassRepository,
  ) {
    this.operatorKeyHash = hashKey(config.operatorKey);
    feed.subscribe('access', this.refresh);
  }

  admit(key: string | undefined): Caller {
    if (!key) throw new ServiceError('unauthorized', 'Send a key in the header "Authorization: Bearer KEY".');
    const keyHash = hashKey(key);
    if (isSameHash(keyHash, this.operatorKeyHash) || this.isSession(key)) return OPERATOR;

    const app = this.appsByKeyHash.get(keyHash);
    if (!app) throw new ServiceError('unauthorized', "The key is neither the operator's nor an approved app's.");
    return this.letIn(app);
  }

  /** Counts a request, and refuses one past the app's rate limit. */
  charge(caller: Caller): void {
    if (caller.kind === 'app') this.rates.count(caller.id);
  }

  /** Whether the key is the token of a browser that has signed in. */
  isSession(key: string): boolean {
    const end = key.startsWith(PASS_PREFIXES.session) && this.sessionEnds.get(this.passes.hashOf(key));
    return end instanceof Date && end > new Date();
  }

  /** Whoever owns a stored approval or watch, with their present grants. Refuses as their next request would be. */
  readmit(clientId: string | null): Caller {
    if (clientId === null) return OPERATOR;
    const app = this.appsById.get(clientId);
    if (!app) throw new ServiceError('forbidden', "The app's key has been revoked.");
    return this.letIn(app);
  }

  /** Refuses while no app may come in. */
  demandOpen(): void {
    if (this.feed.isCutOff) {
      throw new ServiceError('service_unavailable', "Postgres cannot be reached, so the app's grants are not known.");
    }
    if (!this.settings.mcp) {
      throw new ServiceError('forbidden', 'MCP is switched off. The operator can switch it on in the settings.');
    }
  }

  /** The app with its present grants, unless it has lost all access. For connections that outlast a request. */
  currentApp(id: string): App | undefined {
    const app = this.appsById.get(id);
    return app && this.settings.mcp && !this.pausedIds.has(id) && may(app, 'droplets') ? app : undefined;
  }

  private letIn(app: App): App {
    this.demandOpen();
    if (!this.pausedIds.has(app.id)) return app;
    throw new ServiceError(
      'forbidden',
      'toolDrop was restored from a backup, and this app is paused until the operator confirms it.',
    );
  }

  private async load(): Promise<void> {
    const [clients, settings, sessionEnds] = await Promise.all([
      this.clients.all(),
      this.storedSettings.read(),
      this.passes.sessionEnds(),
    ]);
    const logins = clients.some(({ isHeldToLogins }) => isHeldToLogins) ? await this.logins.all() : [];
    this.appsByKeyHash = new Map(clients.map((client) => [client.keyHash, appOf(client, logins)]));
    this.appsById = new Map([...this.appsByKeyHash.values()].map((app) => [app.id, app]));
    this.pausedIds = new Set(clients.filter(({ isPaused }) => isPaused).map(({ id }) => id));
    this.rates.update(clients);
    this.settings = settings;
    this.sessionEnds = sessionEnds;
    this.changes.next();
  }
}

function appOf({ id, grants, logins, droplets, isHeldToLogins }: Client, allLogins: Login[]): App {
  const heldToLogins = isHeldToLogins ? allLogins.filter((login) => logins.includes(login.id)) : undefined;
  return { kind: 'app', id, grants, logins, droplets: droplets ?? undefined, heldToLogins };
}
