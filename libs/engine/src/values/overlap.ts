/** How many of a page's first rows are the last ones of the page before. None unless each has other rows besides. */
export function overlapOf(before: string[], after: string[]): number {
  const from = before.lastIndexOf(after[0]!);
  const count = before.length - from;
  const isRepeated = from > 0 && count < after.length && before.slice(from).every((row, at) => row === after[at]);
  return isRepeated ? count : 0;
}
