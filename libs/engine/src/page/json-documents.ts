import { embeddedJson, selectAll, type Embedded, type Json, type Page } from '#recipes';
import { attributeIs, isStableName } from './selectors.js';

export interface JsonDocument {
  json: Json;
  embedded?: Embedded;
}

/** Starts only where a name does: otherwise each letter of a long word would scan the rest of it. */
const ASSIGNMENT = /(?<![\w$.])([\w$.]+(?:\[["'][\w$]+["']\])?\s*=)\s*(?=[{[]\s*["{[])/g;

export function jsonOf(page: Page): Json | undefined {
  if (/^\s*</.test(page.text)) return undefined;
  try {
    return page.json;
  } catch {
    return undefined;
  }
}

function embeddings(page: Page): Embedded[] {
  const scripts = selectAll('script:not([src])', page.html).flatMap((script): Embedded[] => {
    const { id, type } = script.attribs;
    if (type?.includes('json'))
      return [{ css: id && isStableName(id) ? `script#${id}` : `script${attributeIs('type', type)}` }];
    const [text] = script.children;
    const assignments = text && 'data' in text ? [...text.data.matchAll(ASSIGNMENT)] : [];
    return assignments.slice(0, 10).map(([, after]) => ({ css: 'script', after }));
  });
  const attributes = [...page.text.matchAll(/\s(data-[a-z-]+)=["'](?:\{|\[\{)(?:&quot;|&#34;|")/g)].map(
    ([, name]) => name!,
  );
  return [...scripts, ...[...new Set(attributes)].map((attribute) => ({ css: `[${attribute}]`, attribute }))];
}

/** The JSON that a response is, or that it carries for its scripts. */
export function documentsOf(page: Page): JsonDocument[] {
  const json = jsonOf(page);
  if (json !== undefined) return [{ json }];
  return embeddings(page).flatMap((embedded) => {
    try {
      const found = embeddedJson(page, embedded);
      return found === undefined ? [] : { json: found, embedded };
    } catch {
      return [];
    }
  });
}
