import type { Document, Element } from 'domhandler';
import { ToolError } from '../errors.js';
import { parseCsv } from '../exports/csv.js';
import { type ExportFormat, formatOf } from '../exports/format.js';
import { parseXml } from '../exports/xml.js';
import { withLinesAsItems, withoutMatches } from '../html/changes.js';
import { parseHtml } from '../html/parse.js';
import { selectAll } from '../html/select.js';
import { parseJson } from '../json/parse.js';
import { webAddress } from '../templates/url.js';
import type { Json } from '../types.js';
import { show } from '../values.js';

export interface PageInit {
  url: string;
  text: string;
  status?: number;
  headers?: Record<string, string>;
  /** The address before any redirect. */
  requestedUrl?: string;
  cookies?: () => Record<string, string>;
}

function inLowerCase(headers: Record<string, string>): Record<string, string> {
  if (Object.keys(headers).every((name) => name === name.toLowerCase())) return headers;
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
}

/** A response, or what a browser shows. It is parsed when first read, and once. */
export class Page {
  readonly url: string;
  readonly requestedUrl: string;
  readonly status: number;
  /** By lower-case name. */
  readonly headers: Record<string, string>;
  readonly text: string;
  readonly cookies: () => Record<string, string>;
  #html?: Document;
  #json?: Json;
  #format?: ExportFormat | null;
  #base?: string;
  /** Set on a page that `without` made. */
  #cut?: { from: Page; css: string };
  #cuts?: Map<string, Page>;
  #inLines?: Page;
  #isInLines = false;

  constructor(init: PageInit) {
    this.url = init.url;
    this.requestedUrl = init.requestedUrl ?? init.url;
    this.status = init.status ?? 200;
    this.headers = inLowerCase(init.headers ?? {});
    this.text = init.text;
    this.cookies = init.cookies ?? (() => ({}));
  }

  get html(): Document {
    if (this.#html) return this.#html;
    const shown = this.#cut ? withoutMatches(this.#cut.css, parseHtml(this.text)) : parseHtml(this.text);
    return (this.#html = this.#isInLines ? withLinesAsItems(shown) : shown);
  }

  get isInLines(): boolean {
    return this.#isInLines;
  }

  /** The page with an `li` for each line of its text. */
  inLines(): Page {
    if (this.#isInLines) return this;
    if (this.#cut) return this.#cut.from.inLines().without(this.#cut.css);
    this.#inLines ??= new Page(this);
    this.#inLines.#isInLines = true;
    return this.#inLines;
  }

  /** The page as it came, less the elements that match. Its tree is a copy, since readers remember what they find in one. */
  without(css: string | undefined): Page {
    if (this.#cut) return this.#cut.from.without(css);
    if (css === undefined) return this;
    let page = (this.#cuts ??= new Map<string, Page>()).get(css);
    if (!page) {
      this.#cuts.set(css, (page = new Page(this)));
      page.#cut = { from: this, css };
      page.#isInLines = this.#isInLines;
    }
    return page;
  }

  /** Set if it is an export or a feed. */
  get format(): ExportFormat | undefined {
    if (this.#format === undefined) this.#format = formatOf(this) ?? null;
    return this.#format ?? undefined;
  }

  get isXml(): boolean {
    return this.format === 'xml' || this.format === 'feed';
  }

  /** The JSON that it is, or an export's data in that form. */
  get json(): Json {
    if (this.#json === undefined) this.#json = this.parseData();
    return this.#json;
  }

  /** An address on this page made absolute, against its `<base>` if it has one. */
  resolve(address: string): URL {
    const url = this.tryToResolve(address);
    if (url) return url;
    throw new ToolError('recipe_failed', `${show(address.split('?')[0] ?? '')} is not an address`);
  }

  /** Null for a text that is no address. */
  tryToResolve(address: string): URL | null {
    return URL.parse(address, (this.#base ??= this.findBase()));
  }

  private parseData(): Json {
    if (this.isXml) return parseXml(this.text, this.format === 'feed');
    return this.format === 'csv' ? parseCsv(this.text) : parseJson(this.text);
  }

  private findBase(): string {
    const mayHaveBase = /^\s*</.test(this.text) && (this.#html !== undefined || /<base\s/i.test(this.text));
    const href = mayHaveBase ? selectAll('base[href]', this.html)[0]?.attribs.href : undefined;
    return (href && webAddress(href, this.url)?.href) || this.url;
  }
}

/** Where a field is read: a whole page, an HTML row (`nodes`) or a JSON row (`json`). */
export interface Place {
  page: Page;
  nodes?: Element[];
  /** The nodes are a run of siblings, even if there is only one. */
  isRun?: boolean;
  json?: Json;
  key?: string;
}

/** Undefined: there is no such place, or no pattern matched. Null: it is there, but empty. */
export type ReadField = (place: Place) => Json | undefined;
