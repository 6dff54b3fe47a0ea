// An audit entry in words.
import type { AuditEntry, Json } from '#client';
import { grantTitle } from '../apps/grants.js';
import { asText, inWords, isRecord } from '../ui/format.js';

const HEADLINES: Record<string, string> = {
  'approval.approved': 'Call approved',
  'approval.denied': 'Call denied',
  'session.opened': 'Signed in',
  'session.closed': 'Signed out',
  'standing.given': 'Approved in advance',
  'standing.revoked': 'Standing approval revoked',
  'write.unknown': 'Write’s outcome unknown',
};

const FIELDS: Record<string, string> = {
  mcp: 'MCP',
  enabled: 'Switch',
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
  requestsPerMinute: 'no limit',
  requestsPerSecond: 'the default',
  concurrency: 'the default',
};

/** Fields of a watch's request whose effect is recorded under another name. */
const RECORDED_AS: Record<string, string> = {
  every: 'schedule',
  cron: 'schedule',
  timeZone: 'schedule',
  webhook: 'receiver',
};

export interface Change {
  field: string;
  /** Absent where the values are not recorded, since they can be private, and of what was newly made. */
  before?: string;
  after?: string;
}

export function headlineOf({ type }: AuditEntry): string {
  return HEADLINES[type] ?? inWords(type.replace(/^client\./, 'app.'));
}

export function changesOf({ type, data }: AuditEntry, loginName: (id: string) => string): Change[] {
  const inText = (field: string, value: Json | undefined): string => {
    if (value === null || value === undefined) return UNSET[field] ?? 'none';
    if (Array.isArray(value)) return value.map((each) => inText(field, each)).join(', ') || 'none';
    if (typeof value === 'boolean') return /^is[A-Z]/.test(field) ? (value ? 'yes' : 'no') : value ? 'on' : 'off';
    if (field === 'grants') return grantTitle(asText(value));
    return field === 'login' || field === 'logins' ? loginName(asText(value)) : asText(value);
  };
  const label = (field: string): string => FIELDS[field] ?? inWords(field);
  const { before, after, changed } = data;

  if (!isRecord(after) && !changed) {
    // A new app has no "before", and neither has an entry of an earlier release.
    const given = type.startsWith('client.') ? ['grants', 'droplets'] : ['mcp', 'enabled', 'isAllowed'];
    return given
      .filter((field) => field in data)
      .map((field) => ({ field: label(field), after: inText(field, data[field]) }));
  }
  const [was, is] = [before, after].map((state) => (isRecord(state) ? state : {})) as Record<string, Json>[];
  const recorded = Object.keys(is!).map((field) => ({
    field: label(field),
    before: inText(field, was![field]),
    after: inText(field, is![field]),
  }));
  const unrecorded = (Array.isArray(changed) ? changed.map(asText) : []).filter(
    (field) => !((RECORDED_AS[field] ?? field) in is!),
  );
  return [...recorded, ...unrecorded.map((field) => ({ field: label(field) }))];
}
