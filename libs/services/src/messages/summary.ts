import type { JsonObject } from '#recipes';
import type { Changes } from '../domain/watch.js';
import type { EventType, WebhookEvent } from '../domain/webhook.js';
import { rowLines, textOf } from './row-lines.js';
import { oneLine } from './text.js';

const TITLE_LENGTH = 120;
const NAME_LENGTH = 70;
const LINE_LENGTH = 400;
/** What even a short line counts for, so that their number is bounded too. */
const LEAST_LINE_BYTES = 100;

/** An event as a person reads it. All but `link` is plain text, in which only `lines` can quote a site. */
export interface Summary {
  title: string;
  lines: string[];
  /** To toolDrop's dashboard. */
  link: string;
}

/** What an event's data does not tell. */
export interface Setting {
  origin: string;
  /** Of its watch, or else its tool. */
  name: string;
  /** The fields that identify a row. */
  key: string[];
}

interface Draft {
  title: string;
  lines: Iterable<string>;
  /** How many `lines` there are, if they may be too many. */
  count?: number;
  page: string;
}

type Drafter = (data: JsonObject, name: string, key: string[]) => Draft;

const DRAFTERS: Record<EventType, Drafter> = {
  'watch.changed': (data, name, key) => {
    const changes = data as Changes;
    const counts = { new: changes.created.length, changed: changes.updated.length, removed: changes.deleted.length };
    const tally = Object.entries(counts).flatMap(([kind, count]) => (count > 0 ? `${count} ${kind}` : []));
    const warnings = [data.warnings ?? []].flat().map((warning) => `Note: ${textOf(warning)}`);
    return {
      title: `${name}: ${tally.join(', ')}`,
      lines: inTurn(warnings.slice(0, 2), rowLines(changes, key)),
      count: Math.min(warnings.length, 2) + counts.new + counts.changed + counts.removed,
      page: pageOfWatch(data),
    };
  },
  'watch.failing': (data, name) => ({
    title: `${name}: the watch is failing`,
    lines: [
      data.failures === 1 ? 'Its last run failed.' : `Its last ${textOf(data.failures)} runs failed.`,
      textOf((data.error as JsonObject).detail),
    ],
    page: pageOfWatch(data),
  }),
  'watch.recovered': (data, name) => ({
    title: `${name}: the watch works again`,
    lines: ['What has changed meanwhile is sent next.'],
    page: pageOfWatch(data),
  }),
  'approval.pending': ({ userName, clientName, isDestructive, expiresAt }, name) => ({
    title: `“${name}” waits for approval`,
    lines: [
      `Called by ${textOf(userName) || 'the operator'}${clientName ? `, with the app “${textOf(clientName)}”` : ''}.`,
      ...(isDestructive ? ['It deletes or clears something.'] : []),
      `Nothing is sent unless it is approved by ${timeOf(expiresAt)}.`,
    ],
    page: '/approvals',
  }),
  'tool.degraded': ({ tool, version, isPinned, code, nextHealAt }, name) => ({
    title: `“${name}” is broken`,
    lines: [
      `Version ${textOf(version)} no longer fits its site.`,
      ...(isPinned ? ['It is pinned, so it is not repaired.'] : []),
      ...(nextHealAt ? [`A repair failed (${textOf(code)}). The next can begin at ${timeOf(nextHealAt)}.`] : []),
    ],
    page: `/tools/${textOf(tool)}`,
  }),
  'tool.healed': ({ tool, version }, name) => ({
    title: `“${name}” was repaired`,
    lines: [`Version ${textOf(version)} is in use.`],
    page: `/tools/${textOf(tool)}/versions`,
  }),
  'client.requested': ({ name, grants, expiresAt }) => ({
    title: 'An app asks to connect',
    lines: [`It calls itself “${textOf(name)}”, and asks for: ${textOf(grants)}.`, `Decide by ${timeOf(expiresAt)}.`],
    page: '/approvals',
  }),
  'job.waiting': ({ job, kind, question }, name) => ({
    title: `A ${textOf(kind)}${name && ` of “${name}”`} has a question`,
    lines: [textOf((question as JsonObject).text), `Answer by ${timeOf((question as JsonObject).expiresAt)}.`],
    page: `/jobs/${textOf(job)}`,
  }),
  'webhook.test': (data, name) => ({
    title: 'A test from toolDrop',
    lines: [data.watch ? `The watch “${name}” reaches you here.` : 'Notices reach you here.'],
    page: data.watch ? pageOfWatch(data) : '/overview',
  }),
};

/** Its lines take about `bytes` at most. If some do not fit, a last one says how many. */
export function summarize({ type, data }: WebhookEvent, { origin, name, key }: Setting, bytes: number): Summary {
  const { title, lines: all, count, page } = DRAFTERS[type](data, oneLine(name, NAME_LENGTH), key);
  const lines: string[] = [];
  let room = bytes;
  for (const whole of all) {
    const line = oneLine(whole, LINE_LENGTH);
    room -= Math.max(Buffer.byteLength(JSON.stringify(line)), LEAST_LINE_BYTES);
    if (room < 0) break;
    lines.push(line);
  }
  if (count !== undefined && count > lines.length) lines.push(`And ${count - lines.length} more.`);
  return { title: oneLine(title, TITLE_LENGTH), lines, link: `${origin}/#${page}` };
}

function* inTurn(first: Iterable<string>, second: Iterable<string>): Generator<string> {
  yield* first;
  yield* second;
}

function pageOfWatch({ watch }: JsonObject): string {
  return `/watches/${textOf(watch)}`;
}

function timeOf(iso: JsonObject[string] | undefined): string {
  return `${textOf(iso).slice(0, 16).replace('T', ' ')} UTC`;
}
