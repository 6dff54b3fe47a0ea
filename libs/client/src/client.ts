import { type ClientOptions, Connection, type RequestOptions } from './connection.js';
import {
  AppRequestRoutes,
  AppRoutes,
  ApprovalRoutes,
  AuditRoutes,
  SessionRoutes,
  SettingsRoutes,
  StandingApprovalRoutes,
} from './routes/access.js';
import { BatchRoutes } from './routes/batches.js';
import { DropletRoutes, LoginRoutes, ServiceRoutes, SiteRoutes, VaultRoutes } from './routes/catalog.js';
import { FileRoutes } from './routes/files.js';
import { FolderRoutes } from './routes/folder.js';
import { JobRoutes, ModelRoutes } from './routes/jobs.js';
import { OAuthRequestRoutes, OidcRoutes } from './routes/oauth.js';
import { UserRoutes } from './routes/people.js';
import { PictureRoutes } from './routes/pictures.js';
import { RunRoutes, ToolRoutes, VersionRoutes } from './routes/tools.js';
import { ReceiverRoutes, WatchRoutes, WebhookRoutes } from './routes/watches.js';
import type { Listing } from './types/index.js';

/** toolDrop's REST API, one method a route. An answer other than 2xx rejects with an `ApiError`. */
export class Client {
  readonly tools: ToolRoutes;
  readonly versions: VersionRoutes;
  readonly runs: RunRoutes;
  readonly jobs: JobRoutes;
  readonly batches: BatchRoutes;
  readonly files: FileRoutes;
  readonly pictures: PictureRoutes;
  readonly model: ModelRoutes;
  readonly droplets: DropletRoutes;
  readonly folder: FolderRoutes;
  readonly sites: SiteRoutes;
  readonly logins: LoginRoutes;
  readonly vault: VaultRoutes;
  readonly settings: SettingsRoutes;
  readonly users: UserRoutes;
  readonly apps: AppRoutes;
  readonly appRequests: AppRequestRoutes;
  readonly oauthRequests: OAuthRequestRoutes;
  readonly oidc: OidcRoutes;
  readonly approvals: ApprovalRoutes;
  readonly standingApprovals: StandingApprovalRoutes;
  readonly audit: AuditRoutes;
  readonly sessions: SessionRoutes;
  readonly watches: WatchRoutes;
  readonly webhook: WebhookRoutes;
  readonly ownWebhook: WebhookRoutes;
  readonly receivers: ReceiverRoutes;
  readonly service: ServiceRoutes;

  private readonly api: Connection;

  constructor(private readonly options: ClientOptions) {
    const api = (this.api = new Connection(options));
    this.tools = new ToolRoutes(api);
    this.versions = new VersionRoutes(api);
    this.runs = new RunRoutes(api);
    this.jobs = new JobRoutes(api);
    this.batches = new BatchRoutes(api);
    this.files = new FileRoutes(api);
    this.pictures = new PictureRoutes(api);
    this.model = new ModelRoutes(api);
    this.droplets = new DropletRoutes(api);
    this.folder = new FolderRoutes(api);
    this.sites = new SiteRoutes(api);
    this.logins = new LoginRoutes(api);
    this.vault = new VaultRoutes(api);
    this.settings = new SettingsRoutes(api);
    this.users = new UserRoutes(api);
    this.apps = new AppRoutes(api);
    this.appRequests = new AppRequestRoutes(api);
    this.oauthRequests = new OAuthRequestRoutes(api);
    this.oidc = new OidcRoutes(api);
    this.approvals = new ApprovalRoutes(api);
    this.standingApprovals = new StandingApprovalRoutes(api);
    this.audit = new AuditRoutes(api);
    this.sessions = new SessionRoutes(api);
    this.watches = new WatchRoutes(api);
    this.webhook = new WebhookRoutes(api, '/v1/webhook');
    this.ownWebhook = new WebhookRoutes(api, '/v1/me/webhook');
    this.receivers = new ReceiverRoutes(api);
    this.service = new ServiceRoutes(api);
  }

  get url(): string {
    return this.api.url;
  }

  /** A client like this one, but for these options: `client.with({ signal }).tools.run(name)`. */
  with(options: Partial<ClientOptions>): Client {
    return new Client({ ...this.options, ...options });
  }

  request<Answer>(method: string, path: string, body?: unknown, options?: RequestOptions): Promise<Answer> {
    return this.api.request(method, path, body, options);
  }
}

/** The items of every page: `allItems((cursor) => client.runs.list({ cursor }))`. */
export async function allItems<Item>(readPage: (cursor?: string) => Promise<Listing<Item>>): Promise<Item[]> {
  const items: Item[] = [];
  let cursor: string | undefined;
  do {
    const page = await readPage(cursor);
    items.push(...page.items);
    cursor = page.next;
  } while (cursor !== undefined);
  return items;
}
