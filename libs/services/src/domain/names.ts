import { ServiceError } from '../errors.js';

const MAX_DROPLET_ID_LENGTH = 23;
const MAX_NAME_LENGTH = 32;
/** Clients put `mcp__tooldrop__` before a full name, and drop a tool whose name then has more than 64 characters. */
const MAX_DERIVED_LENGTH = 49;
const DROPLET_ID = /^[a-z0-9]+(-[a-z0-9]+)*$/;
const NAME = /^[a-z0-9][a-z0-9_-]*$/;

/** MCP's own tools whose names look like a droplet's. A list with one name twice is refused by many models' servers. */
const BUILT_IN_NAMES = new Set(['droplet_search_store', 'droplet_set_enabled', 'droplet_run_action']);

const MAX_DERIVED_WORDS = 4;
const FILLER_WORDS = new Set(
  'a all an and are as at every from given has have i in is it its me my of on please s that the their to which with'.split(
    ' ',
  ),
);

export interface ToolName {
  droplet: string;
  name: string;
}

/** At most 64 characters, and unambiguous because a droplet's id has no underscore. */
export function fullName({ droplet, name }: ToolName): string {
  return `droplet_${droplet}_${name}`;
}

export function splitName(full: string): ToolName {
  const [, droplet = '', name = ''] = /^[^_]*_([^_]*)_?(.*)$/s.exec(full) ?? [];
  return { droplet, name };
}

export function dropletIdFault(id: string): string | undefined {
  if (id.length <= MAX_DROPLET_ID_LENGTH && DROPLET_ID.test(id)) return undefined;
  return `must be lower-case letters and digits with single hyphens, at most ${MAX_DROPLET_ID_LENGTH} characters`;
}

export function nameFault(name: string, droplet = ''): string | undefined {
  const full = fullName({ droplet, name });
  if (BUILT_IN_NAMES.has(full)) return `must not make ${full}, which is one of toolDrop's own tools`;
  if (name.length <= MAX_NAME_LENGTH && NAME.test(name)) return undefined;
  const rule = `lower-case letters, digits, "_" and "-", at most ${MAX_NAME_LENGTH} characters`;
  return `must be ${rule}, and start with a letter or digit`;
}

export function checkName({ droplet, name }: ToolName): void {
  const [ofDroplet, ofName] = [dropletIdFault(droplet), nameFault(name, droplet)];
  if (ofDroplet) throw new ServiceError('invalid_input', `droplet ${ofDroplet}.`);
  if (ofName) throw new ServiceError('invalid_input', `name ${ofName}.`);
}

/** `https://www.shop.example.com` gives `shop-example`, and `http://127.0.0.1:3000` gives `local-3000`. */
export function deriveDropletId({ hostname, port }: URL): string {
  const isLocal = /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
  const host = isLocal ? 'local' : hostname.replace(/^www\./, '').replace(/\.[a-z][^.]*$/, '');
  const suffix = port ? `-${port}` : '';
  return (joinWithin(wordsOf(host), '-', MAX_DROPLET_ID_LENGTH - suffix.length) || 'site') + suffix;
}

/** The task's first telling words, with a number if that name is taken. */
export function deriveName(task: string, droplet: string, isTaken: (name: string) => boolean): string {
  const words = wordsOf(task).filter((word) => !FILLER_WORDS.has(word));
  const room = Math.min(MAX_NAME_LENGTH, MAX_DERIVED_LENGTH - fullName({ droplet, name: '' }).length);
  for (let count = 1; ; count++) {
    const suffix = count === 1 ? '' : `_${count}`;
    const stem = joinWithin(words.slice(0, MAX_DERIVED_WORDS), '_', room - suffix.length) || 'tool';
    if (!isTaken(stem + suffix)) return stem + suffix;
  }
}

export function titleOf(dropletId: string): string {
  return dropletId.replaceAll('-', ' ').replace(/^./, (first) => first.toUpperCase());
}

function wordsOf(text: string): string[] {
  const unaccented = text.normalize('NFKD').replace(/\p{M}/gu, '');
  return unaccented.toLowerCase().match(/[a-z0-9]+/g) ?? [];
}

/** As many whole words as fit; a first word that is too long is cut. */
function joinWithin(words: string[], separator: string, maxLength: number): string {
  const joined = words.join(separator);
  if (joined.length <= maxLength) return joined;
  const lastBreak = joined.lastIndexOf(separator, maxLength);
  return joined.slice(0, lastBreak > 0 ? lastBreak : maxLength);
}
