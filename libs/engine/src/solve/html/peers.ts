import type { Element } from 'domhandler';
import { selectAll, tableCells, type Page } from '#recipes';
import { childrenOf, lineage, parentOf, siblingAfter, siblingBefore } from '../../page/dom.js';
import { descriptions, isIdentifier, isStableName, tagOf, type Purpose, type Selector } from '../../page/selectors.js';
import { classesOf } from '../../values/kinds.js';
import { cheapest, unique } from '../../values/text.js';

/** Rows of these kinds often take their class from their state, so it does not set them apart. */
const LIST_ITEMS = new Set(['tr', 'li', 'dt', 'option']);
const SELECTORS_TRIED = 120;
const MOST_REFINEMENTS = 4;
const MOST_ALTERNATIVES = 5;
const ROWS_COMPARED = 200;

/** The elements of a page that a selector must match. */
export interface Wanted {
  page: Page;
  rows: Element[];
}

function looksAlike(a: Element, b: Element): boolean {
  if (a.name !== b.name) return false;
  if (a.name === 'body' || a.name === 'html' || a.name === 'tr') return true;
  const [ours, theirs] = [classesOf(a), classesOf(b)];
  const [id, otherId] = [a.attribs.id ?? '', b.attribs.id ?? ''];
  if (id !== otherId && isStableName(id) && isStableName(otherId) && ours.length === 0) return false;
  if (ours.some((name) => theirs.includes(name))) return true;
  return !ours.some(isStableName) && !theirs.some(isStableName);
}

export function headersOf(row: Element): string {
  return tableCells(row)
    .map(({ header }) => header)
    .join('|');
}

/** The elements with the model's tag that stand in a place like its own, in whichever section. */
export function placedLike(model: Element, page: Page): Element[] {
  const above = lineage(model).slice(1);
  const verdicts = new Map<Element, boolean>();
  const isSamePlace = (parent: Element): boolean => {
    if (!verdicts.has(parent)) {
      const line = lineage(parent);
      verdicts.set(parent, line.length === above.length && line.every((at, level) => looksAlike(at, above[level]!)));
    }
    return verdicts.get(parent)!;
  };
  return selectAll(tagOf(model), page.html).filter((other) => parentOf(other) && isSamePlace(parentOf(other)!));
}

/** The elements of a page that play the part that `model` plays in its own, by their look alone. */
export function peersOf(model: Element, page: Page): Element[] {
  return placedLike(model, page).filter((other) => LIST_ITEMS.has(model.name) || looksAlike(model, other));
}

function rowSelectors(model: Element, purpose: Purpose): Selector[] {
  const own = descriptions(model, purpose)
    .filter(({ css }) => !css.startsWith('#') && !css.includes('[href'))
    .slice(0, 4);
  const tag = tagOf(model);
  // Inside a known list an item's bare tag is safest, as its classes may depend on its data. A bare div may be anything.
  const inList = [{ css: tag, cost: tag === 'div' ? 1.2 : 0.2 }, ...own];
  const found = own.map(({ css, cost }) => ({ css, cost: cost + 2.5 }));
  const line = lineage(model).slice(1, -1);
  for (const [level, ancestor] of line.slice(0, 10).entries()) {
    const between = line.slice(0, level).reverse();
    const routes = unique([between.map(tagOf), between.map((step) => descriptions(step, purpose)[0]!.css)], String);
    const contexts = descriptions(ancestor, purpose).slice(0, ancestor.name === 'body' ? 0 : 3);
    for (const context of ancestor.name === 'body' ? [{ css: 'body', cost: 3 }] : contexts) {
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
    SELECTORS_TRIED,
  );
}

/** Simple selectors that the element matches, those least likely to be chance first. */
function marksOf(element: Element): string[] {
  const named = (of: Element): string[] =>
    classesOf(of)
      .filter(isIdentifier)
      .map((name) => `.${name}`);
  const children = childrenOf(element).slice(0, 30);

  return [
    ...named(element),
    ...children.map((child) => `:has(> ${tagOf(child)})`),
    ...(children.some(({ attribs }) => 'colspan' in attribs) ? [':has(> [colspan])'] : []),
    ...children.flatMap((child) => named(child).map((css) => `:has(> ${css})`)),
    ...(children.length > 1 ? [':has(> :nth-child(2))'] : []),
    ...selectAll('*', element)
      .slice(0, 60)
      .flatMap((inner) => [...named(inner).slice(0, 2), tagOf(inner)].map((css) => `:has(${css})`)),
    ...(!siblingBefore(element) ? [':first-child'] : []),
    ...(!siblingAfter(element) ? [':last-child'] : []),
  ];
}

/** Adds the fewest tests that keep the rows and drop the others. What only the others have is safer than what all rows seen have. */
function refined(
  css: string,
  rows: Element[],
  others: Element[],
  pages: Page[],
): { css: string; tests: number; left: number } {
  let [left, tests] = [others, 0];
  const ofRows = new Set(rows.slice(0, ROWS_COMPARED).flatMap(marksOf));
  const shared = marksOf(rows[0]!).filter((mark) => !/-child$/.test(mark));
  for (; left.length > 0 && tests < MOST_REFINEMENTS; tests++) {
    const marks = left.slice(0, ROWS_COMPARED).map((other) => new Set(marksOf(other)));
    const options = [
      ...unique(marks.flatMap((each) => [...each]))
        .filter((mark) => !ofRows.has(mark))
        .map((mark) => ({ test: `:not(${mark})`, cost: -marks.filter((each) => each.has(mark)).length })),
      ...shared.map((mark) => ({ test: mark, cost: -marks.filter((each) => !each.has(mark)).length })),
    ];
    const matching = ({ test }: { test: string }): Set<Element> =>
      new Set(pages.flatMap((page) => selectAll(css + test, page.html)));
    const best = cheapest(options, 12).find((option) => {
      const matches = option.cost < 0 ? matching(option) : undefined;
      return matches && rows.every((row) => matches.has(row));
    });
    if (!best) break;
    const matches = matching(best);
    [css, left] = [css + best.test, left.filter((other) => matches.has(other))];
  }
  return { css, tests, left: left.length };
}

/** The plainest selector for the wanted elements of all these pages. Where none matches just those, it matches others too. */
export function selectorOf(model: Element, wanted: Wanted[], purpose: Purpose = {}, depth = 1): string {
  const rows = new Set(wanted.flatMap((each) => each.rows));
  const pages = wanted.map(({ page }) => page);
  const tried = [];
  for (const { css, cost } of rowSelectors(model, purpose)) {
    const matches = pages.flatMap((page) => selectAll(css, page.html));
    const [found, others] = [matches.filter((each) => rows.has(each)), matches.filter((each) => !rows.has(each))];
    if (found.length === rows.size && others.length === 0) return css;
    tried.push({ css, cost, found, others });
    // Others in the rows' own lists cannot be left out by a longer way to those.
    const lists = new Set(found.map(({ parent }) => parent));
    if (found.length === rows.size && others.every(({ parent }) => lists.has(parent)) && tried.length > 12) break;
  }
  const most = Math.max(...tried.map(({ found }) => found.length));
  if (most === 0) return tagOf(model);
  const fullest = tried.filter(({ found }) => found.length === most).sort((a, b) => a.others.length - b.others.length);
  const [best] = cheapest(
    fullest.slice(0, 3).map(({ css, cost, found, others }) => {
      const { tests, left, css: narrower } = refined(css, found, others, pages);
      return { css: narrower, found, cost: cost + tests + 100 * left };
    }),
  );
  const found = new Set(best!.found);
  const missed = [...rows].find((row) => !found.has(row));
  if (!missed || depth >= MOST_ALTERNATIVES) return best!.css;
  const rest = wanted.map(({ page, rows: all }) => ({ page, rows: all.filter((row) => !found.has(row)) }));
  return `${best!.css}, ${selectorOf(missed, rest, purpose, depth + 1)}`;
}

/** A selector for the model's peers on these pages. */
export function selectorOfPeers(model: Element, pages: Page[]): Pick<Selector, 'css'> {
  return {
    css: selectorOf(
      model,
      pages.map((page) => ({ page, rows: peersOf(model, page) })),
    ),
  };
}
