import type { Reader } from '#recipes';

/** The values by which a record may be known when it comes again. */
export const IDENTITIES: Record<'markup' | 'data', Reader[]> = {
  markup: [{ css: 'a[href]', attribute: 'href' }, { attribute: 'id' }, { attribute: 'data-id' }, { attribute: 'href' }],
  data: ['$.id', '$.uuid', '$.key', '$.url'].map((path) => ({ path })),
};

/** How many of a page's first rows are the last ones of the page before. None unless each has other rows besides. */
export function overlapOf(before: string[], after: string[]): number {
  const from = before.lastIndexOf(after[0]!);
  const count = before.length - from;
  const isRepeated = from > 0 && count < after.length && before.slice(from).every((row, at) => row === after[at]);
  return isRepeated ? count : 0;
}
