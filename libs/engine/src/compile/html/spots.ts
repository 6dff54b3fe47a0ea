import { isText, type Element } from 'domhandler';
import { linesOf, textOf, type Json, type Page } from '#recipes';
import { conversions, type Conversion } from '../values/conversions.js';
import { asText, cheapest } from '../values/text.js';
import { lineage, shownElements } from './dom.js';

/** A place in a page where a value can be read. */
export interface Spot {
  element: Element;
  attribute?: string;
  own?: boolean;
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

/** Where the value is in and below `roots`: its innermost holders, and those around them that say no more or name it. */
export function findSpots(roots: Element[], value: Json, page: Page): Spot[] {
  const longest = asText(value).length * 2 + LONGEST_SURROUNDING;
  const spots: Spot[] = [];
  const holdsSpot = new Set<Element>();
  for (const element of shownElements(roots).reverse()) {
    spots.push(...attributeSpots(element, value, page));
    if (textOf(element).length > longest) continue;
    const isOuter = holdsSpot.has(element);
    const ways = conversions(linesOf(element), value, page).filter((way) => !isOuter || !way.isPartial || way.key);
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
  return spots.reverse();
}

export function spotCost({ cost, ways }: Spot): number {
  return cost + ways[0]!.cost;
}
