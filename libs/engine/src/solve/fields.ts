import { compileNeighbourCount, isPositional, type Field, type Place, type Reader, type Row } from '#recipes';
import { DeadEnd } from '../probe/study.js';
import { asText, isBlank, unique } from '../values/text.js';
import { fittingReaders, rankReaders, readAll, UNREADABLE, withBlankDash, type Choice } from './choose-reader.js';
import type { Sighting } from './types.js';

/** Places, and the rows that the browser showed for them. */
export interface ShownRows {
  places: Place[];
  rows: Row[];
}

export interface FittedFields {
  readers: Record<string, Reader>;
  /** Fields that no reader gives, or that the page cuts short. */
  lacking: string[];
  cost: number;
}

/** With this many rows seen and none without the field, one without it is more likely a misreading. */
const ROWS_TO_TRUST = 25;
const ROWS_TO_COUNT_ON = 5;
const CUT_SHORT = /(…|\.\.\.)\]?$/;

/** As people write it: a reader that is only a path or a selector is that string. */
export function briefly(reader: Reader): Field {
  return Object.keys(reader).length === 1 ? (reader.path ?? reader.css ?? reader) : reader;
}

function isCutShort({ values }: Choice, sample: unknown[]): boolean {
  const texts = values.filter((value) => typeof value === 'string');
  const longest = Math.max(...texts.map(({ length }) => length));
  const cut = texts.filter((text) => CUT_SHORT.test(text) && text.length >= 20 && text.length >= longest * 0.8);
  return cut.length > 0 && !sample.some((value) => typeof value === 'string' && CUT_SHORT.test(value));
}

function presence({ reader, values }: Choice, isRecord: boolean): Pick<Reader, 'required'> {
  if (values.includes(undefined)) return {};
  const isMarkup = reader.path === undefined && !reader.key;
  return { required: isRecord || (isMarkup && values.length >= ROWS_TO_TRUST) ? 'every' : 'some' };
}

/** Where a position meant the same in every row, a column more or less must not go unnoticed. */
function neighbours({ reader }: Choice, rows: Place[]): Pick<Reader, 'among'> {
  if (!isPositional(reader) || rows.length < ROWS_TO_COUNT_ON) return {};
  const counts = unique(rows.map(compileNeighbourCount(reader)).filter((count) => count !== undefined));
  return counts.length === 1 ? { among: counts[0] } : {};
}

/** Chooses a reader for each field: one that gives the sample, and does best on all the other places. */
export function fitFields(
  fields: string[],
  sightings: Sighting[],
  places: Place[],
  isRecord: boolean,
  shown: ShownRows[] = [],
): FittedFields {
  const hypotheses = fields.flatMap((field) => {
    const known = sightings.map(({ place, row }) => ({ place, value: row[field] }));
    const inRow = fittingReaders(field, known);
    const fitting = inRow.length > 0 ? inRow : fittingReaders(field, known, true).filter(({ cost }) => cost < 5);
    return fitting.length > 0 ? { field, fitting, first: readAll(fitting[0]!.reader, places) } : [];
  });

  const fitted: FittedFields = { readers: {}, lacking: [], cost: 0 };
  for (const { field, fitting } of hypotheses) {
    // A place that lacks most of the other fields is probably no row, and must not tempt this one into reading it.
    const others = hypotheses.filter((other) => other.field !== field);
    const rows = places.filter(
      (_, at) => others.length < 2 || others.filter(({ first }) => first[at] !== undefined).length * 2 >= others.length,
    );
    const witnesses = shown.map((each) => ({
      places: each.places,
      values: each.rows.flatMap((row) => (isBlank(row[field]) ? [] : [row[field]!])),
    }));
    const sample = sightings.map(({ row }) => row[field]);
    const best = withBlankDash(rankReaders(fitting, rows, witnesses)[0]!, rows, sample);
    if (isCutShort(best, sample)) continue;
    if (best.values.filter((value) => value === UNREADABLE).length * 2 > rows.length) {
      throw new DeadEnd(
        `most rows have something for "${field}" that is not like the sample's ${asText(sightings[0]!.row[field])}`,
      );
    }
    fitted.readers[field] = { ...best.reader, ...presence(best, isRecord), ...neighbours(best, rows) };
    fitted.cost += best.cost;
  }
  fitted.lacking = fields.filter((field) => !Object.hasOwn(fitted.readers, field));
  return fitted;
}
