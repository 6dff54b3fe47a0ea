import type { Element } from 'domhandler';
import { selectAll, textOf, type Page, type Place, type Reader, type SelectStep } from '#recipes';
import type { Control } from '../../capture/types.js';
import { contains, lineage } from '../../page/dom.js';
import { ROW_TAGS } from '../../page/tables.js';
import { partId, shapeOfAddress, type Part } from '../../request/shape.js';
import { bestReader } from '../../solve/fields.js';
import { peersOf, selectorOfPeers } from '../../solve/html/peers.js';
import { texts } from '../../solve/narrowing.js';
import { cheapest, unique } from '../../values/text.js';
import { readChoices, type Choices } from './choices.js';
import { linksOf, partReader } from './links.js';

const LEVELS_OF_A_ROW = 7;

/** The rows that are like one with a link, and how to read theirs. */
interface LinkedRows {
  places: Place[];
  link: Reader;
  /** Reads one part of each row's address. */
  partOf(part: Part): Reader;
  /** Gives each row's label with its value. */
  choicesBy(label: Reader, value: Reader): SelectStep;
}

/** The row is on the first of the pages. */
export function linkedRows(row: Element, href: string, pages: Page[]): LinkedRows | undefined {
  const places = pages.flatMap((page) => peersOf(row, page).map((peer): Place => ({ page, nodes: [peer] })));
  const readerOf = (value: string): Reader | undefined =>
    bestReader('link', [{ place: { page: pages[0]!, nodes: [row] }, value }], places)?.reader;
  // As it is written, an address may have signs that the browser then encodes.
  const written = linksOf(pages[0]!).find(({ url, element }) => url.href === href && contains(row, element));
  const whole = readerOf(href);
  const raw = !whole && written && readerOf(written.element.attribs.href!);
  const link: Reader | undefined = raw && raw.attribute === 'href' ? { ...raw, transforms: [{ op: 'url' }] } : whole;
  if (!link) return undefined;
  const rows = selectorOfPeers(row, pages).css;
  const partOf = (part: Part): Reader => ({ ...link, transforms: partReader(part).transforms });
  const choicesBy = (label: Reader, value: Reader): SelectStep => ({
    op: 'select',
    rows,
    fields: { label, value },
    where: [{ field: 'value', is: 'filled' }],
  });
  return { places, link, partOf, choicesBy };
}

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
export function identifyingPart(address: string, others: string[]): Part | undefined {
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
  const rows = row && href && linkedRows(row, href, pages);
  if (!rows) return undefined;
  const label = bestReader('label', [{ place: { page, nodes: [row] }, value: example }], rows.places)?.reader;
  const part = identifyingPart(href, texts(rows.link, rows.places));
  const path = shapeOfAddress(href).parts.flatMap((each) => (each.place === 'path' ? each.value : []));
  if (!label || !part || part.value.includes(example) || `/${path.join('/')}/`.includes(`/${example}/`))
    return undefined;

  const step = rows.choicesBy(label, rows.partOf(part));
  if (readChoices(step, page)[example] !== part.value) return undefined;
  const values = Object.fromEntries(pages.toReversed().flatMap((each) => Object.entries(readChoices(step, each))));
  return { values, sent: part.value, parameter: part.name, step, isOfLinks: true };
}
