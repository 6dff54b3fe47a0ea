import type { Element } from 'domhandler';
import { findElements, isPositional, readerOf, tableCells, textOf, type Json, type Place, type Reader } from '#recipes';
import { Alignment, formOf } from '../page/alignment.js';
import { bodyOf, childrenOf, siblingAfter } from '../page/dom.js';
import { strikerOf } from '../page/visibility.js';
import { surplus, valueKey } from '../values/compare.js';
import { classesOf, kindOf } from '../values/kinds.js';
import { asText, cheapest, groupedBy, isBlank, isCutShort } from '../values/text.js';
import { fitsAll, readAll, UNREADABLE, type Known, type Reading } from './proposals.js';
import { repairsOf } from './repairs.js';
import type { Hypothesis } from './types.js';

/** Places, and the values that the browser showed for them, in any order. */
export interface Witness {
  places: Place[];
  values: Json[];
}

/** What the rows themselves hold against a reader. Each is a number of rows. */
export interface Faults {
  /** The browser showed another value. */
  unlikeBrowser: number;
  /** It gives something other than what stands in the value's place. */
  misread: number;
  /** There is a text in the value's place, and it gives nothing. */
  lost: number;
  /** It fails, or gives a text that is cut short. */
  unread: number;
  /** It cuts out a part that has another form than the sample's. */
  miscut: number;
}

/** One value of each row, with the reader that yields it. */
export interface Column extends Hypothesis {
  values: Reading[];
  faults: Faults;
  /** Where the sample's row has it. */
  cell?: Element;
  /** What stands in that place in each row. */
  cells: (Element | undefined)[];
}

const CELLS_WEIGHED = 12;
const SEVERAL_MATCHES = 2;

export function keyOf(reading: Reading): string {
  return reading === UNREADABLE ? 'null' : valueKey(reading);
}

export function isPartial({ transforms }: Reader): boolean {
  return transforms?.some(({ op }) => op === 'pattern') ?? false;
}

/** A row without a value may still have the sign that sets one off. */
const IS_ONLY_PUNCTUATION = /^[\p{P}\s]*$/u;

/** The reader without the way to its element. */
function endOf({ attribute, image, except, tooltip, control, transforms }: Reader): Reader {
  return { attribute, image, except, tooltip, control, transforms };
}

function readAt(end: Reader, element: Element, { page }: Place): Reading {
  return readAll(end, [{ page, nodes: [element] }])[0];
}

function compareFaults({ faults: a }: Column, { faults: b }: Column): number {
  return (
    a.unlikeBrowser - b.unlikeBrowser ||
    a.misread + a.lost - b.misread - b.lost ||
    a.unread - b.unread ||
    a.miscut - b.miscut
  );
}

/** Tries the readers that fit the sample on other rows, and holds each to what lines up with the sample's cell there. */
export class Columns {
  private readonly model: Place;
  private readonly alignment?: Alignment;
  private readonly counterparts = new Map<Element, (Element | undefined)[]>();

  constructor(
    private readonly known: Known[],
    private readonly places: Place[],
    private readonly witnesses: Witness[] = [],
  ) {
    this.model = (known.find(({ value }) => !isBlank(value)) ?? known[0]!).place;
    const isMarkup = this.model.json === undefined;
    this.alignment = isMarkup ? new Alignment(nodesOf(this.model), places.map(nodesOf)) : undefined;
  }

  /** For each place that has the sample's value, the reader of it that the rows bear out best. */
  of(hypotheses: Hypothesis[], mayRepair = true): Column[] {
    // Where a reader has several matches, another slips into the place of a first that is absent.
    const located = cheapest(
      hypotheses.map(({ reader, cost, isAnnounced }) => {
        const cell = this.cellOf(reader);
        const matches = cell
          ? findElements(reader, this.model).map((each) => readAt(endOf(reader), each, this.model))
          : [];
        return {
          reader,
          cell,
          isAnnounced,
          cost:
            cost + (new Set(matches.filter((each) => each !== undefined).map(keyOf)).size > 1 ? SEVERAL_MATCHES : 0),
        };
      }),
    );
    const groups = groupedBy(
      located,
      ({ cell, reader }) => cell ?? JSON.stringify({ ...reader, transforms: undefined }),
    )
      .flatMap((group) => groupedBy(group, ({ reader }) => `${reader.attribute} ${dateFormatOf(reader)}`))
      .slice(0, CELLS_WEIGHED);
    return groups.map((group) => this.bestOf(group, mayRepair));
  }

  try({ reader, cost, isAnnounced }: Hypothesis, cell = this.cellOf(reader)): Column {
    const values = readAll(reader, this.places);
    const cells = cell && reader.before === undefined ? this.counterpartsOf(cell) : [];
    const sample = this.known.flatMap(({ value }) => (isBlank(value) ? [] : value!));
    const forms = new Set(sample.map((value) => formOf(asText(value))));
    const isFormal = sample.every((value) => typeof value === 'string' && /\d/.test(value) && value.length < 40);
    const mayBeCut = !sample.some(isCutShort);
    const misread = this.places.filter(
      (place, at) => at < cells.length && this.misreads(reader, cell!, cells[at], values[at], place),
    );
    // A correction may say that the value is not what lines up with the sample's.
    const isOverruled = this.known.some(({ place, taught }) => taught && misread.includes(place));
    const faults = {
      unlikeBrowser: this.witnesses.flatMap((seen) =>
        surplus<Reading>(seen.values, readAll(reader, seen.places), keyOf),
      ).length,
      misread: isOverruled ? 0 : misread.length,
      lost: cells.filter(
        (each, at) =>
          each &&
          values[at] === undefined &&
          (isAnnounced
            ? readAt(endOf(reader), each, this.places[at]!) !== undefined
            : !IS_ONLY_PUNCTUATION.test(textOf(each))),
      ).length,
      unread: values.filter((value) => value === UNREADABLE || (mayBeCut && isCutShort(value))).length,
      miscut:
        isFormal && (isPartial(reader) || reader.before)
          ? values.filter((value) => typeof value === 'string' && !forms.has(formOf(value))).length
          : 0,
    };
    return { reader, cost, values, faults, cell, cells };
  }

  /** The rows in which another element of the value's kind follows it, as a second author does, and none did in the sample. */
  repeats({ cell, cells }: Column): Element[] {
    const hasTwin = (element: Element | undefined): element is Element => {
      const next = element && siblingAfter(element);
      return !!next && kindOf(next) === kindOf(element) && textOf(next) !== '' && textOf(next) !== textOf(element);
    };
    const isNamed = cell && (classesOf(cell).length > 0 || cell.name === 'a');
    const sampled = this.known.map(({ place }) => cells[this.places.indexOf(place)]);
    return isNamed && ![cell, ...sampled].some(hasTwin) ? cells.filter(hasTwin) : [];
  }

  /** The rows in which a named element stands at one end of the value, as a badge does, and none did in the sample. */
  additions({ cell, cells, reader }: Column): Element[] {
    if (!cell || reader.attribute || reader.control || isPartial(reader)) return [];
    const sampled = this.known.flatMap(({ place }) => cells[this.places.indexOf(place)] ?? []);
    const usual = new Set([cell, ...sampled].flatMap(childrenOf).map(kindOf));
    return cells.flatMap((each) => {
      const parts = each?.children.filter((node) => textOf([node, node]) !== '') ?? [];
      const ends =
        parts.length > 1 ? childrenOf(each!).filter((child) => child === parts[0] || child === parts.at(-1)) : [];
      return ends.filter((end) => classesOf(end).length > 0 && !usual.has(kindOf(end)) && /\p{L}/u.test(textOf(end)));
    });
  }

  private bestOf(group: (Hypothesis & { cell?: Element })[], mayRepair: boolean): Column {
    const isClean = ({ faults }: Column): boolean => Object.values(faults).every((count) => count === 0);
    const tried: Column[] = [];
    for (const hypothesis of group) {
      tried.push(this.try(hypothesis, hypothesis.cell));
      if (isClean(tried.at(-1)!) && hypothesis.reader.before === undefined) return tried.at(-1)!;
    }
    // A selector that misses some headings hands their rows to the section before.
    const variety = ({ reader, values }: Column): number => (reader.before ? new Set(values.map(keyOf)).size : 0);
    const bestFirst = (a: Column, b: Column): number =>
      compareFaults(a, b) || variety(b) - variety(a) || a.cost - b.cost;
    const ranked = tried.sort(bestFirst);
    const repairs =
      isClean(ranked[0]!) || !mayRepair
        ? []
        : repairsOf(ranked, this.model, this.places, this.alignment?.extras ?? new Set());
    const fitting = repairs.filter(({ reader }) => fitsAll(reader, this.known));
    return [ranked[0]!, ...fitting.map((repair) => this.try(repair, ranked[0]!.cell))].sort(bestFirst)[0]!;
  }

  private cellOf(reader: Reader): Element | undefined {
    if (!this.alignment || reader.path !== undefined || reader.embedded || reader.linked || reader.all || reader.fields)
      return undefined;
    const [value] = readAll(reader, [this.model]);
    return findElements(reader, this.model).find(
      (each) => keyOf(readAt(endOf(reader), each, this.model)) === keyOf(value),
    );
  }

  private counterpartsOf(cell: Element): (Element | undefined)[] {
    if (!this.counterparts.has(cell)) {
      this.counterparts.set(
        cell,
        this.places.map((place) => this.alignment!.counterpart(cell, nodesOf(place))),
      );
    }
    return this.counterparts.get(cell)!;
  }

  private misreads(reader: Reader, model: Element, cell: Element | undefined, value: Reading, place: Place): boolean {
    const expected = cell && readAt(endOf(reader), cell, place);
    if (value === undefined || keyOf(expected) === keyOf(value)) return false;
    const found = findElements(reader, place);
    const read = found.find((each) => keyOf(readAt(endOf(reader), each, place)) === keyOf(value));
    if (read && strikerOf(read) && !strikerOf(model)) return true;
    // A label, a header or a name of its own outweighs the look of a row that is built otherwise.
    const isNamed =
      found.length === 1 && (read?.attribs.class ?? '') === (model.attribs.class ?? '') && !isPositional(reader);
    const isHeaded = typeof reader.column === 'string' && !reader.css && !tableCells(place.nodes![0]!)[0]?.header;
    return (
      !(reader.label !== undefined && !reader.css) &&
      !isHeaded &&
      !(isNamed && (classesOf(model).length > 0 || !place.nodes))
    );
  }
}

function nodesOf({ nodes, page }: Place): Element[] {
  return nodes ?? bodyOf(page);
}

function dateFormatOf(reader: Reader): string | undefined {
  return readerOf(reader)
    .transforms?.find((each) => each.op === 'date')
    ?.from.replace(/(.)\1+/g, '$1');
}
