import { compileCheck, compileInputCheck } from '#engine/runtime/schemas';
import { hasValuesOf } from '#engine/spec/corrections';
import { isBlank } from '#engine/values/text';
import {
  type Correction,
  downloads,
  isObject,
  type JsonObject,
  parseToolDefinition,
  type ToolDefinition,
} from '#recipes';
import { ServiceError } from '../errors.js';

export const MAX_CORRECTED_ROWS = 20;
const MAX_LENGTH = 64_000;

function refusal(detail: string): ServiceError {
  return new ServiceError('invalid_input', detail);
}

/** The schema of a row that names only some of the fields, and no others. */
function partialRowSchema({ outputSchema }: ToolDefinition): JsonObject {
  const row = outputSchema.type === 'array' ? outputSchema.items : outputSchema;
  const properties = isObject(row) && isObject(row.properties) ? row.properties : undefined;
  return { type: 'object', ...(properties && { properties, additionalProperties: false }) };
}

/** Refuses at once what no reading of the site could bear out. Gives the correction as it is stored. */
export function checkCorrection(tool: ToolDefinition, given: Partial<Correction>): Required<Correction> {
  if (downloads(tool.recipe)) throw refusal('A download has no rows to correct. Build it again, with a recording.');
  const [rows, notRows] = [given.rows ?? [], given.notRows ?? []];
  if (JSON.stringify(given).length > MAX_LENGTH) throw refusal(`A correction has at most ${MAX_LENGTH} characters.`);
  const correction = { input: compileInputCheck(tool.inputSchema)(given.input ?? {}), rows, notRows };
  if (rows.length + notRows.length === 0)
    throw refusal('Give a row that this input must have in "rows", or one that it must not have in "notRows".');

  for (const [name, some] of Object.entries({ rows, notRows })) {
    const fault = compileCheck('outputSchema', name, { type: 'array', items: partialRowSchema(tool) })(some);
    if (fault) throw refusal(fault);
  }
  const isRecord = tool.outputSchema.type !== 'array';
  const isEmpty = (row: JsonObject): boolean => Object.values(row).every((value) => !isRecord && isBlank(value));
  if ([...rows, ...notRows].some(isEmpty)) throw refusal('A row needs a value by which it can be found.');
  if (isRecord && rows.length !== 1)
    throw refusal('The tool returns one record. Give it once in "rows", with the values that it should have.');
  const both = notRows.findIndex((wrong) => rows.some((right) => hasValuesOf(right, wrong)));
  if (both >= 0) throw refusal(`notRows[${both}] rules out a row that "rows" asks for.`);
  // It becomes a part of the tool's file, which must still be one that can be imported.
  parseToolDefinition({ ...tool, corrections: [correction] });
  return correction;
}
