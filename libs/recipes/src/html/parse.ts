import type { ChildNode, Document, Element, ParentNode, Text } from 'domhandler';
import { Parser, type Token } from 'parse5';
import { adapter, type Htmlparser2TreeAdapterMap } from 'parse5-htmlparser2-tree-adapter';
import { ToolError } from '../errors.js';
import { isDeeperThan, openFrame, openShadowRoot } from './enclosures.js';
import { blankAttributes, ElementNode, isTextNode, NO_ATTRIBUTES, TextNode } from './nodes.js';
import { Scanner } from './scanner.js';

export const MAX_HTML_DEPTH = 1000;
/** Three bytes make an element, which takes a hundred times as many in memory. Comments count too. */
const MAX_HTML_ELEMENTS = 500_000;
/** Unclosed tags such as `<b>` are opened again in each block, with all their attributes. */
const MAX_HTML_ATTRIBUTES = 2_000_000;
/** An element whose name has this prefix stays where it is written, and then gets its own name back. */
export const DISGUISE = 'tooldrop-';
/** Each frame's document is parsed once more for each frame around it. */
const MAX_FRAME_NESTING = 8;
const MAX_STRAY_WORDS = 200_000;
const WORDS_JOINED_AT_ONCE = 4096;
/** A list that grows gets room for so many at once. Unused, it would be half of a tree's memory. */
const ROOM_OF_A_LIST = 17;

/**
 * Parses as a browser does, and puts what declared shadow roots and frames show where they show it. Stops as soon as the
 * tree is too deep or too large for the code that walks it.
 */
export function parseHtml(text: string): Document {
  try {
    const document = parseDocument(text.replace(/^\ufeff/, ''), 0);
    if (hasEnclosures && isDeeperThan(MAX_HTML_DEPTH, document)) tooDeep();
    return document;
  } finally {
    depth = elements = attributes = 0;
    texts = new TextWriter();
    disguised = [];
    enclosures = [];
    hasEnclosures = false;
  }
}

function parseDocument(text: string, nesting: number): Document {
  const parser = new BoundedParser({ treeAdapter: boundedAdapter });
  depth = 0;
  new Scanner(parser, text).scan();
  texts.flush();
  for (const element of disguised.splice(0)) element.name = element.name.slice(DISGUISE.length);
  for (const element of enclosures.splice(0)) {
    hasEnclosures ||= element.name === 'template';
    if (element.name === 'template') openShadowRoot(element);
    else openFrame(element, (markup) => (nesting < MAX_FRAME_NESTING ? parseDocument(markup, nesting + 1) : undefined));
  }
  hasEnclosures ||= nesting > 0;
  return parser.document;
}

function tooDeep(): never {
  tooMuch(`is nested more than ${MAX_HTML_DEPTH} elements deep`);
}

function tooMuch(what: string): never {
  throw new ToolError('limit_exceeded', `the HTML ${what}`);
}

class BoundedParser extends Parser<Htmlparser2TreeAdapterMap> {
  /** Text between a table's cells is held back word by word, until the next tag shows where it belongs. */
  override onCharacter(token: Token.CharacterToken): void {
    if (this.pendingCharacterTokens.length > MAX_STRAY_WORDS) tooMuch('has too much text between the cells of a table');
    super.onCharacter(token);
  }
}

/** Text arrives word by word. Added one at a time, each would stay an object of its own. */
class TextWriter {
  private node?: Text;
  private words: string[] = [];

  add(node: Text, text: string): void {
    if (node !== this.node || this.words.length === WORDS_JOINED_AT_ONCE) this.flush();
    this.node = node;
    this.words.push(text);
  }

  flush(): void {
    if (this.node) this.node.data += this.words.join('');
    this.words = [];
  }
}

// Parsing never waits, so these serve one page at a time. An adapter for each page would slow every call into it.
let texts = new TextWriter();
let disguised: Element[] = [];
let enclosures: Element[] = [];
let hasEnclosures = false;
let [depth, elements, attributes] = [0, 0, 0];

const countElement = (): void => {
  if (++elements > MAX_HTML_ELEMENTS) tooMuch(`has more than ${MAX_HTML_ELEMENTS} elements`);
};

function adoptAttributes(element: Element, given: Token.Attribute[]): void {
  if (given.length === 0) return;
  if ((attributes += given.length) > MAX_HTML_ATTRIBUTES) tooMuch(`has more than ${MAX_HTML_ATTRIBUTES} attributes`);
  if (element.attribs === NO_ATTRIBUTES) element.attribs = blankAttributes();
  for (const { name, value } of given) element.attribs[name] ??= value;
}

function appendChild(parent: ParentNode, child: ChildNode): void {
  const last = parent.children.at(-1);
  if (last) {
    last.next = child;
    child.prev = last;
    parent.children.push(child);
  } else parent.children = [child];
  child.parent = parent;
}

const boundedAdapter: typeof adapter = {
  ...adapter,
  adoptAttributes,
  // The library's own keeps two more tables for each element, of namespaces that nothing here reads.
  createElement(name, namespace, given) {
    countElement();
    const element = new ElementNode(name, namespace);
    adoptAttributes(element, given);
    if (name.startsWith(DISGUISE)) disguised.push(element);
    else if (name === 'iframe' || (name === 'template' && element.attribs.shadowrootmode)) enclosures.push(element);
    return element;
  },
  createCommentNode(data) {
    countElement();
    return adapter.createCommentNode(data);
  },
  appendChild,
  insertText(parent, text) {
    const last = parent.children.at(-1);
    if (last && isTextNode(last)) texts.add(last, text);
    else appendChild(parent, new TextNode(text));
  },
  insertTextBefore(parent, text, next) {
    if (next.prev && isTextNode(next.prev)) texts.add(next.prev, text);
    else adapter.insertBefore(parent, new TextNode(text), next);
  },
  onItemPush() {
    if (++depth > MAX_HTML_DEPTH) tooDeep();
  },
  onItemPop(element) {
    depth--;
    const { length } = element.children;
    if (length > 1 && length < ROOM_OF_A_LIST) element.children = element.children.slice();
  },
};
