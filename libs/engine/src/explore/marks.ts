import { textOf } from '#recipes';
import { keyedList } from '../compile/inputs/same-record.js';
import { bodyOf } from '../page/dom.js';
import { sameText } from '../values/text.js';
import { holdsWord, isSlugIn, piecesOf, spelling, valueOf } from './addresses.js';
import type { Clues } from './clues.js';
import { hasMark, inputMark, type Mark, type Move, type Stop, type Finding } from './types.js';
import { rowTexts } from '../paging/rows.js';

function traceOf({ sent }: Mark, pieces: string[], before: string[]): string[] {
  const own = pieces.filter((piece) => sent && (sameText(valueOf(piece), sent) || holdsWord(valueOf(piece), sent)));
  return own.length > 0 ? own : pieces.filter((piece) => !before.includes(piece));
}

/** The inputs and words that shape the page at `url`: those of the move, those not dropped since, and those that it spells. */
export function marksAt(url: string, move: Move, parent: Stop | undefined, clues: Clues): Mark[] {
  const pieces = piecesOf(url);
  const before = parent ? piecesOf(parent.url) : [];
  const kept = (parent?.marks ?? []).filter(
    ({ trace = [] }) => trace.length === 0 || trace.some((piece) => pieces.includes(piece)),
  );
  const spelled = clues.inputs
    .filter(({ example }) => spelling(url, example) ?? (!parent && isSlugIn(url, example)))
    .map((input) => inputMark(input));
  const marks = [...kept];
  for (const mark of [...move.marks, ...spelled]) {
    if (!hasMark(marks, mark.kind, mark.name)) marks.push({ ...mark, trace: traceOf(mark, pieces, before) });
  }
  return marks;
}

/** The move left the rows as they were, and asked the site for nothing. */
export function wasIdle(
  { url, moments, parent, move }: Omit<Stop, 'marks'>,
  finding: Finding,
  { task }: Clues,
): boolean {
  const rowsOf = ({ layout }: Finding): string | undefined => layout && rowTexts(layout.shape, layout.page).join();
  // A site may overlook a date that it cannot read.
  if (parent?.finding.isWhole && move.marks.every(({ isGuess }) => isGuess) && move.marks.length > 0)
    return rowsOf(parent.finding) === rowsOf(finding);
  // A guessed address may put a record's key into a parameter that the list ignores.
  if (move.isGuess && parent?.finding.layout && finding.layout && !task.returns) {
    const [before, after] = [parent.finding.layout.page, finding.layout.page];
    if (textOf(bodyOf(before)) === textOf(bodyOf(after)) && keyedList(before, task)) return true;
  }
  if (!parent || parent.url !== url || moments.some(({ exchanges }) => exchanges.length > 0)) return false;
  return parent.finding.isWhole && finding.isWhole && parent.finding.rowCount === finding.rowCount;
}

export function count(marks: Mark[], kind: Mark['kind']): number {
  return new Set(marks.flatMap((mark) => (mark.kind === kind ? mark.name : []))).size;
}

export function pathTo(stop: Stop): Stop[] {
  return stop.parent ? [...pathTo(stop.parent), stop] : [stop];
}
