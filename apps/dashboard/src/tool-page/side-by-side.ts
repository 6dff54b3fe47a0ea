import { diffArrays } from 'diff';

export interface LinePair {
  before?: string;
  after?: string;
  isChanged: boolean;
}

/** Past this, finding the fewest changes would take too long, and all lines count as changed. */
const MAX_CHANGED_LINES = 1000;

/** The lines of two texts, with those that are the same, or that replace each other, on one row. */
export function sideBySide(beforeText: string, afterText: string): LinePair[] {
  const [before, after] = [linesOf(beforeText), linesOf(afterText)];
  const parts = diffArrays(before, after, { maxEditLength: MAX_CHANGED_LINES });
  if (!parts) return paired(before, after);
  return parts.flatMap((part, at) => {
    const next = parts[at + 1];
    if (part.removed) return paired(part.value, next?.added ? next.value : []);
    if (part.added) return parts[at - 1]?.removed ? [] : paired([], part.value);
    return part.value.map((line) => ({ before: line, after: line, isChanged: false }));
  });
}

function linesOf(text: string): string[] {
  return text === '' ? [] : text.split('\n');
}

function paired(before: string[], after: string[]): LinePair[] {
  const length = Math.max(before.length, after.length);
  return Array.from({ length }, (_, at) => ({ before: before[at], after: after[at], isChanged: true }));
}
