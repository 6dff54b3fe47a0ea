import { selectAll, textOf, type Condition, type Page, type Place, type Reader } from '#recipes';
import { bodyOf, childrenOf, shownElements } from '../page/dom.js';
import { selectorsFor } from '../page/selectors.js';
import { DeadEnd } from '../probe/study.js';
import type { Task } from '../spec/task.js';
import { valueKey } from '../values/compare.js';
import { loosely } from './values/patterns.js';
import { asText, cheapest, unique } from '../values/text.js';
import { fittingReaders, rankReaders, readAll } from './choose-reader.js';
import type { Observation, Sighting } from './types.js';

/** A value of each row, and the test that it must pass. */
export interface Narrowing {
  name: string;
  reader: Reader;
  tests: Omit<Condition, 'field'>[];
}

const NOTHING =
  /\b(no|not|nothing|none|sorry|empty|unknown|cannot|couldn.t|can.t|doesn.t|didn.t|keine?n?|nicht|aucune?|introuvable|ning[uú]n\w*|nessun\w*|geen)\b|^0 \p{L}|没有|未找到|見つかりません/iu;

export function texts(reader: Reader, places: Place[]): string[] {
  return readAll(reader, places).flatMap((value) =>
    typeof value === 'string' || typeof value === 'number' ? asText(value) : [],
  );
}

/** For an input that the site is not sent: the value of each row, or of its section's heading, that the input picks by. */
export function filterByInput(
  input: string,
  task: Task,
  sightings: Sighting[],
  places: Place[],
): Narrowing & { values: string[] } {
  const known = sightings.map(({ place }) => ({ place, value: task.inputs[input] }));
  const ranked = rankReaders(fittingReaders(input, known, true), places).map((choice) => {
    const values = unique(texts(choice.reader, places));
    // A selector that misses some headings would hand their rows to the section before.
    return { reader: choice.reader, values, cost: choice.cost - 3 * Math.log(values.length) };
  });
  const [best] = cheapest(ranked.filter(({ values }) => values.length > 1));
  if (!best) {
    throw new DeadEnd(
      `the input "${input}" (${JSON.stringify(task.inputs[input])}) is in no request, and picks no rows on the page`,
    );
  }
  return {
    name: `${input}_shown`,
    reader: best.reader,
    tests: [{ is: 'equal', value: `{{input.${input}}}` }],
    values: best.values,
  };
}

/** For a text that the user typed and the page searches for by itself. Validation shows whether it searches this way. */
export function filterBySearch(input: string, task: Task, fields: string[]): Condition | undefined {
  const typed = asText(task.inputs[input]).toLowerCase();
  const field = fields.find((name) => task.sample.every((row) => asText(row[name]).toLowerCase().includes(typed)));
  return field === undefined ? undefined : { field, is: 'containing', value: `{{input.${input}}}`, ignoreCase: true };
}

/** The site's own words for "nothing here": on the page for nonsense, and on none that has rows. */
export function emptyState(unmatched: Observation, example: Task['inputs'], filled: Page[]): Reader | undefined {
  const [page] = unmatched.pages;
  if (!page) return undefined;
  const echoes = Object.keys(example).flatMap((name) =>
    unmatched.input[name] === example[name] ? [] : asText(unmatched.input[name]),
  );
  const messages = shownElements(bodyOf(page)).filter((element) => {
    const text = textOf(element);
    return (
      text.length <= 160 && NOTHING.test(text) && !childrenOf(element).some((child) => NOTHING.test(textOf(child)))
    );
  });
  const readers = messages.slice(0, 10).map((element): Reader => {
    const pieces = echoes.reduce((parts, echo) => parts.flatMap((part) => part.split(echo)), [textOf(element)]);
    const css = selectorsFor(element, undefined).find(({ css: each }) =>
      selectAll(each, page.html).includes(element),
    )?.css;
    return { css: css ?? element.name, named: `^${pieces.map(loosely).join('.*')}$` };
  });
  const places = filled.map((each) => ({ page: each }));
  return readers.find(
    (reader) =>
      readAll(reader, [{ page }])[0] !== undefined && readAll(reader, places).every((value) => value === undefined),
  );
}

/** A record that comes back on each page, known by its link or id. */
export function pinnedIdentity(lists: Place[][][], isMarkup: boolean): Reader | undefined {
  const long = lists.filter((pages) => pages.length > 1 && pages[0]!.length > 1);
  const ids: Reader[] = ['$.id', '$.uuid', '$.key', '$.url'].map((path) => ({ path }));
  const candidates: Reader[] = isMarkup
    ? [{ css: 'a[href]', attribute: 'href' }, { attribute: 'id' }, { attribute: 'data-id' }]
    : ids;
  return candidates.find((reader) => {
    const keys = long.map((pages) =>
      pages.map((places) => readAll(reader, places).map((value) => valueKey(typeof value === 'symbol' ? null : value))),
    );
    const identifies = keys.flat().every((page) => !page.includes('null') && unique(page).length === page.length);
    const repeats = keys.some(([first, ...rest]) => {
      const later = rest.map((page) => new Set(page));
      const everywhere = first!.filter((key) => later.every((page) => page.has(key)));
      return everywhere.length > 0 && everywhere.length * 2 < first!.length;
    });
    return identifies && repeats;
  });
}
