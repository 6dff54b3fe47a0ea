import { readFileSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import type { ModelSettings } from '#engine/models/types';
import { type OutboundSettings, outboundSettingsOf } from '#engine/net/connecting/outbound-settings';
import { messageOf } from '#recipes';
import { type LimitSettings, limitSettingsOf, limitVariables } from './limit-settings.js';
import { mailConflictIn, type MailSettings, mailSettingsOf, mailVariables } from './mail-settings.js';
import { oidcConflictIn, type OidcSettings, oidcSettingsOf, oidcVariables } from './oidc-settings.js';
import { type OperationSettings, operationSettingsOf, operationVariables } from './operation-settings.js';
import { conflictIn, modelSettingsOf, modelVariables } from './model-settings.js';
import { wholeNumber } from './whole-number.js';
import {
  temporalConflictIn,
  type TemporalConnection,
  temporalConnectionOf,
  temporalVariables,
} from './temporal-settings.js';

const VAULT_KEY_BYTES = 32;

const required = z.string({ error: 'is not set (`tooldrop start` provides it)' });

const vaultKeys = required
  .transform((text) => text.split(/[\s,]+/).map((key) => Buffer.from(key, 'base64')) as VaultKeys)
  .refine(
    (keys) => keys.every(({ length }) => length === VAULT_KEY_BYTES),
    `must be ${VAULT_KEY_BYTES} bytes in base64`,
  );

const variables = z.object({
  TOOLDROP_HOST: z.string().default('127.0.0.1'),
  TOOLDROP_PORT: wholeNumber(1, 65_535).default(4747),
  TOOLDROP_PUBLIC_URL: z
    .url({ protocol: /^https?$/, error: 'must be an address such as https://tooldrop.example.com' })
    .transform((url) => new URL(url).origin)
    .optional(),
  TOOLDROP_API_KEY: required.regex(/^[\x21-\x7e]+$/, 'must be visible ASCII without spaces, to fit in a header'),
  TOOLDROP_VAULT_KEY: vaultKeys,
  TOOLDROP_DATABASE_URL: required.regex(/^postgres(ql)?:\/\//, 'must start with postgres://'),
  TOOLDROP_TEMPORAL_ADDRESS: required.regex(/^[^/\s]+$/, 'must be host:port'),
  TOOLDROP_TEMPORAL_NAMESPACE: z.string().default('default'),
  ...temporalVariables,
  TOOLDROP_CHROMIUM: z.string().optional(),
  TOOLDROP_BROWSER_URL: z
    .string()
    .regex(/^(http|ws)s?:\/\//, 'must start with http:// or ws://')
    .optional(),
  TOOLDROP_HOME: z.string().default(join(homedir(), '.tooldrop')),
  TOOLDROP_DROPLET_START_SECONDS: wholeNumber(1, 300).default(20),
  TOOLDROP_MCP_WAIT_SECONDS: wholeNumber(0, 300).default(50),
  // With its `meta` a page stays under 40,000 characters, beyond which clients cut or refuse a result.
  TOOLDROP_MCP_PAGE_SIZE: wholeNumber(1000, 100_000_000).default(38_000),
  TOOLDROP_MCP_HOSTS: z.string().default(''),
  TOOLDROP_REQUEST_SECONDS: wholeNumber(1, 3600).default(60),
  TOOLDROP_CALL_SECONDS: wholeNumber(1, 60).default(60),
  TOOLDROP_APPROVAL_SECONDS: wholeNumber(1, 7 * 24 * 3600).default(3600),
  ...modelVariables,
  ...operationVariables,
  ...limitVariables,
  ...mailVariables,
  ...oidcVariables,
  TOOLDROP_MODEL_SECONDS: wholeNumber(1, 120).default(60),
  TOOLDROP_TEMPORAL_UI_URL: z
    .string()
    .regex(/^https?:\/\//, 'must start with http:// or https://')
    .optional(),
  TOOLDROP_MAX_HEALS: wholeNumber(1, 64).default(2),
  TOOLDROP_HEAL_SECONDS: wholeNumber(1, 1800).default(300),
  TOOLDROP_HEAL_BACKOFF_SECONDS: wholeNumber(1, 6 * 3600).default(60),
  TOOLDROP_TEST_CRON: z
    .string()
    .regex(/^(off|@\w.*|\S+( +\S+){4,7})$/, 'must be a cron expression or "off"')
    .default('0 3 * * *'),
  TOOLDROP_MAX_BUILDS: wholeNumber(1, 64).default(2),
  TOOLDROP_ANSWER_SECONDS: wholeNumber(1, 480).default(300),
  TOOLDROP_KEEP_ALIVE_SECONDS: wholeNumber(0, 24 * 3600).default(600),
  TOOLDROP_QUESTION_SECONDS: wholeNumber(1, 7 * 24 * 3600).default(3600),
});

class ConfigError extends Error {
  override readonly name = 'ConfigError';
}

/** What a process is told by its environment. What the operator changes at run time is `Settings`. */
export class Config {
  readonly host: string;
  readonly port: number;
  /** Where links in messages lead. */
  readonly linkOrigin: string;
  readonly publicUrl?: string;
  readonly operatorKey: string;
  /** Set unless the environment holds the keys. */
  readonly vaultKeyFile?: string;
  /** Reads the file each time, since a rotation changes it. */
  readonly vaultKeys: () => VaultKeys;
  readonly databaseUrl: string;
  readonly temporalAddress: string;
  readonly temporalConnection: TemporalConnection;
  readonly temporalNamespace: string;
  readonly chromiumPath?: string;
  readonly browserUrl?: string;
  readonly dropletsFolder: string;
  readonly dropletStartLimitMs: number;
  /** How long a call over MCP waits for a heal or a job. */
  readonly mcpWaitMs: number;
  /** In characters. */
  readonly mcpPageSize: number;
  /** The names, besides the loopback ones, by which MCP may be reached. */
  readonly mcpHosts: string[];
  /** How long a request's headers and body may take to arrive. */
  readonly requestLimitMs: number;
  readonly callLimitMs: number;
  /** How long a call waits for the operator's approval. */
  readonly approvalSeconds: number;
  readonly maxBuilds: number;
  readonly temporalUiUrl?: string;
  readonly maxHeals: number;
  /** Of a heal that a call or a test starts, and so of a caller's wait. */
  readonly healLimitMs: number;
  /** After a first failed heal. */
  readonly healBackOffMs: number;
  /** When every read tool is tested. */
  readonly testCron?: string;
  /** For a code that a site has sent, while a browser stays open. */
  readonly answerLimitMs: number;
  /** How often the site of a login without a password is visited; 0 for never. */
  readonly keepAliveMs: number;
  /** For a closed question, which holds nothing while it waits. */
  readonly questionLimitMs: number;
  /** Unless `TOOLDROP_MODEL` is `none`. */
  readonly model?: ModelSettings;
  readonly mail?: MailSettings;
  /** Set when people sign in through a provider. */
  readonly oidc?: OidcSettings;
  readonly operation: OperationSettings;
  readonly limits: LimitSettings;
  readonly outbound: OutboundSettings;

  /** Reports every bad variable at once, and never its value. An empty variable counts as unset. */
  constructor(environment: NodeJS.ProcessEnv) {
    const file = environment.TOOLDROP_VAULT_KEY?.trim() ? undefined : environment.TOOLDROP_VAULT_KEY_FILE || undefined;
    const fromFile: NodeJS.ProcessEnv = file ? { TOOLDROP_VAULT_KEY: readKeyFile(file) } : {};
    const given = Object.entries({ ...environment, ...fromFile }).map(([name, value]) => [
      name,
      value?.trim() || undefined,
    ]);
    const { data, error } = variables.safeParse(Object.fromEntries(given));
    if (error) throw new ConfigError(error.issues.map(({ path, message }) => `${path.join()} ${message}.`).join('\n'));
    const conflict = conflictIn(data) ?? temporalConflictIn(data) ?? mailConflictIn(data) ?? oidcConflictIn(data);
    if (conflict) throw new ConfigError(conflict);

    this.host = data.TOOLDROP_HOST;
    this.port = data.TOOLDROP_PORT;
    this.publicUrl = data.TOOLDROP_PUBLIC_URL;
    this.linkOrigin = this.publicUrl ?? localOriginOf(this.host, this.port);
    this.mail = mailSettingsOf(data);
    this.operatorKey = data.TOOLDROP_API_KEY;
    this.vaultKeyFile = file;
    this.vaultKeys = () => (file ? vaultKeys.parse(readKeyFile(file)) : data.TOOLDROP_VAULT_KEY);
    this.databaseUrl = data.TOOLDROP_DATABASE_URL;
    this.temporalAddress = data.TOOLDROP_TEMPORAL_ADDRESS;
    this.temporalConnection = temporalConnectionOf(data.TOOLDROP_TEMPORAL_ADDRESS, data);
    this.temporalNamespace = data.TOOLDROP_TEMPORAL_NAMESPACE;
    this.chromiumPath = data.TOOLDROP_CHROMIUM;
    this.browserUrl = data.TOOLDROP_BROWSER_URL;
    this.dropletsFolder = resolve(data.TOOLDROP_HOME, 'droplets');
    this.dropletStartLimitMs = data.TOOLDROP_DROPLET_START_SECONDS * 1000;
    this.mcpWaitMs = data.TOOLDROP_MCP_WAIT_SECONDS * 1000;
    this.mcpPageSize = data.TOOLDROP_MCP_PAGE_SIZE;
    this.mcpHosts = data.TOOLDROP_MCP_HOSTS.toLowerCase().match(/[^\s,]+/g) ?? [];
    this.requestLimitMs = data.TOOLDROP_REQUEST_SECONDS * 1000;
    this.callLimitMs = data.TOOLDROP_CALL_SECONDS * 1000;
    this.approvalSeconds = data.TOOLDROP_APPROVAL_SECONDS;
    this.maxBuilds = data.TOOLDROP_MAX_BUILDS;
    this.temporalUiUrl = data.TOOLDROP_TEMPORAL_UI_URL?.replace(/\/$/, '');
    this.maxHeals = data.TOOLDROP_MAX_HEALS;
    this.healLimitMs = data.TOOLDROP_HEAL_SECONDS * 1000;
    this.healBackOffMs = data.TOOLDROP_HEAL_BACKOFF_SECONDS * 1000;
    this.testCron = data.TOOLDROP_TEST_CRON === 'off' ? undefined : data.TOOLDROP_TEST_CRON;
    this.answerLimitMs = data.TOOLDROP_ANSWER_SECONDS * 1000;
    this.keepAliveMs = data.TOOLDROP_KEEP_ALIVE_SECONDS * 1000;
    this.questionLimitMs = data.TOOLDROP_QUESTION_SECONDS * 1000;
    this.limits = limitSettingsOf(data, this.callLimitMs);
    this.outbound = outboundSettingsOf(environment);
    this.oidc = oidcSettingsOf(data);
    this.operation = operationSettingsOf(data);
    this.model = modelSettingsOf(data, data.TOOLDROP_MODEL_SECONDS * 1000);
  }
}

function localOriginOf(host: string, port: number): string {
  if (host === '0.0.0.0' || host === '::') return `http://127.0.0.1:${port}`;
  return `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

function readKeyFile(path: string): string {
  try {
    return readFileSync(path, 'utf8').trim();
  } catch (error) {
    throw new ConfigError(`TOOLDROP_VAULT_KEY_FILE cannot be read: ${messageOf(error)}.`);
  }
}

export type VaultKeys = [newest: Buffer, ...previous: Buffer[]];
