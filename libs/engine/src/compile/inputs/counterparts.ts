import type { Json } from '#recipes';
import { memberAt, pathOf, type Keys } from '../../page/json-leaves.js';
import { partId, type Part, type RequestShape } from '../../request/shape.js';

function segmentsOf({ parts }: RequestShape): Part[] {
  return parts.filter(({ place }) => place === 'path');
}

/** The segments in which two paths differ, between the start and the end that they share. */
export function differingSegments(shape: RequestShape, twin: RequestShape): [Part[], Part[]] {
  const [ours, theirs] = [segmentsOf(shape), segmentsOf(twin)];
  for (const at of [0, -1]) {
    while (ours.length > 0 && ours.at(at)!.value === theirs.at(at)?.value)
      for (const segments of [ours, theirs]) segments.splice(at, 1);
  }
  return [ours, theirs.filter(({ value }) => value !== '')];
}

/** The item of a list in JSON that holds the part, if the twin's list is shorter by one. */
function itemGone({ keys = [] }: Part, shape: RequestShape, twin: RequestShape): Keys | undefined {
  const at = keys.findIndex((key, depth) => {
    const [ours, theirs] = [shape, twin].map(({ json }) => memberAt(json, keys.slice(0, depth)) ?? []);
    return typeof key === 'number' && Array.isArray(theirs) && theirs.length < (ours as Json[]).length;
  });
  return at < 0 ? undefined : keys.slice(0, at + 1);
}

/**
 * What a twin of the request has in place of each part in which the two differ: undefined for nothing. `own` are the
 * parts that carry the input by which they differ. Headers follow from the rest, and are not compared.
 */
export function counterparts(shape: RequestShape, twin: RequestShape, own: Part[]): Map<Part, Json | undefined> {
  const found = new Map<Part, Json | undefined>();
  if (own.some(({ place }) => place === 'path')) {
    const [ours, theirs] = differingSegments(shape, twin);
    for (const [at, part] of ours.entries())
      found.set(part, (ours.length === theirs.length ? theirs[at] : own.includes(part) ? theirs[0] : undefined)?.value);
  }
  const [item] = own.map((part) => itemGone(part, shape, twin)).filter((keys) => keys !== undefined);
  const isUnder = ({ keys = [] }: Part, start: Keys): boolean => pathOf(keys.slice(0, start.length)) === pathOf(start);
  for (const part of shape.parts.filter(({ place }) => place !== 'header' && place !== 'path')) {
    if (item && isUnder(part, item.slice(0, -1))) {
      if (isUnder(part, item)) found.set(part, undefined);
      continue;
    }
    const [ours, theirs] = [shape, twin].map(({ parts }) => parts.filter((each) => partId(each) === partId(part)));
    if (theirs!.some(({ value }) => value === part.value)) continue;
    const inPlace = ours!.length === theirs!.length ? theirs![ours!.indexOf(part)]?.value : undefined;
    found.set(part, part.keys ? memberAt(twin.json, part.keys) : inPlace);
  }
  return found;
}
