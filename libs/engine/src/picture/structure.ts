import type { Element } from 'domhandler';
import { selectAll, type Page } from '#recipes';
import { childrenOf, lineage } from '../page/dom.js';
import { rowGroupsOn } from '../page/listings.js';
import { isTitle, namesOf } from '../page/names.js';
import { kindOf } from '../values/kinds.js';
import { groupBy, unique } from '../values/text.js';
import type { Box } from './types.js';

/** Holds the numbers of an element's boxes. */
export const BOX_ATTRIBUTE = 'data-tooldrop-boxes';

/** How far above a value its name may be: a cell holds a link that holds the text. */
const LEVELS_TO_NAME = 4;

interface Member {
  box: number;
  row: number;
  /** The way from its row to it, which is the same for a column. */
  way: string;
}

function boxesOf(element: Element): number[] {
  return element.attribs[BOX_ATTRIBUTE]?.trim().split(' ').map(Number) ?? [];
}

/** A cell is known by its place alone, since its classes tell a state as often as a meaning. */
function stepTo(element: Element, siblings: Element[]): string {
  const kindOfStep = (each: Element): string => (/^t[dh]$/.test(each.name) ? 'cell' : kindOf(each));
  const kind = kindOfStep(element);
  return `${kind}:${siblings.filter((each) => kindOfStep(each) === kind).indexOf(element)}`;
}

function membersOf(roots: Element[], row: number): Member[] {
  const below = (element: Element, way: string): Member[] => {
    const children = childrenOf(element);
    return [
      ...boxesOf(element).map((box, at) => ({ box, row, way: `${way}#${at}` })),
      ...children.flatMap((child) => below(child, `${way}>${stepTo(child, children)}`)),
    ];
  };
  return roots.flatMap((root) => {
    if (root.name !== 'tr') return below(root, roots.length > 1 ? stepTo(root, roots) : '');
    // A cell's only text is its column's, whether or not a link or a badge holds it.
    return childrenOf(root).flatMap((cell, at) => {
      const members = below(cell, `${roots.indexOf(root)}/${at}`);
      return members.map((each) => (members.length === 1 ? { ...each, way: `${roots.indexOf(root)}/${at}` } : each));
    });
  });
}

/** Lists nest. A value belongs to the longest of those whose rows have several columns in common. */
function rankedLists(page: Page): Member[][] {
  const lists = rowGroupsOn(page).map((rows) => {
    const members = rows.flatMap(membersOf);
    const count = unique(members.map(({ row }) => row)).length;
    const columns = [...groupBy(members, ({ way }) => way).values()];
    const hasColumns = columns.filter(({ length }) => length > count / 2).length > 1;
    return { members, count, isTable: Number(hasColumns && count > 1) };
  });
  return lists.sort((a, b) => b.isTable - a.isTable || b.count - a.count).map(({ members }) => members);
}

function labelOf(element: Element): string | undefined {
  const names = lineage(element)
    .slice(0, LEVELS_TO_NAME)
    .map((each) => namesOf(each));
  return (names.flat().find(isTitle) ?? names[0]!.find(({ source }) => source !== 'wrapper'))?.text;
}

/** The boxes with what the markup tells of them. `page` is the snapshot in which their elements are marked. */
export function withStructure(boxes: Box[], page: Page, isWanted: (box: Box) => boolean): Box[] {
  const wanted = new Map(boxes.flatMap((box, at): [number, Box][] => (isWanted(box) ? [[at, { ...box }]] : [])));
  for (const element of selectAll(`[${BOX_ATTRIBUTE}]`, page.html)) {
    for (const box of boxesOf(element).flatMap((at) => wanted.get(at) ?? [])) box.label = labelOf(element);
  }
  for (const [list, members] of rankedLists(page).entries()) {
    // One that holds a better list, or lies in one, is a part of the layout.
    if (members.some(({ box }) => wanted.get(box)?.cell)) continue;
    const columns = new Map(unique(members.map(({ way }) => way)).map((way, column) => [way, column]));
    for (const { box, row, way } of members) {
      const member = wanted.get(box);
      if (member) member.cell = { list, row, column: columns.get(way)! };
    }
  }
  return [...wanted.values()];
}
