import { JSONPath } from 'jsonpath-plus';
import type { Json, JsonObject } from '../types.js';
import { isContainer, own } from '../values.js';
import { type Member, parsePath, type Segment } from './path-syntax.js';

/** Every value that a path reaches, in order. */
export function readPath(path: string, json: Json): Json[] {
  return follow(parsePath(path), json);
}

export function follow(segments: readonly Segment[], json: Json): Json[] {
  let values = [json];
  for (const segment of segments) values = values.flatMap((value) => step(segment, value));
  return values;
}

/** Reads the first value that a path reaches; without lists in between where it has only keys and indexes. */
export function compileAccessor(segments: readonly Segment[]): (json: Json) => Json | undefined {
  const members = segments.flatMap((segment) => (segment.kind === 'member' ? [segment.member] : []));
  if (members.length < segments.length) return (json) => follow(segments, json)[0];
  return (json) => {
    let value: Json | undefined = json;
    for (const member of members) value = memberOf(value, member);
    return value;
  };
}

/** Whether a segment picks several members of one container. */
export function isRange(segment: Segment): boolean {
  return segment.kind === 'wildcard' || segment.kind === 'slice' || segment.kind === 'union';
}

export function step(segment: Segment, value: Json): Json[] {
  if (!isContainer(value)) return [];
  switch (segment.kind) {
    case 'member':
      return membersOf(value, [segment.member]);
    case 'union':
      return membersOf(value, segment.members);
    case 'wildcard':
      return Object.values(value);
    case 'slice':
      // The library takes an end of 0 for no end.
      return Array.isArray(value) && !/^[^:]*:-?0+(:|$)/.test(segment.range) ? query(`$[${segment.range}]`, value) : [];
    case 'descent':
      return query('$..', value);
  }
}

function membersOf(value: Json, members: Member[]): Json[] {
  return members.map((member) => memberOf(value, member)).filter((found) => found !== undefined);
}

function memberOf(value: Json | undefined, member: Member): Json | undefined {
  if (!isContainer(value)) return undefined;
  if (Array.isArray(value) && typeof member === 'number') return value.at(member);
  return own(value as JsonObject, String(member));
}

/** The one use of jsonpath-plus. It is given single segments only, since its parser misreads unusual keys. */
function query(path: string, json: Json[] | JsonObject): Json[] {
  return JSONPath<Json[]>({ path, json, eval: false, wrap: true });
}
