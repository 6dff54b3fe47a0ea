import { isTag, isText, type ChildNode, type Document, type Element, type ParentNode } from 'domhandler';
import { forget } from '../memoize.js';
import { ElementNode, TextNode } from './nodes.js';
import { selectAll } from './select.js';

export function setChildren(parent: ParentNode, children: ChildNode[]): void {
  parent.children = children;
  forget(parent);
  children.forEach((child, at) => {
    child.parent = parent;
    child.prev = children[at - 1] ?? null;
    child.next = children[at + 1] ?? null;
  });
}

function linesIn({ children, name }: Element): ChildNode[][] {
  const lines: ChildNode[][] = [[]];
  for (const child of children) {
    if (isTag(child) && /^(br|hr)$/.test(child.name)) lines.push([]);
    else if (name === 'pre' && isText(child)) {
      const [first = '', ...later] = child.data.split('\n');
      lines.at(-1)!.push(new TextNode(first));
      for (const text of later) lines.push([new TextNode(text)]);
    } else lines.at(-1)!.push(child);
  }
  return lines.filter((line) => line.some((node) => !isText(node) || node.data.trim() !== ''));
}

/** Makes an `li` of each line that a `<br>`, or a line's end in `<pre>`, sets off, so that it can be a row. */
export function withLinesAsItems(document: Document): Document {
  const holders = new Set([...selectAll('br', document).map(({ parent }) => parent), ...selectAll('pre', document)]);
  for (const holder of holders) {
    if (!holder || !isTag(holder)) continue;
    const items = linesIn(holder).map((line) => {
      const item = new ElementNode('li', holder.namespace ?? '');
      setChildren(item, line);
      return item;
    });
    setChildren(holder, items);
  }
  return changed(document);
}

export function withoutMatches(css: string, document: Document): Document {
  const gone = new Set<ChildNode>(selectAll(css, document));
  for (const parent of new Set([...gone].map((node) => node.parent!))) {
    setChildren(
      parent,
      parent.children.filter((child) => !gone.has(child)),
    );
  }
  return changed(document);
}

/** Its top element knows all the others by their tags. */
function changed(document: Document): Document {
  document.children.forEach(forget);
  return document;
}
