import type { Element } from 'domhandler';
import { textContent } from 'domutils';
import { compileCss } from '../html/select.js';
import { parseJsonAt } from '../json/parse.js';
import { memoize, memoizeWeakly } from '../memoize.js';
import type { Embedded, Json } from '../types.js';
import type { Page, Place } from './page.js';

/** Each failed try may scan the whole text. */
const MAX_OCCURRENCES = 20;
const LEAD_IN = /[\s=:(]*(?:<!--|(?:\/\/\s*)?<!\[CDATA\[)?\s*(JSON\.parse\(\s*)?/y;

export function embeddedJson(page: Page, embedded: Embedded): Json | undefined {
  return pageReader(page)(JSON.stringify(embedded)).json;
}

/** In an HTML row, only the row is searched. */
export function embeddedJsonAt({ page, nodes }: Place, embedded: Embedded): Json | undefined {
  if (!nodes) return embeddedJson(page, embedded);
  const select = compileCss(embedded.css);
  return firstJson(
    nodes.flatMap((node) => select(node, true)),
    embedded,
  );
}

/** Many fields read from the same block, which may be most of the page. */
const pageReader = memoizeWeakly((page: Page) =>
  memoize((key) => {
    const embedded = JSON.parse(key) as Embedded;
    return { json: firstJson(compileCss(embedded.css)(page.html), embedded) };
  }, 100),
);

function firstJson(elements: Element[], { attribute, after }: Embedded): Json | undefined {
  for (const element of elements) {
    const text = attribute === undefined ? textContent(element) : element.attribs[attribute.toLowerCase()];
    if (text === undefined) continue;
    const json = after ? jsonAfter(text, after) : jsonFrom(text, 0);
    if (json !== undefined) return json;
  }
  return undefined;
}

function jsonAfter(text: string, marker: string): Json | undefined {
  let at = text.indexOf(marker);
  for (let tries = 0; at >= 0 && tries < MAX_OCCURRENCES; tries++) {
    const json = jsonFrom(text, at + marker.length);
    if (json !== undefined) return json;
    at = text.indexOf(marker, at + marker.length);
  }
  return undefined;
}

function jsonFrom(text: string, start: number): Json | undefined {
  LEAD_IN.lastIndex = start;
  const isParsedByScript = LEAD_IN.exec(text)?.[1] !== undefined;
  const json = parseJsonAt(text, LEAD_IN.lastIndex);
  return isParsedByScript && typeof json === 'string' ? parseJsonAt(json.trim(), 0) : json;
}
