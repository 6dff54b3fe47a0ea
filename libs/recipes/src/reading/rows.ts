import { withBoundedEffort } from '../effort.js';
import { ToolError } from '../errors.js';
import { isLoneMergedRow } from '../html/table.js';
import { parsePath } from '../json/path-syntax.js';
import type { Scope } from '../templates/template.js';
import { parseNumber } from '../transforms/number.js';
import type { Field, Json, MapStep, Reader, Row, SelectStep } from '../types.js';
import { collapse, isContainer, show } from '../values.js';
import { compileCondition } from './conditions.js';
import { compileField, readerOf, type ReadField } from './field.js';
import { isFound } from './list.js';
import type { Page, Place } from './page.js';
import { isSingleRecord, placesOf } from './places.js';
import { mayBeSame } from './repeats.js';
import { TwoReadings } from './rivals.js';

export interface RowCollector {
  /** `read` counts the page's rows before `where` and `distinct`. A repeat of the page before adds none. */
  add(page: Page): { read: number; isRepeat: boolean };
  /** The page's rows before `where` and `distinct`, without adding them. The latest page is read only once. */
  peek(page: Page): Cells[];
  hasEmptyStateOn(page: Page): boolean;
  rows: { fields: Row; locals: Row }[];
  total?: number;
  /** How many rows were read, before `where`. */
  records: number;
  sawEmptyState: boolean;
  /** Checks `required`, and the total if every page was read. */
  finish(isComplete: boolean): void;
}

interface Column {
  name: string;
  read: ReadField;
  required?: 'every' | 'some';
  isLocal: boolean;
  isList?: boolean;
  isOfTable: boolean;
}

/** What one place holds, by column. A value that could not be read is an error only if its row is kept. */
export type Cells = (Json | undefined | ToolError)[];

interface Plan {
  step: MapStep | SelectStep;
  columns: Column[];
  /** Copying these is quicker than building a row, and makes `__proto__` a name like any other. */
  blank: { fields: Row; locals: Row };
  totals: ReadField[];
  readEmpty?: ReadField;
}

/** On one page, the count of that page and of the whole list are the same. Where they part, the larger is the total. */
function statementsOf({ rivals = [], ...reader }: Reader): ReadField[] {
  return [reader, ...rivals].map(compileField);
}

export function compileRows(step: MapStep | SelectStep): (scope: Scope) => RowCollector {
  const columnsOf = (fields: Record<string, Field>, isLocal: boolean): Column[] =>
    Object.entries(fields).map(([name, field]) => ({
      name,
      read: compileField(field),
      required: readerOf(field).required,
      isLocal,
      isList: readerOf(field).all,
      isOfTable: readerOf(field).column !== undefined,
    }));
  const columns = [...columnsOf(step.fields, false), ...columnsOf(step.locals ?? {}, true)];
  const plan: Plan = {
    step,
    columns,
    blank: { fields: blankRow(step.fields), locals: blankRow(step.locals ?? {}) },
    totals: step.total === undefined ? [] : statementsOf(readerOf(step.total)),
    readEmpty: step.empty === undefined ? undefined : compileField(step.empty),
  };
  const conditions = (step.where ?? []).map((condition) => ({
    index: columns.findIndex(({ name }) => name === condition.field),
    testIn: compileCondition(condition),
  }));
  return (scope) => {
    const tests = conditions.map(({ index, testIn }) => ({ index, test: testIn(scope) }));
    return new Collector(plan, (cells) => tests.every(({ index, test }) => test(valueAt(cells, index))));
  };
}

function blankRow(fields: Record<string, Field>): Row {
  return Object.fromEntries(Object.keys(fields).map((name) => [name, null]));
}

/** Stops at the first difference, which is nearly always in the first row. */
function areSame(page: Cells[], other: Cells[]): boolean {
  const isSameRow = (cells: Cells, index: number): boolean => JSON.stringify(cells) === JSON.stringify(other[index]);
  return page.length === other.length && page.every(isSameRow);
}

function valueAt(cells: Cells, index: number): Json | undefined {
  const cell = cells[index];
  if (cell instanceof ToolError) throw cell;
  return cell;
}

class Collector implements RowCollector {
  readonly rows: RowCollector['rows'] = [];
  total?: number;
  sawEmptyState = false;
  records = 0;
  private pages = 0;
  private previousPage: Cells[] = [];
  private peeked?: { page: Page; records: Cells[] };
  /** By identity, the record that had it first, and its place on its page. */
  private readonly seen = new Map<string, { cells: Cells; place: number }>();
  /** By column, the number of kept rows that have it. */
  private readonly found: number[] = [];

  constructor(
    private readonly plan: Plan,
    private readonly passes: (cells: Cells) => boolean,
  ) {}

  add(page: Page): { read: number; isRepeat: boolean } {
    const isFirst = this.pages++ === 0;
    if (this.hasEmptyStateOn(page)) {
      this.sawEmptyState ||= isFirst;
      this.previousPage = [];
      return { read: 0, isRepeat: false };
    }
    if (isFirst) this.total = this.readTotal(page);

    const records = this.recordsOn(page);
    const isRepeat = records.length > 0 && areSame(records, this.previousPage);
    this.previousPage = records;
    if (!isRepeat) records.forEach((cells, place) => this.keep(cells, place));
    return { read: records.length, isRepeat };
  }

  peek(page: Page): Cells[] {
    return this.hasEmptyStateOn(page) ? [] : this.recordsOn(page);
  }

  hasEmptyStateOn(page: Page): boolean {
    const emptyState = this.plan.readEmpty?.({ page });
    return emptyState !== undefined && emptyState !== false;
  }

  finish(isComplete: boolean): void {
    if (isComplete && this.total !== undefined && this.total !== this.records) {
      throw new ToolError(
        'recipe_failed',
        `the site states a total of ${this.total} rows, but ${this.records} were read`,
      );
    }
    this.plan.columns.forEach(({ name, required }, index) => {
      const missing = this.rows.length - (this.found[index] ?? 0);
      if (missing > 0 && (required === 'every' || (required === 'some' && missing === this.rows.length))) {
        throw new ToolError(
          'recipe_failed',
          `the field ${show(name)} is missing in ${missing} of ${this.rows.length} rows`,
        );
      }
    });
  }

  private readTotal(page: Page): number | undefined {
    const totals = this.plan.totals.flatMap((read) => {
      const stated = read({ page }) ?? null;
      const total = typeof stated === 'string' ? parseNumber(stated) : stated;
      if (total === null) return [];
      if (typeof total === 'number' && Number.isInteger(total) && total >= 0) return total;
      throw new ToolError('recipe_failed', `the total ${show(stated)} is not a count`);
    });
    return totals.length > 0 ? Math.max(...totals) : undefined;
  }

  private recordsOn(page: Page): Cells[] {
    if (this.peeked?.page !== page)
      this.peeked = { page, records: withBoundedEffort(() => this.readPage(page), page.text.length) };
    return this.peeked.records;
  }

  private readPage(page: Page): Cells[] {
    const { step, columns } = this.plan;
    const places = placesOf(step, page);
    if (places.length === 0 && page.format === 'csv') checkHeader(step, page);
    if (hasOnlyStatement(places, columns)) return [];
    const records = places
      .map((place) => columns.map((column) => readCell(column, place)))
      .filter((cells) => columns.some(({ isLocal }, index) => !isLocal && isFound(cells[index])));
    const looksLikeRow = ({ nodes, json }: Place): boolean =>
      !!nodes || (isContainer(json) && Object.keys(json).length > 0);
    if (records.length === 0 && !step.where?.length && !isSingleRecord(step) && places.some(looksLikeRow)) {
      const source = show(step.op === 'map' ? step.path : (step.rows ?? ''));
      throw new ToolError('recipe_failed', `none of the ${places.length} matches of ${source} has any of the fields`);
    }
    return step.op === 'map' && step.order ? sorted(records, step.order, columns) : records;
  }

  /** Two rows that share an identity and say different things are not one record, and neither may be dropped. */
  private wasSeen(cells: Cells, place: number): boolean {
    const { step, columns } = this.plan;
    const identity =
      valueAt(
        cells,
        columns.findIndex(({ name }) => name === step.distinct),
      ) ?? null;
    const key = JSON.stringify(identity);
    const earlier = this.seen.get(key);
    if (!earlier) {
      if (identity !== null) this.seen.set(key, { cells, place });
      return false;
    }
    const differing = columns.find(
      ({ isLocal }, at) => !isLocal && !mayBeSame(earlier.cells[at], cells[at], earlier.place === place),
    );
    if (!differing) return true;
    throw new ToolError(
      'recipe_failed',
      `two rows have the same ${show(step.distinct!)}, but differ in the field ${show(differing.name)}`,
    );
  }

  private keep(cells: Cells, place: number): void {
    const { step, columns, blank } = this.plan;
    if (step.distinct !== undefined && this.wasSeen(cells, place)) return;
    this.records++;
    if (!this.passes(cells)) return;

    const fields = { ...blank.fields };
    const locals = { ...blank.locals };
    columns.forEach(({ name, isLocal, isList }, index) => {
      if (!isLocal && cells[index] instanceof ToolError) placeReadings(cells, index, columns);
      const value = valueAt(cells, index);
      if (value !== undefined) this.found[index] = (this.found[index] ?? 0) + 1;
      (isLocal ? locals : fields)[name] = value ?? (isList ? [] : null);
    });
    this.rows.push({ fields, locals });
  }
}

/** A table without rows says so across its columns. That text is no column's value, and lacks what every row has. */
function hasOnlyStatement(places: Place[], columns: Column[]): boolean {
  // Only rows of headers can come before it.
  const last = places.at(-1);
  if (last?.nodes?.length !== 1) return false;
  const row = last.nodes[0]!;
  if (!isLoneMergedRow(row) || places.some(({ nodes }) => nodes![0]!.parent?.parent !== row.parent?.parent))
    return false;
  return columns.some((column) => column.isOfTable || (column.required && readCell(column, last) === undefined));
}

/** A line such as "Try again later" is a file without rows too. */
function checkHeader({ fields }: Plan['step'], { text }: Page): void {
  const [header, starts] = [
    collapse(text),
    Object.values(fields).map((field) => parsePath(readerOf(field).path ?? '$')[0]),
  ];
  if (header === '' || starts.some((start) => start?.kind !== 'member' || header.includes(String(start.member))))
    return;
  throw new ToolError('recipe_failed', 'the CSV has neither rows nor the header that names its columns');
}

/** Tells an ambiguous value which field of which row it is. */
function placeReadings(cells: Cells, index: number, columns: Column[]): void {
  const doubt = TwoReadings.behind(cells[index]);
  if (!doubt) return;
  doubt.field = columns[index]!.name;
  const known = columns.flatMap(({ name, isLocal, isList }, at): [string, Json][] => {
    const cell = cells[at];
    return isLocal || cell instanceof ToolError ? [] : [[name, cell ?? (isList ? [] : null)]];
  });
  doubt.row = Object.fromEntries(known);
}

let collator: Intl.Collator | undefined;

function sorted(records: Cells[], { by, descending }: NonNullable<MapStep['order']>, columns: Column[]): Cells[] {
  if (by === undefined) return descending ? records.reverse() : records;
  const index = columns.findIndex(({ name }) => name === by);
  const texts = (collator ??= new Intl.Collator('en', { numeric: true }));
  const compare = ({ [index]: a }: Cells, { [index]: b }: Cells): number =>
    typeof a === 'string' && typeof b === 'string' ? texts.compare(a, b) : Number(a ?? 0) - Number(b ?? 0) || 0;
  return records.sort((a, b) => (descending ? compare(b, a) : compare(a, b)));
}

function readCell({ name, read }: Column, place: Place): Cells[number] {
  try {
    return read(place);
  } catch (error) {
    if (!(error instanceof ToolError) || !['recipe_failed', 'ambiguous'].includes(error.code)) throw error;
    return new ToolError(error.code, `the field ${show(name)}: ${error.message}`, { cause: error });
  }
}
