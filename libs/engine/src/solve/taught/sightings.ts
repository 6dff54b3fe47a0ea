import type { JsonObject, Page, Place, Row } from '#recipes';
import type { RowsShape } from '../../probe/types.js';
import { gives, onlyFields, twinOf, type Lesson } from '../../spec/corrections.js';
import type { Task } from '../../spec/task.js';
import { sameValue } from '../../values/compare.js';
import { asText, cheapest, isBlank } from '../../values/text.js';
import { locateShown, placesIn } from '../locate.js';
import { fittingReaders } from '../proposals.js';
import { rowsFrom, type RowsStep } from '../reading.js';
import type { Evidence, Layout, Sighting } from '../types.js';

/** A correction, with the pages that its input gave. */
export interface SeenLesson extends Lesson {
  pages: Page[];
  isComplete: boolean;
}

/** A corrected row, which names only the fields that it speaks of. */
export interface TaughtSighting extends Sighting {
  isNew: boolean;
  /** The row as it came. */
  wrong?: Row;
}

/** An input that the site is not sent has the pages of any other that is sent alike. */
export function lessonsSeen({ lessons = [] }: Task, { seen, unsent }: Evidence): SeenLesson[] {
  const sent = (input: JsonObject): JsonObject =>
    Object.fromEntries(Object.entries(input).filter(([name]) => !unsent.includes(name)));
  return lessons.flatMap((lesson) => {
    const same = seen.find(({ input }) => sameValue(sent(input), sent(lesson.input)));
    return same ? { ...lesson, pages: same.pages, isComplete: same.isComplete } : [];
  });
}

function costIn(place: Place, row: Row, field: string, withHeadings = false): number | undefined {
  return fittingReaders(field, [{ place, value: row[field] }], withHeadings)[0]?.cost;
}

/** The fields that a row fills, the one that tells it apart best first. */
function filledIn(row: Row, fields: string[]): string[] {
  return fields.filter((field) => !isBlank(row[field])).sort((a, b) => asText(row[b]).length - asText(row[a]).length);
}

/** The place that has all these values, and has them most plainly. */
function holderOf(row: Row, fields: string[], places: Place[]): Place | undefined {
  const holders = places.flatMap((place) => {
    let cost = 0;
    for (const [at, field] of fields.entries()) {
      const own = costIn(place, row, field) ?? (at > 0 ? costIn(place, row, field, true) : undefined);
      if (own === undefined) return [];
      cost += own;
    }
    return { place, cost };
  });
  return cheapest(holders)[0]?.place;
}

/** The one place that has more of the values than any other. The rest may be on the row's own page. */
function likeliestHolder(row: Row, fields: string[], places: Place[]): Place | undefined {
  const counts = places.map((place) => fields.filter((field) => costIn(place, row, field) !== undefined).length);
  const most = Math.max(1, fields.length / 2, ...counts);
  return counts.indexOf(most) === counts.lastIndexOf(most) ? places[counts.indexOf(most)] : undefined;
}

function besideList(row: Row, fields: string[], pages: Page[], model: Place, task: Task): Place | undefined {
  const sought = { ...task, fields, sample: [onlyFields(row, fields)] };
  return pages
    .flatMap((page) => locateShown(page, sought, 'list'))
    .filter((layout) => layout.fields.length === fields.length)
    .map(({ sightings }) => sightings[0]!.place)
    .find(({ isRun, page }) => isRun === model.isRun && page.isInLines === model.page.isInLines);
}

/** Where the pages have the corrected rows. `view` gives a page as the layout's own was taken. */
export function sightLessons(
  lessons: SeenLesson[],
  { layout, shape, former }: { layout: Layout; shape: RowsShape; former?: RowsStep },
  view: (page: Page) => Page,
  task: Task,
): TaughtSighting[] {
  const model = layout.sightings[0]!.place;
  return lessons.toReversed().flatMap(({ input, rows, notRows, pages, isNew }) => {
    const places = placesIn(shape, pages);
    // What the version in use no longer gives, the site has changed.
    const given = !isNew && former && rowsFrom(former, pages, input);
    const isCurrent = (row: Row): boolean =>
      !given || given.some((each) => gives(each, onlyFields(row, Object.keys(each))));
    const sight = (row: Row): TaughtSighting[] => {
      const fields = filledIn(row, layout.fields);
      if (layout.returns === 'record') {
        const [place] = places;
        const shown = isNew || !place ? [] : fields.filter((field) => costIn(place, row, field) !== undefined);
        return place ? [{ place, row: isNew ? row : onlyFields(row, shown), isNew, wrong: notRows[0] }] : [];
      }
      if (fields.length === 0) return [];
      // A row that once had a wrong value, and now stands elsewhere, has left the list.
      const mayBeBeside = model.nodes && (isNew || notRows.length === 0);
      const place =
        holderOf(row, fields, places) ??
        (mayBeBeside ? besideList(row, fields, pages.map(view), model, task) : undefined) ??
        (isNew ? likeliestHolder(row, fields, places) : undefined);
      return place ? [{ place, row, isNew, wrong: twinOf(row, notRows) }] : [];
    };
    return rows.filter(isCurrent).flatMap(sight);
  });
}
