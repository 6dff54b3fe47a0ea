import type { Json, Page } from '#recipes';

/** Undefined unless the whole answer is JSON. */
export function jsonOf(page: Page): Json | undefined {
  return page.format ? undefined : dataOf(page);
}

/** Undefined unless the whole answer is JSON, an export or a feed. */
export function dataOf(page: Page): Json | undefined {
  if (/^\s*</.test(page.text) && !page.isXml) return undefined;
  try {
    return page.json;
  } catch {
    return undefined;
  }
}
