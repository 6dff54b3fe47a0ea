import { type AnyNode, type Element, isTag, isText, Text } from 'domhandler';
import { spend, spendOnText } from '../effort.js';
import { memoizeWeakly } from '../memoize.js';
import { collapse } from '../values.js';
import { parentOf } from './select.js';
import { isBlock, isShown, textOf } from './text.js';

/** Visible characters. Longer texts are never compared, which keeps the index linear. */
const MAX_LABEL_LENGTH = 300;
const LABEL_TAGS = new Set(['th', 'dt', 'label']);
const CELL_TAGS = new Set(['th', 'td', 'dt', 'dd']);
const TRAILING_COLON = / ?[:：]$/;

/** Finds the nodes that hold a label's value: none if the value is empty, undefined if there is no such label. */
export function compileLabel(label: string): (roots: readonly Element[], isRun: boolean) => AnyNode[] | undefined {
  const wanted = withoutColon(collapse(label));
  return (roots, isRun) => {
    // A label's value lies inside the place, so only a run's own elements can be labels.
    const mayBeLabel = (element: Element): boolean => isRun || element !== roots[0];
    const labels = roots
      .flatMap((root) => labelsIn(root).get(wanted) ?? [])
      .filter(mayBeLabel)
      .map((element) => widen(element, wanted, (parent) => mayBeLabel(parent) && parent !== roots[0]?.parent))
      .filter((element) => !isColumnHeader(element));
    const tagged = labels.find(({ name }) => LABEL_TAGS.has(name));
    if (tagged) return valueAfter(tagged);
    const values = labels.map(valueAfter);
    return values.find((nodes) => nodes.length > 0) ?? values[0];
  };
}

function withoutColon(text: string): string {
  return text.replace(TRAILING_COLON, '');
}

/** The innermost elements of a subtree by their whole text. */
const labelsIn = memoizeWeakly((root: Element): Map<string, Element[]> => {
  const labels = new Map<string, Element[]>();
  const index = (element: Element): number => {
    let length = 0;
    let longestChild = 0;
    spend(element.children.length);
    for (const child of element.children) {
      if (isText(child)) spendOnText(child.data);
      if (isText(child)) length += child.data.replace(/[\s:：]+/g, '').length;
      if (!isTag(child)) continue;
      const childLength = index(child);
      if (!isShown(child)) continue;
      length += childLength;
      longestChild = Math.max(longestChild, childLength);
    }
    if (length > longestChild && length <= MAX_LABEL_LENGTH && element.name !== 'title') {
      const text = withoutColon(textOf(element));
      if (!labels.get(text)?.push(element)) labels.set(text, [element]);
    }
    return length;
  };
  index(root);
  return labels;
});

/** Climbs while the label is all that its parent holds. An empty element after it is its value, and ends the climb. */
function widen(innermost: Element, wanted: string, isInPlace: (parent: Element) => boolean): Element {
  let element = innermost;
  for (let parent = parentOf(element); parent; parent = parentOf(element)) {
    if (CELL_TAGS.has(element.name) || !isInPlace(parent) || withoutColon(textOf(parent)) !== wanted) break;
    const next = nextContent(element);
    if (next && isTag(next) && !CELL_TAGS.has(parent.name) && parent.name !== 'label') break;
    element = parent;
  }
  return element;
}

function isColumnHeader(element: Element): boolean {
  if (element.name !== 'th') return false;
  const cells = parentOf(element)?.children;
  spend(cells?.length ?? 0);
  return cells?.every((cell) => !isTag(cell) || cell.name === 'th') ?? false;
}

function valueAfter(label: Element): AnyNode[] {
  const first = nextContent(label);
  if (!first) return [];
  if (isTag(first)) return startsAnotherPair(first, label) ? [] : [first];

  const nodes: AnyNode[] = [isText(first) ? new Text(first.data.replace(/^\s*[:：]/, '')) : first];
  for (let node = first.next; node; node = node.next) {
    if (isTag(node) && (isBlock(node) || isLabelLike(node) || isTwin(node, label))) break;
    nodes.push(node);
  }
  return nodes;
}

/** The next sibling that is neither a separator nor hidden. */
function nextContent(element: Element): AnyNode | undefined {
  for (let node = element.next; node; node = node.next) {
    if (isText(node) ? /[^\s:：]/.test(node.data) : isTag(node) && node.name !== 'br' && isShown(node)) return node;
  }
  return undefined;
}

/** After a label whose value is missing comes the next label, which must not be taken for the value. */
function startsAnotherPair(element: Element, label: Element): boolean {
  if (element.name === 'td' || element.name === 'dd') return false;
  if (isLabelLike(element)) return true;
  const first = element.children.find((child) => textOf(child) !== '');
  return isTwin(element, label) && first !== undefined && isTag(first) && isLabelLike(first);
}

function isLabelLike(element: Element): boolean {
  if (LABEL_TAGS.has(element.name) || TRAILING_COLON.test(textOf(element))) return true;
  return (
    ['b', 'strong'].includes(element.name) && !!element.next && isText(element.next) && /^[:：]/.test(element.next.data)
  );
}

function isTwin(element: Element, label: Element): boolean {
  return element.name === label.name && element.attribs.class === label.attribs.class;
}
