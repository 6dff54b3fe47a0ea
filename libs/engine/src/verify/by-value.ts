import { isTag, isText, type AnyNode, type Element } from 'domhandler';
import { memoizeWeakly, textOf, type Json, type Page, type Row } from '#recipes';
import { bodyOf, childrenOf } from '../page/dom.js';
import { tablesIn, tablesOn } from '../page/tables.js';
import { isUnseen } from '../page/visibility.js';
import { quote } from '../probe/calls.js';
import { kindOf } from '../values/kinds.js';
import { searchFor, searchIn } from '../values/text-search.js';
import { asText, scalarsOf, unique } from '../values/text.js';

// Nothing here uses a recipe's selectors: a value is sought as a person would seek it, by what it says.

const NEVER_TEXT = new Set(['script', 'style', 'template', 'noscript', 'svg']);
const TELLING_LENGTH = 4;

/** Letters and digits alone, so that spacing, case and the grouping of numbers do not count. */
function plain(text: string): string {
  return text
    .normalize()
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '');
}

/** What a visitor can read: the visible text, and what shows on pointing at it or stands in a field. */
function readable(nodes: AnyNode[]): { text: string; hints: string } {
  const [text, hints]: [string[], string[]] = [[], []];
  const visit = (node: AnyNode): void => {
    if (isText(node)) text.push(node.data);
    if (!isTag(node) || NEVER_TEXT.has(node.name) || isUnseen(node)) return;
    hints.push(...['title', 'alt', 'value', 'datetime', 'aria-label'].flatMap((name) => node.attribs[name] ?? []));
    node.children.forEach(visit);
  };
  nodes.forEach(visit);
  return { text: plain(text.join('')), hints: plain(hints.join('')) };
}

const readablePage = memoizeWeakly((page: Page) => readable(bodyOf(page)));

/** A value may be shown in pieces, with a badge or a line's end between them. */
function wordsIn(value: Json | undefined): string[] {
  return scalarsOf(value)
    .flatMap((each) => (typeof each === 'boolean' ? [] : asText(each).split(/\s+/).map(plain)))
    .filter(Boolean);
}

/** The digits of `2:30`, for 2.5. */
function asDuration(value: Json | undefined): string[] {
  if (typeof value !== 'number') return [];
  const minutes = Math.floor(Math.round(Math.abs(value) * 3600) / 60);
  return [`${Math.floor(minutes / 60)}${String(minutes % 60).padStart(2, '0')}`];
}

/** Where each element that was read stands in a run of its own, and all these are built alike, a run is one record. */
function recordsAround(read: Element[]): Set<Element> {
  const [{ parent, name }] = read as [Element];
  const own = new Set(read);
  const records = tablesIn(parent as Element)
    .filter(({ rows, isRun }) => isRun && rows[0]![0]!.name !== name)
    .map(({ rows }) => rows.filter((run) => run.some((each) => own.has(each))))
    .find(
      (runs) =>
        runs.length === read.length &&
        unique(runs, (run) => run.filter((each) => each.name === name).length).length === 1,
    );
  return new Set(records?.flat());
}

type Search = ReturnType<typeof searchIn>;

/** The pages of one list as a visitor sees them. */
export class VisibleList {
  private readonly text: string;
  private readonly hints: string;
  private readonly searches = new Map<string, { shows: Search; hints: Search }>();

  constructor(private readonly pages: Page[]) {
    this.text = pages.map((page) => readablePage(page).text).join(' ');
    this.hints = pages.map((page) => readablePage(page).hints).join(' ');
  }

  /** The fields whose values it shows as these rows have them. Others are converted, or come from elsewhere. */
  fieldsShownAs(rows: Row[], fields: string[]): string[] {
    const isShown = (row: Row, field: string): boolean =>
      scalarsOf(row[field]).every((each) => this.searchesFor(field).shows(plain(asText(each))));
    return fields.filter(
      (field) => rows.some((row) => wordsIn(row[field]).length > 0) && rows.every((row) => isShown(row, field)),
    );
  }

  /** A value that a visitor does not see, or not in its row, or rows that stand in another order. */
  faultIn(rows: Row[], fields: string[]): string | undefined {
    const key = this.keyOf(rows, fields);
    const keys = key === undefined ? [] : rows.map((row) => plain(asText(row[key])));
    const [earliest, latest] = [this.positionsOf(keys), this.positionsFromTheEnd(keys)];
    if (earliest.includes(-1)) return `the page has ${quote(rows[earliest.indexOf(-1)]!)} at another place in its list`;
    for (const [at, row] of rows.entries()) {
      // Wherever the rows before and after it really stand, this one lies within these bounds.
      const around = key === undefined ? undefined : this.text.slice(earliest[at - 1] ?? 0, latest[at + 1]);
      for (const field of fields) {
        const { shows, hints } = this.searchesFor(field);
        const isCarried = at > 0 && JSON.stringify(row[field]) === JSON.stringify(rows[at - 1]![field]);
        const isSeen = (word: string): boolean =>
          (isCarried || around === undefined ? shows(word) : around.includes(word)) || hints(word);
        if (!wordsIn(row[field]).every(isSeen) && !asDuration(row[field]).some(isSeen))
          return `a visitor does not see the "${field}" of ${quote(row)} in that row`;
      }
    }
    return undefined;
  }

  /** The text of a row that stands between those that were read, looks like them, and was not read. */
  lostRow(rows: Row[], fields: string[]): string | undefined {
    const key = this.keyOf(rows, fields);
    if (key === undefined) return undefined;
    const keysIn = searchFor(
      rows.map((row) => plain(asText(row[key]))),
      TELLING_LENGTH,
    );
    const lookOf = ([row, ...rest]: Element[]): string =>
      [row!, ...childrenOf(row!), ...rest]
        .map((each) => `${kindOf(each)} ${each.attribs.class} ${textOf(each) === ''}`)
        .join();
    const tables = this.pages
      .flatMap(tablesOn)
      .filter(({ rows: all, isRun }) => !isRun && all.length > 3)
      .map((table) => {
        // Past as many rows as were read, the list may go on unread. Those that were lost do not count towards that.
        const [texts, held]: [string[], string[][]] = [[], []];
        let unmet = rows.length;
        for (const row of table.rows.slice(0, rows.length * 2)) {
          texts.push(readable(row).text);
          held.push(keysIn(texts.at(-1)!));
          if (held.at(-1)!.length > 0 && --unmet === 0) break;
        }
        return {
          table,
          texts,
          counts: held.map(({ length }) => length),
          own: held.filter(({ length }) => length === 1).flat(),
        };
      });
    for (const { table, texts, counts, own } of tables) {
      const read = table.rows.filter((_, at) => counts[at] === 1);
      if (read.length * 3 < Math.min(texts.length, rows.length) * 2) continue;
      // A list beside the rows may happen to repeat some of them.
      const elsewhere = new Set(tables.flatMap((other) => (other.own.length > own.length ? other.own : [])));
      if (own.every((each) => elsewhere.has(each))) continue;
      const looks = new Set(read.map(lookOf));
      const parts = recordsAround(read.flat());
      const [first, last] = [counts.findIndex(Boolean), counts.findLastIndex(Boolean)];
      const lost = texts.findIndex(
        (text, at) =>
          at > first &&
          at < last &&
          counts[at] === 0 &&
          text !== '' &&
          text !== texts[0] &&
          !parts.has(table.rows[at]![0]!) &&
          looks.has(lookOf(table.rows[at]!)),
      );
      if (lost >= 0) return textOf(table.rows[lost]!).slice(0, 200);
    }
    return undefined;
  }

  /** Without a field that names each row, values can be found, but not their rows. */
  tellsApart(rows: Row[], fields: string[]): boolean {
    return this.keyOf(rows, fields) !== undefined;
  }

  /** A field's values come in the text's order, so each field has searches that go on where they left off. */
  private searchesFor(field: string): { shows: Search; hints: Search } {
    if (!this.searches.has(field))
      this.searches.set(field, { shows: searchIn(this.text), hints: searchIn(this.hints) });
    return this.searches.get(field)!;
  }

  /** A field that every row has, shown in one piece, and that tells most rows apart. */
  private keyOf(rows: Row[], fields: string[]): string | undefined {
    const isTelling = (value: Json | undefined, field: string): boolean =>
      typeof value === 'string' && plain(value).length >= TELLING_LENGTH && this.searchesFor(field).shows(plain(value));
    const variety = (field: string): number => new Set(rows.map((row) => row[field])).size;
    return fields
      .filter((field) => rows.every((row) => isTelling(row[field], field)) && variety(field) * 2 > rows.length)
      .sort((a, b) => variety(b) - variety(a))[0];
  }

  private positionsOf(keys: string[]): number[] {
    let from = 0;
    return keys.map((key, at) => {
      const found = this.text.indexOf(key, key === keys[at - 1] ? from : from + Math.min(at, 1));
      from = Math.max(from, found);
      return found;
    });
  }

  private positionsFromTheEnd(keys: string[]): number[] {
    let until = this.text.length;
    return keys
      .toReversed()
      .map((key) => (until = this.text.lastIndexOf(key, until)) + key.length)
      .reverse();
  }
}
