import type { Template } from '#recipes';
import { pathOfAll } from '../page/json-leaves.js';
import { groupedBy } from '../values/text.js';
import { partId, shapeOfAddress, valueIn, WHOLE_ADDRESS, type Part, type RequestShape } from './shape.js';

interface Spanning {
  placeholder: string;
  sent: string;
  entries?: string[];
  isAddress?: boolean;
}

function partsOfAddress(address: string, { origin, charset, parts }: RequestShape): Part[] | undefined {
  const isAddressed = ({ place }: Part): boolean => place === 'path' || place === 'query';
  const keyOf = (some: Part[]): string =>
    JSON.stringify(some.filter(isAddressed).map(({ name, value }) => [name, value]));
  const link = shapeOfAddress(address, charset);
  const own = parts.filter((part) => isAddressed(part) || part.place === 'fragment');
  const hasRoute = link.parts.some(({ place }) => place === 'fragment');
  const isSame = link.origin === origin && keyOf(link.parts) === keyOf(parts);
  return isSame && hasRoute === own.some(({ place }) => place === 'fragment') ? own : undefined;
}

function partsOfList(entries: string[], { parts }: RequestShape): Part[] | undefined {
  const repeatable = parts.filter(
    ({ place, keys }) => place === 'query' || place === 'form' || typeof keys?.at(-1) === 'number',
  );
  // A framework may send an empty value before those of the boxes.
  const filled = repeatable.filter(({ value }) => value !== '');
  return groupedBy(filled, (part) => (part.keys ? pathOfAll(part.keys) : partId(part))).find(
    (alike) => alike.length === entries.length && alike.every(({ value }) => entries.includes(value)),
  );
}

/** Places a value that takes several parts, a list or a whole address, in the first of them. */
export function placeSpanning(
  { placeholder, sent, entries, isAddress }: Spanning,
  shape: RequestShape,
  templates: Map<Part, Template | null>,
): boolean {
  const [first, ...rest] = (isAddress ? partsOfAddress(sent, shape) : entries && partsOfList(entries, shape)) ?? [];
  if (!first) return false;
  const inJson = first.keys ? ` | spread${typeof valueIn(shape, first) === 'number' ? ' | number' : ''}` : '';
  templates.set(first, `${isAddress ? WHOLE_ADDRESS : ''}{{${placeholder}${inJson}}}`);
  for (const part of rest) templates.set(part, null);
  return true;
}
