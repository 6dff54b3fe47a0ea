import { decodeHTML, decodeHTMLAttribute } from 'entities/decode';
import { html, InsertionMode, type Parser, Token, TokenizerMode, type TreeAdapterTypeMap } from 'parse5';

interface Name {
  name: string;
  tagID: html.TAG_ID;
}

const { CHARACTER, COMMENT, END_TAG, START_TAG, WHITESPACE_CHARACTER } = Token.TokenType;

/** The end of the tag, or its next attribute. A quote that is never closed runs to the end of the page. */
const ATTRIBUTE =
  /[\t\n\f /]*(?:>|([^\t\n\f />][^\t\n\f />=]*)(?:[\t\n\f ]*=[\t\n\f ]*(?:"([^"]*)"?|'([^']*)'?|([^\t\n\f >]*)))?)/y;
const COMMENT_OR_BOGUS = /<!--(?:-?>|([^]*?)--!?>)|<(?:!(?!--|doctype|\[CDATA\[)|(?=\?))([^>]*)>/iy;
const DOCTYPE = /<!doctype[^>]*>/iy;
const END_TAG_NAME = /<\/([a-zA-Z]+)[\t\n\f />]/g;
const WORDS_AND_SPACES = /[\t\n\f\r ]+|[^\t\n\f\r ]+/g;
/** Each attribute is compared with those before it. */
const MOST_ATTRIBUTES = 64;
/** V8 makes a part of this length a view of the whole string. */
const SHORTEST_VIEW = 13;

/** A copy, so that a value which is kept does not keep its page in memory. */
function detached(text: string): string {
  return text.length < SHORTEST_VIEW ? text : ` ${text}`.slice(1);
}

const isLetter = (code: number): boolean => (code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a;
const isSpace = (code: number): boolean =>
  code === 0x20 || code === 0x0a || code === 0x09 || code === 0x0c || code === 0x0d;
const endsName = (code: number): boolean => code === 0x3e || code === 0x2f || isSpace(code);

function isAllSpace(text: string): boolean {
  for (let at = 0; at < text.length; at++) if (!isSpace(text.charCodeAt(at))) return false;
  return true;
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
  /** All before it has been given to the parser. */
  private at = 0;
  /** In lower case, by how they are written. */
  private readonly names = new Map<string, Name>();
  private readonly copies = new Map<string, string>();

  constructor(
    private readonly parser: Parser<T>,
    text: string,
  ) {
    this.text = text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
  }

  scan(): void {
    if (!this.text.includes('\0')) while (this.next());
    this.parser.tokenizer.write(this.text.slice(this.at), true);
  }

  private next(): boolean {
    const { text, at } = this;
    if (this.parser.tokenizer.state !== TokenizerMode.DATA) return this.rawText();
    if (text[at] === '<') {
      const second = text[at + 1];
      if (second === '!' || second === '?') return this.comment() || this.doctype();
      if (second === '/') return isLetter(text.charCodeAt(at + 2)) && this.tag(END_TAG, at + 2);
      if (isLetter(text.charCodeAt(at + 1))) return this.tag(START_TAG, at + 1);
    }
    const end = text.indexOf('<', at + 1);
    return end >= 0 && this.characters(end, true);
  }

  private tag(type: Token.TagToken['type'], start: number): boolean {
    const { text, parser } = this;
    let end = start + 1;
    while (end < text.length && !endsName(text.charCodeAt(end))) end++;
    const { name: tagName, tagID } = this.nameOf(text.slice(start, end));
    const attrs: Token.Attribute[] = [];
    let selfClosing = false;
    while (text[end] !== '>') {
      const match = matchAt(ATTRIBUTE, text, end);
      if (!match || attrs.length > MOST_ATTRIBUTES) return false;
      end = ATTRIBUTE.lastIndex;
      if (match[1] === undefined) selfClosing = text[--end - 1] === '/';
      else this.addAttribute(attrs, this.nameOf(match[1]).name, match[2] ?? match[3] ?? match[4] ?? '');
    }
    this.at = end + 1;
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

  private addAttribute(attrs: Token.Attribute[], name: string, value: string): void {
    for (const earlier of attrs) if (earlier.name === name) return;
    const decoded = value.includes('&') ? decodeHTMLAttribute(value) : value;
    attrs.push({ name, value: name === 'class' ? this.shared(decoded) : detached(decoded) });
  }

  /** Indents and classes repeat in every row. */
  private shared(text: string): string {
    let copy = this.copies.get(text);
    if (copy === undefined) this.copies.set(text, (copy = detached(text)));
    return copy;
  }

  private nameOf(written: string): Name {
    let known = this.names.get(written);
    if (!known) {
      const name = detached(written.replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase()));
      this.names.set(written, (known = { name, tagID: html.getTagID(name) }));
    }
    return known;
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
    if (isAllSpace(written)) return this.space(written);
    const chars = hasEntities && written.includes('&') ? decodeHTML(written) : written;
    if (this.takesSpacesAsWords()) return this.wordsOrSpace(chars);
    for (const [part] of chars.matchAll(WORDS_AND_SPACES)) this.wordsOrSpace(part);
    return true;
  }

  private wordsOrSpace(chars: string): true {
    if (isAllSpace(chars)) return this.space(chars);
    this.parser.onCharacter({ type: CHARACTER, chars: detached(chars), location: null });
    return true;
  }

  private space(chars: string): true {
    this.parser.onWhitespaceCharacter({ type: WHITESPACE_CHARACTER, chars: this.shared(chars), location: null });
    return true;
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
