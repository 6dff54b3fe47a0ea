import { type AnyNode, type Element, hasChildren } from 'domhandler';
import { spend, spendOnText } from '../effort.js';
import { memoizeWeakly } from '../memoize.js';
import { collapse } from '../values.js';
import { isElement, isTextNode } from './nodes.js';
import { ancestorOf } from './select.js';

const names = (list: string): Set<string> => new Set(list.split(' '));

/** Such a text is read again sooner than it is remembered. */
const LONGEST_UNREMEMBERED = 100;
const UNSHOWN = names('head script style template svg noscript');
const PREFORMATTED = names('pre textarea script style');
const BLOCKS = names(
  'address article aside blockquote br caption center dd details dialog div dl dt fieldset figcaption figure footer ' +
    'form h1 h2 h3 h4 h5 h6 header hgroup hr iframe legend li main menu nav ol optgroup option p pre section summary table ' +
    'tbody td tfoot th thead tr ul',
);

export function isShown({ name, attribs }: Element): boolean {
  if (UNSHOWN.has(name) || attribs.hidden !== undefined) return false;
  return attribs.style === undefined || !/(^|[;\s])display\s*:\s*none/i.test(attribs.style);
}

export function isBlock(element: Element): boolean {
  return BLOCKS.has(element.name);
}

/** The text as shown, on one line. A single node is read even if it is itself hidden. */
export function textOf(nodes: AnyNode | readonly AnyNode[]): string {
  const single = singleOf(nodes);
  if (!single) return collapse(rawText(nodes as AnyNode[], false));
  const text = onlyTextIn(single);
  return text !== undefined && text.length <= LONGEST_UNREMEMBERED ? collapse(text) : textOfNode(single);
}

/** Most values are one text in an element or two. */
function onlyTextIn(node: AnyNode, levels = 2): string | undefined {
  if (!isElement(node) || node.children.length !== 1 || levels === 0) return undefined;
  const child = node.children[0]!;
  if (isTextNode(child)) return child.data;
  return isElement(child) && isShown(child) ? onlyTextIn(child, levels - 1) : undefined;
}

/** The text as shown, with a line for each block, cell and `<br>`. */
export function linesOf(nodes: AnyNode | readonly AnyNode[]): string {
  const single = singleOf(nodes);
  if (single) return linesOfNode(single);
  const list = nodes as AnyNode[];
  return tidyLines(rawText(list, list[0] !== undefined && isInPreformatted(list[0])));
}

/** The `title` of the element, or of one inside it that shows all of its text. */
export function tooltipOf(nodes: AnyNode | readonly AnyNode[]): string | undefined {
  const node = singleOf(nodes);
  if (!node || !isElement(node)) return undefined;
  const inner = node.children.find((child) => isElement(child) && textOf(child) === textOf(node));
  return node.attribs.title?.trim() || (inner && tooltipOf(inner));
}

/** The lines of the text nodes among `nodes`, without what is inside the elements. */
export function ownLinesOf(nodes: readonly AnyNode[]): string {
  const pieces = nodes.map((node) => {
    if (isTextNode(node)) return rawText([node], isInPreformatted(node));
    return isElement(node) ? (isBlock(node) ? '\n' : ' ') : '';
  });
  return tidyLines(pieces.join(''));
}

const linesOfNode = memoizeWeakly((node: AnyNode): string => {
  const isPreformatted = (isElement(node) && PREFORMATTED.has(node.name)) || isInPreformatted(node);
  return tidyLines(rawText(contentOf(node), isPreformatted));
});

const textOfNode = memoizeWeakly((node: AnyNode): string => collapse(rawText(contentOf(node), true)));

function contentOf(node: AnyNode): AnyNode[] {
  return isElement(node) || hasChildren(node) ? node.children : [node];
}

function singleOf(nodes: AnyNode | readonly AnyNode[]): AnyNode | undefined {
  if (!Array.isArray(nodes)) return nodes as AnyNode;
  return nodes.length === 1 ? (nodes[0] as AnyNode) : undefined;
}

function isInPreformatted(node: AnyNode): boolean {
  return ancestorOf(node, (element) => PREFORMATTED.has(element.name)) !== undefined;
}

function rawText(nodes: readonly AnyNode[], isPreformatted: boolean): string {
  let text = '';
  spend(nodes.length);
  for (const node of nodes) {
    if (isTextNode(node)) {
      spendOnText(node.data);
      text += isPreformatted ? node.data : node.data.replaceAll('\n', ' ');
    } else if (isElement(node) && isShown(node)) {
      const inner = rawText(node.children, isPreformatted || PREFORMATTED.has(node.name));
      text += isBlock(node) ? `\n${inner}\n` : inner;
    }
  }
  return text;
}

function tidyLines(text: string): string {
  return text.replace(/\s+/g, (space) => (space.includes('\n') ? '\n' : ' ')).trim();
}
