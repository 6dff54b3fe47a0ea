import { selectAll, type Page, type Place } from '#recipes';
import { lineage } from '../page/dom.js';
import { hidingSelectors } from '../page/visibility.js';
import type { Study } from '../probe/study.js';
import { valueKey } from '../values/compare.js';
import { isBlank } from '../values/text.js';
import type { Doubt } from './doubts.js';
import { locateShown, placesIn } from './locate.js';
import { rowsFrom, type RowsStep } from './reading.js';
import { coverage, type Evidence, type Layout } from './types.js';

/** A layout in what a visitor sees of its page, and the selectors of the rest. */
export interface Sight {
  layout: Layout;
  hiding: string[];
}

/** A sample that is only in what is hidden, such as a folded panel, is read from there. */
export function sightOf(layout: Layout, pages: Page[], { rendered, task }: Study): Sight {
  if (layout.shape.op !== 'select') return { layout, hiding: [] };
  const all = hidingSelectors(rendered);
  const hiding = all.filter((css) => [layout.page, ...pages].some((page) => selectAll(css, page.html).length > 0));
  const { asides } = layout;
  const unread = [...hiding, ...(asides?.sure ?? [])].join(', ');
  const [seen] = hiding.length > 0 ? locateShown(layout.page.without(unread), task, layout.returns) : [];
  return seen && coverage(seen) >= coverage(layout) ? { layout: { ...seen, asides }, hiding } : { layout, hiding: [] };
}

function hiding(step: RowsStep, selectors: string[]): RowsStep {
  return { ...step, hidden: selectors.length > 0 ? selectors.join(', ') : undefined } as RowsStep;
}

/** Keeps only the selectors without which some page would be read otherwise. */
export function withNeededHiding(step: RowsStep, selectors: string[], { seen, unmatched }: Evidence): RowsStep {
  if (selectors.length === 0) return step;
  const read = (some: string[]): string =>
    JSON.stringify([...seen, ...unmatched].map(({ pages, input }) => rowsFrom(hiding(step, some), pages, input)));
  const expected = read(selectors);
  if (read([]) === expected) return hiding(step, []);
  const pages = seen.flatMap((each) => each.pages);
  const rows = new Set(placesIn(hiding(step, []), pages).flatMap(({ nodes }) => nodes ?? []));
  const around = new Set([...rows].flatMap(lineage));
  const near = selectors.filter((css) =>
    pages.some((page) =>
      selectAll(css, page.html).some((each) => around.has(each) || lineage(each).some((at) => rows.has(at))),
    ),
  );
  return hiding(step, read(near) === expected ? near : selectors);
}

/** Whole rows that no page ever shows may be folded away, and not left out. */
export function hiddenRowsDoubt(step: RowsStep, { seen }: Evidence): Doubt | undefined {
  if (step.op !== 'select' || !step.hidden || !step.rows) return undefined;
  const whole = hiding(step, []);
  const keysOf = (of: RowsStep): string[] =>
    seen
      .flatMap(({ pages, input }) => rowsFrom(of, pages, input) ?? [])
      .flatMap((row) => (Object.values(row).some(isBlank) ? [] : valueKey(row)));
  const count = (of: RowsStep): Place[] => seen.flatMap(({ pages }) => placesIn(of, pages));
  if (count(whole).length <= count(step).length) return undefined;
  const [visible, all] = [keysOf(step), keysOf(whole)];
  const known = new Set(visible);
  // Hidden rows that show elsewhere are copies, or what a filter in the page has taken out.
  if (all.filter((key) => known.has(key)).length > visible.length || all.every((key) => known.has(key)))
    return undefined;
  return {
    kind: 'list',
    key: 'hidden',
    question: 'The page holds more rows than it shows. Do the hidden ones belong to the list?',
    readings: [
      { id: 'shown', label: 'Only the rows that are shown', apply: (each) => each },
      { id: 'hidden', label: 'The hidden rows too', apply: (each) => hiding(each, []) },
    ],
  };
}
