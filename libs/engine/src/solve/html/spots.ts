import { isText, type Element } from 'domhandler';
import {
  escapePattern,
  imageAddress,
  linesOf,
  selectAll,
  textOf,
  withTextBetween,
  type Json,
  type Page,
  type Place,
} from '#recipes';
import { conversions, type Conversion } from '../values/conversions.js';
import { asText, cheapest, sameText, scalarsOf } from '../../values/text.js';
import { filledFields, type FilledField } from '../../page/filled-fields.js';
import { selectorOfKinds } from '../../page/selectors.js';
import { childrenOf, lineage, shownElements } from '../../page/dom.js';
import { isUnseen, strikerOf } from '../../page/visibility.js';

/** A place in a page where a value can be read. */
export interface Spot {
  element: Element;
  attribute?: string;
  /** It is an image's address, wherever the image keeps that until it is loaded. */
  image?: boolean;
  /** The children whose text is no part of the value. */
  except?: string;
  control?: FilledField['control'];
  /** The one selector that is known to lead there. */
  css?: string;
  ways: Conversion[];
  cost: number;
}

const ADDRESSES = new Set(['href', 'src']);
const READABLE = /^(href|src|title|alt|datetime|value|content|aria-label|data-[\w-]+)$/;
const LONGEST_SURROUNDING = 1500;
const WAYS_KEPT = 5;

function attributeSpots(element: Element, value: Json, page: Page): Spot[] {
  const address = element.name === 'img' ? imageAddress(element) : undefined;
  const toAddress = address ? cheapest(conversions(address, value, page), WAYS_KEPT) : [];
  if (toAddress.some(({ isPartial }) => !isPartial)) return [{ element, image: true, ways: toAddress, cost: 0.5 }];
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
  return filledFields(roots).flatMap(({ text, isCheckbox = false, ...field }) => {
    if (isCheckbox && typeof value !== 'boolean') return [];
    const ways = conversions(text, value, page).filter(({ isPartial }) => !isPartial);
    return ways.length > 0 ? { ...field, ways: cheapest(ways, WAYS_KEPT), cost: 3 } : [];
  });
}

function isLabel({ element }: Spot): boolean {
  const hasButton = childrenOf(element).some(({ attribs }) => attribs.type?.toLowerCase() === 'radio');
  return (
    hasButton ||
    lineage(element)
      .slice(0, 3)
      .some(({ name }) => name === 'label')
  );
}

/** A word before a value names it. One after an element that has the whole value may be the start of the next. */
export function isAnnounced({ key, transforms: [first] }: Conversion): boolean {
  return key !== undefined && first?.op === 'pattern' && !first.pattern.endsWith(escapePattern(key));
}

/** The value is the element's text, less a child at either end or less all of them. */
function spotsBesideChildren(element: Element, value: Json, page: Page): Spot[] {
  const children = childrenOf(element).filter((child) => textOf(child) !== '');
  if (children.length === 0 || !element.children.some((node) => isText(node) && node.data.trim() !== '')) return [];
  for (const dropped of [children.slice(-1), children.slice(0, 1), children]) {
    const kept = element.children.filter((node) => !dropped.includes(node as Element));
    const ways = conversions(textOf(kept), value, page).filter(({ isPartial }) => !isPartial);
    if (ways.length > 0) return [{ element, except: selectorOfKinds(dropped), ways, cost: 0.9 }];
  }
  return [];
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
      (way) => !way.isPartial || (!holdsField.has(element) && (!isOuter || isAnnounced(way))),
    );
    if (ways.length > 0) {
      spots.push({ element, ways: cheapest(ways, WAYS_KEPT), cost: isUnseen(element) || strikerOf(element) ? 4 : 0 });
      for (const ancestor of lineage(element)) holdsSpot.add(ancestor);
    }
    if (ways.every(({ isPartial }) => isPartial)) spots.push(...spotsBesideChildren(element, value, page));
  }
  // Any 1 or "no" on the page passes for a boolean, and must not hide the checkbox.
  const isShown = spots.length > 0 && typeof value !== 'boolean';
  const inFields = isShown && !spots.some(isLabel) ? [] : fieldSpots(roots, value, page);
  // The label of a radio button stands there whether or not that is chosen.
  const isChoice = inFields.some(({ control }) => control === 'label');
  return isShown && !isChoice
    ? spots.reverse()
    : [...spots.reverse().filter((spot) => !isChoice || !isLabel(spot)), ...inFields];
}

/** Where a run has the value in the text between its elements. */
export function spotsBetween({ nodes, isRun, page }: Place, value: Json): Spot[] {
  const all = isRun ? withTextBetween(nodes!) : [];
  if (!all.some((node) => isText(node) && node.data.trim() !== '')) return [];
  const text = linesOf(all);
  const ways = text.length <= LONGEST_SURROUNDING ? conversions(text, value, page) : [];
  return ways.length > 0 ? [{ element: nodes![0]!, ways: cheapest(ways, WAYS_KEPT), cost: 1 }] : [];
}

export function spotCost({ cost, ways }: Spot): number {
  return cost + ways[0]!.cost;
}
