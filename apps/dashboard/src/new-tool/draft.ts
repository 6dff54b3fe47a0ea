import { type BuildOrder, type JsonObject, parseExample, parseSample } from '#client';
import { addressOf } from '../format.js';
import type { Guide } from './guide.js';

/** The build form's contents. */
export interface Draft {
  url: string;
  task: string;
  inputs: { name: string; value: string; isOptional?: boolean; file?: JsonObject }[];
  /** Set for a download: the name of the example's file. */
  download?: string;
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

/** The form that has not been sent yet. In memory alone, since a file can hold a session. */
export const unsent: { draft: Draft } = { draft: EMPTY_DRAFT };

export function buildOrder(draft: Draft): BuildOrder {
  const inputs = draft.inputs
    .map(({ name, value, file }) => [name.trim(), file ?? parseExample(value)] as const)
    .filter(([name, value]) => name !== '' || value !== '');
  const names = inputs.map(([name]) => name);
  if (names.includes('')) throw new Error('Give each example input a name.');
  if (new Set(names).size < names.length) throw new Error('Two example inputs have the same name.');

  const optional = draft.inputs.flatMap(({ name, isOptional }) => (isOptional && name.trim()) || []);
  const isRead = draft.authority === 'read';
  const fields = draft.fields.split(',').flatMap((name) => name.trim() || []);
  const isFile = isRead && draft.download !== undefined;
  const saved = isFile && draft.download?.trim() ? { name: draft.download.trim() } : undefined;
  const hasSample = isRead && !isFile && draft.sample.trim() !== '';
  return {
    url: addressOf(draft.url),
    task: draft.task.trim(),
    inputs: inputs.length > 0 ? Object.fromEntries(inputs) : undefined,
    optional: optional.length > 0 ? optional : undefined,
    sample: hasSample ? parseSample(draft.sample) : saved,
    output: isFile ? 'file' : undefined,
    fields: isRead && !isFile && !hasSample && fields.length > 0 ? fields : undefined,
    ...(draft.guide?.value !== undefined && { [draft.guide.kind]: draft.guide.value }),
    authority: isRead ? undefined : 'write',
    isDestructive: draft.authority === 'destroy' || undefined,
    login: draft.login || undefined,
    droplet: draft.droplet.trim() || undefined,
    name: draft.name.trim() || undefined,
    openapi: draft.openapi.trim() || undefined,
  };
}
