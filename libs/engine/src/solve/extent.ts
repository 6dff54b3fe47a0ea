import { findElements, textOf, type Page, type Place } from '#recipes';
import { childrenOf } from '../page/dom.js';
import type { RowsShape } from '../probe/types.js';
import { NOT_A_ROW } from '../spec/quoted-rows.js';
import type { Task } from '../spec/task.js';
import { spread, unique } from '../values/text.js';
import { doubtsAboutAsides } from './asides.js';
import type { Doubt } from './doubts.js';
import { outsideBlocks, withinBlock } from './html/blocks.js';
import type { Shown } from './html/list-ends.js';
import { NOT_BLANK, unknownLookalikes } from './html/lookalikes.js';
import { shapeOfRows, sortRows } from './html/membership.js';
import { placesIn } from './locate.js';
import { passing, type Narrowing } from './narrowing.js';
import type { RowsStep } from './reading.js';
import { filtersOfStrays, keeping } from './strays.js';
import type { Evidence, Layout } from './types.js';

/** Which of a page's elements are the rows. */
export interface Extent {
  shape: RowsShape;
  /** Leaves out what the shape finds besides, where no selector tells that from a row. */
  filters: Narrowing[];
  doubts: Doubt[];
}

const PAGES_STUDIED = 16;
const ODD_PAGES_STUDIED = 4;
const MOST_DOUBTS = 3;

/** `view` gives a page as the layout's own was taken. */
export function extentOf(
  layout: Layout,
  { seen, unmatched }: Evidence,
  task: Task,
  view: (page: Page) => Page,
): Extent {
  if (!layout.sightings[0]!.place.nodes || layout.returns === 'record')
    return { shape: layout.shape, filters: [], doubts: [] };
  const answers = seen.flatMap(({ pages, input }) => pages.map((page) => ({ page, input })));
  const nonsense = unmatched.flatMap(({ pages }) => pages.slice(0, 1).map((page) => ({ page })));
  const viewed = (some: Shown[]): Shown[] => some.map((each) => ({ ...each, page: view(each.page) }));
  const studied = [
    { page: layout.page, input: task.inputs },
    ...viewed([...spread(answers, PAGES_STUDIED), ...nonsense]),
  ];
  const extent = extentOn(studied, layout, task);
  // Of many pages only some are studied, and so are those that have a row which the others would leave out.
  const css =
    answers.length > PAGES_STUDIED &&
    unknownLookalikes(
      extent.shape,
      studied.map(({ page }) => page),
    );
  const odd = css
    ? viewed(answers).filter(({ page }) => findElements({ css, named: NOT_BLANK }, { page }).length > 0)
    : [];
  return odd.length > 0 ? extentOn([...studied, ...spread(odd, ODD_PAGES_STUDIED)], layout, task) : extent;
}

function extentOn(studied: Shown[], layout: Layout, task: Task): Extent {
  const { place } = layout.sightings[0]!;
  const shown = unique(studied, ({ page }) => page.text);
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
  const groups = [...open.slice(0, MOST_DOUBTS), open.slice(MOST_DOUBTS).flat()].filter(({ length }) => length > 0);
  const doubts = [...doubtsAboutAsides(layout), ...groups.map((group) => doubtAboutRows(group, pages, task))];
  // A cell that is read as a record has a value even if it is blank, so only a row without the column has none.
  const byHeader: Narrowing[] =
    otherTables && beside.length > 0
      ? [
          {
            name: NOT_A_ROW,
            reader: { column: otherTables.header, fields: { text: { own: true } } },
            tests: [{ is: 'filled' }],
          },
        ]
      : [];
  const left = byHeader.reduce((places, filter) => passing(filter, places), placesIn(shape, pages));
  return { shape, filters: [...byHeader, ...filtersOfStrays(left, rows)], doubts };
}

function doubtAboutRows(group: Place[], pages: Page[], task: Task): Doubt {
  const { rows: more } = shapeOfRows(group, pages, task);
  // Where no selector tells them from the rows, it is a filter that leaves them out.
  const withMore = (step: RowsStep): RowsStep => {
    if (step.op !== 'select') return step;
    const wider = { ...step, rows: step.rows === more ? more : `${step.rows}, ${more}` };
    return keeping(wider, group);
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
