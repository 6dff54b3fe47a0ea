import type { Element } from 'domhandler';
import { compileNeighbourCount, findElements, isPositional, textOf, type Place, type Reader, type Row } from '#recipes';
import { childrenOf, contains, lineage } from '../page/dom.js';
import { headerOf } from '../page/headers.js';
import { isTitle, namesOf } from '../page/names.js';
import { selectorOfKinds } from '../page/selectors.js';
import { isUnseen } from '../page/visibility.js';
import type { Proposal } from '../questions/types.js';
import { isBlank, unique, wordsOf } from '../values/text.js';
import { fitsAll, fittingReaders, readAll, withBlankDash, withBlankWord, type Known } from './proposals.js';
import { Columns, isPartial, keyOf, type Column } from './columns.js';
import { endingAtHeading } from './list-extent.js';
import { completed, proposedFor } from './proposed/readers.js';
import type { Hypothesis } from './types.js';

/** Places, and the rows that the browser showed for them. */
export interface ShownRows {
  places: Place[];
  rows: Row[];
}

/** One way to read a field, and what the page calls it. */
export interface FieldReading {
  reader: Reader;
  name?: string;
}

/** With this many rows seen and none without the field, one without it is more likely a misreading. */
const ROWS_TO_TRUST = 25;
const ROWS_TO_COUNT_ON = 5;
const MOST_RIVALS = 4;
export const MISSING = 6;

/** The header, label or key that the page has for a column. */
function nameOf({ reader, cell }: Column): string | undefined {
  if (reader.path !== undefined) return /([^.['\]]+)['\]]*$/.exec(reader.path)?.[1];
  if (typeof reader.column === 'string' || reader.label) return reader.label ?? String(reader.column);
  const line = cell ? lineage(cell) : [];
  const near = line.slice(0, 2).flatMap((each) => namesOf(each));
  return line.map(headerOf).find(Boolean) ?? near.find(isTitle)?.text;
}

export function isCalled(column: Column, field: string): boolean {
  const ofControl = column.reader.control && column.cell?.attribs.name;
  const names = [nameOf(column) ?? '', ofControl ?? '', ...(column.cell?.attribs.class?.split(/\s+/) ?? [])];
  return names.some((name) => wordsOf(name).join('') === wordsOf(field).join(''));
}

/** It has the name by which a column was picked, itself or on what holds nothing else. */
export function isPicked(column: Column, name: string | undefined): boolean {
  const { cell } = column;
  const own = cell ? lineage(cell).filter((each) => textOf(each) === textOf(cell)) : [];
  const hasName = (element: Element): boolean => namesOf(element).some(({ text }) => text === name);
  return !!name && (nameOf(column) === name || own.some(hasName));
}

export const isFilled = (value: Column['values'][0]): boolean => keyOf(value) !== 'null';

const isDate = ({ transforms }: Reader): boolean => transforms?.some(({ op }) => op === 'date') ?? false;

const isWholeCell = (reader: Reader): boolean =>
  Object.entries(reader).every(([key, value]) => value === undefined || key === 'column' || key === 'transforms');

function areNested(a: Element | undefined, b: Element | undefined): boolean {
  return !!a && !!b && (contains(a, b) || contains(b, a));
}

/** The site was seen to leave out labelled lines like this one, so a page without it has no such value. */
function leavesLinesOut({ reader, cells }: Column): boolean {
  const linesAround = (cell: Element): string =>
    lineage(cell)
      .slice(1, 3)
      .map((holder) => childrenOf(holder).length)
      .join();
  return reader.label !== undefined && unique(cells.flatMap((cell) => (cell ? linesAround(cell) : []))).length > 1;
}

/** Decides one field: by what the rows show, and where they show two readings, not at all. */
export class FieldSolver {
  private readonly columns: Columns;
  /** Likeliest first. */
  readonly ranked: Column[];
  /** A caller has said where the value is, so only its conversion is open. */
  readonly isGiven: boolean;

  constructor(
    readonly field: string,
    private readonly known: Known[],
    private readonly places: Place[],
    private readonly isRecord: boolean,
    shown: ShownRows[],
    more: Hypothesis[] = [],
    proposal?: Proposal,
  ) {
    const proposed = proposedFor(field, proposal);
    this.isGiven = proposed !== undefined && !proposal?.isGuess;
    const inRow = [
      ...(proposed ? completed(proposed, known) : []),
      ...(this.isGiven ? [] : [...fittingReaders(field, known), ...more]),
    ];
    const fitting = inRow.length > 0 || this.isGiven ? inRow : fittingReaders(field, known, true);
    const witnesses = shown.map(({ places: there, rows }) => ({
      places: there,
      values: rows.flatMap((row) => (isBlank(row[field]) ? [] : [row[field]!])),
    }));
    this.columns = new Columns(known, places, witnesses);
    this.ranked = this.rank(this.columns.of(fitting, !this.isGiven));
  }

  /** The readings that are left. One, unless they differ in a row at hand. */
  readings(isTaken: (column: Column) => boolean, pickedName?: string): FieldReading[] {
    const free = this.ranked.filter((column) => !isTaken(column));
    const left = free.length > 0 ? free : this.ranked;
    const [likeliest] = left as [Column];
    const plausible = [likeliest, ...left.slice(1).filter((other) => this.isRival(other, likeliest))];
    const picked = plausible.filter((column) => isPicked(column, pickedName));
    const called = picked.length > 0 ? picked : plausible.filter((column) => isCalled(column, this.field));
    // The user's own name for the field is part of what was asked.
    const open =
      called.length > 0
        ? plausible.filter((each) => called.some((one) => one === each || areNested(one.cell, each.cell)))
        : plausible;
    const best = this.innermost(open);
    const others = open.filter((other) => other !== best && !this.isWrapping(other, best));
    const different = unique(
      others.filter((other) => this.differ(best, other)),
      ({ values }) => values.map(keyOf).join(),
    );
    const agreeing = others.filter((other) => !this.differ(best, other));
    const readings = [best, ...different, ...(this.isGiven ? [] : this.otherExtents(best))].slice(0, MOST_RIVALS + 1);
    return readings.map((column) => ({
      reader: this.guarded(column, column === best ? agreeing : []),
      name: nameOf(column),
    }));
  }

  private rank(columns: Column[]): Column[] {
    const varies = ({ values }: Column): boolean => unique(values.filter(isFilled).map(keyOf)).length > 1;
    const someVary = columns.some(varies);
    const standing = (column: Column): number[] => {
      const { faults, values, cost } = column;
      const missing = values.filter((value) => value === undefined).length / values.length;
      const isConstant = someVary && !varies(column);
      const flaws = [
        faults.unlikeBrowser,
        Number(isConstant),
        Number(faults.misread > 0),
        Number(faults.unread + faults.lost > 0),
      ];
      return [...flaws, cost + MISSING * Math.sqrt(missing)];
    };
    return columns.sort(
      (a, b) =>
        standing(a)
          .map((value, at) => value - standing(b)[at]!)
          .find(Boolean) ?? 0,
    );
  }

  /** A rival is a whole column that a visitor sees as well as the best one, and that no evidence speaks against. */
  private isRival(other: Column, best: Column): boolean {
    const { reader, faults, values } = other;
    const isUnshown = (column: Column): boolean =>
      column.reader.attribute !== undefined ||
      (!!column.cell && isUnseen(column.cell)) ||
      (!column.cell && !column.reader.label && this.known[0]!.place.json === undefined);
    const isOtherFormat =
      isDate(reader) &&
      JSON.stringify({ ...reader, transforms: 0 }) === JSON.stringify({ ...best.reader, transforms: 0 });
    // On a record's page, a mention in a menu or a sentence is no column, unless the best is one too and no other page was seen.
    const isMention = ({ cell: at, reader: by }: Column): boolean =>
      this.isRecord && !!at && (isPartial(by) || isPositional(by) || findElements(by, this.known[0]!.place).length > 1);
    const isWorse = Object.entries(faults).some(([fault, count]) => count > best.faults[fault as keyof typeof faults]);
    const filled = (column: Column): number => column.values.filter(isFilled).length;
    const isConstant =
      unique(values.filter(isFilled).map(keyOf)).length === 1 &&
      unique(best.values.filter(isFilled).map(keyOf)).length > 2;
    if (isWorse || isConstant || filled(other) * 2 < filled(best)) return false;
    return (
      isOtherFormat ||
      ((!isMention(other) ||
        (this.places.every(({ page }) => page.url === this.known[0]!.place.page.url) && isMention(best))) &&
        !isUnshown(other) &&
        !isUnshown(best) &&
        (!isPartial(reader) || isPartial(best.reader)))
    );
  }

  private differ(a: Column, b: Column): boolean {
    const areNamedApart = nameOf(a) !== nameOf(b);
    return a.values.some(
      (value, at) =>
        keyOf(value) !== keyOf(b.values[at]) && (areNamedApart || (isFilled(value) && isFilled(b.values[at]))),
    );
  }

  /** The outer cell holds the inner one's value and, in some rows, an element of its own besides. */
  private isWrapping(outer: Column, inner: Column): boolean {
    if (!outer.cell || !inner.cell || outer.cell === inner.cell || !contains(outer.cell, inner.cell)) return false;
    const differing = outer.cells.filter((_, at) => keyOf(outer.values[at]) !== keyOf(inner.values[at]));
    const added = new Set(this.columns.additions(outer).map(({ parent }) => parent));
    return differing.every((cell) => added.has(cell!));
  }

  /** Of nested cells that differ by a badge, the inner one is the value. */
  private innermost(open: Column[]): Column {
    const [first] = open as [Column];
    return open.find((other) => this.differ(first, other) && this.isWrapping(first, other)) ?? first;
  }

  /** Where a row has a second value or an added label, the sample does not tell whether the field takes it in. */
  private otherExtents(best: Column): Column[] {
    const [repeated] = this.columns.repeats(best);
    const added = this.columns.additions(best);
    const between = repeated?.next && !('name' in repeated.next) ? textOf(repeated.next) : '';
    const isText = best.values.some((value) => typeof value === 'string');
    const readers: Reader[] = [
      ...this.known.slice(0, 1).flatMap(({ place }) => endingAtHeading(best.reader, place, this.field)),
      ...(repeated && isText && best.reader.css
        ? [{ ...best.reader, nth: undefined, join: /^\W?$/.test(between) ? `${between || ','} ` : ` ${between} ` }]
        : []),
      ...(added.length > 0
        ? [{ ...best.reader, except: [best.reader.except ?? [], selectorOfKinds(added)].flat().join(', ') }]
        : []),
    ];
    return readers
      .filter((reader) => fitsAll(reader, this.known))
      .map((reader) => this.columns.try({ reader, cost: best.cost }, best.cell))
      .filter((other) => this.differ(best, other));
  }

  /** The reader with what must stay as it was seen, so that a call which meets anything else fails. */
  private guarded(column: Column, agreeing: Column[]): Reader {
    const { places, isRecord } = this;
    const sample = this.known.map(({ value }) => value);
    const reader = withBlankWord(withBlankDash(column.reader, places, sample), places, sample);
    const values = reader === column.reader ? column.values : readAll(reader, places);
    const isMarkup = reader.path === undefined && !reader.key;
    // A cell is there even if it is empty, so a row without it stands under other headers.
    const isCell = typeof reader.column === 'string' && isWholeCell(reader);
    const isSure = isRecord || isCell || isPartial(reader) || (isMarkup && values.length >= ROWS_TO_TRUST);
    const counts =
      isPositional(reader) && places.length >= ROWS_TO_COUNT_ON
        ? unique(places.map(compileNeighbourCount(reader)).filter(Boolean))
        : [];
    const isAlone =
      column.cell &&
      reader.css &&
      !reader.join &&
      reader.nth === undefined &&
      places.every((place) => findElements(reader, place).length < 2);
    const rivals = agreeing.filter(({ cell }) => !isRecord || !areNested(cell, column.cell)).slice(0, MOST_RIVALS);
    return {
      ...reader,
      ...((!values.includes(undefined) || (isRecord && column.faults.lost > 0)) &&
        !(isRecord && leavesLinesOut(column)) && { required: isSure ? 'every' : 'some' }),
      ...(counts.length === 1 &&
        !(isAlone && !reader.css!.includes(':nth-') && reader.column === undefined) && { among: counts[0] }),
      ...(isAlone && { single: true }),
      ...(rivals.length > 0 && { rivals: rivals.map((rival) => rival.reader) }),
    };
  }
}
