import { type Cell, sheetOf } from './sheet.js';

/** A spreadsheet cuts what is past these. */
const MAX_CELL_LENGTH = 32_767;
const MAX_ROWS = 1_048_575;
const USUAL_WIDTH = 18;
/** In this format `_x0041_` stands for "A", and `_x005F_` for the underscore itself. */
const STARTS_ESCAPE = /_(?=x[\da-f]{4}_)/gi;

/** A workbook of one sheet with a header. Each cell has a type, so a text is kept as it is and is never a formula. */
export async function toXlsx(
  rows: readonly object[],
  columns: readonly string[] = [],
): Promise<Uint8Array<ArrayBuffer>> {
  const sheet = sheetOf(rows, columns);
  demandFit(sheet);
  const lines = sheet.map((line) => line.map(escaped));

  const { writeXlsx } = await import('hucre/xlsx');
  const widths = sheet[0].map(() => ({ autoWidth: true }));
  const only = { name: 'Rows', rows: lines, cells: textCells(lines), columns: widths, freezePane: { rows: 1 } };
  return new Uint8Array(await writeXlsx({ sheets: [only] }));
}

/** The same piece by piece, in memory that does not grow with the rows. Past a sheet's last row, the next sheet begins. */
export async function* toXlsxStream(
  groups: AsyncIterable<readonly object[]>,
  columns: readonly string[],
): AsyncGenerator<Uint8Array<ArrayBuffer>, void> {
  async function* lines(): AsyncGenerator<Cell[]> {
    yield columns.map(escaped);
    let before = 0;
    for await (const rows of groups) {
      const sheet = sheetOf(rows, columns);
      demandFit(sheet, before);
      before += rows.length;
      for (const line of sheet.slice(1)) yield line.map(escaped);
    }
  }
  const { writeXlsxStream } = await import('hucre/xlsx');
  const widths = columns.map(({ length }) => ({ width: Math.max(length + 2, USUAL_WIDTH) }));
  // Safari cannot iterate over a stream.
  const reader = writeXlsxStream(lines(), { name: 'Rows', columns: widths, freezePane: { rows: 1 } }).getReader();
  for (let read = await reader.read(); !read.done; read = await reader.read()) yield new Uint8Array(read.value);
}

function escaped(cell: Cell): Cell {
  return typeof cell === 'string' ? cell.replace(STARTS_ESCAPE, '_x005F_') : cell;
}

/** By "row,column". The format "@" keeps a text from turning into a number or a formula when its cell is edited. */
function textCells(lines: Cell[][]): Map<string, object> {
  const cells = new Map<string, object>();
  for (const [row, line] of lines.entries()) {
    for (const [column, text] of line.entries()) {
      if (typeof text !== 'string') continue;
      // As a plain value, "#N/A" would be written as that error.
      const richText = text.startsWith('#') ? [{ text }] : undefined;
      cells.set(`${row},${column}`, { richText, style: { numFmt: '@', font: row === 0 ? { bold: true } : undefined } });
    }
  }
  return cells;
}

function demandFit([header, ...lines]: [string[], ...Cell[][]], before = 0): void {
  const refuse = (reason: string): never => {
    throw new RangeError(`${reason} Use CSV or JSON.`);
  };
  if (lines.length > MAX_ROWS) refuse(`A sheet holds ${MAX_ROWS.toLocaleString('en')} rows, and there are more.`);
  for (const [row, line] of lines.entries()) {
    const long = line.findIndex((cell) => typeof cell === 'string' && cell.length > MAX_CELL_LENGTH);
    if (long < 0) continue;
    refuse(
      `A cell holds ${MAX_CELL_LENGTH.toLocaleString('en')} characters, and "${header[long]}" of row ${before + row + 1} has more.`,
    );
  }
}
