import { isDeepStrictEqual } from 'node:util';
import { readerOf, selectAll, type Page } from '#recipes';
import type { Study } from '../../probe/study.js';
import { listShapeOf } from '../../runtime/program.js';
import { breachesOf } from '../../spec/corrections.js';
import type { Doubt } from '../doubts.js';
import type { Extent } from '../extent.js';
import type { Narrowing } from '../narrowing.js';
import { rowsFrom, type RowsStep } from '../reading.js';
import type { Layout } from '../types.js';
import type { SeenLesson } from './sightings.js';

/** How the version in use reads this source, if its rows are the ones in which the sample was found. */
export function formerStep({ shape, sightings }: Layout, first: Page, { task, rendered }: Study): RowsStep | undefined {
  const recipe = task.former?.find(({ strategy }) => (strategy === 'browser_script') === rendered.includes(first));
  const step = recipe && listShapeOf(recipe);
  if (step?.op === 'map')
    return shape.op === 'map' && step.path === shape.path && isDeepStrictEqual(step.embedded, shape.embedded)
      ? step
      : undefined;
  if (!step || shape.op !== 'select' || step.run !== shape.run || step.lines !== shape.lines) return undefined;
  const hasRows = sightings.every(({ place: { page, nodes } }) =>
    step.rows === undefined ? !nodes : !!nodes && selectAll(step.rows, page.html).includes(nodes[0]!),
  );
  return hasRows ? step : undefined;
}

/** Its rows, with every filter that no input sets. What was settled for it is not asked again. */
export function extentOfFormer(step: RowsStep, { shape }: Layout): Extent {
  const fixed = (step.where ?? []).filter(({ value }) => !value?.includes('{{input.'));
  const filters = fixed.map(({ field, ...test }): Narrowing => {
    const local = step.locals?.[field];
    return { name: field, reader: readerOf(local ?? step.fields[field]!), tests: [test], isField: local === undefined };
  });
  const { run, lines, rows } = step.op === 'select' ? step : ({} as Record<string, undefined>);
  const own = step.op === 'select' && {
    op: step.op,
    ...(rows && { rows }),
    ...(run && { run }),
    ...(lines && { lines }),
  };
  return { shape: own || shape, filters, doubts: [] };
}

/** Whether hidden rows belong was answered for the former version, and is open again only if a corrected row is missing. */
export function asFormerly(folded: Doubt, step: RowsStep, former: RowsStep, lessons: SeenLesson[]): Doubt {
  const lacksRow = lessons.some(
    (each) => breachesOf(each, rowsFrom(step, each.pages, each.input) ?? [], Object.keys(step.fields)).missing[0],
  );
  const answer = former.op === 'select' && former.hidden ? 'shown' : 'hidden';
  return lacksRow ? folded : { ...folded, readings: folded.readings.filter(({ id }) => id === answer) };
}
