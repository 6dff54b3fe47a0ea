import type { BuildRequest } from '#engine/spec/types';
import { type Row, ToolError } from '#recipes';

/** A file of words alone does not show that it lacks a line of names. The site does: those names are one of its rows. */
export function refuseHeadlessSample({ sample }: Pick<BuildRequest, 'sample'>, rows: Row[]): void {
  const names = Object.keys((Array.isArray(sample) && sample[0]) || {});
  // A single column may well hold its own name somewhere.
  const candidates = names.length > 1 ? rows : rows.slice(0, names.length);
  if (!candidates.some((row) => names.every((name) => row[name] === name))) return;
  throw new ToolError(
    'invalid_input',
    `The sample's field names (${names.join(', ')}) are a row of the list. Add a line of names above its rows.`,
  );
}
