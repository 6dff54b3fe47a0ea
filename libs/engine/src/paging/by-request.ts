import { compileUntil, type Field, type Json, type Paging, type Reader } from '#recipes';
import { isAnswered, pageOf } from '../capture/pages.js';
import type { Exchange } from '../net/types.js';
import { jsonOf } from '../page/json-documents.js';
import { envelopeOf, lastName, pathOf, type Leaf } from '../page/json-leaves.js';
import { partId, shapeOf, type Part } from '../request/shape.js';
import { bareValue, clockTemplate, readerOfValue } from '../request/tokens.js';
import type { Trial } from '../probe/prober.js';
import { isSameEndpoint, type HttpRoute } from '../compile/routes/http-routes.js';
import { placesIn } from '../solve/locate.js';
import type { RowsShape } from '../solve/types.js';
import { asText, cheapest } from '../values/text.js';

const CURSOR_NAME = /next|cursor|after|continu|token|bookmark|marker|scroll/i;
const MORE_NAME = /more|next|last|end|done|final|complete/i;
const PAGE_NUMBER_NAME = /(^|[^a-z])(page|p|pg|paged|page_?(no|num\w*|index))['\]]*$/i;
const SIZE_NAME = /(^|[^a-z])(limit|size|count|take|rows|length|per_?page|page_?size)['\]]*$/i;
const OFFSET_NAME = /(^|[^a-z])(offset|skip|start|from)['\]]*$/i;

/** The pages of one list as JSON, in order. */
export interface Series {
  pages: Json[];
  isComplete: boolean;
}

function partsOf(exchange: Exchange): Part[] {
  const parts = shapeOf(exchange)?.parts ?? [];
  return parts.filter((part) => part.name !== 'referer' && !clockTemplate(part, exchange.sentAt));
}

function changes(before: Exchange, after: Exchange): Part[] {
  const earlier = partsOf(before);
  return partsOf(after).filter(
    (part) => !earlier.some((old) => partId(old) === partId(part) && old.value === part.value),
  );
}

/** The requests by which a browser went through one list: the last ones that differ only in what the last two do. */
export function requestsOfList({ exchanges }: Trial, shape: RowsShape): Exchange[] {
  const holdsList = (exchange: Exchange): boolean =>
    exchange.kind === 'data' && isAnswered(exchange) && placesIn(shape, [pageOf(exchange)]).length > 0;
  const last = exchanges.findLast(holdsList);
  const alike = exchanges.filter((exchange) => last && isSameEndpoint(exchange, last) && holdsList(exchange));
  if (alike.length < 2) return alike;
  const paging = new Set(changes(alike.at(-2)!, last!).map(partId));
  const start = alike.findLastIndex((exchange, at) => {
    const changed = at === 0 ? [] : changes(alike[at - 1]!, exchange);
    const isRestart = at > 0 && changes(exchange, alike[at - 1]!).length > changed.length;
    return (
      at === 0 ||
      isRestart ||
      !changed.some(({ place }) => place !== 'header') ||
      changed.some((part) => !paging.has(partId(part)))
    );
  });
  return alike.slice(start);
}

/** A test that is true on every last page seen and on no other. */
export function learnUntil(seen: Series[]): string | undefined {
  const longest = seen.toSorted((a, b) => b.pages.length - a.pages.length)[0];
  if (!longest || longest.pages.length < 2) return undefined;
  const [first, second] = [envelopeOf(longest.pages[0]!), envelopeOf(longest.pages[1]!)];
  const later = ({ keys }: Leaf): Json | undefined => second.find((leaf) => pathOf(leaf.keys) === pathOf(keys))?.value;
  const numbers = first.filter(({ value }) => typeof value === 'number');
  const tests = [
    ...first.flatMap(({ keys, value }) => {
      if (!MORE_NAME.test(lastName(keys))) return [];
      return {
        test: `${pathOf(keys)} == ${typeof value === 'boolean' ? !value : null}`,
        cost: typeof value === 'boolean' ? 0 : 2,
      };
    }),
    ...numbers.flatMap((counter) => {
      const limits =
        later(counter) === (counter.value as number) + 1 ? numbers.filter((limit) => later(limit) === limit.value) : [];
      return limits
        .filter(({ keys }) => /pages|last|count|max/i.test(lastName(keys)))
        .map((limit) => ({ test: `${pathOf(counter.keys)} >= ${pathOf(limit.keys)}`, cost: 1 }));
    }),
  ];
  return cheapest(tests).find(({ test }) => {
    const isLast = compileUntil(test);
    try {
      return seen.every(({ pages, isComplete }) =>
        pages.every((page, at) => isLast(page) === (isComplete && at === pages.length - 1)),
      );
    } catch {
      return false;
    }
  })?.test;
}

function nextLink(first: Exchange, second: Exchange): Paging | undefined {
  const leadsThere = (address: string): boolean =>
    URL.canParse(address, first.url) && new URL(address, first.url).href === second.url;
  if (
    [...(first.responseHeaders.link ?? '').matchAll(/<([^>]+)>[^,]*rel="?next/g)].some(([, address]) =>
      leadsThere(address!),
    )
  ) {
    return { next: { header: 'link' } };
  }
  const link = envelopeOf(jsonOf(pageOf(first)) ?? null).find(
    ({ value }) => typeof value === 'string' && value !== '' && leadsThere(value),
  );
  return link && { next: pathOf(link.keys) };
}

function cursorOf(part: Part, first: Exchange, shape: RowsShape): Field | undefined {
  const isNumber = /^\d{1,6}$/.test(part.value);
  const leaves = envelopeOf(jsonOf(pageOf(first)) ?? null).filter(
    ({ value }) => value !== null && asText(value) === part.value,
  );
  const leaf = leaves.find(({ keys }) => CURSOR_NAME.test(keys.join(' '))) ?? (isNumber ? undefined : leaves[0]);
  if (leaf) return pathOf(leaf.keys);
  const header = Object.entries(first.responseHeaders).find(
    ([name, value]) => value === part.value && CURSOR_NAME.test(name),
  )?.[0];
  if (header) return { header };
  // Keyset paging sends a value of the last row.
  const last = envelopeOf(placesIn(shape, [pageOf(first)]).at(-1)?.json ?? null).find(
    ({ value }) => asText(value) === part.value,
  );
  const isKeyset = last && shape.op === 'map' && !PAGE_NUMBER_NAME.test(part.name) && !OFFSET_NAME.test(part.name);
  return isKeyset ? shape.path.replace(/\[\*\]$/, '[-1:]') + pathOf(last.keys).slice(1) : undefined;
}

function counterOf(part: Part, first: Exchange, rowCount: number): Paging | undefined {
  if (!/^\d+$/.test(part.value)) return undefined;
  const second = Number(part.value);
  const before = partsOf(first).find((old) => partId(old) === partId(part))?.value;
  const start = before ? Number(before) : second === rowCount || second === 1 ? 0 : 1;
  const step = second - start;
  return step === 1 || step === rowCount ? { var: 'page', start, ...(step > 1 && { step }) } : undefined;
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

/** Pages a JSON request as the browser did: from how its second request differs from its first. */
export function pageLikeBrowser(
  route: HttpRoute,
  shape: RowsShape,
  [first, second]: Exchange[],
): HttpRoute | undefined {
  if (!first || !second) return undefined;
  const changed = changes(first, second);
  const renewed = changed.flatMap((part): [string, Reader][] => {
    const variable = route.tokens.get(partId(part));
    const reader = variable && readerOfValue(first, bareValue(part));
    return reader ? [[variable, reader]] : [];
  });
  const save = Object.fromEntries(renewed);
  const link = nextLink(first, second);
  if (link) return paged(route, undefined, link, save);
  for (const part of changed.filter((each) => !route.tokens.has(partId(each)))) {
    const cursor = cursorOf(part, first, shape);
    const start = partsOf(first).find((old) => partId(old) === partId(part))?.value;
    if (cursor) return paged(route, part, { var: 'cursor', cursor, ...(start !== undefined && { start }) }, save);
    const counter = counterOf(part, first, placesIn(shape, [pageOf(first)]).length);
    if (counter) return paged(route, part, counter, save);
  }
  return undefined;
}

/** Paging that a request or its answer names, for when the browser never showed a second page. */
export function pagingGuesses(route: HttpRoute, shape: RowsShape, exchange: Exchange): HttpRoute[] {
  const envelope = envelopeOf(jsonOf(pageOf(exchange)) ?? null);
  const links = envelope.filter(
    ({ keys, value }) => /next/i.test(keys.join(' ')) && typeof value === 'string' && /^(https?:\/\/|[/?])/.test(value),
  );
  const byLink: Paging[] = links.map(({ keys }) => ({ next: pathOf(keys) }));
  if (/rel="?next/.test(exchange.responseHeaders.link ?? '')) byLink.push({ next: { header: 'link' } });
  const rowCount = placesIn(shape, [pageOf(exchange)]).length;
  const size = Number(partsOf(exchange).find(({ name }) => SIZE_NAME.test(name))?.value);
  const byCounter = partsOf(exchange).flatMap((part) => {
    if (part.place === 'header' || !/^[01]$/.test(part.value)) return [];
    if (PAGE_NUMBER_NAME.test(part.name)) return paged(route, part, { var: 'page', start: Number(part.value) });
    const step = size >= rowCount ? size : rowCount;
    return OFFSET_NAME.test(part.name) && step > 1
      ? paged(route, part, { var: 'page', start: Number(part.value), step })
      : [];
  });
  return [...byLink.map((paginate) => paged(route, undefined, paginate)), ...byCounter];
}
