import { type Element, isTag } from 'domhandler';
import { spendOnText, withBoundedEffort } from '../effort.js';
import { ToolError } from '../errors.js';
import { followInXml, textOfXml } from '../exports/xml-path.js';
import { shownIn } from '../html/control.js';
import { imageAddress } from '../html/image.js';
import { compileCss } from '../html/select.js';
import { linesOf, ownLinesOf, textOf, tooltipOf } from '../html/text.js';
import { parsePath } from '../json/path-syntax.js';
import { compileAccessor, follow, isRange } from '../json/path.js';
import { compileTransforms } from '../transforms/transforms.js';
import type { Field, Json, Reader } from '../types.js';
import { collapse, own } from '../values.js';
import { documentAt } from './json-values.js';
import { linkedValues, plainValue } from './linked-data.js';
import { compileNested } from './list.js';
import { compileLocator, elementsOf, type Match } from './locate.js';
import { heldToRivals, TwoReadings } from './rivals.js';
import { compileNeighbourCount } from './position.js';
import type { Page, ReadField } from './page.js';

export type { ReadField };

export const HTML_KEYS = [
  'column',
  'label',
  'before',
  'css',
  'named',
  'attribute',
  'own',
  'image',
  'control',
  'section',
] as const;

export function readerOf(field: Field): Reader {
  if (typeof field !== 'string') return field;
  return field.startsWith('$') ? { path: field } : { css: field };
}

export function readsHtml(reader: Reader): boolean {
  return HTML_KEYS.some((key) => reader[key] !== undefined);
}

export function compileField(field: Field): ReadField {
  const reader = readerOf(field);
  const plain = compileReader(reader);
  const read = reader.rivals ? heldToRivals(plain, reader.rivals.map(compileField)) : plain;
  if (reader.among === undefined) return read;
  const count = compileNeighbourCount(reader);
  return (place) => {
    const found = count(place) ?? reader.among;
    if (found === reader.among) return read(place);
    throw new ToolError('recipe_failed', `it is found by its position among ${reader.among}, but there are ${found}`);
  };
}

function compileReader(reader: Reader): ReadField {
  const { header, cookie, linked } = reader;
  if (reader.all || reader.fields) return compileNested(reader, compileField);
  const transform = compileTransforms(reader.transforms ?? []);
  const from =
    (read: ReadField): ReadField =>
    (place) => {
      const value = read(place);
      return value === undefined ? undefined : transform(value, place.page);
    };

  if (header !== undefined) return from(({ page }) => own(page.headers, header.toLowerCase()));
  if (cookie !== undefined) return from(({ page }) => own(page.cookies(), cookie));
  if (linked !== undefined) return from(({ page }) => linkedValues(page, linked)?.map(plainValue)[0]);
  if (reader.key) return from(({ key }) => key);
  if (reader.path !== undefined || reader.embedded) return compileJsonField(reader);

  const locate = compileLocator(reader);
  const readMatches = compileMatchReader(reader);
  const readAt: ReadField = (place) => readMatches(locate(place), place.page);
  const readHtml: ReadField = (place) => withBoundedEffort(readAt, place.page.text.length, place);
  if (readsHtml(reader)) return readHtml;
  const readRow = from(({ json }) => json);
  return (place) => (place.json === undefined ? readHtml(place) : readRow(place));
}

function compileJsonField({ path = '$', embedded, transforms = [] }: Reader): ReadField {
  const segments = parsePath(path);
  const transform = compileTransforms(transforms);
  const access = compileAccessor(segments);
  const isList = segments.some(isRange);
  return (place) => {
    const json = documentAt(place, embedded);
    if (json === undefined) return undefined;
    if (place.page.isXml && segments.length > 0) {
      const values = followInXml(segments, json).map((value) => transform(textOfXml(value), place.page));
      if (isList) return values.length > 0 ? values.map((value) => value ?? null) : undefined;
      const other = values.find((value) => value !== values[0]);
      if (other !== undefined) throw new TwoReadings([values[0] ?? null, other]);
      return values[0];
    }
    if (isList) {
      const values = withBoundedEffort(() => follow(segments, json), place.page.text.length);
      return values.length > 0 ? values.map((value) => transform(value, place.page) ?? null) : undefined;
    }
    const value = access(json);
    return value === undefined ? undefined : transform(value, place.page);
  };
}

/** The value of the first match that gives one. */
export function compileMatchReader(reader: Reader): (matches: Match[], page: Page) => Json | undefined {
  const transform = compileTransforms(reader.transforms ?? []);
  const read = compileRawText(reader);
  const isFinal = read === textOf && !reader.transforms?.length;
  const readsAll = reader.single === true || reader.join !== undefined;
  return (matches, page) => {
    let result: Json | undefined;
    for (const match of matches) {
      const text = read(match);
      if (text === undefined) continue;
      // A text is put together once, but many rows may share it.
      spendOnText(text);
      const transformed = transform(text, page);
      const value = typeof transformed === 'string' && !isFinal ? collapse(transformed) || null : transformed;
      if (value === undefined || value === result) continue;
      if (result === undefined || result === null) result = value;
      else if (value !== null && reader.join !== undefined) result = [result, value].map(String).join(reader.join);
      else if (value !== null) throw new TwoReadings([result, value]);
      if (result !== null && !readsAll) return result;
    }
    return result;
  };
}

/** An option without a value is sent as its text. */
function implied(element: Element, attribute: string): string | undefined {
  return element.name === 'option' && attribute === 'value' ? textOf(element) : undefined;
}

function compileRawText(reader: Reader): (match: Match) => string | undefined {
  const { attribute, own: isOwn, control, transforms } = reader;
  if (control) return (match) => elementsOf(match).map((element) => shownIn(element, control))[0];
  if (reader.tooltip) {
    const readText = compileRawText({ ...reader, tooltip: false });
    return (match) => tooltipOf(match) ?? readText(match);
  }
  if (reader.image) return (match) => elementsOf(match).map(imageAddress).find(Boolean);
  if (attribute !== undefined) {
    const lowerCase = attribute.toLowerCase();
    return (match) =>
      elementsOf(match)
        .map((element) => element.attribs[attribute] ?? element.attribs[lowerCase] ?? implied(element, lowerCase))
        .find((value) => value !== undefined)
        ?.trim();
  }
  const keepsLines = transforms?.some(({ op }) => op === 'pattern');
  const readText = keepsLines ? linesOf : textOf;
  if (reader.except !== undefined) {
    const select = compileCss(reader.except);
    return (match) => {
      const nodes = Array.isArray(match) ? match : match.children;
      return readText(nodes.filter((node) => !isTag(node) || select(node, true)[0] !== node));
    };
  }
  if (!isOwn) return readText;
  return (match) => {
    const lines = ownLinesOf(Array.isArray(match) ? match : match.children);
    return keepsLines ? lines : collapse(lines);
  };
}
