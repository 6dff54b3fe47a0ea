import { selectAll, type ExpectStep, type Page, type Place, type Reader } from '#recipes';
import type { Route } from '../../probe/prober.js';
import type { Study } from '../../probe/study.js';
import { bestReader } from '../../solve/fields.js';
import { selectorOfPeers } from '../../solve/html/peers.js';
import { placesIn } from '../../solve/locate.js';
import { narrowed } from '../../solve/narrowing.js';
import { fittingReaders } from '../../solve/proposals.js';
import { rowsFrom, type RowsStep } from '../../solve/reading.js';
import { sampleRowsNotIn } from '../../values/compare.js';
import { unique } from '../../values/text.js';
import { linksOf } from './links.js';

/** Ever less of a text. A search that takes a part for the whole finds more and more for them. */
export function shortened(text: string): string[] {
  const signs = [...text];
  const lengths = [signs.length - 1, signs.length - 2, Math.ceil(signs.length / 2), 3, 1];
  const parts = lengths.filter((length) => length > 0).map((length) => signs.slice(0, length).join('').trim());
  return unique(parts).filter((part) => part !== text);
}

/** Reads the example where each of `own` shows it as a whole value. */
export function readerOfOwnValue(example: string, own: Place[], places: Place[]): Reader | undefined {
  const known = own.map((place) => ({ place, value: example }));
  const isWhole = ({ transforms = [], attribute }: Reader): boolean =>
    attribute === undefined && transforms.every(({ op }) => op === 'case' || op === 'text');
  const best = bestReader('label', known, places)?.reader;
  return best && isWhole(best) ? best : fittingReaders('label', known).find(({ reader }) => isWhole(reader))?.reader;
}

/**
 * A site that gives the example's record for a part of the input would give it for another's key too. The step then
 * keeps a record only if it has the input as its own value.
 */
export async function heldToSought(step: RowsStep, route: Route, study: Study): Promise<RowsStep> {
  const { task, prober } = study;
  let held = step;
  for (const { input, lookup, isTyped, patterns } of study.bindings) {
    const example = task.inputs[input];
    if (typeof example !== 'string') continue;
    const [part] = shortened(example);
    if (lookup || patterns || !isTyped || !part || !route.carries.includes(input)) continue;
    const trials = await prober.observeAll(route, [task.inputs, { ...task.inputs, [input]: part }]);
    const fields = Object.keys(step.fields);
    const own = trials.flatMap(({ pages }) => {
      const rows = rowsFrom(step, pages, task.inputs) ?? [];
      const at = rows.findIndex((row) => sampleRowsNotIn(task.sample, [row], fields).length === 0);
      const places = placesIn(step, pages);
      return places.length === rows.length ? (places[at] ?? []) : [];
    });
    const reader = own.length === 2 ? readerOfOwnValue(example, own, placesIn(step, trials[1]!.pages)) : undefined;
    const tests = [{ is: 'equal' as const, value: `{{input.${input}}}`, ignoreCase: true, isSought: true }];
    if (reader) held = narrowed(held, { name: `${input}_shown`, reader, tests });
  }
  return held;
}

/**
 * A search that went straight to the example's record may list hits where it has several, and such a list is no sign that
 * the record is missing. `others` are pages with a record or with nothing.
 */
export async function checksAgainstHits(
  route: Route,
  record: Page,
  others: Page[],
  study: Study,
): Promise<ExpectStep[]> {
  const { task, prober, bindings } = study;
  const wider = bindings.flatMap(({ input, isTyped, lookup }) => {
    const example = task.inputs[input];
    const isSearched = isTyped && !lookup && typeof example === 'string';
    return isSearched ? shortened(example).map((part) => ({ ...task.inputs, [input]: part })) : [];
  });
  for (const page of (await prober.observeAll(route, wider)).flatMap(({ pages }) => pages)) {
    const link = page.url === record.url ? undefined : linksOf(page).find(({ url }) => url.href === record.url);
    const hits = link && selectorOfPeers(link.element, [page]).css;
    if (hits && others.every(({ html }) => selectAll(hits, html).length === 0))
      return [{ op: 'expect', absent: hits, otherwise: 'invalid_input', what: 'one record and no list of hits' }];
  }
  return [];
}
