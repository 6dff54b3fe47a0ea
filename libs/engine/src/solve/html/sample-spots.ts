import type { Element } from 'domhandler';
import { collapse, textOf, type Page, type Place, type Row } from '#recipes';
import { bodyOf, childrenOf, lineage, parentOf, rootsOf } from '../../page/dom.js';
import { valueKey } from '../../values/compare.js';
import { isBlank, unique } from '../../values/text.js';
import { findSpots, spotCost, spotsBetween, type Spot } from './spots.js';

const LONG_TEXT = 30_000;
const NEIGHBOURHOOD = { characters: 5000, siblings: 12 };
const MOST_MENTIONS = 10;

function mentions(text: string, element: Element): Element[] {
  if (!textOf(element).includes(text)) return [];
  const inner =
    textOf(element).length > NEIGHBOURHOOD.characters
      ? childrenOf(element).flatMap((child) => mentions(text, child))
      : [];
  return inner.length > 0 ? inner : [element];
}

/** On a long page, the parts around the row's rarest text. Trying every conversion on all of it would take too long. */
function surroundingsOf(row: Row, page: Page): Element[] | undefined {
  const [body] = bodyOf(page);
  if (!body || textOf(body).length < LONG_TEXT) return undefined;
  const [rarest] = Object.values(row)
    .flatMap((value) => (typeof value === 'string' && value.length > 2 ? [mentions(collapse(value), body)] : []))
    .filter(({ length }) => length > 0 && length <= MOST_MENTIONS)
    .sort((a, b) => a.length - b.length);
  const around = rarest?.flatMap((element) => {
    const siblings = childrenOf(parentOf(element)!);
    const at = siblings.indexOf(element);
    const near = siblings.slice(Math.max(0, at - NEIGHBOURHOOD.siblings), at + NEIGHBOURHOOD.siblings);
    return near.filter((each) => each === element || textOf(each).length <= NEIGHBOURHOOD.characters);
  });
  return around && unique(around);
}

/** Where a page has each value of the sample. */
export class SampleSpots {
  private readonly found = new Map<Row, Map<string, Spot[]>>();
  private readonly holders = new Map<Spot[], Map<Element, number>>();
  private readonly everywhere = new Map<string, Spot[]>();
  private readonly surroundings = new Map<Row, Element[] | undefined>();

  constructor(readonly page: Page) {}

  of(row: Row, field: string): Spot[] {
    const { page } = this;
    const value = row[field];
    if (isBlank(value)) return [];
    if (!this.found.has(row)) {
      this.found.set(row, new Map());
      this.surroundings.set(row, surroundingsOf(row, page));
    }
    const [known, roots, key] = [this.found.get(row)!, this.surroundings.get(row), valueKey(value)];
    if (!known.has(field)) {
      const near = roots ? findSpots(roots, value!, page) : [];
      if (near.length === 0 && !this.everywhere.has(key))
        this.everywhere.set(key, findSpots(bodyOf(page), value!, page));
      known.set(field, near.length > 0 ? near : this.everywhere.get(key)!);
    }
    return known.get(field)!;
  }

  /** The elements that have the value in them, each with the cost of its best spot. */
  holdersOf(row: Row, field: string): Map<Element, number> {
    const spots = this.of(row, field);
    let costs = this.holders.get(spots);
    if (!costs) {
      this.holders.set(spots, (costs = new Map<Element, number>()));
      for (const spot of spots) {
        for (const at of lineage(spot.element)) costs.set(at, Math.min(costs.get(at) ?? Infinity, spotCost(spot)));
      }
    }
    return costs;
  }

  /** The cost of the best spot in a place, if there is one. */
  costIn(place: Place, row: Row, field: string): number | undefined {
    if (isBlank(row[field])) return undefined;
    const holders = this.holdersOf(row, field);
    const inside = rootsOf(place).flatMap((root) => holders.get(root) ?? []);
    const costs = inside.length > 0 ? inside : spotsBetween(place, row[field]!).map(spotCost);
    return costs.length > 0 ? Math.min(...costs) : undefined;
  }
}
