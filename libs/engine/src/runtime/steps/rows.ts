import { compileRows, type MapStep, type SelectStep } from '#recipes';
import { signOfUnreadRows } from '../../paging/unread-rows.js';
import type { RowsStep } from './types.js';

export function compileRowsStep(step: MapStep | SelectStep): RowsStep {
  return {
    kind: 'rows',
    collect: compileRows(step),
    goesOnAfter: (page) => signOfUnreadRows(page, step, false) !== undefined,
  };
}
