import type { Element } from 'domhandler';
import { memoizeWeakly, textOf, type Page } from '#recipes';
import { kindOf } from '../values/kinds.js';
import { groupedBy } from '../values/text.js';
import { bodyOf, childrenOf, shownElements } from './dom.js';

/** Siblings that repeat. A row is one element, or a run of them from one opener to the next. */
export interface Table {
  rows: Element[][];
  isRun: boolean;
}

/** These are rows even where there is only one. */
export const ROW_TAGS = new Set(['tr', 'li', 'article']);
const NEVER_OPENS = new Set(['td', 'th', 'br', 'script', 'style', 'option']);
const KINDS_OF_OPENERS = 8;

function runsFrom(openers: Element[], children: Element[]): Element[][] {
  const opens = new Set(openers);
  const runs: Element[][] = [];
  for (const child of children) {
    if (opens.has(child)) runs.push([child]);
    else runs.at(-1)?.push(child);
  }
  return runs;
}

/** Every way in which an element's children repeat: by tag, by kind, and as runs. */
export const tablesIn = memoizeWeakly((parent: Element): Table[] => {
  const children = childrenOf(parent);
  const byTag = groupedBy(children, ({ name }) => name);
  const byKind = byTag.flatMap((group) => {
    const kinds = groupedBy(group, kindOf);
    return kinds.length > 1 ? kinds : [];
  });
  const groups = [...byTag, ...byKind];
  const singles = groups.filter((group) => group.length > 1 || (ROW_TAGS.has(group[0]!.name) && byTag.includes(group)));
  const runs = groups
    .filter((group) => !NEVER_OPENS.has(group[0]!.name) && group.length < children.length)
    .sort((a, b) => b.length - a.length)
    .slice(0, KINDS_OF_OPENERS)
    .map((openers) => runsFrom(openers, children))
    .filter((rows) => rows.filter((row) => row.length > 1).length * 2 > rows.length);
  return [
    ...singles.map((group) => ({ rows: group.map((row) => [row]), isRun: false })),
    ...runs.map((rows) => ({ rows, isRun: true })),
  ];
});

/** The tables of a page that have any text, outer ones first. No sample is needed to find them. */
export function tablesOn(page: Page): Table[] {
  return shownElements(bodyOf(page)).flatMap((parent) =>
    tablesIn(parent).filter(({ rows }) => rows.some((row) => textOf(row) !== '')),
  );
}
