import type { QuestionOption, Row } from '../types/index.js';

/** The rows of an option that another option lacks; all of them if it differs by their order or by what it leaves out. */
export function tellingRows({ rows = [] }: QuestionOption, options: QuestionOption[]): Row[] {
  const sets = options.flatMap((other) => (other.rows ? [new Set(other.rows.map((row) => JSON.stringify(row)))] : []));
  const telling = rows.filter((row) => sets.some((set) => !set.has(JSON.stringify(row))));
  return telling.length > 0 ? telling : rows;
}

/** The fields in which the options' rows differ. None if all do, as when one has more rows. */
export function tellingFields(options: QuestionOption[]): string[] {
  const lists = options.flatMap(({ rows }) => (rows ? [rows] : []));
  const fields = [...new Set(lists.flat().flatMap((row) => Object.keys(row)))];
  const differs = (field: string): boolean =>
    new Set(lists.map((rows) => JSON.stringify(rows.map((row) => row[field])))).size > 1;
  return fields.every(differs) ? [] : fields.filter(differs);
}

/** Such as "12 rows", for an option that has rows. */
export function countOfRows({ rows = [], rowCount = rows.length }: QuestionOption): string {
  return rowCount === 1 ? '1 row' : `${rowCount} rows`;
}
