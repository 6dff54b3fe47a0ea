import type { Json, Page } from '#recipes';

/** Undefined unless the whole answer is JSON. */
export function jsonOf(page: Page): Json | undefined {
  if (/^\s*</.test(page.text)) return undefined;
  try {
    return page.json;
  } catch {
    return undefined;
  }
}
