import { isTag } from 'domhandler';
import { textOf, type Json, type Page, type Row } from '#recipes';
import type { Inferred } from '../capture/types.js';
import { shownAddress } from '../net/addresses.js';
import type { Column } from '../page/columns.js';
import { contains } from '../page/dom.js';
import type { Listing } from '../page/listings.js';
import { piecesOf } from '../page/pieces.js';
import { testsOf } from '../spec/conditions.js';
import { kindOf } from '../values/kinds.js';
import { choicesIn, keptBy, testedBy, type Condition } from './choice/conditions.js';
import type { FieldMatch } from './choice/match.js';
import type { Qualifier } from './choice/qualifiers.js';
import { rowsAt, valuesOf, type Preview } from './choice/values.js';
import { describeCondition, titleOf, type Doubts } from './questions.js';

function isPartOfText(column: Column, { columns }: Listing): boolean {
  const isAround = (other: Column): boolean =>
    other !== column &&
    other.id !== '' &&
    other.texts[0]!.length < column.texts[0]!.length + 60 &&
    other.texts[0]!.includes(column.texts[0]!) &&
    contains(other.elements[0]!, column.elements[0]!);
  return columns.some(isAround);
}

/** Names do not tell whether something that few of a column's cells have, such as a badge, is part of the value. */
export function withoutOddCells(values: Json[], { cells, texts }: Column): (Json | undefined)[] {
  const kinds = cells.map((cell) => (cell ? piecesOf(cell).filter(isTag).map(kindOf) : []));
  const isRare = (kind: string): boolean =>
    kinds.filter((own) => own.includes(kind)).length * 2 < texts.filter(Boolean).length;
  const isOdd = (row: number): boolean => kinds[row]!.some(isRare) && textOf(cells[row]!) === texts[row];
  return values.every((value, row) => value === null || isOdd(row))
    ? values
    : values.map((value, row) => (isOdd(row) ? undefined : value));
}

/** Picks the columns and the rows of one listing, and asks where names leave a doubt. */
export class Picking {
  /** How each was found, for the report. */
  readonly notes: string[] = [];
  private readonly values: Record<string, (Json | undefined)[]> = {};
  private readonly names: Record<string, string> = {};
  private readonly conditions: Condition[] = [];

  /** `kept` are the places of the rows that are still meant. `preview` is what questions show of them. */
  constructor(
    readonly listing: Listing,
    public kept: number[],
    private readonly preview: Preview,
    private readonly page: Page,
    private readonly doubts: Doubts,
  ) {}

  /** Keeps the rows that a part of the task means, by a condition for which `mayHold`. */
  async apply(
    { text, proposed, isPlain }: Qualifier,
    mayHold: (condition: Condition) => boolean = () => true,
  ): Promise<void> {
    const [plain] = isPlain ? proposed.filter(mayHold) : [];
    const options = [...proposed, ...choicesIn(this)].filter(mayHold);
    const condition = plain ?? (await this.doubts.qualifier(text, options, this.preview, this.kept));
    if (condition) this.narrow(condition, `For "${text}", only ${describeCondition(condition)} are kept.`);
    else this.notes.push(`"${text}" is taken to hold for all the rows shown, as answered.`);
  }

  narrow(condition: Condition, note: string): void {
    this.conditions.push(condition);
    this.notes.push(note);
    this.kept = keptBy(condition, this.kept);
  }

  /** Settles a field's column, and gives it with its values. */
  async choose(match: FieldMatch): Promise<{ column: Column; values: Json[]; name: string }> {
    const { wanted, verdict, candidates } = match;
    const { page, doubts } = this;
    const where = `at ${shownAddress(page.url)}`;
    const rowsWith = (column: Column): Row[] =>
      rowsAt({ ...this.preview, [wanted.name]: valuesOf(wanted, column, page, false).values }, this.kept);
    const column = verdict === 'sure' ? candidates[0]!.column : await doubts.field(match, where, rowsWith);
    const { values, unapplied } = valuesOf(wanted, column, page, isPartOfText(column, this.listing));
    if (unapplied) await doubts.form(wanted.name, unapplied, column);
    const title = titleOf(column).replace('unnamed', 'an unnamed value');
    this.notes.push(`The field "${wanted.name}" is ${title} ${where}${verdict === 'sure' ? '' : ', as answered'}.`);
    const name = verdict === 'sure' ? candidates[0]!.name : column.names.find(({ source }) => source !== 'wrapper');
    return { column, values, name: name?.text ?? '' };
  }

  async fill(match: FieldMatch): Promise<Json[]> {
    const { column, values, name } = await this.choose(match);
    this.take(match.wanted.name, withoutOddCells(values, column), name);
    return values;
  }

  /** `name` is what the page calls the column. */
  take(field: string, values: (Json | undefined)[], name: string): void {
    this.values[field] = values;
    this.names[field] = name;
  }

  /** What the compiler goes on with. */
  result(): Pick<Inferred, 'picked' | 'conditions' | 'notes' | 'returns'> {
    const { listing, names, notes } = this;
    const rows = rowsAt({ ...this.preview, ...this.values }, [...listing.rows.keys()]);
    const conditions = this.conditions.map((condition) => ({
      name: condition.column.names[0]?.text ?? 'an unnamed value',
      tests: testsOf(condition.is, condition.value),
      known: testedBy(condition).map((value, at) => ({ row: rows[at]!, value })),
    }));
    return { returns: listing.returns, picked: { rows: this.kept.map((at) => rows[at]!), names }, conditions, notes };
  }
}
