import type { Box, Correction, Json, JsonObject, Row, RowChange } from '#client';
import { valueIn } from '../ui/rows-table.js';
import { type Location, placeOf, placesIn, WHOLE_PAGE } from './locate.js';
import type { Band, Mark, Marking } from './picture-view.js';
import { isSame, type Precedent, textLike, valueOfText } from './values.js';

/** A row of a result as it came and as it should be. One that is missing has no `before`, and a foreign one no `after`. */
export type Line = RowChange;

export interface Cell {
  line: number;
  field: string;
}

/** A result beside its picture. */
export interface Scene {
  lines: Line[];
  types: Map<string, string>;
  boxes: Box[];
  /** Of each line. */
  locations: (Location | undefined)[];
}

export function valueAt(row: Row | undefined, field: string): Json | undefined {
  return row && (valueIn(row, field) as Json | undefined);
}

export function isEdited({ before, after }: Line): boolean {
  if (!before || !after) return Object.keys(before ?? after ?? {}).length > 0;
  return Object.keys(after).some((field) => !isSame(valueAt(before, field), after[field]));
}

/** A missing row says nothing of a field that is left empty. */
export function withValue({ before, after = before }: Line, field: string, value: Json): Line {
  const isSaid = ([, each]: [string, Json]): boolean => before !== undefined || !(each === null || isSame(each, []));
  return { before, after: Object.fromEntries(Object.entries({ ...after, [field]: value }).filter(isSaid)) };
}

export function correctionOf(input: JsonObject, lines: Line[]): Correction {
  const edited = lines.filter(isEdited);
  const [rows, notRows] = [
    edited.flatMap(({ after }) => (after ? [after] : [])),
    edited.flatMap(({ before }) => (before ? [before] : [])),
  ];
  return { input, ...(rows.length > 0 && { rows }), ...(notRows.length > 0 && { notRows }) };
}

/** How the tool reads a field, by a row in which it was found and left as it came. */
export function precedentFor(field: string, { lines, locations, boxes }: Scene): Precedent | undefined {
  for (const [at, { before, after = before }] of lines.entries()) {
    const box = locations[at]?.boxes.get(field);
    const value = valueAt(before, field);
    if (box !== undefined && before && isSame(value, valueAt(after, field))) return { value, box: boxes[box]! };
  }
  return undefined;
}

/** The line whose row holds a box, or -1. */
export function lineAt(box: number, { locations, boxes }: Scene): number {
  return locations.findIndex((each) => each && [WHOLE_PAGE, placeOf(boxes[box]!)].includes(each.place));
}

/** The page's row that holds a box, read from the columns in which the tool's rows have their fields. */
export function rowAt(box: number, scene: Scene): Row {
  const neighbours = scene.boxes.filter((each) => each.cell && placeOf(each) === placeOf(scene.boxes[box]!));
  const entries = [...scene.types].flatMap(([field, type]): [string, Json][] => {
    const precedent = precedentFor(field, scene);
    const { list, column } = precedent?.box.cell ?? {};
    const own = neighbours.find(({ cell }) => cell!.list === list && cell!.column === column);
    try {
      return own ? [[field, valueOfText(textLike(own, precedent), field, type)]] : [];
    } catch {
      // Left for the user to fill.
      return [];
    }
  });
  return Object.fromEntries(entries);
}

export function markingOf({ lines, locations, types, boxes }: Scene, chosen: Cell | undefined): Marking {
  const fields = [...types.keys()];
  const places = placesIn(boxes);
  const marks = new Map<number, Mark>();
  const bands: Band[] = [];
  const tagged = new Set<string>();
  for (const [line, location] of locations.entries()) {
    if (!location) continue;
    const { before, after } = lines[line]!;
    bands.push({ boxes: places.get(location.place) ?? [], kind: !after ? 'removed' : before ? undefined : 'added' });
    for (const [field, box] of after ? location.boxes : []) {
      const isChosen = chosen?.line === line && chosen.field === field;
      if (marks.has(box) && !isChosen) continue;
      marks.set(box, { hue: fields.indexOf(field), isChosen, tag: tagged.has(field) && !isChosen ? undefined : field });
      tagged.add(field);
    }
  }
  const shown = (chosen ? locations[chosen.line] : locations.find(Boolean))?.boxes;
  return { marks, bands, revealed: (chosen && shown?.get(chosen.field)) ?? shown?.values().next().value };
}
