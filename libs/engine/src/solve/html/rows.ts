import type { Element } from 'domhandler';
import { selectAll, textOf, type Page, type Place } from '#recipes';
import { childrenOf, lineage, parentOf, siblingAfter } from '../../page/dom.js';
import { isStableName, tagOf } from '../../page/selectors.js';
import { classesOf, kindOf } from '../../values/kinds.js';
import { groupedBy, unique } from '../../values/text.js';
import { headersOf, placedLike } from './peers.js';

function placesAt(model: Place, openers: Element[], page: Page): Place[] {
  if (!model.isRun) return openers.map((opener) => ({ page, nodes: [opener] }));
  // Where a run has further elements with its opener's tag, only the opener's kind begins one.
  const [first, ...rest] = model.nodes as [Element, ...Element[]];
  const starts = new Set(
    rest.some(({ name }) => name === first.name) ? openers.filter((each) => kindOf(each) === kindOf(first)) : openers,
  );
  return [...starts].map((opener) => {
    const nodes = [opener];
    for (let next = siblingAfter(opener); next && !starts.has(next); next = siblingAfter(next)) nodes.push(next);
    return { page, nodes, isRun: true };
  });
}

/** All that stands where the model row does: in its list, and in sections like its own. Headers and totals are among it. */
export function rowsPlacedLike(model: Place, page: Page): Place[] {
  return placesAt(model, placedLike(model.nodes![0]!, page), page);
}

/** What is built like the model row, and stands anywhere else. */
export function rowsBuiltLike(model: Place, page: Page): Place[] {
  const [first] = model.nodes as [Element];
  const placed = new Set(placedLike(first, page));
  const [name] = classesOf(first).filter(isStableName);
  const partsOf = (row: Element): string => (model.isRun ? kindOf(parentOf(row)!) : childrenOf(row).map(kindOf).join());
  const isAlike = (other: Element): boolean => {
    if (
      first.name === 'tr' &&
      (headersOf(other) !== headersOf(first) || childrenOf(other).length !== childrenOf(first).length)
    )
      return false;
    if (name) return classesOf(other).includes(name);
    const hasHeaders = first.name === 'tr' && /\p{L}/u.test(headersOf(first));
    return hasHeaders || (partsOf(other) === partsOf(first) && partsOf(first) !== '');
  };
  const others = selectAll(tagOf(first), page.html).filter((other) => !placed.has(other) && isAlike(other));
  return placesAt(model, others, page);
}

/** The rows within this one that have its name and begin as it does, as replies in a thread. It must say something besides. */
export function rowsWithin({ page, nodes, isRun }: Place): Place[] {
  const [row] = nodes as [Element];
  const [name] = classesOf(row).filter(isStableName);
  if (isRun || !name || row.name === 'tr') return [];
  const openingOf = (each: Element): string => childrenOf(each).slice(0, 1).map(kindOf).join();
  const alike = selectAll(`${tagOf(row)}.${name}`, row).filter((each) => openingOf(each) === openingOf(row));
  const hasOwnText = alike.length > 0 && !textOf(row).startsWith(textOf(alike[0]!));
  return hasOwnText ? alike.map((each) => ({ page, nodes: [each] })) : [];
}

/** It stands once in each row of a table, in a column of its own, while other columns have more or fewer of its like. */
export function isOneColumn(place: Place, places: Place[]): boolean {
  const cellOf = ({ nodes }: Place): Element | undefined => lineage(nodes![0]!).find(({ name }) => name === 'td');
  if (!cellOf(place)) return false;
  const columnOf = (cell: Element): number => childrenOf(parentOf(cell)!).indexOf(cell);
  const cells = places.flatMap((each) => cellOf(each) ?? []);
  const rows = unique(cells.map(parentOf)).length;
  const isOnceARow = (same: Element[]): boolean => same.length === rows && unique(same).length === rows;
  const columns = groupedBy(cells, columnOf);
  const own = columns.find((same) => same.includes(cellOf(place)!));
  return rows > 2 && !!own && isOnceARow(own) && !columns.every(isOnceARow);
}
