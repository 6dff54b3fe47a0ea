import { compileRows, type MapStep, type SelectStep } from '#recipes';
import { rowsOn, signsOn } from '../onward/signs.js';
import type { RowsStep } from './page-steps.js';

export function compileRowsStep(step: MapStep | SelectStep): RowsStep {
  return {
    kind: 'rows',
    collect: compileRows(step),
    matchesOn: (page) => rowsOn(page, step).length > 0,
    goesOnAfter: (page) => signsOn(page, step, false).some(({ kind }) => kind !== 'vague'),
  };
}
