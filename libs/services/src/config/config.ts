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

/** `npm run docs` makes docs/settings.md of these. */
export const variables = z.object({
  TOOLDROP_HOST: z
    .string()
    .default('127.0.0.1')
    .describe('The API listens on this address. It speaks plain HTTP, so put TLS in front of any other.'),
  TOOLDROP_PORT: wholeNumber(1, 65_535).default(4747).describe('The API listens on this port.'),
  TOOLDROP_PUBLIC_URL: z
    .url({ protocol: /^https?$/, error: 'must be an address such as https://tooldrop.example.com' })
    .transform((url) => new URL(url).origin)
    .optional()
    .describe('Links in messages and invitations lead to this origin, which by default is where the API listens.'),
  TOOLDROP_API_KEY: required
    .regex(/^[\x21-\x7e]+$/, 'must be visible ASCII without spaces, to fit in a header')
    .describe("This is the operator's key, or for a command the key to use. `start` makes one in the home."),
  TOOLDROP_VAULT_KEY: vaultKeys.describe(
    'These keys, each 32 bytes in base64 and separated by commas, encrypt private data. `start` makes one in the home.',
  ),
  TOOLDROP_VAULT_KEY_FILE: z
    .string()
    .optional()
    .describe("This file holds the vault's keys, unless `TOOLDROP_VAULT_KEY` is set."),
  TOOLDROP_DATABASE_URL: required
    .regex(/^postgres(ql)?:\/\//, 'must start with postgres://')
    .describe('Postgres is at this `postgres://user:password@host/database`. Without it, `start` runs its own.'),
  TOOLDROP_TEMPORAL_ADDRESS: required
    .regex(/^[^/\s]+$/, 'must be host:port')
    .describe('Temporal is at this `host:port`. Without it, `start` runs its own.'),
  TOOLDROP_TEMPORAL_NAMESPACE: z.string().default('default').describe('Workflows run in this namespace.'),
  ...temporalVariables,
  TOOLDROP_CHROMIUM: z
    .string()
    .optional()
    .describe('This Chromium is used, in place of one that is found or installed.'),
  TOOLDROP_BROWSER_URL: z
    .string()
    .regex(/^(http|ws)s?:\/\//, 'must start with http:// or ws://')
    .optional()
    .describe('A running Chromium is used, at this DevTools address.'),
  TOOLDROP_HOME: z
    .string()
    .default(join(homedir(), '.tooldrop'))
    .describe('This folder holds the data, keys and logs.'),
  TOOLDROP_DROPLET_START_SECONDS: wholeNumber(1, 300).default(20).describe('A module may take this long to load.'),
  TOOLDROP_MCP_WAIT_SECONDS: wholeNumber(0, 300)
    .default(50)
    .describe('A call over MCP waits this long for a heal, a job or an approval.'),
  // With its `meta` a page stays under 40,000 characters, beyond which clients cut or refuse a result.
  TOOLDROP_MCP_PAGE_SIZE: wholeNumber(1000, 100_000_000)
    .default(38_000)
    .describe('A page of an MCP result has this many characters.'),
  TOOLDROP_MCP_HOSTS: z
    .string()
    .default('')
    .describe('MCP may also be reached by these host names, which have no ports and are separated by commas.'),
  TOOLDROP_REQUEST_SECONDS: wholeNumber(1, 3600)
    .default(60)
    .describe("A request's headers and body may take this long to arrive."),
  TOOLDROP_CALL_SECONDS: wholeNumber(1, 60).default(60).describe('A call may run for this long.'),
  TOOLDROP_APPROVAL_SECONDS: wholeNumber(1, 7 * 24 * 3600)
    .default(3600)
    .describe('A call waits this long for its approval.'),
  ...modelVariables,
  ...operationVariables,
  ...limitVariables,
  ...mailVariables,
  ...oidcVariables,
  TOOLDROP_MODEL_SECONDS: wholeNumber(1, 120).default(60).describe('One request to the model may take this long.'),
  TOOLDROP_TEMPORAL_UI_URL: z
    .string()
    .regex(/^https?:\/\//, 'must start with http:// or https://')
    .optional()
    .describe("Jobs link to their workflows here. `start` names its own Temporal's."),
  TOOLDROP_MAX_HEALS: wholeNumber(1, 64)
    .default(2)
    .describe('A worker runs this many heals at once, besides its builds.'),
  TOOLDROP_HEAL_SECONDS: wholeNumber(1, 1800)
    .default(300)
    .describe("An automatic heal, and a caller's wait for it, may take this long."),
  TOOLDROP_HEAL_BACKOFF_SECONDS: wholeNumber(1, 6 * 3600)
    .default(60)
    .describe('After a first failed heal, the next waits this long.'),
  TOOLDROP_TEST_CRON: z
    .string()
    .regex(/^(off|@\w.*|\S+( +\S+){4,7})$/, 'must be a cron expression or "off"')
    .default('0 3 * * *')
    .describe('Read tools are tested at these times in UTC, or never with `off`.'),
  TOOLDROP_MAX_BUILDS: wholeNumber(1, 64).default(2).describe('A worker runs this many builds at once.'),
  TOOLDROP_ANSWER_SECONDS: wholeNumber(1, 480)
    .default(300)
    .describe('A job waits this long for a code that a site has sent.'),
  TOOLDROP_KEEP_ALIVE_SECONDS: wholeNumber(0, 24 * 3600)
    .default(600)
    .describe('The site of a login without a password is visited this often, or never with 0.'),
  TOOLDROP_QUESTION_SECONDS: wholeNumber(1, 7 * 24 * 3600)
    .default(3600)
    .describe("A build's question waits this long for its answer."),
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
