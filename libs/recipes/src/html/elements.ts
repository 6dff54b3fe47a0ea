import type { Document, Element } from 'domhandler';
import { spend } from '../effort.js';
import { memoizeWeakly } from '../memoize.js';
import { isAmong } from './names.js';
import { isElement } from './nodes.js';

/** A call's checks and its reader each search the whole page, and the compiler does so thousands of times. */
const indexOf = memoizeWeakly((top: Element): { all: Element[]; byNames: Map<string, Element[]> } => {
  const all: Element[] = [];
  visitElements(top, (element) => all.push(element));
  return { all, byNames: new Map() };
});

/** A page's elements with one of these tags, or else all, in document order. The list must not be changed. */
export function elementsBelow(top: Element, names?: string[]): readonly Element[] {
  const { all, byNames } = indexOf(top);
  if (!names) return all;
  const key = names.join();
  let named = byNames.get(key);
  if (!named) byNames.set(key, (named = all.filter(({ name }) => isAmong(names, name))));
  return named;
}

/** Descendants in document order. A template's content is no element, so it is passed over. */
export function visitElements(root: Document | Element, visit: (element: Element) => void): void {
  spend(root.children.length);
  for (const child of root.children) {
    if (!isElement(child)) continue;
    visit(child);
    visitElements(child, visit);
  }
}
