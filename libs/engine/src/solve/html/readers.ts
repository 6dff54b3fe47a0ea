import type { Element } from 'domhandler';
import { selectAll, tableCells, textOf, type Json, type Place, type Reader } from '#recipes';
import type { Hypothesis } from '../types.js';
import { affinity, asText, cheapest } from '../../values/text.js';
import { bodyOf, childrenOf, contains, lineage, rootsOf, shownElements, siblingBefore } from '../../page/dom.js';
import { selectorsFor, tagOf, type Purpose } from '../../page/selectors.js';
import { findSpots, isAnnounced, spotCost, spotsBetween, type Spot } from './spots.js';

const LABEL_TAGS = new Set(['th', 'dt', 'label']);
const BOLD_TAGS = new Set(['b', 'strong', 'h3', 'h4', 'h5', 'h6']);
const SPOTS_KEPT = 10;
const SELECTORS_KEPT = 40;

/** Readers that start at `start` and end at the element. */
function within(start: Element, element: Element, base: Reader, cost: number, purpose: Purpose): Hypothesis[] {
  if (start === element) return [{ reader: base, cost }];
  const selectors = selectorsFor(element, start, purpose).slice(0, 8);
  return selectors.map(({ css, cost: more }) => ({ reader: { ...base, css }, cost: cost + 0.2 + more / 2 }));
}

/** A table without headers may have a first row that serves as one: it has no digits, where this row has. */
function byPlainTitle(element: Element, row: Element, index: number, purpose: Purpose): Hypothesis[] {
  const cells = tableCells(row);
  const first = childrenOf(lineage(row)[1]!).find((other) => childrenOf(other).length > 1);
  const titles = first && first !== row ? tableCells(first).map(({ cell }) => textOf(cell)) : [];
  const isHeader = titles.length === cells.length && !/\d/.test(titles.join()) && /\d/.test(textOf(row));
  const title = isHeader && titles.indexOf(titles[index]!) === titles.lastIndexOf(titles[index]!) && titles[index];
  return title ? within(cells[index]!.cell, element, { column: title }, 0.3, purpose) : [];
}

function byColumn(element: Element, row: Element, purpose: Purpose): Hypothesis[] {
  const cells = tableCells(row);
  const index = cells.findIndex(({ cell }) => contains(cell, element));
  if (index < 0) return [];
  const { header, cell } = cells[index]!;
  const byIndex = within(cell, element, { column: index }, 2.5, purpose);
  // A header over several columns is a caption.
  if (!header) return [...byPlainTitle(element, row, index, purpose), ...byIndex];
  if (cells.some((other) => other.header === header && other.cell !== cell)) return byIndex;
  return [...within(cell, element, { column: header }, -affinity(purpose.field ?? '', header), purpose), ...byIndex];
}

function labelOf(candidate: Element | undefined, field: string): { label: string; cost: number } | undefined {
  const text = candidate ? textOf(candidate) : '';
  if (!candidate || !/\p{L}/u.test(text) || text.length > 40) return undefined;
  const likeness = affinity(field, text);
  const isLabel = LABEL_TAGS.has(candidate.name) || text.endsWith(':');
  // Two like elements alone in their parent are a term and its value.
  const [first, second, third] = childrenOf(lineage(candidate)[1] ?? candidate);
  const isPair = !third && first!.name === second?.name && !/\d/.test(text);
  if (!isLabel && !isPair && likeness === 0 && !BOLD_TAGS.has(candidate.name) && candidate.name !== 'td')
    return undefined;
  return { label: text.replace(/\s*:$/, ''), cost: (isLabel ? 0.2 : likeness > 0 ? 1.2 : isPair ? 2.5 : 3) - likeness };
}

function byLabel(element: Element, roots: Element[], purpose: Purpose): Hypothesis[] {
  const field = purpose.field ?? '';
  return lineage(element)
    .slice(0, 4)
    .flatMap((start) => {
      const before = siblingBefore(start);
      const found = before && roots.some((root) => contains(root, before)) ? labelOf(before, field) : undefined;
      return found ? within(start, element, { label: found.label }, found.cost, purpose) : [];
    });
}

/** For `<b>Name:</b> value`, where the value has no element of its own. */
function byInlineLabel({ element, attribute, control }: Spot, field: string): Hypothesis[] {
  if (attribute ?? control) return [];
  return childrenOf(element).flatMap((child) => {
    const found = labelOf(child, field);
    return found && found.cost < 2 ? { reader: { label: found.label }, cost: found.cost } : [];
  });
}

/** A run's elements have no parent of their own to be counted in. */
function byRankInRun(element: Element, nodes: Element[]): Hypothesis[] {
  const alike = shownElements(nodes).filter(({ name }) => name === element.name);
  const rank = alike.indexOf(element);
  return [rank, rank - alike.length].map((nth, at) => ({ reader: { css: tagOf(element), nth }, cost: 4 + at / 2 }));
}

function locators(element: Element, place: Place, purpose: Purpose): Hypothesis[] {
  const { nodes } = place;
  const row = nodes?.[0];
  const found = byLabel(element, rootsOf(place), purpose);
  if (row?.name === 'tr') found.push(...byColumn(element, row, purpose));
  if (!place.isRun && element === row) return [...found, { reader: {}, cost: 1 }];
  if (nodes && !nodes.some((node) => contains(node, element))) return found;
  if (place.isRun) found.push(...byRankInRun(element, nodes!));
  const root = place.isRun ? lineage(row!)[1] : row;
  const selectors = selectorsFor(element, root, purpose).filter(
    ({ css }) => root === row || !/^:scope|^[^ ]*:nth/.test(css),
  );
  const kept = [
    ...selectors.slice(0, SELECTORS_KEPT),
    ...selectors.filter(({ css }) => css.includes(':nth')).slice(-3),
    ...selectors.filter(({ css }) => /^[^ ]+:nth-[^ ]+ of /.test(css)),
  ];
  return [...found, ...kept.map(({ css, cost }) => ({ reader: { css }, cost }))];
}

/** A field is found by its name, which in a list may be one row's own. */
function spotLocators({ css, element }: Spot, place: Place, purpose: Purpose): Hypothesis[] {
  const byName = css ? [{ reader: { css }, cost: -affinity(purpose.field ?? '', element.attribs.name!) }] : [];
  return css && !place.nodes ? byName : [...byName, ...locators(element, place, purpose)];
}

function reading(spot: Spot, located: Hypothesis[], field: string): Hypothesis[] {
  const how: Reader = {
    ...(spot.attribute && { attribute: spot.attribute }),
    ...(spot.image && { image: true }),
    ...(spot.control && { control: spot.control }),
    ...(spot.except && { except: spot.except }),
  };
  return spot.ways.flatMap(({ transforms, cost, key }, at) =>
    located.map(({ reader, cost: locating }) => ({
      isAnnounced: isAnnounced(spot.ways[at]!),
      reader: { ...reader, ...how, ...(transforms.length > 0 && { transforms }) },
      cost: locating + spot.cost + cost - (key ? 1 + affinity(field, key) : 0),
    })),
  );
}

function best(spots: Spot[]): Spot[] {
  return cheapest(
    spots.map((spot) => ({ spot, cost: spotCost(spot) })),
    SPOTS_KEPT,
  ).map(({ spot }) => spot);
}

/** Ways to read the value from a row or a whole page. Each still has to be tried. */
export function htmlReaders(place: Place, field: string, value: Json): Hypothesis[] {
  const purpose = { field, values: [asText(value)] };
  const spots = best(findSpots(rootsOf(place), value, place.page));
  if (spots.length === 0)
    return spotsBetween(place, value).flatMap((spot) => reading(spot, [{ reader: {}, cost: 1 }], field));
  return spots.flatMap((spot) => [
    ...reading(spot, spotLocators(spot, place, purpose), field),
    ...byInlineLabel(spot, field),
  ]);
}

/** Ways to read the value from the heading of the row's section. */
export function headingReaders({ page, nodes }: Place, field: string, value: Json): Hypothesis[] {
  if (!nodes) return [];
  const elements = shownElements(bodyOf(page));
  const earlier = new Set(elements.slice(0, elements.indexOf(nodes[0]!)));
  const spots = findSpots(bodyOf(page), value, page).filter(
    ({ element, attribute }) => earlier.has(element) && (attribute || !contains(element, nodes[0]!)),
  );
  // In a section's second row, a selector that fits the rows would find the first.
  const fitsRow = (css: string): boolean => selectAll(css, nodes[0]!.parent as Element).includes(nodes[0]!);
  return spots.slice(-SPOTS_KEPT).flatMap((spot) => {
    const selectors = selectorsFor(spot.element, undefined, { field, values: [asText(value)] });
    const general = selectors.filter(({ css }) => !css.includes(':nth')).slice(0, SELECTORS_KEPT / 2);
    return reading(
      spot,
      general.filter(({ css }) => !fitsRow(css)).map(({ css, cost }) => ({ reader: { before: css }, cost: cost + 1 })),
      field,
    );
  });
}
