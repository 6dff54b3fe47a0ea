import type { Recipe, Step } from '#recipes';

const READS_ROWS = new Set<Step['op']>(['map', 'select', 'expect', 'each', 'read']);

/**
 * The recipe's search with every field left blank, as a person clears a form, and without the reading of its result.
 * Undefined if the recipe sends no input.
 */
export function blankSearchOf({ strategy, steps }: Recipe): Recipe | undefined {
  const lookedUp = steps.flatMap((step) => (step.op === 'lookup' ? `vars.${step.as}` : []));
  const isInput = (name: string): boolean => name.startsWith('input.') || lookedUp.includes(name);
  const blanked = (step: Step): string =>
    JSON.stringify({ ...step, paginate: undefined }).replace(/\{\{\s*([\w.-]+)[^{}]*\}\}/g, (whole, name: string) =>
      isInput(name) ? '' : whole,
    );
  const sending = steps.filter(({ op }) => op !== 'lookup' && !READS_ROWS.has(op));
  const withInput = sending.filter((step) => blanked(step) !== JSON.stringify({ ...step, paginate: undefined }));
  // A click on a blank name could hit any control.
  if (withInput.length === 0 || withInput.some(({ op }) => op === 'click')) return undefined;
  return { strategy, steps: sending.map((step) => JSON.parse(blanked(step)) as Step) };
}
