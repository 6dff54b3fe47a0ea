import { compileRows, type MapStep, type SelectStep } from '#recipes';
import type { RowsStep } from './types.js';

export function compileRowsStep(step: MapStep | SelectStep): RowsStep {
  return { kind: 'rows', collect: compileRows(step) };
}
