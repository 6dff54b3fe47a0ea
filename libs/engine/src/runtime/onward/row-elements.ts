import type { Element } from 'domhandler';
import type { Place } from '#recipes';
import { kindOf } from '../../values/kinds.js';

/** Each element's kind, and which of that kind it is in the run. */
function slotsOf(run: Element[]): string[] {
  const counts = new Map<string, number>();
  return run.map(kindOf).map((kind) => `${kind} ${counts.set(kind, (counts.get(kind) ?? 0) + 1).get(kind)}`);
}

/**
 * The elements that make up a page's rows. No next row ends the last run of siblings, so it takes in whatever follows
 * the list, such as a pager. What it has beyond all the other rows is left out.
 */
export function elementsOfRows(rows: Place[]): Element[] {
  const last = rows.length > 1 && rows.at(-1)!.isRun ? rows.at(-1)!.nodes! : undefined;
  const others = last ? rows.slice(0, -1) : rows;
  // `flatMap` is slow with so many short lists.
  const all: Element[] = [];
  for (const { nodes = [] } of others) for (const node of nodes) all.push(node);
  if (!last) return all;
  const usual = new Set(others.flatMap(({ nodes }) => slotsOf(nodes!)));
  const slots = slotsOf(last);
  return all.concat(last.filter((_, at) => at === 0 || usual.has(slots[at]!)));
}
