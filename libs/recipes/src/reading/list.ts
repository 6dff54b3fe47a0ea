import { type Element, isTag } from 'domhandler';
import { withBoundedEffort } from '../effort.js';
import { ToolError } from '../errors.js';
import { ancestorOf, parentOf } from '../html/select.js';
import { compileSection } from '../html/section.js';
import { linesOf } from '../html/text.js';
import { compileTransforms } from '../transforms/transforms.js';
import type { Field, Json, JsonObject, Reader } from '../types.js';
import { collapse, show } from '../values.js';
import { compileJsonValues } from './json-values.js';
import { plainValue } from './linked-data.js';
import { compileLocator, elementsOf, type Match } from './locate.js';
import type { Page, Place, ReadField } from './page.js';

/** The places of a list's entries. Undefined if what holds the list is not there. */
type FindEntries = (place: Place) => Place[] | undefined;

/** A reader with `all` or `fields`. `compileField` is handed in, since an entry's fields may be lists again. */
export function compileNested(reader: Reader, compileField: (field: Field) => ReadField): ReadField {
  const { all, fields, attribute, own, tooltip, image, control, split } = reader;
  const find =
    reader.path !== undefined || reader.embedded || reader.linked ? jsonEntries(reader) : htmlEntries(reader);
  const readText =
    attribute || own || tooltip || image || control
      ? compileField({ attribute, own, tooltip, image, control })
      : undefined;
  const readEntry = fields ? objectReader(fields, compileField) : valueReader(reader, readText, split);
  return (place) =>
    withBoundedEffort(() => {
      const entries = find(place)?.flatMap(readEntry);
      return all ? entries : entries?.[0];
    }, place.page.text.length);
}

function jsonEntries(reader: Reader): FindEntries {
  const valuesAt = compileJsonValues(reader);
  const isPlain = reader.linked !== undefined && !reader.fields;
  return (place) =>
    valuesAt(place)
      ?.flat()
      .map((json) => ({ page: place.page, json: isPlain ? plainValue(json) : json }));
}

function htmlEntries(reader: Reader): FindEntries {
  const locate = compileLocator(reader);
  const sectionOf = reader.section === undefined ? undefined : compileSection(reader.section);
  return (place) => {
    const { page } = place;
    const nodes = sectionOf?.(place.nodes ?? page.html.children.filter(isTag));
    if (sectionOf && !nodes) return undefined;
    const matches = nodes?.length === 0 ? [] : locate(nodes ? { page, nodes, isRun: true } : place);
    // The text of an entry has that of the entries inside it.
    const entries = reader.attribute || reader.own ? matches : outermost(matches);
    return entries.map((match) => placeOf(match, page));
  };
}

function placeOf(match: Match, page: Page): Place {
  // A run may have bare text, which a place cannot hold.
  return Array.isArray(match) ? { page, nodes: elementsOf(match), json: linesOf(match) } : { page, nodes: [match] };
}

function outermost(matches: Match[]): Match[] {
  const all = new Set(matches);
  const isInner = (element: Element): boolean => {
    const parent = parentOf(element);
    return parent !== undefined && (all.has(parent) || ancestorOf(parent, (outer) => all.has(outer)) !== undefined);
  };
  return matches.filter((match) => Array.isArray(match) || !isInner(match));
}

function objectReader(fields: Record<string, Field>, compile: (field: Field) => ReadField): (entry: Place) => Json[] {
  const readers = Object.entries(fields).map(([name, field]) => ({ name, read: compile(field) }));
  return (entry) => {
    const cells = readers.map(({ name, read }) => [name, read(entry)] as const);
    if (!cells.some(([, value]) => isFound(value))) return [];
    return [Object.fromEntries(cells.map(([name, value]) => [name, value ?? null])) satisfies JsonObject];
  };
}

function valueReader({ transforms = [] }: Reader, readText?: ReadField, split?: string): (entry: Place) => Json[] {
  const transform = compileTransforms(transforms);
  return (entry) => {
    const { page, nodes = [], json } = entry;
    const whole = readText ? readText({ page, nodes }) : json === undefined ? linesOf(nodes) : json;
    const parts = split !== undefined && typeof whole === 'string' ? whole.split(split) : [whole];
    return parts.flatMap((part) => {
      if (part === undefined || part === null || (typeof part === 'string' && part.trim() === '')) return [];
      const value = transform(typeof part === 'string' ? part.trim() : part, page);
      // Left out, it would make the list shorter than the page's, and nobody could tell.
      if (value === undefined) throw new ToolError('recipe_failed', `the entry ${show(part)} does not fit its pattern`);
      return [typeof value === 'string' ? collapse(value) : value];
    });
  };
}

/** An empty list is read from any place, so it does not show that the place is a row. */
export function isFound(value: unknown): boolean {
  return value !== undefined && !(Array.isArray(value) && value.length === 0);
}
