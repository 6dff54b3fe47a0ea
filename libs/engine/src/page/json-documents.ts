import {
  embeddedJson,
  LINKED_DATA_BLOCKS,
  memoizeWeakly,
  selectAll,
  type Embedded,
  type Json,
  type Page,
} from '#recipes';
import { unique } from '../values/text.js';
import { dataOf } from '../runtime/json-of.js';
import { attributeIs, isStableName } from './selectors.js';

export interface JsonDocument {
  json: Json;
  embedded?: Embedded;
}

/** Starts only where a name does: otherwise each letter of a long word would scan the rest of it. */
const ASSIGNMENT = /(?<![\w$.])([\w$.]+(?:\[["'][\w$]+["']\])?\s*=)\s*(?=[{[]\s*["{[])/g;
/** A piece of a stream of React Server Components. */
const PUSHED_PIECE = /(?<![\w$])([\w$]+\.push\()\[1,\s*"/;

function embeddings(page: Page): Embedded[] {
  const scripts = selectAll('script:not([src])', page.html).flatMap((script): Embedded[] => {
    const { id, type } = script.attribs;
    if (type?.toLowerCase().includes('ld+json')) return [{ css: LINKED_DATA_BLOCKS, format: 'json-ld' }];
    if (id === '__NUXT_DATA__') return [{ css: `script#${id}`, format: 'devalue' }];
    if (type?.includes('json'))
      return [{ css: id && isStableName(id) ? `script#${id}` : `script${attributeIs('type', type)}` }];
    const [child] = script.children;
    const text = child && 'data' in child ? child.data : '';
    const pushed = PUSHED_PIECE.exec(text);
    if (pushed) return [{ css: 'script', after: pushed[1], format: 'flight' }];
    return [...text.matchAll(ASSIGNMENT)].slice(0, 10).map(([, after]) => ({ css: 'script', after }));
  });
  const attributes = [...page.text.matchAll(/\s(data-[a-z-]+)=["'](?:\{|\[\{)(?:&quot;|&#34;|")/g)].map(
    ([, attribute]) => ({ css: `[${attribute}]`, attribute }),
  );
  return unique([...scripts, ...attributes], (embedded) => JSON.stringify(embedded));
}

/** The JSON that a response is, or that it carries for its scripts. */
export const documentsOf = memoizeWeakly((page: Page): JsonDocument[] => {
  const json = dataOf(page);
  if (json !== undefined) return [{ json }];
  return embeddings(page).flatMap((embedded) => {
    try {
      const found = embeddedJson(page, embedded);
      return found === undefined ? [] : { json: found, embedded };
    } catch {
      return [];
    }
  });
});
