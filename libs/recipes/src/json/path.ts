import { JSONPath } from 'jsonpath-plus';
import { spend, withBoundedEffort } from '../effort.js';
import type { Json, JsonObject } from '../types.js';
import { isContainer, own } from '../values.js';
import { type Member, parsePath, type Segment } from './path-syntax.js';

/** The library keeps a path and more with each item. */
const STEPS_A_SLICED_ITEM = 100;
/** A value that is found takes memory as well as time. */
const STEPS_A_VALUE = 8;

/** Every value that a path reaches, in order. */
export function readPath(path: string, json: Json): Json[] {
  return follow(parsePath(path), json);
}

export function follow(segments: readonly Segment[], json: Json): Json[] {
  return withBoundedEffort(() => {
    let values = [json];
    for (const segment of segments) values = values.flatMap((value) => step(segment, value));
    return values;
  });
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
      return valuesOf(value);
    case 'slice':
      // The library takes an end of 0 for no end.
      return Array.isArray(value) && !/^[^:]*:-?0+(:|$)/.test(segment.range) ? query(`$[${segment.range}]`, value) : [];
    case 'descent':
      return containersIn(value, []);
  }
}

function valuesOf(container: Json[] | JsonObject): Json[] {
  const values = Object.values(container);
  spend(values.length * STEPS_A_VALUE);
  return values;
}

/** The container itself and all below it, each before its members. */
function containersIn(container: Json[] | JsonObject, found: Json[]): Json[] {
  found.push(container);
  for (const value of valuesOf(container)) if (isContainer(value)) containersIn(value, found);
  return found;
}

function membersOf(value: Json, members: Member[]): Json[] {
  spend(members.length);
  return members.map((member) => memberOf(value, member)).filter((found) => found !== undefined);
}

function memberOf(value: Json | undefined, member: Member): Json | undefined {
  if (!isContainer(value)) return undefined;
  if (Array.isArray(value) && typeof member === 'number') return value.at(member);
  return own(value as JsonObject, String(member));
}

/** The one use of jsonpath-plus. It is given single segments only, since its parser misreads unusual keys. */
function query(path: string, json: Json[]): Json[] {
  spend(json.length * STEPS_A_SLICED_ITEM);
  return JSONPath<Json[]>({ path, json, eval: false, wrap: true });
}
