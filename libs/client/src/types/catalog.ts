import type { Json, Time, ToolDefinition } from './common.js';
import type { DropletRules } from './people.js';

export interface Droplet extends Partial<DropletRules> {
  id: string;
  title: string;
  summary: string;
  kind: 'compiled' | 'module';
  isInstalled: boolean;
  /** For the caller. */
  enabled: boolean;
  /** Full names. */
  tools: string[];
  /** Titles. */
  actions: string[];
  /** For the operator: the ids of the logins as which a site's tools act. */
  logins?: string[];
  /** This and the rest are of a module. */
  status?: 'off' | 'starting' | 'running' | 'stopped' | 'failed';
  problem?: string;
  /** What its manifest asks for. */
  permissions?: { read?: string[]; write?: string[]; programs?: boolean };
  /** Those that the operator has not agreed to, in words. */
  asksTo?: string[];
  leftOut?: { kind: 'tool' | 'action'; name: string; reason: string }[];
  lastFault?: { at: Time; detail: string };
  output?: string;
  storage?: { keys: number; bytes: number };
  version?: number;
  minAPI?: string;
  folder?: string;
}

export interface DropletFile {
  format: 1;
  droplet: string;
  tools: { name: string; tool: ToolDefinition }[];
}

export interface Installation {
  /** The absolute path of a module's folder on the API's machine. */
  folder?: string;
  /** An exported droplet or tool. */
  file?: unknown;
  replace?: boolean;
  login?: string;
}

export interface ActionAnswer {
  result: Json;
  meta: { durationMs: number };
}

/** For each of toolDrop's processes. */
export interface SiteLimits {
  concurrency: number;
  requestsPerSecond: number | 'none';
  /** The site is yours, so its `robots.txt` does not apply. By default, sites on a private network are. */
  isOwn?: boolean;
}

export interface Site {
  id: string;
  origin: string;
  isAllowed: boolean;
  /** Those in force. */
  limits: SiteLimits;
  /** Those that the operator has set. */
  ownLimits: Partial<SiteLimits>;
  createdAt: Time;
}

export interface LoginContents {
  url?: string;
  name?: string;
  /** For single sign-on, the origin that is given the password. Without it, the first sign-in finds it. */
  provider?: string;
  username?: string;
  password?: string;
  totpSecret?: string;
  headers?: Record<string, string>;
  /** Playwright's `storageState`. */
  session?: unknown;
}

export interface Login {
  id: string;
  name?: string;
  /** Whether it is the caller's alone. */
  personal: boolean;
  /** The user name that it signs in with. */
  account?: string;
  url: string;
  site: string;
  /** The one origin that it signs in at: a provider, or `site` itself. */
  provider?: string;
  kind: 'password' | 'session';
  status: 'untested' | 'working' | 'failing' | 'stopped' | 'paused';
  problem?: { at: Time; detail: string };
  /** The job that waits for a code. */
  job?: string;
  signedInAt?: Time;
  createdAt: Time;
}

export interface Vault {
  keyId: string;
  keyFile?: string;
}

export interface Rotation extends Vault {
  reencrypted: number;
  unreadable: number;
}

export interface About {
  version: string;
  temporalUiUrl?: string;
  /** Runs `tooldrop` on the API's machine. */
  command: string[];
}
