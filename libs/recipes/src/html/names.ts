import { html } from 'parse5';

const USUAL_ATTRIBUTES = ['class', 'id', 'href', 'src', 'alt', 'rel', 'value', 'width', 'height', 'role', 'aria-label'];
const NAMES = new Map<string, string>(
  [...Object.values(html.TAG_NAMES), ...Object.values(html.ATTRS), ...USUAL_ATTRIBUTES].map((name) => [name, name]),
);

/** The code's own strings are compared with each other at a glance, and a page's letter by letter. */
export function knownName(name: string): string {
  return NAMES.get(name) ?? name;
}

/** Most selectors name one tag, and `includes` is a call that costs more than the comparison. */
export function isAmong(names: string[], name: string): boolean {
  return names.length === 1 ? names[0] === name : names.includes(name);
}
