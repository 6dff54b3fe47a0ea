import type { JsonObject, Tool } from '../types/index.js';

export type Cell = string | number | boolean | null;

/** The fields that a tool's rows have, known even when a call gives none. */
export function outputFields({ outputSchema = {} }: Pick<Tool, 'outputSchema'>): string[] {
  const row = (outputSchema.items ?? outputSchema) as JsonObject;
  return Object.keys(row.properties ?? {});
}

/** A header, with `columns` first, and then a line for each row. A list or an object is JSON in one cell. */
export function sheetOf(rows: readonly object[], columns: readonly string[]): [header: string[], ...lines: Cell[][]] {
  const fields = [...new Set([...columns, ...rows.flatMap((row) => Object.keys(row))])];
  const records = rows.map((row) => new Map<string, unknown>(Object.entries(row)));
  return [fields, ...records.map((record) => fields.map((field) => cellOf(record.get(field))))];
}

function cellOf(value: unknown): Cell {
  if (value === null || value === undefined) return null;
  return typeof value === 'object' ? JSON.stringify(value) : (value as Cell);
}
