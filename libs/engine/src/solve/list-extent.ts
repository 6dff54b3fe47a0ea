import type { Element } from 'domhandler';
import { findElements, sectionUnder, selectAll, textOf, type Json, type Place, type Reader } from '#recipes';
import { contains, lineage, rootsOf, shownElements } from '../page/dom.js';
import { isStableName } from '../page/selectors.js';
import { classesOf } from '../values/kinds.js';
import { affinity, groupBy } from '../values/text.js';
import { tryReader } from './fitting.js';
import type { Hypothesis } from './types.js';

const HEADINGS = 'h2, h3, h4, h5, h6, dt';
const COST = {
  /** Entries that lie in the page as the first does are left out. */
  stopsEarly: 4,
  /** Entries are taken in that lie elsewhere than the sample's. */
  takesStrangers: 5,
  /** People copy a few entries, or all. */
  endsWithLongSample: -5,
};
const LONG_SAMPLE = 4;

/** The headings in whose sections an element lies, outermost first. */
export function headingsOver(element: Element, place: Place): Element[] {
  return rootsOf(place)
    .flatMap((root) => selectAll(HEADINGS, root))
    .filter((heading) => textOf(heading) !== '' && sectionUnder(heading).some((node) => contains(node, element)));
}

export function entriesOf(reader: Reader, place: Place): Element[] {
  const heading =
    reader.section === undefined
      ? undefined
      : rootsOf(place)
          .flatMap((root) => selectAll(HEADINGS, root))
          .find((each) => textOf(each) === reader.section);
  const matches = findElements(
    reader,
    heading ? { page: place.page, nodes: sectionUnder(heading), isRun: true } : place,
  );
  const all = new Set(matches);
  return matches.filter(
    (match) =>
      !lineage(match)
        .slice(1)
        .some((outer) => all.has(outer)),
  );
}

/** How an element lies in the page. Its own classes and those of its group may tell of its state, so only their first counts. */
function lieOf(element: Element): string {
  return lineage(element)
    .map((each) => `${each.name}.${classesOf(each).find(isStableName) ?? ''}`)
    .join(' ');
}

/** A sample has only a list's first entries, so the page must tell where the list ends. */
function costOfExtent(reader: Reader, place: Place, sample: Json[], alike: Map<string, Element[]>): number {
  const read = tryReader(reader, place) as Json[];
  if (read.length === sample.length && sample.length >= LONG_SAMPLE) return COST.endsWithLongSample;
  const entries = entriesOf(reader, place).filter((entry) => reader.attribute ?? reader.image ?? textOf(entry) !== '');
  const shown = entries.slice(0, sample.length + (reader.fields ? 1 : 0));
  const isSibling = (entry: Element): boolean => shown.some(({ parent }) => parent === entry.parent);
  const lies = new Set(shown.map(lieOf));
  if (entries.some((entry) => !isSibling(entry) && !lies.has(lieOf(entry)))) return COST.takesStrangers;
  // A column, a term or a heading that names the field sets a list off from others of its look.
  const isSetOff = reader.column !== undefined || reader.section !== undefined || reader.split !== undefined;
  const taken = new Set(entries);
  const isLeft = (peer: Element): boolean => !taken.has(peer) && textOf(peer) !== '';
  return !isSetOff && [...lies].some((lie) => alike.get(lie)?.some(isLeft)) ? COST.stopsEarly : 0;
}

/** Adds what speaks for or against the place where each reader ends the list. The best then costs 1. */
export function weighedByExtent(fitting: Hypothesis[], place: Place, sample: Json[]): Hypothesis[] {
  if (fitting.length === 0) return [];
  const alike = groupBy(shownElements(rootsOf(place)), lieOf);
  const weighed = fitting.map(({ reader, cost }) => ({
    reader,
    cost: cost + costOfExtent(reader, place, sample, alike),
  }));
  const least = Math.min(...weighed.map(({ cost }) => cost));
  return weighed.map(({ reader, cost }) => ({ reader, cost: cost - least + 1 }));
}

/**
 * A list that runs on under a further heading is one list in groups, or two lists. Unless the page calls all of it as
 * the field is called, it may also be meant to end there.
 */
export function endingAtHeading(reader: Reader, place: Place, field: string): Reader[] {
  const { all, css, section, label, column } = reader;
  if (!all || css === undefined || section !== undefined || label !== undefined || column !== undefined) return [];
  const entries = entriesOf(reader, place);
  const [first, last] = [entries[0], entries.at(-1)];
  if (!first || !last) return [];
  const overLast = new Set(headingsOver(last, place));
  const headings = headingsOver(first, place);
  const around = lineage(first)
    .filter((outer) => outer === first || contains(outer, last))
    .slice(0, 2);
  const names = [
    ...headings.filter((heading) => overLast.has(heading)).map((heading) => textOf(heading)),
    ...around.map(({ attribs }) => [attribs.class, attribs.id, attribs.itemprop].join(' ')),
  ];
  const own = headings.find((heading) => !overLast.has(heading));
  return own && !names.some((name) => affinity(field, name) > 0) ? [{ ...reader, section: textOf(own) }] : [];
}
