import { withBoundedEffort } from '../effort.js';
import type { Segment } from '../json/path-syntax.js';
import { step } from '../json/path.js';
import type { Json } from '../types.js';
import { isObject } from '../values.js';
import { XML_TEXT } from './xml.js';

function stepInXml(segment: Segment, value: Json): Json[] {
  const elements = [value].flat();
  if (segment.kind !== 'member' || typeof segment.member === 'number') return step(segment, elements);
  return elements.flatMap((each) => (segment.member === XML_TEXT && !isObject(each) ? [each] : step(segment, each)));
}

/** One element is a list of one, and a bare text is its `#text`, so a path means the same in every document of a kind. */
export function followInXml(segments: readonly Segment[], json: Json): Json[] {
  return withBoundedEffort(() =>
    segments.reduce((values, segment) => values.flatMap((value) => stepInXml(segment, value)), [json]).flat(),
  );
}

/** What an element says, whatever attributes it has. */
export function textOfXml(value: Json): Json {
  return isObject(value) ? (value[XML_TEXT] ?? null) : value;
}
