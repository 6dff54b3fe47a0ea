// domhandler's own classes would more than double the time that a page takes to parse, since each node runs the field
// initialisers of three of them. Its functions, and css-select's, tell nodes by their `type` and take these as well.
import { ElementType } from 'domelementtype';
import {
  type AnyNode,
  type ChildNode,
  cloneNode,
  type Element,
  type Node,
  type ParentNode,
  type Text,
} from 'domhandler';
import type { Memos } from '../memoize.js';

/** An object without any prototype would be a hash table, which is several times as large. */
const NO_MEMBERS = Object.create(null) as object;

/** In it, `constructor` is a name like any other. */
export const blankAttributes = (): Element['attribs'] => Object.create(NO_MEMBERS) as Element['attribs'];

/** All elements without attributes share it. */
export const NO_ATTRIBUTES = Object.freeze(blankAttributes());

abstract class TreeNode implements Node {
  abstract readonly type: ElementType;
  abstract readonly nodeType: number;
  parent: ParentNode | null = null;
  prev: ChildNode | null = null;
  next: ChildNode | null = null;

  get startIndex(): null {
    return null;
  }
  get endIndex(): null {
    return null;
  }
  get parentNode(): ParentNode | null {
    return this.parent;
  }
  get previousSibling(): ChildNode | null {
    return this.prev;
  }
  get nextSibling(): ChildNode | null {
    return this.next;
  }
  cloneNode<T extends Node>(this: T, recursive?: boolean): T {
    return cloneNode(this, recursive);
  }
}

export class TextNode extends TreeNode implements Text {
  readonly type = ElementType.Text;

  constructor(public data: string) {
    super();
  }

  get nodeType(): 3 {
    return 3;
  }
  get nodeValue(): string {
    return this.data;
  }
}

export class ElementNode extends TreeNode implements Element, Memos {
  readonly type: Element['type'];
  children: ChildNode[] = [];
  memos: Memos['memos'] = undefined;

  constructor(
    public name: string,
    public namespace: string,
    public attribs: Element['attribs'] = NO_ATTRIBUTES,
  ) {
    super();
    this.type = name === 'script' ? ElementType.Script : name === 'style' ? ElementType.Style : ElementType.Tag;
  }

  get nodeType(): 1 {
    return 1;
  }
  get tagName(): string {
    return this.name;
  }
  get attributes(): Element['attributes'] {
    return Object.entries(this.attribs).map(([name, value]) => ({ name, value }));
  }
  get childNodes(): ChildNode[] {
    return this.children;
  }
  get firstChild(): ChildNode | null {
    return this.children[0] ?? null;
  }
  get lastChild(): ChildNode | null {
    return this.children.at(-1) ?? null;
  }
}

// For walks over a whole page. domhandler's `isTag` and `isText` read `type`, which is slow among so many classes of nodes.
export const isElement = (node: AnyNode): node is Element => node instanceof ElementNode;
export const isTextNode = (node: AnyNode): node is Text => node instanceof TextNode;
