import { type Field, nextInHeader, type Paging, type Reader } from '#recipes';
import { pageOf } from '../capture/pages.js';
import { containing } from '../lexicon/match.js';
import { CURSOR_HINTS, NEXT_MEMBERS } from '../lexicon/paging.js';
import { isPageName, mayBeOffsetName, mayBeSizeName, namedAs } from '../lexicon/parameters.js';
import type { Exchange } from '../net/types.js';
import { envelopeOf, pathOf, type Leaf } from '../page/json-leaves.js';
import type { HttpRoute } from '../probe/prober.js';
import type { RowsShape } from '../probe/types.js';
import { partId, shapeOf, type Part } from '../request/shape.js';
import { bareValue, clockTemplate, readerOfValue } from '../request/tokens.js';
import { dataOf } from '../runtime/json-of.js';
import { placesIn } from '../solve/locate.js';
import { asText, cheapest } from '../values/text.js';

const HINTS_AT_CURSOR = containing(CURSOR_HINTS);
const isNextName = namedAs(NEXT_MEMBERS);

/** A route with paging that has yet to be proved. */
export interface Guess extends HttpRoute {
  /** The lexicon knows its parameter or member. */
  isNamed: boolean;
}

function partsOf(exchange: Exchange): Part[] {
  const parts = shapeOf(exchange)?.parts ?? [];
  return parts.filter((part) => part.name !== 'referer' && !clockTemplate(part, exchange.sentAt));
}

/** The values of a request that an earlier one did not have. */
export function changes(before: Exchange, after: Exchange): Part[] {
  const earlier = partsOf(before);
  return partsOf(after).filter(
    (part) => !earlier.some((old) => partId(old) === partId(part) && old.value === part.value),
  );
}

function membersIn(exchange: Exchange): Leaf[] {
  return envelopeOf(dataOf(pageOf(exchange)) ?? null);
}

function paged(
  route: HttpRoute,
  part: Part | undefined,
  paginate: Paging,
  save: Record<string, Reader> = {},
): HttpRoute {
  const loop = new Map(part && 'var' in paginate ? [[part, `{{loop.${paginate.var}}}`]] : []);
  const saving = Object.keys(save).length > 0 && { save };
  return { ...route, fetch: { ...route.rewritten(loop), ...saving, paginate } };
}

function linksTo(first: Exchange, second: Exchange): Paging[] {
  const leadsThere = (address: unknown): boolean =>
    typeof address === 'string' && URL.canParse(address, first.url) && new URL(address, first.url).href === second.url;
  const members = membersIn(first).filter(({ value }) => value !== '' && leadsThere(value));
  // With two pages, the link to the last one leads there too.
  const hinted = members.filter(({ keys }) => HINTS_AT_CURSOR.test(keys.join(' ')));
  return [
    ...(leadsThere(nextInHeader(first.responseHeaders.link)) ? [{ next: { header: 'link' } }] : []),
    ...(hinted.length > 0 || members.length > 1 ? hinted : members).map(({ keys }) => ({ next: pathOf(keys) })),
  ];
}

/** Where the first answer has the value that the second request sent. A small number may stand there by chance. */
function cursorsOf(part: Part, first: Exchange, shape: RowsShape): { cursor: Field; cost: number }[] {
  const chance = /^\d{1,6}$/.test(part.value) ? 3 : 0.5;
  const priceOf = (name: string): number => (HINTS_AT_CURSOR.test(name) ? 0 : chance);
  const isValue = ({ value }: Leaf): boolean => value !== null && asText(value) === part.value;
  const inMembers = membersIn(first)
    .filter(isValue)
    .map(({ keys }) => ({ cursor: pathOf(keys), cost: priceOf(keys.join(' ')) }));
  const inHeaders = Object.entries(first.responseHeaders).flatMap(([header, value]) =>
    value === part.value ? { cursor: { header }, cost: priceOf(header) } : [],
  );
  // Keyset paging sends a value of the last row.
  const isCounter = isPageName(part.name) || mayBeOffsetName(part.name);
  const inLastRow = envelopeOf(placesIn(shape, [pageOf(first)]).at(-1)?.json ?? null)
    .filter(isValue)
    .flatMap(({ keys }) =>
      shape.op === 'map'
        ? {
            cursor: shape.path.replace(/\[\*\]$/, '[-1:]') + pathOf(keys).slice(1),
            cost: isCounter ? 4 : priceOf(part.name) + 0.2,
          }
        : [],
    );
  return [...inMembers, ...inHeaders, ...inLastRow];
}

function countersOf(part: Part, before: string | undefined, rows: number): Paging[] {
  if (!/^\d+$/.test(part.value)) return [];
  const second = Number(part.value);
  return (before ? [Number(before)] : [0, 1]).flatMap((start) => {
    const step = second - start;
    return step === 1 || step === rows ? { var: 'page', start, ...(step > 1 && { step }) } : [];
  });
}

/** The rules by which a list's first request could have become its second, likeliest first. */
export function pagingsLike(route: HttpRoute, shape: RowsShape, [first, second]: Exchange[]): HttpRoute[] {
  if (!first || !second) return [];
  const changed = changes(first, second);
  const renewed = changed.flatMap((part): [string, Reader][] => {
    const variable = route.tokens.get(partId(part));
    const reader = variable && readerOfValue(first, bareValue(part));
    return reader ? [[variable, reader]] : [];
  });
  const save = Object.fromEntries(renewed);
  const rows = placesIn(shape, [pageOf(first)]).length;
  const byParts = changed
    .filter((part) => !route.tokens.has(partId(part)))
    .flatMap((part) => {
      const start = partsOf(first).find((old) => partId(old) === partId(part))?.value;
      const cursors = cursorsOf(part, first, shape).map(({ cursor, cost }) => ({
        paginate: { var: 'cursor', cursor, ...(start !== undefined && { start }) },
        cost,
      }));
      const counters = countersOf(part, start, rows).map((paginate) => ({
        paginate,
        cost: mayBeSizeName(part.name) ? 5 : 2,
      }));
      return [...cursors, ...counters].map(({ paginate, cost }) => ({
        route: paged(route, part, paginate, save),
        cost,
      }));
    });
  const byLink = linksTo(first, second).map((link) => paged(route, undefined, link, save));
  return [...byLink, ...cheapest(byParts).map((each) => each.route)];
}

/** What may page a request, by its own values and its answer: an address of the same endpoint, or a 0 or 1. */
export function pagingGuesses(route: HttpRoute, shape: RowsShape, exchange: Exchange): Guess[] {
  const own = new URL(exchange.url);
  const byLink = membersIn(exchange).flatMap(({ keys, value }): Guess[] => {
    if (typeof value !== 'string' || !/^(https?:\/\/|[/?])/.test(value) || !URL.canParse(value, own)) return [];
    const url = new URL(value, own);
    const isNamed = keys.some((key) => isNextName(String(key)));
    const isOwn = url.pathname === own.pathname && url.search !== own.search;
    return isNamed || isOwn ? [{ ...paged(route, undefined, { next: pathOf(keys) }), isNamed }] : [];
  });
  if (nextInHeader(exchange.responseHeaders.link))
    byLink.push({ ...paged(route, undefined, { next: { header: 'link' } }), isNamed: true });
  const rows = placesIn(shape, [pageOf(exchange)]).length;
  const size = Number(partsOf(exchange).find(({ name }) => mayBeSizeName(name))?.value);
  const step = size >= rows ? size : rows;
  const carriesInput = (part: Part): boolean =>
    JSON.stringify(route.rewritten(new Map([[part, part.value]]))).split('{{').length <
    JSON.stringify(route.fetch).split('{{').length;
  const byCounter = partsOf(exchange).flatMap((part): Guess[] => {
    if (part.place === 'header' || !/^[01]$/.test(part.value) || carriesInput(part)) return [];
    const start = Number(part.value);
    const byPage = { ...paged(route, part, { var: 'page', start }), isNamed: isPageName(part.name) };
    const byOffset = { ...paged(route, part, { var: 'page', start, step }), isNamed: mayBeOffsetName(part.name) };
    return byPage.isNamed || step <= 1 ? [byPage] : byOffset.isNamed ? [byOffset] : [byPage, byOffset];
  });
  const all = [...byLink, ...byCounter];
  return [...all.filter(({ isNamed }) => isNamed), ...all.filter(({ isNamed }) => !isNamed)];
}
