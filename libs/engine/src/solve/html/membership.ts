import type { Element } from 'domhandler';
import { tableCells, textOf, type Page, type Place } from '#recipes';
import { Alignment } from '../../page/alignment.js';
import { childrenOf, contains, lineage, rootsOf, shownElements } from '../../page/dom.js';
import { lookOf } from '../../page/sums.js';
import { isUnseen } from '../../page/visibility.js';
import type { RowsShape } from '../../probe/types.js';
import type { Task } from '../../spec/task.js';
import { classesOf, kindOf } from '../../values/kinds.js';
import { asText, cheapest, groupedBy, isBlank, spread, unique } from '../../values/text.js';
import { tryReader } from '../fitting.js';
import type { Layout } from '../types.js';
import { standingOf, type Standing } from './fixed-rows.js';
import { judgeEnds, oddEnds, type Candidate, type Shown } from './list-ends.js';
import { selectorOf, type Wanted } from './peers.js';
import { rowsBuiltLike, rowsPlacedLike } from './rows.js';
import { findSpots, spotCost, type Spot } from './spots.js';

/** Which of the things on some pages are the list's rows. */
export interface Membership {
  rows: Place[];
  /** Rows of the same make under other headers, with a header that the list has and they lack. */
  otherTables?: { rows: Place[]; header: string };
  /** Like rows, but apart from them, and nothing shows whether they belong. Each group is one doubt. */
  unexplained: Place[][];
}

const ROWS_FOR_ALIGNING = 100;

/** Tells a list's rows from what only resembles them, by what the pages show and never by what they say. */
class RowSorter {
  private readonly model: Place;
  private readonly look: string;
  /** The model's element for each field that lies in its row; the one that tells rows apart best comes first. */
  private readonly spots: Spot[];
  private readonly cells: Element[];
  private readonly alignment: Alignment;
  private readonly sampled: Set<Element>;
  private readonly placed: Candidate[];

  constructor(
    { sightings, fields }: Layout,
    private readonly shown: Shown[],
  ) {
    const filled = ({ row }: (typeof sightings)[0]): number => fields.filter((field) => !isBlank(row[field])).length;
    const { place, row } = sightings.toSorted((a, b) => filled(b) - filled(a))[0]!;
    this.model = place;
    this.look = lookOf(place.nodes!);
    this.sampled = new Set(sightings.map((each) => each.place.nodes![0]!));
    const spots = fields
      .filter((field) => !isBlank(row[field]))
      .sort((a, b) => lettersIn(asText(row[b])) - lettersIn(asText(row[a])))
      .flatMap((field) =>
        cheapest(
          findSpots(rootsOf(place), row[field]!, place.page).map((spot) => ({ ...spot, cost: spotCost(spot) })),
          1,
        ),
      );
    this.spots = spots;
    this.cells = spots.map(({ element }) => element);
    const places = shown.map((each) => ({ ...each, places: rowsPlacedLike(place, each.page) }));
    const some = spread(
      places.flatMap((each) => each.places),
      ROWS_FOR_ALIGNING,
    );
    this.alignment = new Alignment(
      place.nodes!,
      some.map(({ nodes }) => nodes!),
    );
    this.placed = places.flatMap(({ places: all, ...on }) => all.map((each) => this.candidateAt(each, on)));
  }

  sort(): Membership {
    const otherTables = this.otherTables();
    const foreign = new Set(otherTables?.rows);
    const filled = this.placed.filter(
      (each) => this.sampled.has(each.element) || (!foreign.has(each.place) && this.hasValues(each)),
    );
    const lists = groupedBy(filled, ({ element }) => element.parent);
    const ends = judgeEnds(lists, this.model);
    const endsAs = (wanted: Standing): Candidate[] =>
      ends.flatMap(({ rows, standing }) => (standing === wanted ? rows : []));
    const explained = new Set(endsAs('frame'));
    // What the user gave as a row is one in every list that has it.
    const given = new Set(filled.flatMap(({ element, text }) => (this.sampled.has(element) ? text : [])));
    const isRow = (each: Candidate): boolean => given.has(each.text) || !explained.has(each);
    const odd = new Set([
      ...endsAs('doubtful').filter((each) => !explained.has(each) && !given.has(each.text)),
      ...lists.flatMap((list) => oddEnds(list.filter(isRow), filled, this.model, this.sampled)),
    ]);
    const rows = filled.filter((each) => isRow(each) && !odd.has(each));
    const { found, apart } = this.rowsElsewhere(rows);
    const groups = [...groupedBy([...odd], ({ look }) => look), ...this.loneOpeners(filled, lists), ...apart];
    return {
      rows: [...rows, ...found].map(({ place }) => place),
      otherTables,
      unexplained: groups.map((group) => group.map(({ place }) => place)),
    };
  }

  /** A run with nothing but its opener may head a section, or be a record without its other values. What every list has is neither. */
  private loneOpeners(filled: Candidate[], lists: Candidate[][]): Candidate[][] {
    const [opener] = this.model.nodes as [Element];
    if (!this.model.isRun || opener.name === 'tr' || !this.cells.some((cell) => contains(opener, cell))) return [];
    const [taken, parents] = [new Set(filled), new Set(filled.map(({ element }) => element.parent))];
    const markupOf = (element: Element): string => shownElements([element]).map(kindOf).join();
    const lone = this.placed.filter(
      (each) =>
        !taken.has(each) &&
        each.values.some(Boolean) &&
        each.text === textOf(each.element) &&
        markupOf(each.element) === markupOf(opener),
    );
    // On a page without other rows, it may say that nothing was found.
    const isSaidToNonsense = lone.some(({ input }) => !input);
    const open = groupedBy(lone, ({ text }) => text)
      .filter((same) => same.every(({ input }) => input) && standingOf(same, lists, 2) !== 'frame')
      .flat()
      .filter(({ element }) => !isSaidToNonsense || parents.has(element.parent));
    return open.length > 0 ? [open] : [];
  }

  /** Only beside rows that have the header: on a page without any, a column may just be called otherwise. */
  private otherTables(): Membership['otherTables'] {
    const columns = tableCells(this.model.nodes![0]!).filter(({ cell }) =>
      this.cells.some((inner) => contains(cell, inner)),
    );
    const headersOf = ({ element }: Candidate): (string | undefined)[] =>
      tableCells(element).map(({ header }) => header);
    const found = columns.flatMap(({ header }) => {
      if (!header) return [];
      const lacking = this.placed.filter((each) => !headersOf(each).includes(header));
      const others = new Set(lacking);
      const pages = new Set(this.placed.filter((each) => !others.has(each)).map(({ page }) => page));
      const isSampled = lacking.some(({ element }) => this.sampled.has(element));
      const rows = lacking.filter((each) => pages.has(each.page) || each.input === undefined).map(({ place }) => place);
      return isSampled || rows.length === 0 ? [] : { rows, header, cost: -rows.length };
    });
    return cheapest(found)[0];
  }

  private candidateAt(place: Place, on: Shown): Candidate {
    const values = this.spots.map(({ element: cell, ways, attribute }) => {
      const found = this.alignment.counterpart(cell, place.nodes!) ?? this.namesake(cell, place);
      // Where the value is a part of a text, having the text is not enough.
      const hasPart = ({ transforms }: Spot['ways'][0]): boolean =>
        !isBlank(tryReader({ attribute, transforms }, { page: place.page, nodes: [found!] }));
      if (found && ways[0]!.isPartial && !ways.some(hasPart)) return undefined;
      return found && (textOf(found) || (textOf(cell) === '' ? found.name : undefined));
    });
    return { ...on, place, element: place.nodes![0]!, text: textOf(place.nodes!), look: lookOf(place.nodes!), values };
  }

  /** In a row that is built otherwise, the cell's own class may still name it. */
  private namesake(cell: Element, { nodes }: Place): Element | undefined {
    const isNamed = (each: Element): boolean => each.name === cell.name && each.attribs.class === cell.attribs.class;
    const isTelling =
      (classesOf(cell).length > 0 || /^h\d$/.test(cell.name)) &&
      shownElements(this.model.nodes!).filter(isNamed).length === 1;
    return isTelling ? shownElements(nodes!).find(isNamed) : undefined;
  }

  /** A heading has one text where a row has several, and an advert or a pager has none of a row's own. */
  private hasValues(candidate: Candidate): boolean {
    const { values, element, place, text } = candidate;
    const found = values.filter(Boolean);
    if (found.length === 0) return this.cells.length === 0 && text !== '';
    if (element.name === 'tr' && childrenOf(element).every(({ name }) => name === 'th') && candidate.look !== this.look)
      return false;
    const [own] = this.model.nodes as [Element];
    const isSameKind =
      kindOf(element) === kindOf(own) || classesOf(own).some((name) => classesOf(element).includes(name));
    const partsIn = ({ nodes }: Place): number =>
      shownElements(nodes!).filter((each) => each.children.some((node) => !('name' in node) && textOf(node) !== ''))
        .length;
    const isBare = unique(found).length === 1 && partsIn(place) === 1 && partsIn(this.model) > 1;
    if (found.length === values.length)
      return !isBare || candidate.look === this.look || (isSameKind && element.name !== 'tr' && !place.isRun);
    if (candidate.look === this.look) return true;
    if (isBare) return false;
    return values[0] !== undefined
      ? isSameKind || found.length * 2 > values.length
      : isSameKind && found.length * 2 > values.length;
  }

  /** Lookalikes outside the list. Those that stay while the list changes, or show for nonsense, are another list. */
  private rowsElsewhere(rows: Candidate[]): { found: Candidate[]; apart: Candidate[][] } {
    const inRows = new Set(rows.flatMap(({ place }) => place.nodes!));
    const holdsRows = new Set(unique(rows.map(({ element }) => element.parent as Element)).flatMap(lineage));
    const hasDigits = this.cells.map((cell) => /\d/.test(textOf(cell)));
    const built = this.shown
      .flatMap((on) => rowsBuiltLike(this.model, on.page).map((place) => this.candidateAt(place, on)))
      .filter(
        ({ element }) =>
          !holdsRows.has(element) && !lineage(element).some((each) => inRows.has(each)) && !isUnseen(element),
      );
    const alike = built.filter(({ values }) =>
      values.every((value, at) => value && (!hasDigits[at] || /\d/.test(value) || at === 0)),
    );
    const valuesOn = new Map(
      groupedBy(rows, ({ page }) => page).map((own) => [own[0]!.page, new Set(own.map(({ values }) => values.join()))]),
    );
    const listOn = (page: Page): string => [...(valuesOn.get(page) ?? [])].join();
    const groups = groupedBy(alike, ({ element }) => element.parent);
    const textOfGroup = (group: Candidate[]): string => group.map(({ text }) => text).join();
    const placeOf = ([first]: Candidate[]): string => lineage(first!.element).slice(1).map(kindOf).join();
    const foreign = new Set(
      groupedBy(groups, textOfGroup)
        .filter(
          (same) => same.some(([first]) => !first!.input) || unique(same, ([first]) => listOn(first!.page)).length > 1,
        )
        .flatMap((same) => same.map(placeOf)),
    );
    const open = groups.filter((group) => !foreign.has(placeOf(group)));
    const isCopy = ({ page, values }: Candidate): boolean => valuesOn.get(page)?.has(values.join()) ?? false;
    const beside = open.filter((group) => valuesOn.has(group[0]!.page) && !group.every(isCopy));
    const isTelling = this.cells.length > 1 || classesOf(this.model.nodes![0]!).length > 0;
    // Whole rows show where the list has moved to. There, a row may lack a value as it may anywhere.
    const moved = new Set(open.flatMap(([first]) => (valuesOn.has(first!.page) ? [] : first!.element.parent)));
    return {
      found: isTelling ? built.filter((each) => moved.has(each.element.parent) && this.hasValues(each)) : [],
      apart: isTelling ? groupedBy(beside, placeOf).map((same) => same.flat()) : [],
    };
  }
}

function lettersIn(text: string): number {
  return Math.min(text.replace(/\P{L}/gu, '').length, 40) - (text.length > 100 ? 30 : 0);
}

/** The layout's own page must be among those shown. */
export function sortRows(layout: Layout, shown: Shown[]): Membership {
  return new RowSorter(layout, shown).sort();
}

/** The selector that finds these rows, and nothing else on these pages. */
export function shapeOfRows(rows: Place[], pages: Page[], task: Task): Extract<RowsShape, { op: 'select' }> {
  const values = [...Object.values(task.inputs), ...task.sample.flatMap((row) => Object.values(row))].map(asText);
  const wanted = pages.map((page): Wanted => ({
    page,
    rows: rows.flatMap((row) => (row.page === page ? row.nodes![0]! : [])),
  }));
  return {
    op: 'select',
    rows: selectorOf(rows[0]!.nodes![0]!, wanted, { values }),
    ...(rows[0]!.isRun && { run: true }),
    ...(rows[0]!.page.isInLines && { lines: true }),
  };
}

/** The layout's rows as far as its own page tells. */
export function selectorOfRows(layout: Layout, task: Task): string {
  const { rows } = sortRows(layout, [{ page: layout.page, input: task.inputs }]);
  return shapeOfRows([layout.sightings[0]!.place, ...rows], [layout.page], task).rows!;
}
