import type { HttpStep, Recipe, Step } from '#recipes';

const READS_ROWS = new Set<Step['op']>(['map', 'select', 'expect', 'each', 'read']);

/** Takes the inputs, and what the steps' lookups make of them, out of a template. */
function blankerOf(steps: readonly Step[]): (text: string) => string {
  const lookedUp = steps.flatMap((step) => (step.op === 'lookup' ? `vars.${step.as}` : []));
  const isInput = (name: string): boolean => name.startsWith('input.') || lookedUp.includes(name);
  return (text) => text.replace(/\{\{\s*([\w.-]+)[^{}]*\}\}/g, (whole, name: string) => (isInput(name) ? '' : whole));
}

/**
 * The recipe's search with every field left blank, as a person clears a form, and without the reading of its result.
 * Undefined if the recipe sends no input.
 */
export function blankSearchOf({ strategy, steps }: Recipe): Recipe | undefined {
  const blank = blankerOf(steps);
  const sending = steps.filter(({ op }) => op !== 'lookup' && !READS_ROWS.has(op));
  const withInput = sending.filter((step) => blank(JSON.stringify(step)) !== JSON.stringify(step));
  // A click on a blank name could hit any control.
  if (withInput.length === 0 || withInput.some(({ op }) => op === 'click')) return undefined;
  return { strategy, steps: sending.map((step) => JSON.parse(blank(JSON.stringify(step))) as Step) };
}

/**
 * The recipe as a tool without its filter would be: it names none of the search's fields, and opens the address of a
 * form instead of sending it. Undefined unless one plain request for the list has all the inputs.
 */
export function unfilteredOf({ strategy, steps }: Recipe): Recipe | undefined {
  const blank = blankerOf(steps);
  const hasInput = (value: unknown = null): boolean => blank(JSON.stringify(value)) !== JSON.stringify(value);
  const listing = steps.filter(({ op }) => op !== 'expect' && op !== 'each');
  const [search, other] = listing.filter((step) => step.op !== 'lookup' && hasInput(step));
  if (search?.op !== 'http' || other || hasInput(search.url)) return undefined;
  const isForm = hasInput(search.form ?? search.multipart);
  const plain: HttpStep = isForm ? { op: 'http', url: search.url, query: search.query } : search;
  const bare = JSON.parse(JSON.stringify(plain), (_, member: unknown) =>
    hasInput(member) ? undefined : member,
  ) as Step;
  return { strategy, steps: listing.map((step) => (step === search ? bare : step)) };
}
