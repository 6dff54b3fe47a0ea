// An audit entry in words.
import type { AuditEntry, Json, JsonObject } from '#client';
import { grantTitle } from '../apps/grants.js';
import { asText, inWords } from '../format.js';

const HEADLINES: Record<string, string> = {
  'approval.approved': 'Call approved',
  'approval.denied': 'Call denied',
  'user.added': 'Person added',
  'user.changed': 'Person changed',
  'user.deleted': 'Person deleted',
  'session.opened': 'Signed in',
  'session.closed': 'Signed out',
  'standing.given': 'Approved in advance',
  'standing.revoked': 'Standing approval revoked',
  'folder.exported': 'Tools exported to a folder',
  'tool.applied': 'Tool applied from a folder',
  'tool.chained': 'Chain saved',
  'write.unknown': 'Write’s outcome unknown',
};

const FIELDS: Record<string, string> = {
  mcp: 'MCP',
  enabled: 'Switch',
  actsAs: 'Acts as',
  isAllowed: 'Allowed',
  isHeldToLogins: 'Only its own logins',
  requestsPerMinute: 'Requests a minute',
  requestsPerSecond: 'Requests a second',
  concurrency: 'Requests at once',
  url: 'Address',
  where: 'Conditions',
  totpSecret: 'Authenticator’s secret',
};

/** What it means that a field is not set, where that is not "none". */
const UNSET: Record<string, string> = {
  droplets: 'all',
  tools: 'all',
  requestsPerMinute: 'no limit',
  requestsPerSecond: 'the default',
  concurrency: 'the default',
};

/** The log says that these were set, but not to what. */
const PRIVATE_TO_A_WATCH = ['input', 'where', 'key', 'ignore'];

export interface Change {
  field: string;
  /** Absent where the values are not recorded, since they can be private, and of what was newly made. */
  before?: string;
  after?: string;
}

export function headlineOf({ type, data }: AuditEntry): string {
  if (data.isOwnSwitch) return 'Droplet switched for one person';
  return HEADLINES[type] ?? inWords(type.replace(/^client\./, 'app.'));
}

export function changesOf({ type, data }: AuditEntry, loginName: (id: string) => string): Change[] {
  const { before, after, changed } = data;
  const shown = (state: JsonObject, field: string): string => valueInWords(field, state[field], loginName);
  if (!after && !changed) {
    // A new app has no "before", and neither has an entry of an earlier release.
    const given = type.startsWith('client.') ? ['grants', 'droplets'] : ['mcp', 'enabled', 'isAllowed', 'roles'];
    return given
      .filter((field) => field in data)
      .map((field) => ({ field: labelOf(field), after: shown(data, field) }));
  }
  const was = (before ?? {}) as JsonObject;
  const is = (after ?? {}) as JsonObject;
  const unrecorded = ((changed ?? []) as string[]).filter((field) => !after || PRIVATE_TO_A_WATCH.includes(field));
  return [
    ...Object.keys(is).map((field) => ({ field: labelOf(field), before: shown(was, field), after: shown(is, field) })),
    ...unrecorded.map((field) => ({ field: labelOf(field) })),
  ];
}

function labelOf(field: string): string {
  return FIELDS[field] ?? inWords(field);
}

function valueInWords(field: string, value: Json | undefined, loginName: (id: string) => string): string {
  if (value === null || value === undefined) return UNSET[field] ?? 'none';
  if (Array.isArray(value)) return value.map((each) => valueInWords(field, each, loginName)).join(', ') || 'none';
  if (typeof value === 'boolean' && field.startsWith('is')) return value ? 'yes' : 'no';
  if (typeof value === 'boolean') return value ? 'on' : 'off';
  if (field === 'grants') return grantTitle(asText(value));
  return field === 'login' || field === 'logins' ? loginName(asText(value)) : asText(value);
}
