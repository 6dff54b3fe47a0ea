import { isPositional, type Field, type Place, type Reader } from '#recipes';
import { DeadEnd } from '../probe/study.js';
import type { Proposal } from '../questions/types.js';
import { asText, cheapest, isBlank, isCutShort } from '../values/text.js';
import { fittingReaders, readAll, UNREADABLE, type Known } from './proposals.js';
import { Columns, isPartial, type Column } from './columns.js';
import {
  formerReader,
  mayStay,
  readersAcross,
  readingsLeftOpen,
  taughtValues,
  type Teaching,
} from './taught/readers.js';
import type { Sighting } from './types.js';
import {
  FieldSolver,
  isCalled,
  isFilled,
  isPicked,
  MISSING,
  type FieldReading,
  type ShownRows,
} from './field-solver.js';

export interface FittedFields {
  readers: Record<string, Reader>;
  /** By field: readings that all fit the sample, and differ in other rows. The first is the one in `readers`. */
  contested: Record<string, FieldReading[]>;
  /** Fields that no reader gives. */
  lacking: string[];
  /** Fields that the page cuts short in some rows. */
  cutShort: string[];
  /** Fields that are a part of a text, which some rows have without any such part. */
  gapped: string[];
  cost: number;
}

/** As people write it: a reader that is only a path or a selector is that string. */
export function briefly(reader: Reader): Field {
  return Object.keys(reader).length === 1 ? (reader.path ?? reader.css ?? reader) : reader;
}

/** The first reading, which fails wherever another one differs from it. */
export function withRivals([first, ...others]: FieldReading[]): Reader {
  return { ...first!.reader, rivals: others.map(({ reader }) => ({ ...reader, required: undefined })) };
}

/** The likeliest reader of a value, for where no user could be asked about it. */
export function bestReader(name: string, known: Known[], places: Place[], withHeadings = false): Column | undefined {
  const columns = new Columns(known, places).of(fittingReaders(name, known, withHeadings));
  const gaps = ({ values, faults }: Column): number =>
    values.filter((value) => !isFilled(value)).length + faults.misread;
  return cheapest(
    columns.map((column) => ({ ...column, cost: column.cost + (MISSING * gaps(column)) / places.length })),
  )[0];
}

/** Finds each field's readings: those that give the sample, and that the other places do not rule out. */
export function fitFields(
  fields: string[],
  sightings: Sighting[],
  places: Place[],
  isRecord: boolean,
  shown: ShownRows[] = [],
  pickedNames: Record<string, string> = {},
  teaching: Teaching = { sightings: [], places: [] },
  proposal?: Proposal,
): FittedFields {
  const fitted: FittedFields = { readers: {}, contested: {}, lacking: [], cutShort: [], gapped: [], cost: 0 };
  for (const field of fields) {
    const sampled = sightings.map(({ place, row }) => ({ place, value: row[field] }));
    const taught = taughtValues(field, teaching);
    const former = formerReader(field, teaching);
    if (former && mayStay(former, [...sampled, ...taught], teaching)) {
      fitted.readers[field] = former;
      continue;
    }
    const solve = (lessons: Known[]): FieldSolver => {
      // Readers are proposed from the first two.
      const known = sampled.toSpliced(1, 0, ...lessons);
      const more = lessons.length > 0 ? readersAcross(field, known, former) : [];
      return new FieldSolver(field, known, places, isRecord, shown, more, proposal);
    };
    // Where nothing gives an earlier correction's value too, the page may have that by chance. The gate decides.
    const fresh = taught.filter((each) => each.taught!.isNew);
    const first = solve(taught);
    const solver = first.ranked.length > 0 || fresh.length === taught.length || former ? first : solve(fresh);
    const { ranked, isGiven } = solver;
    if (ranked.length === 0) continue;
    // Two fields are two values, so a column that is called as another field is not this one's.
    const isTaken = (column: Column): boolean =>
      fields.some((other) => other !== field && isCalled(column, other)) &&
      !isCalled(column, field) &&
      !isPicked(column, pickedNames[field]);
    const open = readingsLeftOpen(former, [...sampled, ...taught], teaching).map((reader) => ({ reader }));
    const readings = [...solver.readings(isTaken, pickedNames[field]), ...open];
    const values = readAll(readings[0]!.reader, places);
    if (values.filter((value) => value === UNREADABLE).length * 2 > places.length) {
      throw new DeadEnd(
        `most rows have something for "${field}" that is not like the sample's ${asText(sightings[0]!.row[field])}`,
      );
    }
    const { faults, reader } = ranked[0]!;
    if (!isGiven && faults.misread > 0 && isPositional(reader))
      throw new DeadEnd(`"${field}" has no place of its own: in some rows another value stands there`);
    if (faults.lost > 0 && isPartial(reader) && sightings.every(({ row }) => !isBlank(row[field])))
      fitted.gapped.push(field);
    fitted.readers[field] = readings[0]!.reader;
    if (readings.length > 1) fitted.contested[field] = readings;
    if (!isGiven && values.some(isCutShort) && ![...sampled, ...taught].some(({ value }) => isCutShort(value)))
      fitted.cutShort.push(field);
    fitted.cost += ranked[0]!.cost + MISSING * (ranked[0]!.faults.unlikeBrowser + ranked[0]!.faults.unread > 0 ? 2 : 0);
  }
  fitted.lacking = fields.filter((field) => !Object.hasOwn(fitted.readers, field));
  return fitted;
}
