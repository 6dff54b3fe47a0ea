import { isAmountField, nameFrom, type Row, SampleError, sampleOfTable } from '#client';
import { Failure } from '../failure.js';
import type { Pick, View } from './types.js';

/** The values that the user has clicked, as a sample. The first row's clicks make the fields, and later rows fill them. */
export class Picks {
  fields: (View['fields'][number] & { column?: number })[] = [];
  rows: string[][] = [[]];
  next = { row: 0, field: 0 };
  /** For each row of the sample, the row of the page's table that it is from. */
  private tableRows: (number | undefined)[] = [];

  add({ text, label, cell }: Pick): void {
    const known = this.fields.findIndex(({ column }) => column !== undefined && column === cell?.column);
    let { row, field } = this.next;
    if (cell) {
      const sameRow = this.tableRows.indexOf(cell.row);
      row = sameRow >= 0 ? sameRow : this.tableRows[row] === undefined ? row : this.rows.length;
      field = known >= 0 ? known : this.fields.length;
      this.tableRows[row] = cell.row;
    } else if (row > 0 && field >= this.fields.length) [row, field] = [this.rows.length, 0];

    if (field >= this.fields.length) {
      field = this.fields.length;
      const name = nameFrom(
        label,
        'field',
        this.fields.map((each) => each.name),
      );
      this.fields.push({ name, isNumber: isAmountField(name, text), column: cell?.column });
    }
    (this.rows[row] ??= [])[field] = text;
    this.next = { row, field: field + 1 };
  }

  nextRow(): void {
    if (this.rows.at(-1)!.some(Boolean)) this.rows.push([]);
    this.next = { row: this.rows.length - 1, field: 0 };
  }

  /** This row has no value for the field that is next. */
  skip(): void {
    this.next.field = Math.min(this.next.field + 1, this.fields.length);
  }

  dropField(field: number): void {
    for (const list of [this.fields, ...this.rows]) list.splice(field, 1);
    if (this.next.field > field) this.next.field--;
    if (this.fields.length === 0) this.clear();
  }

  clear(): void {
    [this.fields, this.rows, this.tableRows, this.next] = [[], [[]], [], { row: 0, field: 0 }];
  }

  /** Undefined without any. Throws a `Failure` that tells the user what to mend. */
  finish(): Row[] | undefined {
    const rows = this.rows.filter((cells) => cells.some(Boolean));
    if (rows.length === 0) return undefined;
    if (this.fields.some(({ name }) => name === '')) throw new Failure('Give each field a name.');
    const empty = this.fields.find((_, at) => rows.every((cells) => !cells[at]));
    if (empty) throw new Failure(`"${empty.name}" has no value. Pick one, or remove the field.`);
    try {
      return sampleOfTable(
        this.fields.map(({ name, isNumber }) => `${name}:${isNumber ? 'number' : 'string'}`),
        rows,
      );
    } catch (error) {
      throw error instanceof SampleError ? new Failure(error.message) : error;
    }
  }
}
