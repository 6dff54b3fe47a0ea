import type { Json, JsonObject, Row, ToolDefinition } from '#recipes';
import type { Caller } from '../probe/calls.js';
import { gives } from '../spec/corrections.js';
import { optionalOf } from '../spec/inputs.js';
import { scalarsOf, unique } from '../values/text.js';

const VALUES_TRIED = 25;

/**
 * A recipe is compiled from a call that has every input. This is one that gives the row too: what `input` leaves out is
 * sought among the examples, the row's own values and the site's choices.
 */
export async function wholeInputFor(
  row: Row,
  input: JsonObject,
  tool: ToolDefinition,
  call: Caller,
): Promise<JsonObject | undefined> {
  const whole = { ...input };
  for (const name of optionalOf(tool).filter((each) => !Object.hasOwn(input, each))) {
    const known = tool.examples.flatMap((example) => (example[name] === undefined ? [] : [example[name]]));
    const choices = tool.recipe.steps.flatMap((step) =>
      step.op === 'lookup' && step.input === name ? Object.keys(step.choices) : [],
    );
    const own = scalarsOf(row);
    const others: Json[] = choices.length > 0 ? [...choices.filter((label) => own.includes(label)), ...choices] : own;
    const values =
      typeof known[0] === 'boolean'
        ? [true, false]
        : [...known, ...others.map((value) => (Array.isArray(known[0]) ? [value] : value))];
    for (const value of unique(values).slice(0, VALUES_TRIED)) {
      if (!(await call({ ...whole, [name]: value })).rows.some((each) => gives(each, row))) continue;
      whole[name] = value;
      break;
    }
    if (!Object.hasOwn(whole, name)) return undefined;
  }
  return whole;
}
