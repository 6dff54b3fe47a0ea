import { isTag, type Element } from 'domhandler';
import { lineage, memoizeWeakly, parentOf, selectAll, tableCells, type Page, type Place } from '#recipes';

export { lineage, parentOf };

const NOT_SHOWN = new Set(['script', 'style', 'template', 'svg', 'noscript', 'head', 'select', 'datalist', 'textarea']);

export function childrenOf(element: Element): Element[] {
  return element.children.filter(isTag);
}

export function contains(outer: Element, inner: Element): boolean {
  for (let at: Element | undefined = inner; at; at = parentOf(at)) if (at === outer) return true;
  return false;
}

export function siblingBefore(element: Element): Element | undefined {
  let at = element.prev;
  while (at && !isTag(at)) at = at.prev;
  return at ?? undefined;
}

export function siblingAfter(element: Element): Element | undefined {
  let at = element.next;
  while (at && !isTag(at)) at = at.next;
  return at ?? undefined;
}

/** The roots and what lies in them, in document order, without what a reader never sees as text. */
export function shownElements(roots: Element[]): Element[] {
  const found: Element[] = [];
  const waiting = roots.toReversed();
  for (let element = waiting.pop(); element; element = waiting.pop()) {
    if (NOT_SHOWN.has(element.name)) continue;
    found.push(element);
    for (const child of childrenOf(element).reverse()) waiting.push(child);
  }
  return found;
}

export function bodyOf(page: Page): Element[] {
  return selectAll('body', page.html);
}

/** What belongs to a place. A table row also owns the cells that reach down into it. */
export function rootsOf({ page, nodes }: Place): Element[] {
  if (!nodes) return bodyOf(page);
  const [row] = nodes;
  if (row?.name !== 'tr') return nodes;
  const spanning = tableCells(row).flatMap(({ cell }) => (cell.parent === row ? [] : cell));
  return [...nodes, ...new Set(spanning)];
}

/** Looked for once, since that reads the whole page. */
const baseOf = memoizeWeakly((page: Page): string => {
  const base = /<base\s/i.test(page.text) ? selectAll('base[href]', page.html)[0]?.attribs.href : undefined;
  return base && URL.canParse(base, page.url) ? new URL(base, page.url).href : page.url;
});

/** The address that a link leads to, if it is one on the web. */
export function addressOf(link: Element, page: Page): URL | undefined {
  const href = link.attribs.href?.trim();
  if (!href || href === '#' || !URL.canParse(href, page.url)) return undefined;
  const url = new URL(href, baseOf(page));
  return /^https?:$/.test(url.protocol) ? url : undefined;
}
