import type { JsonObject, Page, Row } from '#recipes';
import type { Route } from '../../probe/prober.js';
import { DeadEnd, type Study } from '../../probe/study.js';
import type { Evidence } from '../../solve/extraction.js';
import { bestReader } from '../../solve/fields.js';
import { hasWholeSample, locateShown, placesIn } from '../../solve/locate.js';
import { readAll, UNREADABLE } from '../../solve/proposals.js';
import { rowsFrom, type RowsStep } from '../../solve/reading.js';
import type { Task } from '../../spec/task.js';
import { fitsSample, sampleRowsNotIn } from '../../values/compare.js';
import { asText, isBlank, spread, unique } from '../../values/text.js';
import { readerOfOwnValue } from './sought.js';

const KEYS_TRIED = 3;

/** Where the example's record is a row with the input as its key: the inputs of the rows that show other values. */
function inputsOfOtherRows(page: Page, input: string, task: Task): JsonObject[] {
  const list = locateShown(page, task, 'list').find((layout) => hasWholeSample(layout, task));
  if (!list) return [];
  const { place, row } = list.sightings[0]!;
  const [example, places] = [task.inputs[input], placesIn(list.shape, [page])];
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
    const others = spread(inputsOfOtherRows(seen[0]!.pages[0]!, input, task), KEYS_TRIED);
    const wrong = (await prober.observeAll(route, others)).find((trial) => recordsOf(trial).some(isSample));
    if (wrong) {
      throw new DeadEnd(
        `"${input}" does not pick the record: for ${JSON.stringify(wrong.input[input])}, which the page shows with other values, it gives the example's record`,
      );
    }
  }
}
