import type { Element } from 'domhandler';
import {
  findElements,
  isObject,
  linesOf,
  sectionUnder,
  selectAll,
  tableCells,
  textOf,
  type Json,
  type Place,
  type Reader,
} from '#recipes';
import { childrenOf, classesOf, contains, lineage, rootsOf, shownElements, siblingBefore } from '../page/dom.js';
import { isStableName, selectorsFor, tagOf, type Purpose } from '../page/selectors.js';
import { affinity, asText, cheapest, groupBy, isBlank, scalarsOf, unique } from '../values/text.js';
import { entryFields } from './entry-fields.js';
import { distinctReaders, thoseThatFit, tryReader, withTransforms } from './fitting.js';
import { joined } from './json/readers.js';
import type { Hypothesis } from './types.js';
import { conversions } from './values/conversions.js';
import { splits } from './values/splits.js';

/** An element, and the ways in which it gives a value. */
interface Holder {
  element: Element;
  ways: Hypothesis[];
}

const HOLDERS_TRIED = 10;
const SELECTORS_TRIED = 40;
const READERS_KEPT = 30;
const LONGEST_TEXT = 5000;
const ATTRIBUTES = /^(href|src|title|alt|datetime|content|aria-label|data-[\w-]+)$/;
const HEADINGS = 'h2, h3, h4, h5, h6, dt';
const COST = {
  attribute: 3,
  partOfText: 2,
  /** Entries that lie in the page as the first does are left out. */
  stopsEarly: 4,
  /** Entries are taken in that lie elsewhere than the sample's. */
  takesStrangers: 5,
  /** People copy a few entries, or all. */
  endsWithLongSample: -5,
};
const LONG_SAMPLE = 4;

function holdersOf(place: Place, value: Json, asList = false): Holder[] {
  const { page } = place;
  const longest = Math.min(LONGEST_TEXT, asText(value).length * 2 + 200);
  const around = new Set<Element>();
  const holders = shownElements(rootsOf(place))
    .reverse()
    .flatMap((element): Holder[] => {
      const { length } = textOf(element);
      const inText =
        length > longest
          ? []
          : conversions(linesOf(element), value, page).filter(({ isPartial }) => !isPartial || !around.has(element));
      const ways = cheapest(inText, 3).map(({ transforms, cost, isPartial }) => ({
        reader: withTransforms({}, transforms),
        cost: cost + (isPartial ? COST.partOfText : 0),
      }));
      // Lines that are blocks are entries with elements of their own.
      if (
        asList &&
        length <= LONGEST_TEXT &&
        (!around.has(element) || childrenOf(element).some(({ name }) => name === 'br'))
      )
        ways.push(...splits(linesOf(element), value, page));
      if (ways.length > 0) for (const ancestor of lineage(element)) around.add(ancestor);
      ways.push(...attributeWays(element, value, place));
      return ways.length > 0 ? [{ element, ways: cheapest(ways, 4) }] : [];
    });
  const ranked = holders.reverse().map((holder) => ({ holder, cost: holder.ways[0]!.cost }));
  return cheapest(ranked, HOLDERS_TRIED).map(({ holder }) => holder);
}

function attributeWays({ name, attribs }: Element, value: Json, { page }: Place): Hypothesis[] {
  return Object.entries(attribs).flatMap(([attribute, text]) => {
    if (!ATTRIBUTES.test(attribute)) return [];
    const [way] = cheapest(conversions(text, value, page).filter(({ isPartial }) => !isPartial));
    if (!way) return [];
    const plain = { reader: withTransforms({ attribute }, way.transforms), cost: way.cost + COST.attribute };
    return name === 'img'
      ? [{ reader: withTransforms({ image: true }, way.transforms), cost: way.cost + 1 }, plain]
      : [plain];
  });
}

/** The places from which an element can be sought: the row or page, its cell, its label's value, its headings' sections. */
function startsOf(
  element: Element,
  place: Place,
  field: string,
  asList: boolean,
): (Hypothesis & { root?: Element; isRun?: boolean })[] {
  const roots = rootsOf(place);
  const row = place.nodes?.[0];
  const isRun = place.isRun === true || (place.nodes?.length ?? 0) > 1;
  const cells = row?.name === 'tr' ? tableCells(row) : [];
  const column = cells.find(({ cell, header }) => header && contains(cell, element));
  const labels = lineage(element)
    .slice(0, 4)
    .flatMap((root) => {
      const before = siblingBefore(root);
      const label = before && roots.some((outer) => contains(outer, before)) ? textOf(before) : '';
      const isLabel = /[:：]$/.test(label) || ['th', 'dt', 'label'].includes(before?.name ?? '');
      return isLabel && label && label.length <= 40
        ? { reader: { label }, root, cost: 0.4 - affinity(field, label) }
        : [];
    });
  const sections = (asList ? roots.flatMap((root) => selectAll(HEADINGS, root)) : [])
    .filter((heading) => textOf(heading) !== '' && sectionUnder(heading).some((node) => contains(node, element)))
    .map((heading) => {
      const section = textOf(heading);
      // A heading that does not name the field may be this record's own, such as that of its first group.
      const cost = heading.name === 'dt' ? 0 : 2.5 - 3 * Math.min(affinity(field, section), affinity(section, field));
      return {
        reader: { section },
        root: lineage(element).find((outer) => contains(outer, heading)),
        isRun: true,
        cost,
      };
    });
  return [
    { reader: {}, root: isRun ? lineage(row!)[1] : row, isRun, cost: 0 },
    ...(column ? [{ reader: { column: column.header! }, root: column.cell, cost: -0.5 }] : []),
    ...labels,
    ...sections,
  ];
}

function locators(element: Element, place: Place, purpose: Purpose, asList: boolean): Hypothesis[] {
  return startsOf(element, place, purpose.field ?? '', asList).flatMap(({ reader, root, isRun, cost }) => {
    if (root === element) return [{ reader, cost: cost + 1 }];
    if (root && !contains(root, element)) return [];
    const parent = lineage(element)[1];
    const selectors = selectorsFor(element, root, purpose).filter(({ css }) => !(isRun && css.startsWith(':scope')));
    const byPosition = selectors.filter(({ css }) => css.includes(':nth'));
    const kept = [
      ...selectors.filter(({ css }) => !css.includes(':nth')).slice(0, SELECTORS_TRIED),
      ...(parent && parent !== root ? [{ css: `${tagOf(parent)} > ${tagOf(element)}`, cost: 3 }] : []),
      // An entry has no position of its own, but the list may have one.
      ...byPosition
        .slice(-3)
        .map(({ css, cost: more }) => ({
          css: asList ? css.replace(/:nth-of-type\(\d+\)$/, '') : css,
          cost: more + 2,
        })),
    ];
    return kept.map(({ css, cost: more }) => ({ reader: { ...reader, css }, cost: cost + more }));
  });
}

function purposeOf(field: string, value: Json): Purpose {
  return { field, values: scalarsOf(value).slice(0, 5).map(asText) };
}

/** Readers of one member of a list's entry. */
function memberReaders(entry: Place, field: string, value: Json): Hypothesis[] {
  if (typeof value === 'object') return listReaders(entry, field, value);
  return holdersOf(entry, value).flatMap(({ element, ways }) =>
    locators(element, entry, purposeOf(field, value), false).flatMap(({ reader, cost }) => joined(reader, cost, ways)),
  );
}

function objectReaders(place: Place, field: string, sample: Json[], asList: boolean): Hypothesis[] {
  const [first, ...others] = scalarsOf(sample[0]).map((value) =>
    holdersOf(place, value, true).map(({ element }) => element),
  );
  const holdsAll = (outer: Element): boolean =>
    others.every((holders) => holders.some((inner) => contains(outer, inner)));
  const models = unique((first ?? []).flatMap((element) => lineage(element).filter(holdsAll).slice(0, 2)));
  const fieldsFor = new Map<string, Hypothesis | undefined>();
  return models.slice(0, HOLDERS_TRIED).flatMap((model, rank) =>
    locators(model, place, purposeOf(field, sample), asList).flatMap(({ reader, cost }) => {
      const matches = entriesOf(reader, place);
      // Rows of a table follow its header, in which no member is found.
      const entries = matches.slice(Math.max(0, matches.indexOf(model)));
      if (entries[0] !== model) return [];
      const key = `${rank} ${entries.length}`;
      if (!fieldsFor.has(key))
        fieldsFor.set(
          key,
          entryFields(
            entries.map((entry) => ({ page: place.page, nodes: [entry] })),
            sample,
            memberReaders,
          ),
        );
      const fields = fieldsFor.get(key);
      return fields ? joined({ ...reader, ...(asList && { all: true }) }, cost, [fields]) : [];
    }),
  );
}

function entriesOf(reader: Reader, place: Place): Element[] {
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

/** The readers that give a list, or an object, in a row or a page. Each gives what the sample has, and maybe more entries. */
export function listReaders(place: Place, field: string, value: Json): Hypothesis[] {
  if (isBlank(value) || typeof value !== 'object') return [];
  if (!Array.isArray(value)) return thoseThatFit(objectReaders(place, field, [value], false), place, value);
  const proposed = isObject(value[0])
    ? objectReaders(place, field, value, true)
    : holdersOf(place, value[0]!, true).flatMap(({ element, ways }) =>
        locators(element, place, purposeOf(field, value), true).flatMap(({ reader, cost }) =>
          joined({ ...reader, all: true }, cost, ways),
        ),
      );
  const fitting = thoseThatFit(distinctReaders(proposed).slice(0, SELECTORS_TRIED * HOLDERS_TRIED), place, value);
  if (fitting.length === 0) return [];
  const alike = groupBy(shownElements(rootsOf(place)), lieOf);
  const weighed = fitting.map(({ reader, cost }) => ({
    reader,
    cost: cost + costOfExtent(reader, place, value, alike) - COST.endsWithLongSample,
  }));
  const least = Math.min(...weighed.map(({ cost }) => cost));
  return cheapest(weighed, READERS_KEPT).map(({ reader, cost }) => ({ reader, cost: cost - least + 1 }));
}
