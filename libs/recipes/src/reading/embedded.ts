import type { Element } from 'domhandler';
import { textContent } from 'domutils';
import { compileCss } from '../html/select.js';
import { parseJsonAt } from '../json/parse.js';
import { decodeDevalue, decodeFlight } from '../json/payloads.js';
import { memoize, memoizeWeakly } from '../memoize.js';
import type { Embedded, Json } from '../types.js';
import { linkedDataOf } from './linked-data.js';
import type { Page, Place } from './page.js';

/** Each failed try may scan the whole text. */
const MAX_OCCURRENCES = 20;
const LEAD_IN = /[\s=:(]*(?:<!--|(?:\/\/\s*)?<!\[CDATA\[)?\s*(JSON\.parse\(\s*)?/y;

export function embeddedJson(page: Page, embedded: Embedded): Json | undefined {
  if (embedded.format === 'json-ld') return Object.fromEntries(linkedDataOf(page).things);
  return pageReader(page)(JSON.stringify(embedded)).json;
}

/** In an HTML row, only the row is searched. */
export function embeddedJsonAt({ page, nodes }: Place, embedded: Embedded): Json | undefined {
  if (!nodes || embedded.format === 'json-ld') return embeddedJson(page, embedded);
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

function firstJson(elements: Element[], { attribute, after, format }: Embedded): Json | undefined {
  if (format === 'flight') return streamedJson(elements, after ?? '');
  for (const element of elements) {
    const text = attribute === undefined ? textContent(element) : element.attribs[attribute.toLowerCase()];
    if (text === undefined) continue;
    const json = after ? jsonAfter(text, after) : jsonFrom(text, 0);
    if (json !== undefined) return format === 'devalue' ? decodeDevalue(json) : json;
  }
  return undefined;
}

/** Each piece is pushed as `[1, "text"]`, and may end anywhere, even inside a string. */
function streamedJson(scripts: Element[], marker: string): Json | undefined {
  const pushed = scripts.flatMap((script) =>
    textContent(script)
      .split(marker)
      .slice(1)
      .map((rest) => jsonFrom(rest, 0)),
  );
  const pieces = pushed.flatMap((each) =>
    Array.isArray(each) && each[0] === 1 && typeof each[1] === 'string' ? each[1] : [],
  );
  return pieces.length > 0 ? decodeFlight(pieces.join('')) : undefined;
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
