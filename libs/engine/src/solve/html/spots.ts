import { isText, type Element } from 'domhandler';
import { linesOf, selectAll, textOf, type Json, type Page } from '#recipes';
import { conversions, type Conversion } from '../values/conversions.js';
import { asText, cheapest, sameText, scalarsOf } from '../../values/text.js';
import { filledFields } from '../../page/filled-fields.js';
import { lineage, shownElements } from '../../page/dom.js';

/** A place in a page where a value can be read. */
export interface Spot {
  element: Element;
  attribute?: string;
  own?: boolean;
  /** The one selector that is known to lead there. */
  css?: string;
  ways: Conversion[];
  cost: number;
}

const ADDRESSES = new Set(['href', 'src']);
const READABLE = /^(href|src|title|alt|datetime|value|content|aria-label|data-[\w-]+)$/;
const LONGEST_SURROUNDING = 1500;
const HIDDEN = /(^|[\s-])hidden(\s|$)|\b(sr-only|d-none|screen-reader-text)\b/;
const WAYS_KEPT = 5;

function attributeSpots(element: Element, value: Json, page: Page): Spot[] {
  return Object.entries(element.attribs).flatMap(([attribute, text]) => {
    if (!READABLE.test(attribute) || text.length > LONGEST_SURROUNDING || element.name === 'input') return [];
    const isAddress = ADDRESSES.has(attribute);
    const ways = conversions(text, value, page).filter(({ isPartial }) => !isPartial || isAddress);
    const isWantedAddress = isAddress && /^https?:/.test(asText(value));
    // What the page shows is what the user copied; an attribute may only happen to agree.
    const cost = isWantedAddress ? 0.5 : attribute === 'datetime' ? 1 : 3;
    return ways.length > 0 ? { element, attribute, ways: cheapest(ways, WAYS_KEPT), cost } : [];
  });
}

/** The text around a select has all of its options, so to find the value in it says nothing. */
function aroundFieldsWith(value: Json, roots: Element[]): Set<Element> {
  if (typeof value !== 'string') return new Set();
  const fields = roots.flatMap((root) => selectAll('option, textarea', root));
  return new Set(fields.filter((field) => sameText(textOf(field), value)).flatMap(lineage));
}

function fieldSpots(roots: Element[], value: Json, page: Page): Spot[] {
  return filledFields(roots).flatMap(({ text, ...field }) => {
    const ways = conversions(text, value, page).filter(({ isPartial }) => !isPartial);
    return ways.length > 0 ? { ...field, ways: cheapest(ways, WAYS_KEPT), cost: 3 } : [];
  });
}

/** Where the value is in and below `roots`: its innermost holders, and those around them that say no more or name it. */
export function findSpots(roots: Element[], value: Json, page: Page): Spot[] {
  if (typeof value === 'object')
    return scalarsOf(value)
      .slice(0, 1)
      .flatMap((first) => findSpots(roots, first, page));
  const longest = asText(value).length * 2 + LONGEST_SURROUNDING;
  const spots: Spot[] = [];
  const holdsSpot = new Set<Element>();
  const holdsField = aroundFieldsWith(value, roots);
  for (const element of shownElements(roots).reverse()) {
    spots.push(...attributeSpots(element, value, page));
    if (textOf(element).length > longest) continue;
    const isOuter = holdsSpot.has(element);
    const ways = conversions(linesOf(element), value, page).filter(
      (way) => !way.isPartial || (!holdsField.has(element) && (!isOuter || way.key)),
    );
    if (ways.length > 0) {
      spots.push({ element, ways: cheapest(ways, WAYS_KEPT), cost: HIDDEN.test(element.attribs.class ?? '') ? 4 : 0 });
      for (const ancestor of lineage(element)) holdsSpot.add(ancestor);
    }
    if (element.children.length > 1 && ways.every(({ isPartial }) => isPartial)) {
      const own = conversions(textOf(element.children.filter(isText)), value, page).filter((way) => !way.isPartial);
      // Dearer than a pattern: it silently drops a word that another row has in bold, or an emoji in a span.
      if (own.length > 0) spots.push({ element, own: true, ways: own, cost: 2.2 });
    }
  }
  return spots.length > 0 ? spots.reverse() : fieldSpots(roots, value, page);
}

export function spotCost({ cost, ways }: Spot): number {
  return cost + ways[0]!.cost;
}
