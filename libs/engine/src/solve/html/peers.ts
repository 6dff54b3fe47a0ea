import type { Element } from 'domhandler';
import { selectAll, tableCells, type Page } from '#recipes';
import { cheapest, unique } from '../../values/text.js';
import { childrenOf, classesOf, lineage, parentOf } from '../../page/dom.js';
import { descriptions, isStableName, tagOf, type Purpose, type Selector } from '../../page/selectors.js';

/** Rows of these kinds often take their class from their state, so it does not set them apart. */
const LIST_ITEMS = new Set(['tr', 'li', 'dt', 'option']);
const SELECTORS_TRIED = 80;

function stableClasses(element: Element): string[] {
  return classesOf(element).filter(isStableName);
}

function looksAlike(a: Element, b: Element): boolean {
  if (a.name !== b.name) return false;
  if (a.name === 'body' || a.name === 'html' || a.name === 'tr') return true;
  const [ours, theirs] = [classesOf(a), classesOf(b)];
  const [id, otherId] = [a.attribs.id ?? '', b.attribs.id ?? ''];
  if (id !== otherId && isStableName(id) && isStableName(otherId) && ours.length === 0) return false;
  if (ours.some((name) => theirs.includes(name))) return true;
  return stableClasses(a).length === 0 && stableClasses(b).length === 0;
}

function headersOf(row: Element): string {
  return tableCells(row)
    .map(({ header }) => header)
    .join('|');
}

function isDataRow(row: Element): boolean {
  const cells = childrenOf(row);
  return cells.some(({ name }) => name === 'td') && !(cells.length === 1 && Number(cells[0]!.attribs.colspan) > 1);
}

/** The elements of a page that play the part that `model` plays in its own. `inner` is something that a row must hold. */
export function peersOf(model: Element, page: Page, inner?: Element): Element[] {
  const above = lineage(model).slice(1);
  const verdicts = new Map<Element, boolean>();
  const isSamePlace = (parent: Element): boolean => {
    if (!verdicts.has(parent)) {
      const line = lineage(parent);
      verdicts.set(parent, line.length === above.length && line.every((at, level) => looksAlike(at, above[level]!)));
    }
    return verdicts.get(parent)!;
  };
  const path = inner ? lineage(inner).slice(0, lineage(inner).indexOf(model)).reverse() : [];
  const holdsPath = (row: Element): boolean =>
    path.length === 0 || selectAll(`:scope > ${path.slice(0, 2).map(tagOf).join(' > ')}`, row).length > 0;
  return selectAll(tagOf(model), page.html).filter((other) => {
    const parent = parentOf(other);
    if (!parent || !isSamePlace(parent)) return false;
    if (model.name === 'tr') return isDataRow(other) === isDataRow(model) && headersOf(other) === headersOf(model);
    return (LIST_ITEMS.has(model.name) || looksAlike(model, other)) && holdsPath(other);
  });
}

function rowSelectors(model: Element, inner: Element | undefined, purpose: Purpose): Selector[] {
  const own = descriptions(model, purpose)
    .filter(({ css }) => !css.startsWith('#') && !css.includes('[href'))
    .slice(0, 4);
  const tag = tagOf(model);
  const tests = [tag, ...own.map(({ css }) => css).slice(0, 1)].flatMap((css) => {
    if (tag === 'tr') return [`${css}:has(> td)`, `${css}:has(> td:not([colspan]))`];
    const marks = inner && inner !== model ? descriptions(inner, purpose).slice(0, 2) : [];
    return marks.map((mark) => `${css}:has(${mark.css})`);
  });
  // Inside a known list an item's bare tag is safest, as its classes may depend on its data. A bare div may be anything.
  const inList = [
    { css: tag, cost: tag === 'div' ? 1.2 : 0.2 },
    ...own,
    ...unique(tests).map((css) => ({ css, cost: 1.5 })),
  ];
  const found = own.map(({ css, cost }) => ({ css, cost: cost + 2.5 }));
  const line = lineage(model).slice(1, -2);
  for (const [level, ancestor] of line.slice(0, 8).entries()) {
    const between = line.slice(0, level).reverse();
    const routes = unique([between.map(tagOf), between.map((step) => descriptions(step, purpose)[0]!.css)], String);
    for (const context of descriptions(ancestor, purpose).slice(0, 3)) {
      for (const [rank, route] of routes.entries()) {
        for (const row of inList) {
          const cost = context.cost + row.cost + level * 0.25 + rank * 0.3;
          found.push({ css: [context.css, ...route, row.css].join(' > '), cost });
        }
      }
    }
  }
  return cheapest(
    unique(found, ({ css }) => css),
    SELECTORS_TRIED * 3,
  );
}

/** The plainest selector that matches the model's peers, and nothing else, on all of these pages. */
export function selectorOfPeers(model: Element, pages: Page[], inner?: Element, purpose: Purpose = {}): Selector {
  const expected = pages.map((page) => new Set(peersOf(model, page, inner)));
  let best = { css: tagOf(model), cost: Infinity };
  for (const { css, cost } of rowSelectors(model, inner, purpose)) {
    if (cost >= best.cost) break;
    let total = cost;
    for (const [index, page] of pages.entries()) {
      const matches = selectAll(css, page.html);
      const right = matches.filter((match) => expected[index]!.has(match)).length;
      const mistakes = matches.length + expected[index]!.size - 2 * right;
      if (mistakes > 0) total += 10 + Math.min(mistakes, 20) / 2;
      if (total >= best.cost) break;
    }
    if (total < best.cost) best = { css, cost: total };
  }
  return best;
}
