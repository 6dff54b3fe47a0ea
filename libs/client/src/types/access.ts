import type { Fault, Json, JsonObject, PageQuery, Time } from './common.js';
import type { Reach, UserName } from './people.js';
import type { CallMeta } from './tools.js';

export type Grant = 'droplets' | 'delete' | 'build' | 'watch';

export interface Settings {
  mcp: boolean;
}

export interface Rights extends Reach {
  grants: Grant[];
  /** Whether a tool's own login is closed to it too, unless that is in `logins`. */
  isHeldToLogins: boolean;
  /** REST requests and MCP tool calls. */
  requestsPerMinute: number | 'none';
}

/** An approved app; the API's routes call it a client. */
export interface App extends Rights {
  id: string;
  name: string;
  /** The id of the person whose it is. */
  user: string;
  /** From a restore until the operator confirms it. */
  isPaused: boolean;
  createdAt: Time;
}

export interface AppWithKey extends App {
  /** Shown this once. */
  key: string;
}

export interface RevokedApp {
  id: string;
  name: string;
  revokedAt: Time;
}

export interface AppRequest {
  id: string;
  status: 'pending' | 'approved' | 'collected' | 'denied' | 'expired';
  /** The app's own word, like `reason`. */
  name: string;
  reason?: string;
  grants: Grant[];
  address: string;
  client?: string;
  createdAt: Time;
  expiresAt: Time;
}

export type ApprovalStatus = 'pending' | 'sending' | 'succeeded' | 'failed' | 'unknown' | 'denied' | 'expired';

export interface ApprovalsQuery extends PageQuery {
  /** `decided` is any but `pending`. */
  status?: ApprovalStatus | 'decided';
  tool?: string;
  client?: string;
}

/** What a write would send. What it reads from the site first, and any secret, is named between « and ». */
export interface WritePreview {
  method: string;
  url: string;
  headers: Record<string, string>;
  body?: Json;
  /** The earlier steps of a form, which are sent first. */
  steps?: Pick<WritePreview, 'method' | 'url' | 'headers' | 'body'>[];
  /** Of an edit: what the record holds in the place of each input, and would hold. */
  changes?: { field: string; before: Json; after: Json }[];
  notes: string[];
}

export interface Approval {
  id: string;
  status: ApprovalStatus;
  /** What the status means for whoever waits. */
  advice: string;
  tool: string;
  version: number;
  isDestructive: boolean;
  /** Who called, or whose app did. */
  user: UserName;
  client?: { id: string; name: string; isRevoked?: true };
  via: 'rest' | 'mcp';
  login?: string;
  input?: JsonObject;
  /** A tool that is not a compiled write has another shape, without `method`. */
  preview?: Partial<WritePreview>;
  result?: Json;
  meta?: CallMeta;
  error?: Fault;
  /** Of a pending one: why approving it now would send nothing. */
  obstacle?: Fault;
  /** Of a pending one: whether the person who asks may decide it. */
  mayDecide?: boolean;
  decidedBy?: UserName;
  /** Of a denied one: the words of whoever denied it. */
  reason?: string;
  standingApproval?: string;
  createdAt: Time;
  expiresAt: Time;
  decidedAt?: Time;
  endedAt?: Time;
}

export interface StandingOrder {
  tool: string;
  version?: number;
  client?: string;
  login?: string;
  expiresAt?: Time;
}

export interface StandingApproval extends StandingOrder {
  id: string;
  status: 'active' | 'outdated' | 'expired';
  version: number;
  createdAt: Time;
}

export interface AuditFilter {
  /** Such as `approval.denied`, or its first word. */
  type?: string;
  client?: string;
  /** Only what this person and their apps did. */
  user?: string;
  since?: Time;
  until?: Time;
}

export interface AuditQuery extends AuditFilter, PageQuery {}

export interface AuditEntry {
  id: string;
  type: string;
  actor: 'operator' | 'user' | 'app' | 'tooldrop';
  /** The person who acted, or whose app did. */
  user?: UserName;
  client?: string;
  clientName?: string;
  /** Of a change, it has `before` and `after`. */
  data: JsonObject;
  createdAt: Time;
}

export interface SignInLink {
  url: string;
  expiresAt: Time;
}

export interface Session {
  /** Works as its person's key does, until it expires. */
  token: string;
  expiresAt: Time;
}
