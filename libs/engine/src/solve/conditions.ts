import { isPositional, readerOf, type Place, type Reader } from '#recipes';
import type { RowCondition } from '../capture/types.js';
import { DeadEnd } from '../probe/study.js';
import { textOfRow } from '../runtime/row-text.js';
import { compileTests } from '../spec/conditions.js';
import { TAUGHT_LOCAL } from '../spec/corrections.js';
import { tellingRows } from '../spec/telling-rows.js';
import { isBlank, unique } from '../values/text.js';
import type { Doubt } from './doubts.js';
import type { FieldReading } from './field-solver.js';
import { fitFields } from './fields.js';
import { narrowed, passing } from './narrowing.js';
import { pairRows } from './picked.js';
import { fittingReaders, readAll, UNREADABLE } from './proposals.js';
import type { RowsStep } from './reading.js';
import type { Sighting } from './types.js';

/** The rows of a source, and how their fields are read. */
export interface ReadRows {
  op: RowsStep['op'];
  readers: Record<string, Reader>;
  /** For the example's inputs. */
  example: Place[];
  /** For all inputs that were tried. */
  places: Place[];
}

const ROWS_PROPOSING = 4;
/** Of rows that once passed, this share may have come to have the value that leaves them out. */
const CHANGED_SHARE = 0.25;

/** The readings that give the tested values of some rows, and keep just those of `among` that are `kept`. */
function readingsOf(
  { name, tests }: RowCondition,
  seen: Sighting[],
  among: Place[],
  kept: Place[],
  places: Place[],
): FieldReading[] {
  const telling = tellingRows(
    seen.map(({ row }) => row),
    [name],
    true,
  );
  const sightings = seen.filter(({ row }) => telling.includes(row));
  if (sightings.every(({ row }) => isBlank(row[name]))) return [];
  const shown = { places: seen.map(({ place }) => place), rows: seen.map(({ row }) => row) };
  const { readers, contested } = fitFields([name], sightings, unique([...shown.places, ...places]), false, [shown]);
  return (contested[name] ?? Object.values(readers).map((reader) => ({ reader }))).filter(({ reader }) => {
    const left = passing({ reader, tests }, among);
    return left.length === kept.length && left.every((place) => kept.includes(place));
  });
}

function byKnownValues(condition: RowCondition, { readers, example, places }: ReadRows): FieldReading[] {
  const { name, known, tests } = condition;
  const pairs = pairRows(
    known.map(({ row }) => row),
    example,
    readers,
  );
  const seen = known.flatMap(({ row, value = null }) =>
    pairs.has(row) ? { place: pairs.get(row)!.place, row: { [name]: value } } : [],
  );
  const placesOf = (some: Sighting[]): Place[] => some.map(({ place }) => place);
  const kept = seen.filter(({ row }) => compileTests(tests)(row[name]));
  return readingsOf(condition, seen, placesOf(seen), placesOf(kept), places);
}

/** Where no known row has the value that leaves rows out: the one place that has it in other rows, and hardly in those. */
function byExcludedValue(condition: RowCondition, { readers, places }: ReadRows): FieldReading[] {
  const { name, known, tests } = condition;
  const value = tests[0]!.value!;
  const passed = [
    ...pairRows(
      known.map(({ row }) => row),
      places,
      readers,
    ).values(),
  ].map(({ place }) => place);
  // A label that is a row's own value, or a reader that fits one row alone, leans on that row's text.
  const fieldValues = new Set(Object.values(readers).flatMap((reader) => readAll(reader, places)));
  const distinct = unique(places, textOfRow);
  const isGeneral = (reader: Reader): boolean =>
    !(reader.label && fieldValues.has(reader.label)) &&
    readAll(reader, distinct).filter((read) => read !== undefined).length > 1;
  const proposed: Reader[][] = [];
  for (const place of passed.length > 0 ? places : []) {
    const whole = fittingReaders(name, [{ place, value }])
      .map(({ reader }) => reader)
      .filter(({ transforms = [] }) => transforms.every(({ op }) => op !== 'pattern'));
    if (whole.length > 0 && proposed.push(whole) === ROWS_PROPOSING) break;
  }
  const [most = [], ...others] = unique(proposed.flat(), (reader) => JSON.stringify(reader))
    .filter(isGeneral)
    .map((reader) => passing({ reader, tests: [{ ...tests[0]!, is: 'equal' }] }, places))
    .filter((out) => passed.filter((place) => out.includes(place)).length <= passed.length * CHANGED_SHARE)
    .sort((a, b) => b.length - a.length);
  if (others.flat().some((place) => !most.includes(place))) return [];
  const seen = most.map((place) => ({ place, row: { [name]: value } }));
  return readingsOf(
    condition,
    seen,
    places,
    places.filter((place) => !most.includes(place)),
    places,
  );
}

function readingsFor(condition: RowCondition, rows: ReadRows): FieldReading[] {
  const { name, known, tests, isField, formerly } = condition;
  if (isField) return rows.readers[name] ? [{ reader: rows.readers[name] }] : [];
  if (known.some(({ value }) => value !== undefined)) return byKnownValues(condition, rows);
  const old = formerly?.[rows.op] === undefined ? [] : [{ reader: readerOf(formerly[rows.op]!) }];
  // A former reader may now find nothing, or another value in its position. It stays only while it finds something by name.
  const stillReads = ({ reader }: FieldReading): boolean =>
    !isPositional(reader) && readAll(reader, rows.places).some((read) => read !== UNREADABLE && !isBlank(read));
  if (old.some(stillReads)) return old;
  return tests.every(({ is }) => is === 'different') ? byExcludedValue(condition, rows) : [];
}

/** The ways in which a source can apply one of the task's conditions. Nearly always there is one. */
export function waysToApply(condition: RowCondition, rows: ReadRows): Doubt | undefined {
  const { name, tests, isField, isTaught } = condition;
  const readings = readingsFor(condition, rows);
  // The correction teaches it anew, if the site still shows its row.
  if (readings.length === 0 && isTaught) return undefined;
  const local = isTaught ? TAUGHT_LOCAL : 'kept_by';
  if (readings.length === 0)
    throw new DeadEnd(`it has no place for the value by which the task leaves rows out (${name})`);
  return {
    kind: 'qualifier',
    key: `condition ${name}`,
    question: `Its rows are narrowed by "${name}", which fits several readings of the page. Which is meant?`,
    readings: readings.map(({ reader, name: called }, at) => ({
      id: JSON.stringify(reader),
      label: called ? `By the value under "${called}"` : `Reading ${at + 1}`,
      apply: (step) => narrowed(step, { name: isField ? name : local, reader, tests, isField }),
    })),
  };
}
