import { textOf, type JsonObject, type Page, type Row } from '#recipes';
import type { Moment } from '../../capture/types.js';
import { bodyOf } from '../../page/dom.js';
import type { Route } from '../../probe/prober.js';
import { DeadEnd, type Study } from '../../probe/study.js';
import type { Evidence } from '../../solve/extraction.js';
import { bestReader } from '../../solve/fields.js';
import { hasWholeSample, locateShown, placesIn } from '../../solve/locate.js';
import { readAll, UNREADABLE } from '../../solve/proposals.js';
import { rowsFrom, type RowsStep } from '../../solve/reading.js';
import type { Layout } from '../../solve/types.js';
import type { View } from '../../solve/view.js';
import type { Task } from '../../spec/task.js';
import { fitsSample, sampleRowsNotIn } from '../../values/compare.js';
import { asText, isBlank, spread, unique } from '../../values/text.js';
import { wasSent } from './menus.js';
import { readerOfOwnValue } from './sought.js';

const KEYS_TRIED = 3;

function listWithSample(page: Page, task: Task): Layout | undefined {
  return locateShown(page, task, 'list').find((layout) => hasWholeSample(layout, task));
}

/** Where the example's record is a row with the input as its key: the inputs of the rows that show other values. */
function inputsOfOtherRows(list: Layout | undefined, input: string, task: Task): JsonObject[] {
  if (!list) return [];
  const { place, row } = list.sightings[0]!;
  const [example, places] = [task.inputs[input], placesIn(list.shape, [list.page])];
  const reader = places.length > 1 && readerOfOwnValue(asText(example), [place], places);
  if (!reader) return [];
  const keys = readAll(reader, places);
  const filled = keys.filter((key) => typeof key === 'string');
  if (unique(filled).length < filled.length) return [];
  const columns = task.fields.map((field) => bestReader(field, [{ place, value: row[field] }], places)?.values);
  const isOther = (at: number): boolean =>
    task.fields.some((field, index) => {
      const value = columns[index]?.[at];
      return value !== UNREADABLE && !isBlank(value) && !fitsSample(value, row[field]);
    });
  return filled
    .filter((key) => key !== asText(example) && isOther(keys.indexOf(key)))
    .map((key) => (typeof example === 'number' ? Number(key) : key))
    .filter((value) => !Number.isNaN(value))
    .map((value): JsonObject => ({ ...task.inputs, [input]: value }));
}

/** The list in which the only input is the key of the example's row, if the page shows that record nowhere else. */
export function keyedList(page: Page, task: Task): Layout | undefined {
  const [input, ...more] = Object.keys(task.inputs);
  const list =
    input !== undefined && more.length === 0 && task.sample.length === 1 ? listWithSample(page, task) : undefined;
  if (!list || list.shape.op !== 'select' || inputsOfOtherRows(list, input!, task).length < KEYS_TRIED)
    return undefined;
  const around = textOf(bodyOf(page.without(list.shape.rows)));
  const texts = Object.values(task.sample[0]!).filter((value) => typeof value === 'string' && !isBlank(value));
  return texts.some((text) => around.includes(asText(text))) ? undefined : list;
}

/** A record that the site was never asked for is picked from its list, as rows are by a filter. */
export function asPickedRow(view: View | undefined, moments: Moment[], task: Task): View | undefined {
  if (view?.layout.returns !== 'record' || task.returns) return view;
  if (Object.values(task.inputs).some((value) => wasSent(asText(value), moments))) return view;
  return { ...view, layout: keyedList(view.layout.page, task) ?? view.layout };
}

/**
 * An input may reach something else than the record's key, such as a page size, and the example's row be on the page by
 * chance. So a reading that gave no second record is tried on the keys of the rows beside it.
 */
export async function checkInputPicks(step: RowsStep, route: Route, { seen }: Evidence, study: Study): Promise<void> {
  const { task, prober } = study;
  if (step.op !== 'select' || prober.openings.change) return;
  const fields = Object.keys(step.fields);
  const recordsOf = ({ pages, input }: Pick<Evidence['seen'][0], 'pages' | 'input'>): Row[] =>
    rowsFrom(step, pages, input) ?? [];
  const isSample = (row: Row): boolean => sampleRowsNotIn(task.sample, [row], fields).length === 0;
  const isWhole = (row: Row): boolean => fields.every((name) => !isBlank(row[name]) || isBlank(task.sample[0]![name]));
  if (seen.flatMap(recordsOf).some((row) => isWhole(row) && !isSample(row))) return;
  for (const input of route.carries.filter((name) => ['string', 'number'].includes(typeof task.inputs[name]))) {
    const others = spread(inputsOfOtherRows(listWithSample(seen[0]!.pages[0]!, task), input, task), KEYS_TRIED);
    const wrong = (await prober.observeAll(route, others)).find((trial) => recordsOf(trial).some(isSample));
    if (wrong) {
      throw new DeadEnd(
        `"${input}" does not pick the record: for ${JSON.stringify(wrong.input[input])}, which the page shows with other values, it gives the example's record`,
      );
    }
  }
}
