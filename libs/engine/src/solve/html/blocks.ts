import type { Element } from 'domhandler';
import { selectAll, textOf, type Page, type Place } from '#recipes';
import { childrenOf, contains, lineage, siblingBefore } from '../../page/dom.js';
import { isStableName, tagOf } from '../../page/selectors.js';
import type { RowsShape } from '../../probe/types.js';
import { classesOf } from '../../values/kinds.js';
import { groupedBy, unique } from '../../values/text.js';

/** A part of a page that holds some of its rows, and that a selector tells from the parts that hold the others. */
export interface Block {
  css: string;
  /** By its markup, and not just by its title. */
  isSetApart: boolean;
}

/** What is not the list stands before or after it, so the sections in the middle of many are not looked at. */
const BLOCKS_AT_EACH_END = 3;
const LONGEST_TITLE = 80;

function namesOf(element: Element): string[] {
  const { id = '' } = element.attribs;
  const names = [
    ...(isStableName(id) ? [`#${id}`] : []),
    ...classesOf(element)
      .filter(isStableName)
      .map((name) => `.${name}`),
  ];
  return [...names, ''].map((name) => tagOf(element) + name);
}

function titlesOf(element: Element, rows: Element[]): string[] {
  const titleOf = (title: Element | undefined): string[] => {
    const text = title ? textOf(title) : '';
    const isTitle =
      /^[^"\\{}]+$/.test(text) && text.length <= LONGEST_TITLE && !rows.some((row) => contains(title!, row));
    return isTitle ? [`${tagOf(title!)}:contains("${text}")`] : [];
  };
  return [
    ...titleOf(childrenOf(element)[0]).map((title) => `${tagOf(element)}:has(> ${title})`),
    ...titleOf(siblingBefore(element)).map((title) => `${title} + ${tagOf(element)}`),
  ];
}

/** The parts into which these rows of one page fall, right below the element that holds them all. */
export function blocksOf(places: Place[], page: Page): Block[] {
  const rows = places.map(({ nodes }) => nodes![0]!);
  if (unique(rows, ({ parent }) => parent).length < 2) return [];
  const lines = rows.map((row) => lineage(row).slice(1).reverse());
  const depth = lines[0]!.findIndex((element, at) => lines.some((line) => line[at] !== element));
  const level = depth < 0 ? lines[0]!.length : depth;
  const parts = groupedBy(lines, (line) => line[level]).filter(([line]) => line!.length > level);
  return unique([...parts.slice(0, BLOCKS_AT_EACH_END), ...parts.slice(-BLOCKS_AT_EACH_END)]).flatMap((part) => {
    const own = part[0]!.slice(level).filter((element, at) => part.every((line) => line[level + at] === element));
    const isTelling = (css: string): boolean => {
      const matches = new Set(selectAll(css, page.html));
      return (
        own.some((each) => matches.has(each)) &&
        lines.filter((line) => line.some((each) => matches.has(each))).length === part.length
      );
    };
    const name = own.flatMap(namesOf).find(isTelling);
    const css = name ?? own.flatMap((element) => titlesOf(element, rows)).find(isTelling);
    return css ? { css, isSetApart: name !== undefined } : [];
  });
}

/** Tells the places of a page that lie in such a block. */
export function withinBlock(css: string, page: Page): (place: Place) => boolean {
  const blocks = new Set(selectAll(css, page.html));
  return ({ nodes }) =>
    lineage(nodes![0]!)
      .slice(1)
      .some((each) => blocks.has(each));
}

export function outsideBlocks<T extends RowsShape>(shape: T, blocks: string[]): T {
  if (shape.op !== 'select' || blocks.length === 0) return shape;
  const rows = shape.rows!.includes(',') ? `:is(${shape.rows})` : shape.rows!;
  return { ...shape, rows: rows + blocks.map((css) => `:not(${css} *)`).join('') };
}
