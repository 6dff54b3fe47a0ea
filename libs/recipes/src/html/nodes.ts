import { Element, Text } from 'domhandler';
import type { Memos } from '../memoize.js';

// domhandler's constructors run the field initialisers of three classes for each node, which is half of the time
// that a page takes to parse. These give objects of its classes with the members that are read.

type Attributes = Element['attribs'];

function BareText(this: Text, data: string): void {
  this.type = TEXT_TYPE;
  this.parent = this.prev = this.next = null;
  this.data = data;
}
BareText.prototype = Text.prototype;

function BareElement(this: Element & Memos, name: string, namespace: string, attribs: Attributes): void {
  this.type = name === 'script' ? SCRIPT_TYPE : name === 'style' ? STYLE_TYPE : TAG_TYPE;
  this.parent = this.prev = this.next = null;
  this.children = [];
  this.name = name;
  this.namespace = namespace;
  this.attribs = attribs;
  this.memos = undefined;
}
BareElement.prototype = Element.prototype;

const typeOf = (name: string): Element['type'] => new Element(name, {}).type;
const [SCRIPT_TYPE, STYLE_TYPE, TAG_TYPE] = [typeOf('script'), typeOf('style'), typeOf('div')];
const TEXT_TYPE = new Text('').type;

export const TextNode = BareText as unknown as new (data: string) => Text;
export const ElementNode = BareElement as unknown as new (
  name: string,
  namespace: string,
  attribs: Attributes,
) => Element;
