import type { Element } from 'domhandler';
import { memoizeWeakly, rankOf, selectAll, tableCells, textOf, type Page } from '#recipes';
import { ASIDE_CLASSES } from '../lexicon/markup.js';
import { withWord } from '../lexicon/match.js';
import { kindOf } from '../values/kinds.js';
import { columnsOf, type Column } from './columns.js';
import { childrenOf, lineage, parentOf, siblingBefore } from './dom.js';
import { isData } from './pieces.js';
import { totalsAmong } from './sums.js';
import { ROW_TAGS, tablesOn, type Table } from './tables.js';

/** A list or a record that a page shows, with its columns. */
export interface Listing {
  id: string;
  returns: 'list' | 'record';
  /** The elements of each row. A record has one row. */
  rows: Element[][];
  columns: Column[];
  /** The short texts that stand before it, nearest first. */
  headings: string[];
  /** The ids and classes of what holds it. */
  markup: string;
  /** It lies in a menu, a header or a side bar. */
  isAside: boolean;
}

const NEVER_ROWS = new Set(
  'td th dd dt thead tbody tfoot table ul ol dl form label option h1 h2 h3 h4 h5 h6 b i em strong br'.split(' '),
);
const OPENS_RUN = /^(dt|h[2-5])$/;
const ASIDE_ROLES = /^(navigation|menu|menubar|tablist|banner|contentinfo|complementary)$/;
const ROWS_READ = 60;
const LISTS_READ = 150;
const LONGEST_HEADING = 100;

export function isAside(element: Element): boolean {
  const line = lineage(element).slice(0, -2);
  // What a search box suggests is an answer, wherever it is drawn.
  if (line.slice(0, 3).some(({ attribs }) => attribs.role === 'listbox')) return false;
  const content = line.findIndex(
    ({ name, attribs }) => name === 'main' || name === 'article' || attribs.role === 'main',
  );
  const tags = content < 0 ? ['nav', 'aside', 'header', 'footer'] : ['nav', 'aside'];
  return (
    line
      .slice(0, content < 0 ? undefined : content)
      .some(({ name, attribs }) => tags.includes(name) || ASIDE_ROLES.test(attribs.role ?? '')) ||
    line.slice(0, 3).some(({ attribs }) => withWord(ASIDE_CLASSES).test(`${attribs.id ?? ''} ${attribs.class ?? ''}`))
  );
}

/** No row of headers, and no title across all columns. */
function isDataRow(row: Element): boolean {
  if (row.name !== 'tr') return !NEVER_ROWS.has(row.name);
  const cells = childrenOf(row);
  const isSpanning = cells.length === 1 && Number(cells[0]!.attribs.colspan) > 1;
  return cells.some(({ name }) => name === 'td') && !isSpanning && parentOf(row)?.name === 'tbody';
}

/** The rows of a table that a person would call a list's. None if it is only a part of a list, or a frame of unlike things. */
function listedIn({ rows, isRun }: Table): Element[][] {
  const first = rows[0]![0]!;
  const shown = (): Element[][] =>
    rows.map((row) => row.filter((each) => textOf(each) !== '' && isData(each))).filter(({ length }) => length);
  if (isRun) {
    const runs = OPENS_RUN.test(first.name) ? shown() : [];
    return runs.length > 1 && runs.every((run) => run.length > 1) ? runs : [];
  }
  const isWhole = ROW_TAGS.has(first.name)
    ? childrenOf(parentOf(first)!).filter(({ name }) => name === first.name).length === rows.length
    : rows.every(([row]) => kindOf(row!) === kindOf(first));
  const own = isWhole ? shown().filter(([row]) => isDataRow(row!)) : [];
  // A lone article with the page's heading or a menu of choices in it is the page, and no list of one row.
  const frames = own.length === 1 && first.name !== 'tr' ? 'thead, h1, select' : 'thead';
  const isFrame = own.some(([row]) => selectAll(frames, row!).length > 0);
  return !isFrame && (own.length > 1 || ROW_TAGS.has(first.name)) ? own : [];
}

const liesInData: (element: Element) => boolean = memoizeWeakly(
  (element: Element): boolean =>
    element.name === 'body' || !parentOf(element) || (isData(element) && liesInData(parentOf(element)!)),
);

/** A table without headers whose first row has only words, where all the others have digits or links. */
function startsWithTitles([first, ...rest]: Element[][]): boolean {
  const [row] = first!;
  if (row!.name !== 'tr' || rest.length < 2 || tableCells(row!).some(({ header }) => header)) return false;
  const traits = [
    (each: Element): boolean => /\d/.test(textOf(each)),
    (each: Element): boolean => selectAll('a[href]', each).length > 0,
  ];
  return !traits[0]!(row!) && traits.some((has) => !has(row!) && rest.every(([other]) => has(other!)));
}

/** The rows of each list, without their columns. */
export function rowGroupsOn(page: Page): Element[][][] {
  return tablesOn(page).flatMap((table) => {
    const rows = liesInData(parentOf(table.rows[0]![0]!)!) ? listedIn(table) : [];
    const totals = new Set(totalsAmong(rows).map(({ row }) => row));
    return rows.length > 0 ? [rows.slice(Number(startsWithTitles(rows))).filter((row) => !totals.has(row))] : [];
  });
}

function headingsOf(first: Element): string[] {
  return lineage(first)
    .slice(0, 8)
    .flatMap((element) => {
      const table = element.name === 'table' ? selectAll(':scope > caption', element) : [];
      const before = siblingBefore(element);
      return [...table, ...(before ? [before, siblingBefore(before) ?? []].flat() : [])]
        .filter((each) => each.name !== 'form' && selectAll('tr > th + th', each).length === 0 && isData(each))
        .slice(0, element.name === 'tr' || element.name === 'tbody' ? 1 : 2)
        .map((each) => textOf(each));
    })
    .filter((text) => text !== '' && text.length <= LONGEST_HEADING)
    .slice(0, 3);
}

function pathOf(element: Element): string {
  return lineage(element)
    .map((each) => `${each.name}${rankOf(each, 'prev', true)}`)
    .join('<');
}

/** Every group of like elements that a person sees on the page. */
export function listsOn(page: Page): Listing[] {
  const groups = rowGroupsOn(page);
  const textSize = (rows: Element[][]): number => rows.reduce((sum, row) => sum + textOf(row).length, 0);
  const sized = groups.map((rows) => ({ rows, size: rows.length > 1 ? textSize(rows) : textSize(rows) / 4 }));
  const kept = new Set(sized.toSorted((a, b) => b.size - a.size).slice(0, LISTS_READ));
  return sized
    .filter((each) => kept.has(each))
    .map(({ rows: all }) => {
      const rows = all.slice(0, ROWS_READ);
      const first = rows[0]![0]!;
      return {
        id: pathOf(first),
        returns: 'list',
        rows,
        columns: columnsOf(rows, page),
        headings: headingsOf(first),
        markup: lineage(first)
          .slice(0, 4)
          .map(({ attribs }) => `${attribs.id ?? ''} ${attribs.class ?? ''}`)
          .join(' '),
        isAside: isAside(first),
      };
    });
}
