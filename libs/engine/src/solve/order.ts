import type { MapStep, Row } from '#recipes';
import { areInOrder, sameRows } from '../values/compare.js';
import { rowsFrom, type RowsStep } from './reading.js';
import type { Evidence } from './types.js';

/** A page may sort what its request gave it. The step then sorts so too, if one rule gives every list that the browser showed. */
export function inShownOrder(step: RowsStep, { seen, shown }: Evidence): RowsStep {
  if (step.op !== 'map') return step;
  const fields = Object.keys(step.fields);
  const lists = shown.flatMap(({ input, rows }) => {
    const same = seen.find((each) => each.input === input && each.isComplete);
    const read = (of: RowsStep): Row[] => rowsFrom(of, same!.pages, input) ?? [];
    return same && sameRows(read(step), rows, fields) ? { read, rows } : [];
  });
  const orders: MapStep['order'][] = [
    undefined,
    { descending: true },
    ...fields.flatMap((by) => [{ by }, { by, descending: true }]),
  ];
  const order = orders.find((each) =>
    lists.every(({ read, rows }) => areInOrder(read({ ...step, order: each }), rows, fields)),
  );
  return order ? { ...step, order } : step;
}
