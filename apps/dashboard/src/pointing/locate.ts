import type { Box, Row } from '#client';
import { searchIn, type Showing, soughtIn } from './likeness.js';

/** Where a row of a result stands in a picture. */
export interface Location {
  /** The page's row, or `WHOLE_PAGE` for a record. */
  place: string;
  /** For each field that is found, the number of its box. */
  boxes: Map<string, number>;
}

interface Candidate {
  row: number;
  place: string;
  showings: Map<string, Showing[]>;
  score: number;
}

export const WHOLE_PAGE = 'page';

export function placeOf({ cell }: Box): string | undefined {
  return cell && `${cell.list}:${cell.row}`;
}

function groupsOf<T>(items: T[], keyOf: (item: T) => string | undefined): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key !== undefined && !groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** The numbers of the boxes in each row of the page. */
export function placesIn(boxes: Box[]): Map<string, number[]> {
  return groupsOf([...boxes.keys()], (at) => placeOf(boxes[at]!));
}

function valuesOf(row: Row | undefined): [field: string, value: string | number][] {
  return Object.entries(row ?? {}).flatMap(([field, value]) => {
    const sought = soughtIn(value);
    return sought === undefined ? [] : [[field, sought]];
  });
}

/** The places that show all of a row, or half of it with a value that no other row or place has. */
function candidatesFor(rows: (Row | undefined)[], boxes: Box[], placeOfBox: typeof placeOf): Candidate[] {
  const search = searchIn(boxes);
  const sizes = groupsOf(boxes, placeOfBox);
  const uses = groupsOf(rows.flatMap(valuesOf), (entry) => JSON.stringify(entry));
  return rows.flatMap((given, row) => {
    const values = valuesOf(given);
    const found = new Map<string, Candidate & { isTold: boolean }>();
    for (const [field, value] of values) {
      const places = groupsOf(search(value), ({ box }) => placeOfBox(boxes[box]!));
      const isOwn = uses.get(JSON.stringify([field, value]))!.length === 1;
      const plainly = search(value).filter(({ likeness }) => likeness > 1);
      const telling = plainly.length > 0 ? plainly : search(value);
      const isRare = isOwn && new Set(telling.map(({ box }) => placeOf(boxes[box]!))).size === 1;
      for (const [place, showings] of places) {
        const candidate = found.get(place) ?? { row, place, showings: new Map(), score: 0, isTold: false };
        candidate.showings.set(field, showings);
        candidate.score += 3 + Math.max(...showings.map(({ likeness }) => likeness));
        candidate.isTold ||= isRare && showings.includes(telling[0]!);
        found.set(place, candidate);
      }
    }
    return [...found.values()].filter(
      ({ place, showings: { size }, isTold }) =>
        size === values.length ||
        (isTold && size * 2 >= Math.min(values.length, Math.max(sizes.get(place)!.length, 3))),
    );
  });
}

/** Each place goes to one row, the likest. */
function assigned(candidates: Candidate[]): Candidate[] {
  const taken = new Set<string | number>();
  return candidates
    .toSorted((a, b) => b.score - a.score)
    .filter(({ row, place }) => !taken.has(row) && !taken.has(place) && taken.add(row).add(place));
}

/**
 * Finds rows by their values, so that it does not matter how the tool read them. A row that the picture does not show,
 * or that is undefined, has no location.
 */
export function locateRows(rows: (Row | undefined)[], boxes: Box[]): (Location | undefined)[] {
  let chosen = assigned(candidatesFor(rows, boxes, placeOf));
  const [record] = rows.length === 1 ? candidatesFor(rows, boxes, () => WHOLE_PAGE) : [];
  if (record && record.showings.size >= 2 * (chosen[0]?.showings.size ?? 0)) chosen = [record];

  // Where a row shows a value twice, the other rows tell which column is meant.
  const columnOf = (field: string, { box }: Showing): string => `${field}:${boxes[box]!.cell?.column}`;
  const columns = chosen.flatMap(({ showings }) =>
    [...showings].flatMap(([field, all]) => all.map((each) => columnOf(field, each))),
  );
  const votes = groupsOf(columns, (column) => column);
  const best = (field: string, all: Showing[]): number => {
    const support = (each: Showing): number =>
      votes.get(columnOf(field, each))!.length +
      Number(boxes[each.box]!.label?.toLowerCase() === field.toLowerCase()) / 2;
    return all.toSorted((a, b) => b.likeness - a.likeness || support(b) - support(a))[0]!.box;
  };

  const locations: (Location | undefined)[] = rows.map(() => undefined);
  for (const { row, place, showings } of chosen)
    locations[row] = { place, boxes: new Map([...showings].map(([field, all]) => [field, best(field, all)])) };
  return locations;
}
