import type { AnyNode, Element } from 'domhandler';
import { spend, spendOnText } from '../effort.js';
import { memoizeWeakly } from '../memoize.js';
import { collapse, withAdded } from '../values.js';
import { isElement, isTextNode, TextNode } from './nodes.js';
import { parentOf } from './select.js';
import { isBlock, isShown, textOf } from './text.js';

/** Visible characters. Longer texts are never compared, which keeps the index linear. */
const MAX_LABEL_LENGTH = 300;
/** In a row, a search is cheaper than an index of all its texts. */
const FEW_HOLDERS = 32;
const LABEL_TAGS = new Set(['th', 'dt', 'label']);
const CELL_TAGS = new Set(['th', 'td', 'dt', 'dd']);
const TRAILING_COLON = / ?[:：]$/;

/** An element whose text is short enough for a label, and is not all in one child. */
interface Holder {
  element: Element;
  length: number;
}

/** Finds the nodes that hold a label's value: none if the value is empty, undefined if there is no such label. */
export function compileLabel(label: string): (roots: readonly Element[], isRun: boolean) => AnyNode[] | undefined {
  const wanted = withoutColon(collapse(label));
  const length = visibleLength(wanted);
  return (roots, isRun) => {
    // A label's value lies inside the place, so only a run's own elements can be labels.
    const mayBeLabel = (element: Element): boolean => isRun || element !== roots[0];
    const isInPlace = (parent: Element): boolean => mayBeLabel(parent) && parent !== roots[0]?.parent;
    let labels: Element[] = [];
    for (const root of roots) {
      for (const element of holdersOf(wanted, length, root)) {
        const widened = mayBeLabel(element) && widen(element, wanted, isInPlace);
        if (widened && !isColumnHeader(widened)) labels = withAdded(labels, widened);
      }
    }
    const tagged = labels.find(({ name }) => LABEL_TAGS.has(name));
    if (tagged) return valueAfter(tagged);
    const values = labels.map(valueAfter);
    return values.find((nodes) => nodes.length > 0) ?? values[0];
  };
}

function withoutColon(text: string): string {
  return text.replace(TRAILING_COLON, '');
}

/** Without spaces and colons. It is known for each element long before its text is put together. */
function visibleLength(text: string): number {
  return text.replace(/[\s:：]+/g, '').length;
}

/** The innermost elements of a subtree whose whole text this is. */
function holdersOf(text: string, length: number, root: Element): Element[] {
  const holders = holdersIn(root);
  if (holders.length > FEW_HOLDERS) return holdersByText(root).get(text) ?? [];
  let found: Element[] = [];
  for (const holder of holders)
    if (holder.length === length && withoutColon(textOf(holder.element)) === text)
      found = withAdded(found, holder.element);
  return found;
}

const holdersByText = memoizeWeakly((root: Element): Map<string, Element[]> => {
  const byText = new Map<string, Element[]>();
  for (const { element } of holdersIn(root)) {
    const text = withoutColon(textOf(element));
    byText.set(text, withAdded(byText.get(text) ?? [], element));
  }
  return byText;
});

const holdersIn = memoizeWeakly((root: Element): Holder[] => {
  const holders: Holder[] = [];
  addHolders(root, holders);
  return holders;
});

/** Gives the element's visible length. */
function addHolders(element: Element, holders: Holder[]): number {
  let length = 0;
  let longestChild = 0;
  spend(element.children.length);
  for (const child of element.children) {
    if (isTextNode(child)) {
      spendOnText(child.data);
      length += visibleLength(child.data);
    }
    if (!isElement(child)) continue;
    const childLength = addHolders(child, holders);
    if (!isShown(child)) continue;
    length += childLength;
    longestChild = Math.max(longestChild, childLength);
  }
  if (length > longestChild && length <= MAX_LABEL_LENGTH && element.name !== 'title')
    holders.push({ element, length });
  return length;
}

/** Climbs while the label is all that its parent holds. An empty element after it is its value, and ends the climb. */
function widen(innermost: Element, wanted: string, isInPlace: (parent: Element) => boolean): Element {
  let element = innermost;
  for (let parent = parentOf(element); parent; parent = parentOf(element)) {
    if (CELL_TAGS.has(element.name) || !isInPlace(parent) || withoutColon(textOf(parent)) !== wanted) break;
    const next = nextContent(element);
    if (next && isElement(next) && !CELL_TAGS.has(parent.name) && parent.name !== 'label') break;
    element = parent;
  }
  return element;
}

function isColumnHeader(element: Element): boolean {
  if (element.name !== 'th') return false;
  const cells = parentOf(element)?.children;
  spend(cells?.length ?? 0);
  return cells?.every((cell) => !isElement(cell) || cell.name === 'th') ?? false;
}

function valueAfter(label: Element): AnyNode[] {
  const first = nextContent(label);
  if (!first) return [];
  if (isElement(first)) return startsAnotherPair(first, label) ? [] : [first];

  const nodes: AnyNode[] = [isTextNode(first) ? new TextNode(first.data.replace(/^\s*[:：]/, '')) : first];
  for (let node = first.next; node; node = node.next) {
    if (isElement(node) && (isBlock(node) || isLabelLike(node) || isTwin(node, label))) break;
    nodes.push(node);
  }
  return nodes;
}

/** The next sibling that is neither a separator nor hidden. */
function nextContent(element: Element): AnyNode | undefined {
  for (let node = element.next; node; node = node.next) {
    if (isTextNode(node) ? /[^\s:：]/.test(node.data) : isElement(node) && node.name !== 'br' && isShown(node))
      return node;
  }
  return undefined;
}

/** After a label whose value is missing comes the next label, which must not be taken for the value. */
function startsAnotherPair(element: Element, label: Element): boolean {
  if (element.name === 'td' || element.name === 'dd') return false;
  if (isLabelLike(element)) return true;
  const first = element.children.find((child) => textOf(child) !== '');
  return isTwin(element, label) && first !== undefined && isElement(first) && isLabelLike(first);
}

function isLabelLike(element: Element): boolean {
  if (LABEL_TAGS.has(element.name) || TRAILING_COLON.test(textOf(element))) return true;
  return (
    ['b', 'strong'].includes(element.name) &&
    !!element.next &&
    isTextNode(element.next) &&
    /^[:：]/.test(element.next.data)
  );
}

function isTwin(element: Element, label: Element): boolean {
  return element.name === label.name && element.attribs.class === label.attribs.class;
}
