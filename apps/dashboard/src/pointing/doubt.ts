import type { Box, Reading, Row } from '#client';
import { asText } from '../format.js';
import { valueAt } from './lines.js';
import { locateRows, placesIn } from './locate.js';
import type { Band, Mark, Marking } from './picture-view.js';
import { isSame, valueOfText } from './values.js';

/** Where the readings of a page part. */
export interface Doubt extends Marking {
  /** For each reading, what it makes of the doubtful row. */
  outcomes: (string | undefined)[];
  /** The reading to which each box speaks. */
  readingAt: Map<number, number>;
}

/** `readings` has the rows of each, or nothing for an option that gives none. Undefined if the picture shows no doubtful row. */
export function doubtIn(readings: (Row[] | undefined)[], boxes: Box[]): Doubt | undefined {
  const spelled = readings.flatMap((rows) => (rows ? [new Set(rows.map((row) => JSON.stringify(row)))] : []));
  const isDoubtful = (row: Row): boolean => spelled.some((rows) => !rows.has(JSON.stringify(row)));
  const shown = readings.map((rows = []) =>
    locateRows(rows, boxes).flatMap((location, at) => (location ? { ...location, row: rows[at]! } : [])),
  );
  const own = shown.map((all) => all.find(({ row }) => isDoubtful(row)));
  const first = own.find(Boolean);
  if (!first) return undefined;

  const chosen = shown.map((all, at) => all.find(({ place }) => place === first.place) ?? own[at]);
  const places = placesIn(boxes);
  const marks = new Map<number, Mark>();
  const bands = new Map<string, Band>();
  const readingAt = new Map<number, number>();
  const joined = (tag: string | undefined, at: number): string => (tag ? `${tag}, ${at + 1}` : `${at + 1}`);

  const outcomes = chosen.map((each, at) => {
    if (!each) return readings[at] && 'Leaves this row out';
    const rivals = chosen.flatMap((other) => (other?.place === each.place ? [other.row] : []));
    const fields = Object.keys(each.row).filter((field) =>
      rivals.some((row) => !isSame(valueAt(row, field), each.row[field])),
    );
    const band = bands.get(each.place) ?? { boxes: places.get(each.place) ?? [], kind: 'doubtful' };
    bands.set(each.place, fields.length > 0 ? band : { ...band, tag: joined(band.tag, at) });
    const telling = fields.length > 0 ? fields.flatMap((field) => each.boxes.get(field) ?? []) : [];
    for (const box of telling) marks.set(box, { hue: marks.get(box)?.hue ?? at, tag: joined(marks.get(box)?.tag, at) });
    for (const box of fields.length > 0 ? telling : band.boxes) if (!readingAt.has(box)) readingAt.set(box, at);
    const values = fields.map(
      (field) => `${field} is ${asText(each.row[field]) ? `“${asText(each.row[field])}”` : 'empty'}`,
    );
    return values.length > 0 ? `In the marked row, ${values.join(', ')}` : 'Has the marked row';
  });
  const [revealed] = [...marks.keys(), ...first.boxes.values()];
  return { marks, bands: [...bands.values()], revealed, outcomes, readingAt };
}

/** The reading by which the doubtful value is `text`. Undefined if that is no value of its type, or one of theirs. */
export function otherReading(readings: Reading[], text: string): Reading | undefined {
  const { field, value: model, correction } = readings[0]!;
  const notRows = readings.flatMap((each) => each.correction.rows ?? []);
  try {
    const value = valueOfText(text, field, typeof model);
    if (readings.some((each) => isSame(each.value, value))) return undefined;
    return {
      field,
      value,
      correction: { input: correction.input, rows: [{ ...notRows[0], [field]: value }], notRows },
    };
  } catch {
    return undefined;
  }
}
