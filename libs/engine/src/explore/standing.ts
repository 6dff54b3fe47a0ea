import type { Lead } from './frontier.js';
import { count } from './marks.js';
import type { Stop } from './types.js';

/** The page has every row and field that is looked for. */
export function isComplete({ finding: { isWhole, hasAllRows } }: Stop): boolean {
  return isWhole && hasAllRows === true;
}

/** A record's own page is reached by following it, not by searching for it. */
function isOwnPage({ move, parent, finding }: Stop): boolean {
  return finding.returns === 'record' && (!parent || move.finishes === true) && move.gestures[0]?.op !== 'press';
}

function standingOf(stop: Stop): number[] {
  const { finding, marks, parent } = stop;
  return [
    Number(isComplete(stop)),
    Number(finding.isWhole),
    finding.isWhole ? 0 : finding.coverage!,
    count(marks, 'input'),
    Number(finding.exported !== undefined),
    Number(!finding.isInData),
    count(marks, 'word'),
    Number(isOwnPage(stop)),
    // A page of results is complete where a list of suggestions may not be.
    Number(parent?.move.leavesOpen === true && stop.url !== parent.url),
  ];
}

/** Of two stops that stand alike, the one found first has the shorter way. */
export function isBetter(stop: Stop, other: Stop): boolean {
  const theirs = standingOf(other);
  const differences = standingOf(stop).map((value, at) => value - theirs[at]!);
  return (differences.find((difference) => difference !== 0) ?? 0) > 0;
}

/** Whether a move could lead to a better page than one that already shows the whole sample. */
export function improvesOn(best: Stop, { from, move }: Lead): boolean {
  const marks = [...from.marks, ...move.marks];
  const gain = count(marks, 'input') - count(best.marks, 'input');
  if (gain !== 0) return gain > 0 && (move.promise >= 35 || move.finishes === true);
  if (best.finding.isInData) return from === best && move.promise >= 40;
  if (count(marks, 'word') > count(best.marks, 'word')) return best.finding.returns === 'list' && move.promise >= 25;
  if (from !== best) return false;
  const opensChoices = move.marks.length === 0 && move.address === undefined && move.promise >= 32 && !move.finishes;
  if (opensChoices) return best.marks.every(({ kind }) => kind !== 'input') && best.finding.returns === 'list';
  return (
    move.finishes === true &&
    !isOwnPage(best) &&
    (move.gestures[0]?.op === 'press' || best.finding.returns === 'record')
  );
}
