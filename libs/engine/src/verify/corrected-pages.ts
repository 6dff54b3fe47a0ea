import type { Row, ToolDefinition } from '#recipes';
import { isAnswered, pageOf } from '../capture/pages.js';
import { callerOf, quote } from '../probe/calls.js';
import type { ListPart } from '../probe/list-part.js';
import { breachesOf, hasValuesOf, onlyFields, type Lesson } from '../spec/corrections.js';
import type { BuildContext } from '../spec/types.js';
import { valueKey } from '../values/compare.js';
import { isBlank, unique } from '../values/text.js';
import { VisibleList } from './by-value.js';
import { Rejected } from './rejected.js';
import { narrowedTo, ROWS_OPENED } from './own-pages.js';
import { witnessOf } from './witness.js';

/** The values by which a row is found in the list. */
function keyOf(row: Row, { details }: ListPart): Row {
  const isTelling = (field: string): boolean =>
    !details.includes(field) && !isBlank(row[field]) && typeof row[field] !== 'object';
  return onlyFields(row, Object.keys(row).filter(isTelling));
}

/**
 * Holds a tool to the values that a correction gives for fields of the rows' own pages, and tells whether all were
 * seen to hold. `listed` is the list for the correction's input.
 */
export async function keepsToOwnPages(
  lesson: Lesson,
  { tool, part, listed }: { tool: ToolDefinition; part: ListPart; listed: Row[] },
  context: BuildContext,
): Promise<boolean> {
  const { input, isNew } = lesson;
  const about = `for ${quote(input)},`;
  const told = [...lesson.rows, ...lesson.notRows].filter((row) => part.details.some((field) => field in row));
  let isKept = true;
  for (const row of unique(told, (each) => valueKey(keyOf(each, part)))) {
    const key = keyOf(row, part);
    const count = listed.filter((each) => hasValuesOf(each, key)).length;
    if (count === 0) continue;
    if (isNew && count > ROWS_OPENED) {
      throw new Rejected(`${about} ${quote(row)} could be any of ${count} rows: add a value that the list shows`);
    }
    if (!isNew && (count > ROWS_OPENED || tool.marksRecords)) {
      isKept = false;
      continue;
    }

    const narrowed = narrowedTo(key, tool);
    const { rows, error } = await callerOf(narrowed, context)(input, count);
    if (error && isNew) throw new Rejected(`${about} it fails: ${error.message}`);
    const own = (some: Row[]): Row[] => some.filter((each) => hasValuesOf(each, key));
    const fields = [...Object.keys(key), ...part.details];
    const { missing, unwanted } = breachesOf(
      { input, rows: own(lesson.rows), notRows: own(lesson.notRows) },
      rows,
      fields,
    );
    if (isNew && missing[0])
      throw new Rejected(`${about} it lacks ${quote(missing[0])}, which the correction asks for`);
    if (isNew && unwanted[0])
      throw new Rejected(`${about} it gives ${quote(unwanted[0])}, which the correction rules out`);
    if (!error && !missing[0] && !unwanted[0]) continue;
    isKept = false;

    // The very value that was corrected is back. The site has not moved on, if it still shows the right one.
    const right = unwanted[0] && missing[0];
    if (!right) continue;
    const { exchanges } = await witnessOf(narrowed, narrowed.recipe, context)(input);
    if (
      !new VisibleList(exchanges.filter(isAnswered).map(pageOf)).faultIn(
        [onlyFields(right, part.details)],
        part.details,
      )
    )
      throw new Rejected(`${about} it gives ${quote(unwanted[0]!)}, which an earlier correction rules out`);
  }
  return isKept;
}
