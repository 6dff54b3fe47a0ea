import type { JsonObject, Row, ToolDefinition } from '#recipes';
import { pageOf } from '../capture/pages.js';
import type { Caller } from '../probe/calls.js';
import { rowsFrom } from '../solve/reading.js';
import { areInOrder, rowsNotIn } from '../values/compare.js';
import type { Showing } from './witness.js';

/** Two rows that are shuffled keep their places this often once in 128 times. */
const READINGS = 8;

/** The same rows in two orders. */
export interface Misordered {
  input: JsonObject;
  rows: Row[];
  shown: Pick<Showing, 'rows' | 'exchanges'>;
  fields: string[];
}

/**
 * The tool as it would give rows in the site's order. Undefined if it sorts them and the page did not draw its own
 * answers as they came either: such a page has an order, whatever the site sends.
 */
function unsorted(tool: ToolDefinition, { input, shown, fields }: Misordered): ToolDefinition | undefined {
  const sorting = tool.recipe.steps.find((step) => step.op === 'map' && step.order);
  if (sorting?.op !== 'map') return tool;
  const asSent = { ...sorting, order: undefined };
  const sent = shown.exchanges.flatMap((exchange) => rowsFrom(asSent, [pageOf(exchange)], input) ?? []);
  const drawn = sent.filter((row) => rowsNotIn([row], shown.rows, fields).length === 0);
  if (!areInOrder(drawn.slice(0, shown.rows.length), shown.rows, fields)) return undefined;
  const steps = tool.recipe.steps.map((step) => (step === sorting ? asSent : step));
  return { ...tool, recipe: { ...tool.recipe, steps } };
}

/**
 * Whether the site is seen to give the list in more than one order, up to the first row that the page has elsewhere.
 * Nothing else may ask the site meanwhile.
 */
export async function changesOrder(
  tool: ToolDefinition,
  list: Misordered,
  callerOf: (tool: ToolDefinition) => Caller,
): Promise<boolean> {
  const asSent = unsorted(tool, list);
  if (!asSent) return false;
  const { input, rows, shown, fields } = list;
  const call = callerOf(asSent);
  const limit = rows.findIndex((row, at) => !areInOrder([row], [shown.rows[at]!], fields)) + 1;
  let first: Row[] | undefined;
  for (let reading = 0; reading < READINGS; reading++) {
    // Servers that take turns may meet every reading of several pages alike. One page in between shifts the turns.
    if (reading === READINGS / 2) await call(input, 1);
    const start = (await call(input, limit)).rows;
    // A failure or a new row says nothing about order.
    if (start.length < limit || rowsNotIn(start, rows, fields).length > 0) continue;
    if (!areInOrder((first ??= start), start, fields)) return true;
  }
  return false;
}
