import { parseXml as parseStrictly, XmlElement, XmlError, XmlText } from '@rgrove/parse-xml';
import { textContent } from 'domutils';
import { ToolError } from '../errors.js';
import { parseHtml } from '../html/parse.js';
import { linesOf } from '../html/text.js';
import { MAX_JSON_VALUES } from '../json/parse.js';
import { memoize } from '../memoize.js';
import type { Json } from '../types.js';

/** The member for the text of an element that also has attributes or children. */
export const XML_TEXT = '#text';
/** Ends the name of the member that has a feed's HTML as it was written. */
export const XML_MARKUP = '#markup';
const MAX_DEPTH = 64;
const ABOUT_THE_DOCUMENT = /^(xmlns(:|$)|xml:|xsi:)/;
/** RSS has HTML in these without saying so. */
const RSS_MARKUP = new Set(['description', 'content:encoded']);

function tooDeep(): ToolError {
  return new ToolError('limit_exceeded', `the XML is nested more than ${MAX_DEPTH} elements deep`);
}

/** Feeds borrow HTML's entities. One that a document declares itself is never expanded, and so is an error. */
const htmlEntity = memoize((entity): string | null => {
  const text = textContent(parseHtml(entity));
  return [...text].length <= 2 && text !== entity ? text : null;
}, 200);

/** The members that a feed's element gives, where its format tells what it means. */
function feedMembers(element: XmlElement): [string, Json][] | undefined {
  const { name } = element;
  const { rel, href, type } = element.attributes;
  if (/^(\w+:)?link$/.test(name) && href !== undefined) return [[!rel || rel === 'alternate' ? name : rel, href]];
  if (type === 'text' || type === 'xhtml' || name === 'guid') return [[name, element.text.trim() || null]];
  if (type !== 'html' && !RSS_MARKUP.has(name)) return undefined;
  const { text } = element;
  const shown = /[<&]/.test(text) ? linesOf(parseHtml(text).children) : text.trim();
  return [
    [name, shown || null],
    [name + XML_MARKUP, text.trim() || null],
  ];
}

function valueOf(element: XmlElement, isFeed: boolean, depth: number): Json {
  if (depth > MAX_DEPTH) throw tooDeep();
  const members = new Map<string, Json[]>();
  for (const [name, value] of Object.entries(element.attributes))
    if (!ABOUT_THE_DOCUMENT.test(name)) members.set(`@${name}`, [value]);
  for (const child of element.children.filter((node) => node instanceof XmlElement)) {
    const known = isFeed ? feedMembers(child) : undefined;
    for (const [name, value] of known ?? [[child.name, valueOf(child, isFeed, depth + 1)]])
      (members.get(name) ?? members.set(name, []).get(name)!).push(value);
  }
  const hasText = element.children.some((node) => node instanceof XmlText && node.text.trim() !== '');
  if (members.size === 0) return hasText ? element.text.trim() : null;
  if (hasText) members.set(XML_TEXT, [element.text.trim()]);
  return Object.fromEntries([...members].map(([name, values]) => [name, values.length > 1 ? values : values[0]!]));
}

function checkSize(text: string): void {
  const marks = /<[^/]|=["']/g;
  for (let count = 0; marks.test(text); count++) {
    if (count === MAX_JSON_VALUES / 2)
      throw new ToolError('limit_exceeded', `the XML has more than ${count} elements and attributes`);
  }
}

/** An element is its text, or an object of its `@attributes` and children. Children of one name make a list. */
export function parseXml(source: string, isFeed: boolean): Json {
  const text = source.trim();
  checkSize(text);
  try {
    const root = parseStrictly(text, { resolveUndefinedEntity: htmlEntity }).root!;
    return { [root.name]: valueOf(root, isFeed, 0) };
  } catch (error) {
    if (error instanceof RangeError) throw tooDeep();
    if (!(error instanceof XmlError)) throw error;
    // The parser's own message quotes the text, which may be private.
    const root = /<([^?!\s>/]+)/.exec(text)?.[1];
    if (!text.endsWith(`</${root}>`)) throw new ToolError('site_unavailable', 'the XML is cut off before its end');
    throw new ToolError(
      'recipe_failed',
      `the XML is not well-formed, or has entities of its own, in line ${error.line}`,
    );
  }
}
