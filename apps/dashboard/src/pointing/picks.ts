import { type Box, isAmountField, nameFrom, type Row, sampleOfTable } from '#client';

export interface PickedField {
  name: string;
  type: 'string' | 'number' | 'link';
  /** The box that was clicked. The other rows' values are those in its column. */
  box: number;
  /** What was typed over a value, by the page's row. */
  typed: Record<number, string>;
}

/** What has been clicked in a picture, from which a sample follows. */
export interface Picks {
  isRecord: boolean;
  fields: PickedField[];
  /** The page's rows that the user has put into the sample, or taken out. */
  chosen: Record<number, boolean>;
}

export const NO_PICKS: Picks = { isRecord: false, fields: [], chosen: {} };

const SAMPLE_ROWS = 3;
/** Stands for the one row of a record, or of values that lie in no list. */
const ONLY_ROW = -1;

function listOf({ isRecord, fields }: Picks, boxes: Box[]): number | undefined {
  return isRecord ? undefined : fields.map(({ box }) => boxes[box]!.cell?.list).find((list) => list !== undefined);
}

/** A field's box in each row of the page. What lies outside the list, such as a heading, is every row's. */
export function columnOf({ box }: PickedField, picks: Picks, boxes: Box[]): Map<number, number> {
  const own = boxes[box]!.cell;
  if (!own || own.list !== listOf(picks, boxes)) return new Map([[ONLY_ROW, box]]);
  return new Map(
    boxes.flatMap(({ cell }, at) => (cell?.list === own.list && cell.column === own.column ? [[cell.row, at]] : [])),
  );
}

/** The rows that were clicked, and the fullest of the others. A blank may only be a row that is built otherwise. */
export function sampleRowsOf(picks: Picks, boxes: Box[]): number[] {
  const list = listOf(picks, boxes);
  if (list === undefined) return [ONLY_ROW];
  const columns = picks.fields.map((field) => columnOf(field, picks, boxes));
  const all = [...new Set(columns.flatMap((column) => [...column.keys()]))].filter((row) => row !== ONLY_ROW);
  const isClicked = (row: number): boolean => picks.fields.some(({ box }, at) => columns[at]!.get(row) === box);
  const isFull = (row: number): boolean => columns.every((column) => column.has(row) || column.has(ONLY_ROW));
  const clicked = all.filter(isClicked);
  const usual = [...clicked, ...all.filter((row) => !isClicked(row) && isFull(row))].slice(
    0,
    Math.max(SAMPLE_ROWS, clicked.length),
  );
  return all.filter((row) => isClicked(row) || (picks.chosen[row] ?? usual.includes(row))).sort((a, b) => a - b);
}

export function textsOf(field: PickedField, rows: number[], picks: Picks, boxes: Box[]): string[] {
  const column = columnOf(field, picks, boxes);
  return rows.map((row) => {
    const at = column.get(row) ?? column.get(ONLY_ROW);
    const box = at === undefined ? undefined : boxes[at];
    return field.typed[row] ?? (field.type === 'link' ? box?.link : box?.text) ?? '';
  });
}

/** In a list, a column has one name. Where each row names its own value, the rows are a record's fields. */
function liesInList({ cell, label }: Box, boxes: Box[]): boolean {
  const column = boxes.filter((each) => cell && each.cell?.list === cell.list && each.cell.column === cell.column);
  const namesakes = column.filter((each) => each.label === label);
  return column.length === 1 || namesakes.length > 1;
}

/** A field for a value, named as the page names it. */
export function fieldAt(box: number, boxes: Box[], taken: string[]): PickedField {
  const { label = '', text } = boxes[box]!;
  const name = nameFrom(label, 'field', taken);
  return { name, type: isAmountField(name, text) ? 'number' : 'string', box, typed: {} };
}

/** A new value makes a field. One that a field has already puts its row into the sample, or takes it out. */
export function withPick(picks: Picks, box: number, boxes: Box[]): Picks {
  const { fields, chosen } = picks;
  if (fields.some((field) => [...columnOf(field, picks, boxes).values()].includes(box))) {
    const row = boxes[box]!.cell?.row ?? ONLY_ROW;
    return { ...picks, chosen: { ...chosen, [row]: !sampleRowsOf(picks, boxes).includes(row) } };
  }
  const field = fieldAt(
    box,
    boxes,
    fields.map(({ name }) => name),
  );
  if (fields.length === 0) return { isRecord: !liesInList(boxes[box]!, boxes), fields: [field], chosen: {} };
  const more = { ...picks, fields: [...fields, field] };
  // Values from all over the page, none of which comes again in another row, are one record's.
  const isScattered = boxes[box]!.cell?.list !== listOf(picks, boxes) && sampleRowsOf(more, boxes).length === 1;
  return { ...more, isRecord: picks.isRecord || isScattered };
}

/** Throws what the user has to mend. */
export function sampleOf(picks: Picks, boxes: Box[]): Row | Row[] {
  const { fields, isRecord } = picks;
  if (fields.some(({ name }) => name.trim() === '')) throw new Error('Give each field a name.');
  const rows = sampleRowsOf(picks, boxes);
  const columns = fields.map((field) => textsOf(field, rows, picks, boxes).map((text) => text.trim()));
  const empty = fields.find((_, at) => !columns[at]!.some(Boolean));
  if (empty) throw new Error(`“${empty.name}” has no value. Pick one, or remove the field.`);
  const sample = sampleOfTable(
    fields.map(({ name, type }) => `${name.trim()}:${type === 'number' ? type : 'string'}`),
    rows.map((_, at) => columns.map((texts) => texts[at]!)),
  );
  return isRecord ? sample[0]! : sample;
}
