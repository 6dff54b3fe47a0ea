import { type AnyNode, type Element, isTag } from 'domhandler';
import { withBoundedEffort } from '../effort.js';
import { compileLabel } from '../html/label.js';
import { precedingMatch } from '../html/preceding.js';
import { compileCss } from '../html/select.js';
import { compileColumn } from '../html/table.js';
import { textOf } from '../html/text.js';
import { compilePattern, type Pattern } from '../pattern.js';
import type { Reader } from '../types.js';
import { collapse } from '../values.js';
import type { Place } from './page.js';

/** One element, or a run of sibling nodes. A selector is matched below an element, but also against a run's own. */
export type Match = Element | AnyNode[];

const NAME_ATTRIBUTES = ['aria-label', 'title', 'value'];

/** Every element that the reader would consider, in order. */
export function findElements(reader: Reader, place: Place): Element[] {
  const locate = compileLocator(reader);
  return withBoundedEffort(() => locate(place), place.page.text.length).flatMap(elementsOf);
}

export function elementsOf(match: Match): Element[] {
  return Array.isArray(match) ? match.filter(isTag) : [match];
}

export function compileLocator(reader: Reader): (place: Place) => Match[] {
  const startOf = compileStart(reader);
  const select = reader.css === undefined ? undefined : compileCss(reader.css);
  const named = reader.named === undefined ? undefined : compilePattern(reader.named);
  const matchesIn = (start: Match, isDocument: boolean): Match[] => {
    if (!select) return [start];
    return Array.isArray(start) ? elementsOf(start).flatMap((root) => select(root, true)) : select(start, isDocument);
  };
  return (place) => {
    const start = startOf(place);
    if (!start) return [];
    const matches = matchesIn(start, !place.nodes && reader.label === undefined);
    const kept = named ? matches.filter((match) => isNamed(match, named)) : matches;
    return reader.nth === undefined ? kept : kept.slice(reader.nth, reader.nth + 1 || undefined);
  };
}

function compileStart({ column, before, label }: Reader): (place: Place) => Match | undefined {
  const cellOf = column === undefined ? undefined : compileColumn(column);
  const valueOf = label === undefined ? undefined : compileLabel(label);
  if (before !== undefined) compileCss(before);
  const baseOf = ({ page, nodes, isRun }: Place): Match | undefined => {
    const row = nodes?.[0];
    if (cellOf) return row && cellOf(row);
    if (before !== undefined) return row && precedingMatch(before, row, page.html);
    if (!nodes) return page.html.children.find(isTag);
    return isRun || nodes.length > 1 ? withTextBetween(nodes) : row;
  };
  if (!valueOf) return baseOf;
  return (place) => {
    const base = baseOf(place);
    const nodes = base && valueOf(elementsOf(base), Array.isArray(base));
    const [first] = nodes ?? [];
    return nodes?.length === 1 && first && isTag(first) ? first : nodes;
  };
}

export function withTextBetween(elements: Element[]): AnyNode[] {
  const nodes: AnyNode[] = [];
  for (const element of elements) {
    nodes.push(element);
    for (let node = element.next; node && !isTag(node); node = node.next) nodes.push(node);
  }
  return nodes;
}

function isNamed(match: Match, pattern: Pattern): boolean {
  if (pattern.test(textOf(match))) return true;
  if (Array.isArray(match)) return false;
  const { attribs } = match;
  return NAME_ATTRIBUTES.some((name) => attribs[name] !== undefined && pattern.test(collapse(attribs[name])));
}
