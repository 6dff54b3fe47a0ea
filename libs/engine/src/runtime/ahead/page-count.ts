import { isObject, type Json, linksInHeader, type Page, selectAll } from '#recipes';
import { jsonOf } from '../json-of.js';
import { COUNT_MEMBERS, PAGE_COUNT_MEMBERS, TOTAL_MEMBERS } from '../../lexicon/paging.js';
import { namedAs } from '../../lexicon/parameters.js';
import { countIn, type Numbering } from './numbering.js';

// A wrong count costs a few needless requests and nothing else, so usual names are enough.
const countsPages = namedAs(PAGE_COUNT_MEMBERS);
const countsRows = namedAs(TOTAL_MEMBERS, COUNT_MEMBERS);

/** How many pages the list has, by what its first page says. `total` is the number of rows that the recipe has read. */
export function statedPages(first: Page, read: number, total?: number): number {
  if (total !== undefined) return Math.ceil(total / read);
  const members = [...Object.entries(first.headers), ...(/^\s*\{/.test(first.text) ? outerMembers(first) : [])];
  const stated = (isNamed: (name: string) => boolean): number | undefined =>
    members
      .filter(([name]) => isNamed(name))
      .map(([, value]) => countIn(value))
      .find((count) => count !== undefined);
  return stated(countsPages) ?? Math.ceil((stated(countsRows) ?? 0) / read);
}

function outerMembers(page: Page): [string, Json][] {
  const membersOf = (value?: Json): [string, Json][] => (isObject(value) ? Object.entries(value) : []);
  const top = membersOf(jsonOf(page));
  return [...top, ...top.flatMap(([, value]) => membersOf(value))];
}

/** How many pages follow this one, by the highest that it links to. */
export function linkedPages(page: Page, { next, step, numberIn }: Numbering): number {
  const inHeader = linksInHeader(page.headers.link).map(({ href }) => href);
  const anchors = /^\s*</.test(page.text) ? selectAll('a[href]', page.html) : [];
  let highest = next;
  for (const address of [...inHeader, ...anchors.map(({ attribs }) => attribs.href ?? '')]) {
    if (/\d/.test(address) && URL.canParse(address, page.url)) {
      highest = Math.max(highest, numberIn(new URL(address, page.url)) ?? 0);
    }
  }
  return Math.floor((highest - next) / step) + 1;
}
