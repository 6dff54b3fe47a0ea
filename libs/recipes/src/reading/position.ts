import type { Element } from 'domhandler';
import { isElement } from '../html/nodes.js';
import { parentOf } from '../html/select.js';
import { tableCells } from '../html/table.js';
import { parsePath } from '../json/path-syntax.js';
import { compileAccessor } from '../json/path.js';
import type { Reader } from '../types.js';
import { compileLocator, type Match } from './locate.js';
import type { Place } from './page.js';

const LEVELS_COUNTED = 2;
/** Tags that say nothing of what they hold, and nothing else. */
const BARE_SELECTOR = /^(:scope|div|span|td|p|li|dd|b|i|em|strong|small|[\s>])+$/;

/** Whether another value would take this one's place if the site put it first. */
export function isPositional({ column, label, css, path, named, before, nth, transforms, all }: Reader): boolean {
  if (all) return false;
  if (nth !== undefined) return true;
  if (path !== undefined) return /^\$\[\d+\]/.test(path);
  if (column !== undefined) return typeof column === 'number';
  if (css === undefined || label !== undefined || named !== undefined || before !== undefined) return false;
  return css.includes(':nth-') || (BARE_SELECTOR.test(css) && transforms?.[0]?.op !== 'pattern');
}

/** The items of a row that is a list, a table row's cells, or the like-named siblings of an element and of its parent. */
export function compileNeighbourCount(reader: Reader): (place: Place) => number | undefined {
  if (reader.path !== undefined) {
    const access = compileAccessor(parsePath(reader.path).slice(0, 1));
    return ({ json }) => (Array.isArray(json) && access(json) !== undefined ? json.length : undefined);
  }
  const locate = compileLocator({ ...reader, nth: undefined });
  if (reader.nth !== undefined) return (place) => locate(place).length || undefined;
  return (place) => {
    const match = firstElementOf(locate(place));
    const row = place.nodes?.[0];
    if (!match) return undefined;
    if (row && reader.column !== undefined) return tableCells(row).length;
    let count = 0;
    let element: Element | undefined = match;
    for (let level = 0; element && level < LEVELS_COUNTED && !place.nodes?.includes(element); level++) {
      const { name } = element;
      element = parentOf(element);
      count += element ? countNamed(name, element) : 0;
    }
    return count || undefined;
  };
}

function firstElementOf(matches: Match[]): Element | undefined {
  for (const match of matches) {
    const element = Array.isArray(match) ? match.find(isElement) : match;
    if (element) return element;
  }
  return undefined;
}

function countNamed(name: string, { children }: Element): number {
  let count = 0;
  for (const child of children) if (isElement(child) && child.name === name) count++;
  return count;
}
