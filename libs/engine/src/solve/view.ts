import { pageOf } from '../capture/pages.js';
import type { Moment } from '../capture/types.js';
import { containing, withWord } from '../lexicon/match.js';
import { MANY_ROWS, ONE_RECORD } from '../lexicon/tasks.js';
import { fittingReaders, readAll } from './proposals.js';
import { hasWholeSample, locateShown, placesIn } from './locate.js';
import { coverage, type Layout } from './types.js';
import type { Returns, Task } from '../spec/task.js';
import { isBlank } from '../values/text.js';

/** The moment of a capture at which the page shows the sample. */
export interface View {
  at: number;
  layout: Layout;
}

function bestView(moments: Moment[], task: Task, returns: Returns): View | undefined {
  let best: View | undefined;
  for (let at = moments.length - 1; at >= 0; at--) {
    const [layout] = locateShown(pageOf(moments[at]!), task, returns);
    if (layout && (!best || coverage(layout) > coverage(best.layout))) best = { at, layout };
    if (best?.layout.sightings.length === task.sample.length && best.layout.fields.length === task.fields.length) break;
  }
  return best;
}

/** Other rows beside the sample's, with the same fields filled, make it a list. */
function hasOtherRows({ shape, sightings: [sighting], fields, page, proposal }: Layout): boolean {
  const places = placesIn(shape, [page]);
  if (proposal?.rows !== undefined) return places.length > 1;
  const columns = fields.map((field) => {
    const [best] = fittingReaders(field, [{ place: sighting!.place, value: sighting!.row[field] }]);
    return best ? readAll(best.reader, places) : [];
  });
  return (
    places.filter((_, at) => columns.every((column) => typeof column[at] !== 'symbol' && !isBlank(column[at]))).length >
    1
  );
}

function decide(moments: Moment[], task: Task): View | undefined {
  const record = bestView(moments, task, 'record');
  if (containing(ONE_RECORD).test(task.text)) return record;
  const list = bestView(moments, task, 'list');
  if (!list || !record || coverage(list.layout) < coverage(record.layout) || list.at < record.at) return record ?? list;
  return hasOtherRows(list.layout) || withWord(MANY_ROWS).test(task.text) ? list : record;
}

/** A last click that fetched nothing and added no row, such as one on a heading, is not part of the way there. */
function withoutIdleSteps(view: View, moments: Moment[], task: Task): View {
  const { action, exchanges, url } = moments[view.at]!;
  const before = moments[view.at - 1];
  const isIdle = ['click', 'scroll', 'wait'].includes(action.op) && exchanges.length === 0;
  if (!before || !isIdle || before.url.replace(/#[^/!=]*$/, '') !== url.replace(/#[^/!=]*$/, '')) return view;
  const [layout] = locateShown(pageOf(before), task, view.layout.returns);
  const count = (of: Layout): number => placesIn(of.shape, [of.page]).length;
  if (!layout || coverage(layout) < coverage(view.layout) || count(layout) !== count(view.layout)) return view;
  return withoutIdleSteps({ at: view.at - 1, layout }, moments, task);
}

/** Undefined too if the rows are those of an export, whatever the pages on the way to it show. */
export function findView(moments: Moment[], task: Task): View | undefined {
  if (moments.at(-1)?.isExport) return undefined;
  const view = task.returns ? bestView(moments, task, task.returns) : decide(moments, task);
  return view && withoutIdleSteps(view, moments, task);
}

export function showsWholeSample(moments: Moment[], task: Task): boolean {
  const layout = findView(moments, task)?.layout;
  return layout !== undefined && hasWholeSample(layout, task);
}
