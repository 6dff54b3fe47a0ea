import type { Element } from 'domhandler';
import { totalsAmong } from '../../page/sums.js';
import { selectAll, textOf } from '#recipes';
import { ASIDE_CLASSES } from '../../lexicon/markup.js';
import { withWord } from '../../lexicon/match.js';
import { childrenOf, lineage, parentOf, siblingBefore } from '../../page/dom.js';
import type { Screen } from '../../page/screen.js';
import { cellsOf } from './cells.js';
import { columnsOf } from './columns.js';
import { isData, kindOf } from './pieces.js';
import type { Listing } from './types.js';

const ROW_TAGS = new Set(['tr', 'li', 'article']);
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

function groupKey(element: Element): string | undefined {
  if (NEVER_ROWS.has(element.name)) return undefined;
  if (element.name !== 'tr') return ROW_TAGS.has(element.name) ? element.name : kindOf(element);
  const cells = childrenOf(element);
  const isSpanning = cells.length === 1 && Number(cells[0]!.attribs.colspan) > 1;
  return cells.some(({ name }) => name === 'td') && !isSpanning && parentOf(element)?.name === 'tbody'
    ? 'tr'
    : undefined;
}

/** Rows that are a heading or a term and what follows it. */
function runsIn(children: Element[]): Element[][] {
  const opener = children.find(({ name }) => OPENS_RUN.test(name))?.name;
  const runs: Element[][] = [];
  for (const child of children) {
    if (child.name === opener) runs.push([child]);
    else runs.at(-1)?.push(child);
  }
  return runs.length > 1 && runs.every((run) => run.length > 1) ? runs : [];
}

function groupsIn(parent: Element, screen: Screen): Element[][][] {
  const children = childrenOf(parent).filter((child) => textOf(child) !== '' && isData(child, screen));
  const groups = new Map<string, Element[][]>();
  for (const child of children) {
    const key = groupKey(child);
    if (key && !groups.get(key)?.push([child])) groups.set(key, [[child]]);
  }
  const isFrame = ([row]: Element[]): boolean => selectAll('thead', row!).length > 0;
  const lists = [...groups].flatMap(([key, rows]) =>
    (rows.length > 1 || ROW_TAGS.has(key)) && !rows.some(isFrame) ? [rows] : [],
  );
  const withoutTotals = (rows: Element[][]): Element[][] => {
    const totals = new Set(totalsAmong(rows));
    return rows.filter((row) => !totals.has(row));
  };
  return [...lists, runsIn(children)].filter((rows) => rows.length > 0).map(withoutTotals);
}

function headingsOf(first: Element, screen: Screen): string[] {
  return lineage(first)
    .slice(0, 8)
    .flatMap((element) => {
      const table = element.name === 'table' ? selectAll(':scope > caption', element) : [];
      const before = siblingBefore(element);
      return [...table, ...(before ? [before, siblingBefore(before) ?? []].flat() : [])]
        .filter((each) => each.name !== 'form' && selectAll('tr > th + th', each).length === 0 && isData(each, screen))
        .slice(0, element.name === 'tr' || element.name === 'tbody' ? 1 : 2)
        .map((each) => textOf(each));
    })
    .filter((text) => text !== '' && text.length <= LONGEST_HEADING)
    .slice(0, 3);
}

function pathOf(element: Element): string {
  const rankOf = (each: Element): number =>
    each.parent?.children.filter((other) => 'name' in other && other.name === each.name).indexOf(each) ?? 0;
  return lineage(element)
    .map((each) => `${each.name}${rankOf(each)}`)
    .join('<');
}

/** Every group of like elements that a person sees on the page. */
export function listsOn(screen: Screen): Listing[] {
  const groups: Element[][][] = [];
  const waiting = selectAll('body', screen.page.html);
  for (let parent = waiting.pop(); parent; parent = waiting.pop()) {
    groups.push(...groupsIn(parent, screen));
    for (const child of childrenOf(parent).reverse()) if (isData(child, screen)) waiting.push(child);
  }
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
        columns: columnsOf(
          rows.map((row) => cellsOf(row, screen)),
          rows[0]!,
        ),
        headings: headingsOf(first, screen),
        markup: lineage(first)
          .slice(0, 4)
          .map(({ attribs }) => `${attribs.id ?? ''} ${attribs.class ?? ''}`)
          .join(' '),
        isAside: isAside(first),
      };
    });
}
