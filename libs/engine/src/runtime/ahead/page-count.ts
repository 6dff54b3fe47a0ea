import { isObject, type Json, type Page, selectAll } from '#recipes';
import { jsonOf } from '../../page/json-documents.js';
import { countIn, type Numbering } from './numbering.js';

// A wrong count costs a few needless requests and nothing else, so usual names are enough.
const PAGES = /^(x|xwp)?(totalpages|pages|pagecount|pagescount|lastpage|nbpages|numpages)$/;
const ROWS = /^(x|xwp)?(count|nbhits|numfound|total(count|items|results|rows|records|hits|elements|entries)?)$/;

/** How many pages the list has, by what its first page says. `total` is the number of rows that the recipe has read. */
export function statedPages(first: Page, read: number, total?: number): number {
  if (total !== undefined) return Math.ceil(total / read);
  const members = [...Object.entries(first.headers), ...(/^\s*\{/.test(first.text) ? outerMembers(first) : [])];
  const stated = (names: RegExp): number | undefined =>
    members
      .filter(([name]) => names.test(name.toLowerCase().replace(/[-_]/g, '')))
      .map(([, value]) => countIn(value))
      .find((count) => count !== undefined);
  return stated(PAGES) ?? Math.ceil((stated(ROWS) ?? 0) / read);
}

function outerMembers(page: Page): [string, Json][] {
  const membersOf = (value?: Json): [string, Json][] => (isObject(value) ? Object.entries(value) : []);
  const top = membersOf(jsonOf(page));
  return [...top, ...top.flatMap(([, value]) => membersOf(value))];
}

/** How many pages follow this one, by the highest that it links to. */
export function linkedPages(page: Page, { next, step, numberIn }: Numbering): number {
  const inHeader = [...(page.headers.link ?? '').matchAll(/<([^<>]*)>/g)].map(([, address = '']) => address);
  const anchors = /^\s*</.test(page.text) ? selectAll('a[href]', page.html) : [];
  let highest = next;
  for (const address of [...inHeader, ...anchors.map(({ attribs }) => attribs.href ?? '')]) {
    if (/\d/.test(address) && URL.canParse(address, page.url)) {
      highest = Math.max(highest, numberIn(new URL(address, page.url)) ?? 0);
    }
  }
  return Math.floor((highest - next) / step) + 1;
}
