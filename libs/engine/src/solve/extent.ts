import { escapeTemplate, textOf, type Page, type Place } from '#recipes';
import { childrenOf } from '../page/dom.js';
import { DeadEnd } from '../probe/study.js';
import type { RowsShape } from '../probe/types.js';
import type { Task } from '../spec/task.js';
import { spread, unique } from '../values/text.js';
import { doubtsAboutAsides } from './asides.js';
import type { Doubt } from './doubts.js';
import { outsideBlocks, withinBlock } from './html/blocks.js';
import { shapeOfRows, sortRows, type Shown } from './html/membership.js';
import { placesIn } from './locate.js';
import { withoutTests, type Narrowing } from './narrowing.js';
import type { RowsStep } from './reading.js';
import type { Evidence, Layout } from './types.js';

/** Which of a page's elements are the rows. */
export interface Extent {
  shape: RowsShape;
  /** Leaves out what the shape finds besides, where no selector tells that from a row. */
  filters: Narrowing[];
  doubts: Doubt[];
}

const NOT_A_ROW = 'not_a_row';
const STRAY_LOCAL = new RegExp(`^(${NOT_A_ROW}|summary_label)_*$`);
const PAGES_STUDIED = 16;
const MOST_TEXTS_LEFT_OUT = 5;
const MOST_DOUBTS = 3;

/** Whether a local is read only to leave out what is no row. Recipe files of release 0.1.0 call it `summary_label`. */
export function isStrayLocal(name: string): boolean {
  return STRAY_LOCAL.test(name);
}

/** `view` gives a page as the layout's own was taken. */
export function extentOf(
  layout: Layout,
  { seen, unmatched }: Evidence,
  task: Task,
  view: (page: Page) => Page,
): Extent {
  const { place } = layout.sightings[0]!;
  if (!place.nodes || layout.returns === 'record') return { shape: layout.shape, filters: [], doubts: [] };
  const answers = seen.flatMap(({ pages, input }) => pages.map((page) => ({ page, input })));
  const nonsense = unmatched.flatMap(({ pages }) => pages.slice(0, 1).map((page) => ({ page })));
  const others = [...spread(answers, PAGES_STUDIED), ...nonsense].map((each): Shown => ({
    ...each,
    page: view(each.page),
  }));
  const shown = unique([{ page: layout.page, input: task.inputs }, ...others], ({ page }) => page.text);
  const pages = shown.map(({ page }) => page);

  const { rows: own, unexplained, otherTables } = sortRows(layout, shown);
  if (layout.proposal?.rows !== undefined && !layout.proposal.isGuess) {
    // A caller's rows stand. But an outline shows only some rows, so those that the selector passes over are asked about.
    const taken = new Set(placesIn(layout.shape, pages).flatMap(({ nodes }) => nodes!));
    const passed = own.filter(({ nodes }) => !taken.has(nodes![0]!));
    return { shape: layout.shape, filters: [], doubts: passed.length > 0 ? [doubtAboutRows(passed, pages, task)] : [] };
  }
  // A selector would tell rows under other headers by what they happen to hold, so it takes them in and a filter leaves them out.
  const beside =
    otherTables?.rows.filter(({ nodes }) => childrenOf(nodes![0]!).filter(({ name }) => name === 'td').length > 1) ??
    [];
  const rows = [...own, ...beside];
  const asides = layout.asides?.sure ?? [];
  const shape = outsideBlocks(shapeOfRows([place, ...rows], pages, task), asides);
  const open = unexplained.filter(([first]) => !asides.some((css) => withinBlock(css, first!.page)(first!)));
  const doubts = [
    ...doubtsAboutAsides(layout),
    ...open.slice(0, MOST_DOUBTS).map((group) => doubtAboutRows(group, pages, task)),
  ];
  const byHeader: Narrowing[] =
    otherTables && beside.length > 0
      ? [{ name: NOT_A_ROW, reader: { column: otherTables.header }, tests: [{ is: 'filled' }] }]
      : [];
  return { shape, filters: [...byHeader, ...filtersOfStrays(placesIn(shape, pages), rows)], doubts };
}

function doubtAboutRows(group: Place[], pages: Page[], task: Task): Doubt {
  const { rows: more } = shapeOfRows(group, pages, task);
  const texts = new Set(group.map(({ nodes }) => escapeTemplate(textOf(nodes!))));
  // Where no selector tells them from the rows, it is a filter that leaves them out.
  const withMore = (step: RowsStep): RowsStep => {
    if (step.op !== 'select') return step;
    const wider = { ...step, rows: step.rows === more ? more : `${step.rows}, ${more}` };
    return withoutTests(wider, ({ field, value }) => isStrayLocal(field) && texts.has(String(value)));
  };
  return {
    kind: 'list',
    key: 'rows',
    question: 'Something beside the list looks like its rows. Does it belong to the list?',
    readings: [
      { id: 'without', label: 'The list alone', apply: (step) => step },
      { id: `with ${textOf(group[0]!.nodes!)}`, label: 'With the other rows', apply: withMore },
    ],
  };
}

function filtersOfStrays(found: Place[], rows: Place[]): Narrowing[] {
  const own = new Set(rows.map(({ nodes }) => nodes![0]));
  const strays = unique(found.filter(({ nodes }) => !own.has(nodes![0])).map(({ nodes }) => textOf(nodes!))).filter(
    Boolean,
  );
  if (strays.length === 0) return [];
  if (strays.length > MOST_TEXTS_LEFT_OUT) throw new DeadEnd('no selector tells its rows from what stands among them');
  const tests = strays.map((text) => ({ is: 'different' as const, value: escapeTemplate(text) }));
  return [{ name: NOT_A_ROW, reader: { transforms: [{ op: 'trim' }] }, tests }];
}
