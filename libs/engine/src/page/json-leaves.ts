import { pathKey, type Json } from '#recipes';
import { XML_TEXT } from '#recipes';

export type Keys = (string | number)[];

export interface Leaf {
  keys: Keys;
  value: Json;
}

/** Every value in a document, containers too, parents first. `skip` leaves out what lies in a container. */
export function nodesOf(json: Json, skip?: (node: Leaf) => boolean): Leaf[] {
  const found: Leaf[] = [];
  const visit = (node: Leaf): void => {
    found.push(node);
    const { keys, value } = node;
    if (typeof value !== 'object' || value === null || skip?.(node)) return;
    const members = Array.isArray(value) ? value.entries() : Object.entries(value);
    for (const [key, member] of members) visit({ keys: [...keys, key], value: member });
  };
  visit({ keys: [], value: json });
  return found;
}

export function memberAt(json: Json | undefined, keys: Keys): Json | undefined {
  return keys.reduce((holder, key) => (holder as Record<string, Json> | null | undefined)?.[key], json);
}

export function leavesOf(json: Json): Leaf[] {
  return nodesOf(json).filter(({ value }) => typeof value !== 'object' || value === null);
}

/** The values that describe a whole answer: those in no list. */
export function envelopeOf(json: Json): Leaf[] {
  const nodes = nodesOf(json, ({ value }) => Array.isArray(value));
  return nodes.filter(({ value }) => typeof value !== 'object' || value === null);
}

export function pathOf(keys: Keys): string {
  return `$${keys.map((key) => (typeof key === 'number' ? `[${key}]` : pathKey(key))).join('')}`;
}

/** The path to the same member of every element of the lists on the way. */
export function pathOfAll(keys: Keys): string {
  return `$${keys.map((key) => (typeof key === 'number' ? '[*]' : pathKey(key))).join('')}`;
}

export function lastName(keys: Keys): string {
  return (keys.findLast((key) => typeof key === 'string' && key !== XML_TEXT) as string | undefined) ?? '';
}
