import type { Element } from 'domhandler';
import { selectAll, tableCells, textOf, type JsonObject, type Page, type Place } from '#recipes';
import { Alignment } from '../../page/alignment.js';
import { childrenOf, contains, lineage, rootsOf, shownElements } from '../../page/dom.js';
import { cellTexts, likenessOf, lookOf, totalsAmong } from '../../page/sums.js';
import { isUnseen } from '../../page/visibility.js';
import type { RowsShape } from '../../probe/types.js';
import type { Task } from '../../spec/task.js';
import { classesOf, kindOf } from '../../values/kinds.js';
import { asText, cheapest, groupedBy, isBlank, spread, unique } from '../../values/text.js';
import { tryReader } from '../fitting.js';
import type { Layout } from '../types.js';
import { inputsOf, openingRows, standingOf, type Standing } from './fixed-rows.js';
import { selectorOf, type Wanted } from './peers.js';
import { rowsBuiltLike, rowsPlacedLike } from './rows.js';
import { findSpots, spotCost, type Spot } from './spots.js';

/** A page, and the input that it answers. Without one it answers nonsense. */
export interface Shown {
  page: Page;
  input?: JsonObject;
}

/** Which of the things on some pages are the list's rows. */
export interface Membership {
  rows: Place[];
  /** Rows of the same make under other headers, with a header that the list has and they lack. */
  otherTables?: { rows: Place[]; header: string };
  /** Like rows, but apart from them, and nothing shows whether they belong. Each group is one doubt. */
  unexplained: Place[][];
}

interface Candidate extends Shown {
  place: Place;
  element: Element;
  text: string;
  look: string;
  /** By the model's cells: what it has in their place. */
  values: (string | undefined)[];
}

/** Rows at the ends of lists, and what the pages show them to be. */
interface Judged {
  rows: Candidate[];
  standing: Standing;
}

const ROWS_FOR_ALIGNING = 100;
const MANY_INPUTS = 3;

function looksBesides(some: Candidate[], lists: Candidate[][]): Set<string> {
  const own = new Set(some);
  return new Set(lists.flat().flatMap((each) => (own.has(each) ? [] : each.look)));
}

function hasOwnHeaders(row: Element): boolean {
  return unique(tableCells(row).flatMap(({ header }) => header ?? [])).length > 1;
}

/** A row's look, and which of its cells have letters and digits. */
function formOf({ look, place }: Candidate): string {
  return [look, ...cellTexts(place.nodes!).map((text) => [/\p{L}/u.test(text), /\d/.test(text)])].join();
}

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
    const ends = [this.openers(lists), ...this.headers(lists), ...this.totals(lists)];
    const endsAs = (wanted: Standing): Candidate[] =>
      ends.flatMap(({ rows, standing }) => (standing === wanted ? rows : []));
    const explained = new Set(endsAs('frame'));
    // What the user gave as a row is one in every list that has it.
    const given = new Set(filled.flatMap(({ element, text }) => (this.sampled.has(element) ? text : [])));
    const isRow = (each: Candidate): boolean => given.has(each.text) || !explained.has(each);
    const odd = new Set([
      ...endsAs('doubtful').filter((each) => !explained.has(each) && !given.has(each.text)),
      ...lists.flatMap((list) => this.oddEnds(list.filter(isRow), filled)),
    ]);
    const rows = filled.filter((each) => isRow(each) && !odd.has(each));
    const { found, apart } = this.rowsElsewhere(rows);
    const groups = [...groupedBy([...odd], ({ look }) => look), ...apart];
    return {
      rows: [...rows, ...found].map(({ place }) => place),
      otherTables,
      unexplained: groups.map((group) => group.map(({ place }) => place)),
    };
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

  /** What opens every list may be a record that they all have, unless nonsense shows it too, its form differs or its grid needs a header. */
  private openers(lists: Candidate[][]): Judged {
    const opening = openingRows(lists);
    if (opening.standing !== 'frame') return opening;
    const own = new Set(opening.rows);
    const forms = new Set(lists.flat().flatMap((each) => (own.has(each) ? [] : formOf(each))));
    const mayBeHeader = (row: Element): boolean =>
      row.name === 'tr' ? !hasOwnHeaders(row) : row.attribs.role === 'row';
    const mayBeRecord = (each: Candidate): boolean =>
      each.input !== undefined && each.values.every(Boolean) && !mayBeHeader(each.element);
    const isOpen = opening.rows.every(mayBeRecord) && opening.rows.some((each) => forms.has(formOf(each)));
    return isOpen ? { ...opening, standing: 'doubtful' } : opening;
  }

  /** A first row that has words where all the others have digits. It may come again further down. */
  private headers(lists: Candidate[][]): Judged[] {
    const hasDigits = /\d/.test(textOf(this.model.nodes!));
    const width = cellTexts(this.model.nodes!).filter(Boolean).length;
    const isHeader = ([first, ...rest]: Candidate[]): boolean => {
      const { text, element, look, place } = first!;
      const isWordy =
        hasDigits && !/\d/.test(text) && rest.every((other) => other.text === text || /\d/.test(other.text));
      const isGrid = element.name === 'tr' || element.attribs.role === 'row' || look !== this.look;
      return isWordy && isGrid && cellTexts(place.nodes!).filter(Boolean).length >= width;
    };
    const opened = lists.filter(isHeader);
    const rows = opened.flatMap((list) => list.filter(({ text }) => text === list[0]!.text));
    const looks = looksBesides(rows, lists);
    // A record may lack its numbers too. What looks like one must open most lists, and the table must need a header.
    const isUsual = inputsOf(rows) * 2 > inputsOf(lists.flat());
    const isProved = ({ look, element }: Candidate): boolean =>
      !looks.has(look) || (isUsual && !hasOwnHeaders(element));
    return [
      { rows: rows.filter(isProved), standing: 'frame' },
      { rows: rows.filter((each) => !isProved(each)), standing: 'doubtful' },
    ];
  }

  /** Rows whose amount is the sum of those above, and that are set apart by their look or do so on several pages. */
  private totals(lists: Candidate[][]): Judged[] {
    const totals = lists.flatMap((list) => totalsAmong(list.map(({ place }) => place.nodes!)));
    const sums = (hasTwin: boolean): Candidate[] => {
      const rows = new Set(totals.flatMap((total) => (total.hasTwin === hasTwin ? [total.row] : [])));
      return lists.flat().filter(({ place }) => rows.has(place.nodes!));
    };
    const lasts = lists.map((list) => list.at(-1)!);
    const likeness = ({ place }: Candidate): string => likenessOf(place.nodes!);
    // What closes different lists with the same words and fewer values is no record either.
    const closing = groupedBy(
      lasts.filter(({ values }) => !values.every(Boolean)),
      likeness,
    ).filter(
      (group) =>
        group.length * 2 > lists.length &&
        unique(group, ({ page }) => page).length > 1 &&
        this.areListsDifferent(group, lists),
    );
    const withTheirLike = (some: Candidate[]): Candidate[] => {
      const known = new Set(some.map(likeness));
      return lists.flat().filter((each) => known.has(likeness(each)));
    };
    // A total changes with its list. What stays the same may be one record that they all have.
    const isUnchanging = (group: Candidate[]): boolean => unique(group, ({ text }) => text).length === 1;
    const summing = withTheirLike(sums(false));
    const [looks, inputs] = [looksBesides(summing, lists), inputsOf(lists.flat())];
    // Among many lists, one that ends in a sum is to be expected. Only a look of its own, or another sum, makes it a total.
    const isUsual = inputs < MANY_INPUTS || inputsOf(summing) * 2 > inputs;
    return [
      ...groupedBy(summing, likeness).map((rows): Judged => ({
        rows,
        standing: isUsual || !isUnchanging(rows) || !looks.has(rows[0]!.look) ? 'frame' : 'doubtful',
      })),
      // A sum that looks and begins like a record may be chance, and says nothing about other rows.
      { rows: sums(true), standing: 'doubtful' },
      ...closing.map((group) => ({
        rows: withTheirLike(group),
        standing: isUnchanging(group) ? standingOf(group, lists, 2) : 'frame',
      })),
    ];
  }

  private areListsDifferent(lasts: Candidate[], lists: Candidate[][]): boolean {
    const own = new Set(lasts);
    return unique(lists.filter((list) => own.has(list.at(-1)!)).map((list) => list.at(-2)?.text)).length > 1;
  }

  /** A last row with a look of its own, which lacks a value that every other has or merges cells. */
  private oddEnds(list: Candidate[], all: Candidate[]): Candidate[] {
    const last = list.at(-1);
    if (!last || list.length < 2 || this.sampled.has(last.element)) return [];
    const rest = list.slice(0, -1);
    const lacks = last.values.some((value, at) => !value && rest.every(({ values }) => values[at]));
    const [own] = this.model.nodes as [Element];
    const mergedIn = (row: Element): number => selectAll(':scope > th, :scope > [colspan]', row).length;
    const isMerged = mergedIn(last.element) > mergedIn(own);
    if (!lacks && !isMerged) return [];
    const isMarked = isMerged || last.element.attribs.class !== own.attribs.class;
    const nameOf = (each: Candidate): string => (isMerged ? each.look : (each.element.attribs.class ?? ''));
    const isAlwaysLast = all.every(
      (each, at) => nameOf(each) !== nameOf(last) || all[at + 1]?.element.parent !== each.element.parent,
    );
    return isMarked && isAlwaysLast ? [last] : [];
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
