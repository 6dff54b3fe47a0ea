import type { Element } from 'domhandler';
import { isObject, linesOf, tableCells, textOf, type Json, type Place } from '#recipes';
import { childrenOf, contains, lineage, rootsOf, shownElements, siblingBefore } from '../page/dom.js';
import { choiceListReaders } from '../page/filled-fields.js';
import { selectorsFor, tagOf, type Purpose } from '../page/selectors.js';
import { affinity, asText, cheapest, isBlank, scalarsOf, unique } from '../values/text.js';
import { entryFields } from './entry-fields.js';
import { distinctReaders, thoseThatFit, withTransforms } from './fitting.js';
import { joined } from './json/readers.js';
import { entriesOf, headingsOver, weighedByExtent } from './list-extent.js';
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
const COST = { attribute: 3, partOfText: 2 };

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
  const sections = (asList ? headingsOver(element, place) : []).map((heading) => {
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
      ...byPosition.slice(-3).map(({ css, cost: more }) => ({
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
  const chosen = choiceListReaders(rootsOf(place)).map(({ name, reader }) => ({
    reader,
    cost: -affinity(field, name),
  }));
  const inControls = thoseThatFit(chosen, place, value);
  // The text around a group of checkboxes has the labels of those that are not ticked too.
  if (inControls.length > 0) return inControls;
  const fitting = thoseThatFit(distinctReaders(proposed).slice(0, SELECTORS_TRIED * HOLDERS_TRIED), place, value);
  return cheapest(weighedByExtent(fitting, place, value), READERS_KEPT);
}
