import { ToolError } from '../errors.js';
import { MAX_JSON_VALUES } from '../json/parse.js';
import type { Json, JsonObject } from '../types.js';
import { collapse } from '../values.js';

/** An export may have a title above its header. */
export const LINES_SEARCHED = 20;

const isFilled = (cell: Json | undefined): boolean => cell !== null && cell !== undefined && cell !== '';

export function tooManyCells(): ToolError {
  return new ToolError('limit_exceeded', `the export has more than ${MAX_JSON_VALUES} cells`);
}

/** The length that most lines have, or of two such the greater. */
export function usualLength(lines: Json[][]): { length: number; lines: number } {
  const counts = lines.map(({ length }) => ({ length, lines: lines.filter((each) => each.length === length).length }));
  return counts.sort((a, b) => b.lines - a.lines || b.length - a.length)[0] ?? { length: 0, lines: 0 };
}

/** The header, which is the first line that is as wide as the rows and mostly filled, and the lines below it. */
export function splitAtHeader(grid: Json[][]): { header: Json[]; lines: Json[][] } {
  const lines = grid.filter((line) => line.some(isFilled));
  const first = lines.slice(0, LINES_SEARCHED);
  const filled = first.map((line) => line.filter(isFilled).length);
  const [width, most] = [usualLength(first).length, Math.max(...filled)];
  const found = first.findIndex(({ length }, at) => length >= width && filled[at]! * 2 > most);
  const start = Math.max(found, 0);
  return { header: lines[start] ?? [], lines: lines.slice(start + 1) };
}

/** An object for each line, by the header's names. A name that is missing or taken gets its column's number. */
export function recordsOf({ header, lines }: ReturnType<typeof splitAtHeader>): JsonObject[] {
  if (header.length * lines.length > MAX_JSON_VALUES) throw tooManyCells();
  const names = new Set<string>();
  for (const [at, cell] of header.entries()) {
    let name = collapse(typeof cell === 'object' ? '' : String(cell));
    while (name === '' || names.has(name)) name = `${name || 'column'} ${at + 1}`;
    names.add(name);
  }
  const columns = [...names];
  return lines.map((line) =>
    Object.fromEntries(columns.map((name, at) => [name, isFilled(line[at]) ? line[at]! : null])),
  );
}
