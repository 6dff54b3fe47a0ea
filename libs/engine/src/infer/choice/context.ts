import { isText, type Element } from 'domhandler';
import { selectAll, textOf } from '#recipes';
import { lineage } from '../../page/dom.js';
import { unique, wordsOf } from '../../values/text.js';
import { piecesOf } from '../../explore/addresses.js';
import { pathTo } from '../../explore/marks.js';
import type { Screen } from '../../page/screen.js';
import type { Stop } from '../../explore/types.js';
import { filledOf, hasHeader, isConstant } from '../../page/columns.js';
import type { Name } from '../../page/names.js';
import type { Listing } from '../../page/listings.js';
import { NEUTRAL } from '../sentence/vocabulary.js';

const IN_FORCE =
  'title, h1, [aria-current], [aria-selected="true"], a.active, a.current, a.selected, li.active > a, li.selected > a, option[selected]';
const CONTROLS = new Set(['a', 'select', 'option', 'script', 'style']);

/** What a page says about one of its lists. */
export interface Context {
  /** Words that hold for all of its rows: its titles, the address, the filters that are on, and the way there. */
  stated: string[];
  /** Words of its longer headers. "Last scrape" tells what kind of rows these are, where "Paid" tells that they differ. */
  topics: string[];
  /** All those, and the rest of the page but for the rows and for links and choices that were not taken. */
  nearby: string[];
}

function proseAround({ rows }: Listing, screen: Screen): string[] {
  const own = new Set(rows.flat());
  const isProse = (element: Element): boolean =>
    lineage(element).every((each) => !CONTROLS.has(each.name) && !own.has(each));
  return screen.elements
    .filter((each) => each.children.some(isText) && screen.isVisible(each) && isProse(each))
    .map((each) => textOf(each.children.filter(isText)));
}

function namesFrom({ columns }: Listing, ...sources: Name['source'][]): string[] {
  return columns.flatMap(({ names }) => names.flatMap(({ text, source }) => (sources.includes(source) ? text : [])));
}

export function contextOf(stop: Stop, listing: Listing): Context {
  const { screen } = stop;
  const said = [
    ...selectAll(IN_FORCE, screen.page.html).map((element) => textOf(element).slice(0, 200)),
    ...piecesOf(stop.url),
    ...pathTo(stop).flatMap(({ moments }) =>
      moments.flatMap(({ control }) => (control && !control.options ? control.text : [])),
    ),
    ...pathTo(stop).flatMap(({ move, parent }) => (parent ? (/"(.*)"/.exec(move.about)?.[1] ?? []) : [])),
    ...listing.headings,
    listing.markup,
    ...listing.columns
      .filter((column) => isConstant(column) && !hasHeader(column))
      .map((column) => filledOf(column)[0]!.slice(0, 100)),
    ...namesFrom(listing, 'lead', 'label'),
  ];
  const stated = unique(said.flatMap(wordsOf));
  const topics = namesFrom(listing, 'header').map((text) => wordsOf(text).filter((word) => !NEUTRAL.has(word)));
  const names = listing.columns.flatMap((column) => column.names.map(({ text }) => text));
  const around = listing.returns === 'list' ? proseAround(listing, screen) : [textOf(listing.rows[0]!)];
  return {
    stated,
    topics: topics.filter(({ length }) => length > 1).flat(),
    nearby: unique([...stated, ...[...names, ...around].flatMap(wordsOf)]),
  };
}
