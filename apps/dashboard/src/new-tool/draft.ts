import { type BuildOrder, parseSample } from '#client';
import { isRecord } from '../ui/format.js';

/** A file that shows the way through the site. */
export type Guide = { label: string } & (
  { kind: 'recording' | 'har'; value: Record<string, unknown> } | { kind: 'curl'; value: string }
);

/** The build form's contents. */
export interface Draft {
  url: string;
  task: string;
  inputs: { name: string; value: string }[];
  sample: string;
  fields: string;
  guide?: Guide;
  authority: 'read' | 'write' | 'destroy';
  login: string;
  droplet: string;
  name: string;
  openapi: string;
}

export const EMPTY_DRAFT: Draft = {
  url: '',
  task: '',
  inputs: [],
  sample: '',
  fields: '',
  authority: 'read',
  login: '',
  droplet: '',
  name: '',
  openapi: '',
};

/** In memory alone, since a file can hold a session. */
export const drafts: { open: Draft; byJob: Map<string, Draft> } = { open: EMPTY_DRAFT, byJob: new Map() };

export const GUIDE_NAMES = { recording: 'Recording', har: 'HAR file', curl: 'cURL command' };

/** Tells by its contents what a dropped or pasted text is. */
export function readGuide(text: string, label: string): Guide {
  if (/^(\$\s*)?curl(\.exe)?\s/.test(text.trim())) return { kind: 'curl', label, value: text.trim() };
  const value = jsonIn(text);
  if (isRecord(value) && Array.isArray(value.steps)) return { kind: 'recording', label, value };
  if (isRecord(value) && isRecord(value.log)) return { kind: 'har', label, value };
  throw new Error(`${label} is not a Chrome Recorder export (JSON), a HAR file or a cURL command.`);
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Where a recording starts. */
export function startOf({ kind, value }: Guide): string | undefined {
  if (kind !== 'recording') return undefined;
  const step = (value.steps as unknown[]).filter(isRecord).find(({ type }) => type === 'navigate');
  return typeof step?.url === 'string' ? step.url : undefined;
}

/** An address as people type it, without its scheme too. */
export function addressOf(text: string): string {
  const address = text.trim();
  if (/^[a-z][\w+.-]*:\/\//i.test(address)) return address;
  return `${/^(localhost|[\d.]+)([:/]|$)/.test(address) ? 'http' : 'https'}://${address}`;
}

export function buildOrder(draft: Draft): BuildOrder {
  const inputs = draft.inputs
    .map(({ name, value }) => [name.trim(), value] as const)
    .filter(([name, value]) => name !== '' || value !== '');
  const names = inputs.map(([name]) => name);
  if (names.includes('')) throw new Error('Give each example input a name.');
  if (new Set(names).size < names.length) throw new Error('Two example inputs have the same name.');

  const isRead = draft.authority === 'read';
  const fields = draft.fields.split(',').flatMap((name) => name.trim() || []);
  const hasSample = isRead && draft.sample.trim() !== '';
  return {
    url: addressOf(draft.url),
    task: draft.task.trim(),
    inputs: inputs.length > 0 ? Object.fromEntries(inputs) : undefined,
    sample: hasSample ? parseSample(draft.sample) : undefined,
    fields: isRead && !hasSample && fields.length > 0 ? fields : undefined,
    ...(draft.guide && { [draft.guide.kind]: draft.guide.value }),
    authority: isRead ? undefined : 'write',
    isDestructive: draft.authority === 'destroy' || undefined,
    login: draft.login || undefined,
    droplet: draft.droplet.trim() || undefined,
    name: draft.name.trim() || undefined,
    openapi: draft.openapi.trim() || undefined,
  };
}
