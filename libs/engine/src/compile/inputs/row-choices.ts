import type { Element } from 'domhandler';
import { selectAll, textOf, type Page, type Place, type SelectStep } from '#recipes';
import type { Control } from '../../capture/types.js';
import { lineage } from '../../page/dom.js';
import { ROW_TAGS } from '../../page/tables.js';
import { partId, shapeOfAddress, type Part } from '../../request/shape.js';
import { bestReader } from '../../solve/fields.js';
import { peersOf, selectorOfPeers } from '../../solve/html/peers.js';
import { texts } from '../../solve/narrowing.js';
import { cheapest, unique } from '../../values/text.js';
import { readChoices, type Choices } from './choices.js';
import { linksOf, partReader } from './links.js';

const LEVELS_OF_A_ROW = 7;

/** The nearest element around the link that shows the example too, and of which these pages have several. */
function rowOf(link: Element, example: string, pages: Page[]): Element | undefined {
  const shows = (element: Element): boolean =>
    [element, ...selectAll('*', element)].some((each) => textOf(each) === example);
  const line = lineage(link).slice(0, LEVELS_OF_A_ROW);
  const around = line.filter((each) => !/^(td|th|body|html)$/.test(each.name) && shows(each));
  const repeats = (row: Element): boolean => pages.some((page) => peersOf(row, page).length > 1);
  return around.find((each) => ROW_TAGS.has(each.name)) ?? around.find(repeats);
}

/** The part of an address by which the others differ from it most. */
function identifyingPart(address: string, others: string[]): Part | undefined {
  const theirs = others.filter((other) => URL.canParse(other)).flatMap((other) => shapeOfAddress(other).parts);
  const counted = shapeOfAddress(address).parts.map((part) => {
    const values = theirs.filter((each) => partId(each) === partId(part)).map(({ value }) => value);
    return { part, cost: -unique(values).length };
  });
  const [best] = cheapest(counted);
  return best && -best.cost > Math.max(1, unique(others).length / 2) ? best.part : undefined;
}

/**
 * The rows of a list, if the clicked link opens the one that shows the example and knows it by an id. A search's only
 * hit has no rows beside it, so the `earlier` pages supply them.
 */
export function choicesOfRows({ href }: Control, example: string, page: Page, earlier: Page[]): Choices | undefined {
  const pages = [page, ...earlier];
  const [row] = linksOf(page)
    .filter(({ url }) => url.href === href)
    .flatMap(({ element }) => rowOf(element, example, pages) ?? []);
  if (!row || !href) return undefined;
  const place: Place = { page, nodes: [row] };
  const places = pages.flatMap((each) => peersOf(row, each).map((peer): Place => ({ page: each, nodes: [peer] })));
  const label = bestReader('label', [{ place, value: example }], places)?.reader;
  const link = bestReader('link', [{ place, value: href }], places)?.reader;
  const part = link && identifyingPart(href, texts(link, places));
  const path = shapeOfAddress(href).parts.flatMap((each) => (each.place === 'path' ? each.value : []));
  if (!label || !part || part.value.includes(example) || `/${path.join('/')}/`.includes(`/${example}/`))
    return undefined;

  const step: SelectStep = {
    op: 'select',
    rows: selectorOfPeers(row, pages).css,
    fields: { label, value: { ...link, transforms: partReader(part).transforms } },
    where: [{ field: 'value', is: 'filled' }],
  };
  if (readChoices(step, page)[example] !== part.value) return undefined;
  const values = Object.fromEntries(pages.toReversed().flatMap((each) => Object.entries(readChoices(step, each))));
  return { values, sent: part.value, parameter: part.name, step, isOfLinks: true };
}
