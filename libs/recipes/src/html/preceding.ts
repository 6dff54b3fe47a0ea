import type { Document, Element } from 'domhandler';
import { memoize, memoizeWeakly } from '../memoize.js';
import { visitElements } from './elements.js';
import { selectAll } from './select.js';

const indexOf = memoizeWeakly((document: Document) => {
  const positions = new Map<Element, number>();
  visitElements(document, (element) => positions.set(element, positions.size));
  return { positions, matchesOf: memoize((css) => selectAll(css, document), 500) };
});

/** The last match that starts before the element does, so its ancestors count. */
export function precedingMatch(css: string, element: Element, document: Document): Element | undefined {
  const { positions, matchesOf } = indexOf(document);
  const matches = matchesOf(css);
  const position = positions.get(element) ?? 0;
  let low = 0;
  let high = matches.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((positions.get(matches[middle] as Element) ?? 0) < position) low = middle + 1;
    else high = middle;
  }
  return matches[low - 1];
}
