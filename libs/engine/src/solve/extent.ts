import { escapeTemplate, textOf, type Page, type Place } from '#recipes';
import { DeadEnd } from '../probe/study.js';
import type { RowsShape } from '../probe/types.js';
import type { Task } from '../spec/task.js';
import { spread, unique } from '../values/text.js';
import type { Doubt } from './doubts.js';
import { shapeOfRows, sortRows, type Shown } from './html/membership.js';
import { placesIn } from './locate.js';
import type { Narrowing } from './narrowing.js';
import type { RowsStep } from './reading.js';
import type { Evidence, Layout } from './types.js';

/** Which of a page's elements are the rows. */
export interface Extent {
  shape: RowsShape;
  /** Leaves out what the shape finds besides, where no selector tells that from a row. */
  filter?: Narrowing;
  doubts: Doubt[];
}

const PAGES_STUDIED = 16;
const MOST_TEXTS_LEFT_OUT = 5;
const MOST_DOUBTS = 3;

/** `view` gives a page as the layout's own was taken. */
export function extentOf(
  layout: Layout,
  { seen, unmatched }: Evidence,
  task: Task,
  view: (page: Page) => Page,
): Extent {
  const { place } = layout.sightings[0]!;
  if (!place.nodes || layout.returns === 'record') return { shape: layout.shape, doubts: [] };
  const answers = seen.flatMap(({ pages, input }) => pages.map((page) => ({ page, input: JSON.stringify(input) })));
  const nonsense = unmatched.flatMap(({ pages }) => pages.slice(0, 1).map((page) => ({ page })));
  const others = [...spread(answers, PAGES_STUDIED), ...nonsense].map((each): Shown => ({
    ...each,
    page: view(each.page),
  }));
  const shown = unique([{ page: layout.page, input: JSON.stringify(task.inputs) }, ...others], ({ page }) => page.text);
  const pages = shown.map(({ page }) => page);

  const { rows, unexplained } = sortRows(layout, shown);
  const shape = shapeOfRows([place, ...rows], pages, task);
  const doubts = unexplained.slice(0, MOST_DOUBTS).map((group): Doubt => {
    const { rows: more } = shapeOfRows(group, pages, task);
    const withMore = (step: RowsStep): RowsStep =>
      step.op === 'select' ? { ...step, rows: `${step.rows}, ${more}` } : step;
    return {
      kind: 'list',
      key: 'rows',
      question: 'Something beside the list looks like its rows. Does it belong to the list?',
      readings: [
        { id: 'without', label: 'The list alone', apply: (step) => step },
        { id: `with ${textOf(group[0]!.nodes!)}`, label: 'With the other rows', apply: withMore },
      ],
    };
  });
  return { shape, filter: filterOfStrays(placesIn(shape, pages), rows), doubts };
}

function filterOfStrays(found: Place[], rows: Place[]): Narrowing | undefined {
  const own = new Set(rows.map(({ nodes }) => nodes![0]));
  const strays = unique(found.filter(({ nodes }) => !own.has(nodes![0])).map(({ nodes }) => textOf(nodes!))).filter(
    Boolean,
  );
  if (strays.length === 0) return undefined;
  if (strays.length > MOST_TEXTS_LEFT_OUT) throw new DeadEnd('no selector tells its rows from what stands among them');
  return {
    name: 'not_a_row',
    reader: { transforms: [{ op: 'trim' }] },
    tests: strays.map((text) => ({ is: 'different', value: escapeTemplate(text) })),
  };
}
