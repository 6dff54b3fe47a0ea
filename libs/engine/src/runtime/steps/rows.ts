import { compileRows, type MapStep, readerOf, type SelectStep } from '#recipes';
import { rowsOn, signsOn } from '../onward/signs.js';
import type { RowsStep } from '../page-steps.js';

export function compileRowsStep(step: MapStep | SelectStep): RowsStep {
  const columns = Object.entries(step.fields).map(([name, field]) => ({
    name,
    isRequired: readerOf(field).required !== undefined,
  }));
  return {
    kind: 'rows',
    shape: step,
    layout: { columns, hasPinnedRows: step.distinct !== undefined },
    collect: compileRows(step),
    matchesOn: (page) => rowsOn(page, step).length > 0,
    goesOnAfter: (page) => signsOn(page, step, false).some(({ kind }) => kind !== 'vague'),
  };
}
