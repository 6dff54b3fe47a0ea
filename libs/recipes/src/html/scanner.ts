import { decodeHTML, decodeHTMLAttribute } from 'entities/decode';
import { html, InsertionMode, type Parser, Token, TokenizerMode, type TreeAdapterTypeMap } from 'parse5';
import { withAdded } from '../values.js';
import { knownName } from './names.js';
import { codesOf, detached, RepeatedPieces } from './pieces.js';

interface Name {
  name: string;
  tagID: html.TAG_ID;
}

const { CHARACTER, COMMENT, END_TAG, START_TAG, WHITESPACE_CHARACTER } = Token.TokenType;

const COMMENT_OR_BOGUS = /<!--(?:-?>|([^]*?)--!?>)|<(?:!(?!--|doctype|\[CDATA\[)|(?=\?))([^>]*)>/iy;
const DOCTYPE = /<!doctype[^>]*>/iy;
const END_TAG_NAME = /<\/([a-zA-Z]+)[\t\n\f />]/g;
const WORDS_AND_SPACES = /[\t\n\f\r ]+|[^\t\n\f\r ]+/g;
/** Each attribute is compared with those before it. */
const MOST_ATTRIBUTES = 64;
const NO_ATTRIBUTES: Token.Attribute[] = [];
const { TABLE, TBODY, TFOOT, THEAD, TR } = html.TAG_ID;

const [OPEN, CLOSE, SLASH, EQUALS] = [0x3c, 0x3e, 0x2f, 0x3d];

const isLetter = (code: number): boolean => (code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a;
const isSpace = (code: number): boolean =>
  code === 0x20 || code === 0x0a || code === 0x09 || code === 0x0c || code === 0x0d;
const endsName = (code: number): boolean => code === CLOSE || code === SLASH || isSpace(code);

function afterSpaces(codes: Uint16Array, start: number): number {
  let at = start;
  while (isSpace(codes[at]!)) at++;
  return at;
}

function isBlank(text: string): boolean {
  for (let at = 0; at < text.length; at++) if (!isSpace(text.charCodeAt(at))) return false;
  return true;
}

function nameOf(written: string): Name {
  const lowerCase = /[A-Z]/.test(written) ? written.replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase()) : written;
  const name = knownName(lowerCase);
  return { name, tagID: html.getTagID(name) };
}

const attributeValue = (written: string): string => (written.includes('&') ? decodeHTMLAttribute(written) : written);

/** The first of a name counts. */
function withAttribute(attrs: Token.Attribute[], added: Token.Attribute): Token.Attribute[] {
  for (const { name } of attrs) if (name === added.name) return attrs;
  return withAdded(attrs, added);
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/**
 * Gives a page to parse5's tree builder a tag or a text at a time, where its own tokenizer goes by characters. At
 * anything rare, such as CDATA or a tag that never ends, that tokenizer takes over for the rest of the page.
 * parse5 marks its tree builder as internal, so package.json pins the version that parse.spec.ts has compared.
 */
export class Scanner<T extends TreeAdapterTypeMap> {
  private readonly text: string;
  private readonly codes: Uint16Array;
  /** All before it has been given to the parser. */
  private at = 0;
  private readonly names: RepeatedPieces<Name>;
  private readonly values: RepeatedPieces<string>;

  constructor(
    private readonly parser: Parser<T>,
    text: string,
  ) {
    this.text = text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
    this.codes = codesOf(this.text);
    this.names = new RepeatedPieces(this.text, this.codes, nameOf);
    this.values = new RepeatedPieces(this.text, this.codes, attributeValue);
  }

  scan(): void {
    if (!this.text.includes('\0')) while (this.next());
    this.parser.tokenizer.write(this.text.slice(this.at), true);
  }

  private next(): boolean {
    const { text, codes, at } = this;
    if (this.parser.tokenizer.state !== TokenizerMode.DATA) return this.rawText();
    if (codes[at] === OPEN) {
      if (isLetter(codes[at + 1]!)) return this.tag(START_TAG, at + 1);
      if (codes[at + 1] === SLASH) return isLetter(codes[at + 2]!) && this.tag(END_TAG, at + 2);
      if (text[at + 1] === '!' || text[at + 1] === '?') return this.comment() || this.doctype();
    }
    const indented = afterSpaces(codes, at);
    if (indented > at && codes[indented] === OPEN) return this.indent(indented);
    const end = text.indexOf('<', at + 1);
    return end >= 0 && this.characters(end, true);
  }

  private tag(type: Token.TagToken['type'], start: number): boolean {
    const { text, codes, parser, at: before } = this;
    let end = start + 1;
    while (end < text.length && !endsName(codes[end]!)) end++;
    const { name: tagName, tagID } = this.names.at(start, end);
    let attrs = NO_ATTRIBUTES;
    let selfClosing = false;
    for (this.at = end; codes[this.at] !== CLOSE;) {
      if (this.at >= text.length || attrs.length > MOST_ATTRIBUTES) {
        this.at = before;
        return false;
      }
      selfClosing = codes[this.at] === SLASH;
      if (endsName(codes[this.at]!)) this.at++;
      else attrs = withAttribute(attrs, this.attribute());
    }
    this.at++;
    const token = { type, tagName, tagID, selfClosing, ackSelfClosing: false, attrs, location: null };
    if (type === END_TAG) {
      parser.tokenizer.state = TokenizerMode.DATA;
      parser.onEndTag(token);
    } else {
      parser.tokenizer.lastStartTagName = tagName;
      parser.onStartTag(token);
    }
    return true;
  }

  private attribute(): Token.Attribute {
    const { text, codes, at } = this;
    let end = at + 1;
    while (end < text.length && codes[end] !== EQUALS && !endsName(codes[end]!)) end++;
    const { name } = this.names.at(at, end);
    this.at = afterSpaces(codes, end);
    if (codes[this.at] !== EQUALS) return { name, value: '' };

    let start = afterSpaces(codes, this.at + 1);
    const quote = text[start];
    if (quote === '"' || quote === "'") {
      end = text.indexOf(quote, ++start);
      // A quote that is never closed runs to the end of the page.
      if (end < 0) end = text.length;
      this.at = end + 1;
    } else {
      end = start;
      while (end < text.length && codes[end] !== CLOSE && !isSpace(codes[end]!)) end++;
      this.at = end;
    }
    return {
      name,
      value: name === 'class' ? this.values.at(start, end) : detached(attributeValue(text.slice(start, end))),
    };
  }

  /** What a script, a style or a title holds, and its end tag. */
  private rawText(): boolean {
    const { text, at } = this;
    const { state, lastStartTagName } = this.parser.tokenizer;
    if (state === TokenizerMode.PLAINTEXT) return false;
    let end = matchAt(END_TAG_NAME, text, at);
    while (end && end[1]!.toLowerCase() !== lastStartTagName) end = END_TAG_NAME.exec(text);
    if (!end) return false;
    // After `<!--`, a script may hold a whole other one.
    const content = text.slice(at, end.index);
    if (state === TokenizerMode.SCRIPT_DATA && content.includes('<!--') && /<script/i.test(content)) return false;
    if (content !== '') this.characters(end.index, state === TokenizerMode.RCDATA);
    return this.tag(END_TAG, end.index + 2);
  }

  private characters(end: number, hasEntities: boolean): true {
    const written = this.text.slice(this.at, end);
    this.at = end;
    const chars = hasEntities && written.includes('&') ? decodeHTML(written) : written;
    if (this.takesSpacesAsWords()) return this.wordsOrSpace(chars);
    for (const [part] of chars.matchAll(WORDS_AND_SPACES)) this.wordsOrSpace(part);
    return true;
  }

  private wordsOrSpace(chars: string): true {
    if (!isBlank(chars)) this.parser.onCharacter({ type: CHARACTER, chars: detached(chars), location: null });
    else this.parser.onWhitespaceCharacter({ type: WHITESPACE_CHARACTER, chars: detached(chars), location: null });
    return true;
  }

  private indent(end: number): true {
    const { codes, parser } = this;
    const token: Token.CharacterToken = {
      type: WHITESPACE_CHARACTER,
      chars: this.values.at(this.at, end),
      location: null,
    };
    this.at = end;
    // Between cells, parse5 would hold it back until it has seen that no word follows.
    const isBeforeTag = isLetter(codes[end + (codes[end + 1] === SLASH ? 2 : 1)]!);
    if (isBeforeTag && this.isBetweenCells()) parser._insertCharacters(token);
    else parser.onWhitespaceCharacter(token);
    return true;
  }

  private isBetweenCells(): boolean {
    const { insertionMode: mode, openElements, tokenizer } = this.parser;
    const tag = openElements.currentTagId;
    if (tokenizer.inForeignNode) return false;
    if (mode === InsertionMode.IN_TABLE_BODY) return tag === TBODY || tag === THEAD || tag === TFOOT;
    return mode === InsertionMode.IN_ROW ? tag === TR : mode === InsertionMode.IN_TABLE && tag === TABLE;
  }

  /** Elsewhere, as in the head or between cells, spaces may go to another place than the words beside them. */
  private takesSpacesAsWords(): boolean {
    const { insertionMode: mode, skipNextNewLine } = this.parser;
    const isContent = mode === InsertionMode.IN_BODY || mode === InsertionMode.IN_CELL || mode === InsertionMode.TEXT;
    return isContent && !skipNextNewLine;
  }

  private comment(): boolean {
    const match = matchAt(COMMENT_OR_BOGUS, this.text, this.at);
    if (!match) return false;
    this.at += match[0].length;
    this.parser.onComment({ type: COMMENT, data: detached(match[1] ?? match[2] ?? ''), location: null });
    return true;
  }

  private doctype(): boolean {
    const match = matchAt(DOCTYPE, this.text, this.at);
    if (!match) return false;
    this.at += match[0].length;
    this.parser.tokenizer.write(match[0], false);
    return true;
  }
}
