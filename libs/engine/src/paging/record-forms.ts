import type { RowsShape } from '../probe/types.js';
import { isCount, mayBeNext, type Change } from '../runtime/onward/positions.js';
import { placesIn } from '../solve/locate.js';
import { FULL } from './rows.js';
import { allThatIsIn, holds, type Turn } from './turns.js';

type OnList = Turn & { rows: number };

const makeOf = ({ caption, request }: Turn): string =>
  JSON.stringify([caption, request?.method, request?.fields.map(([name]) => name)]);

/**
 * A form's small number may look like an offset by chance, as an order's id does. It is none if a clearly shorter list
 * has the same form with another number, which fits no next page there. Nor is it a cursor, if the last row lacks it.
 */
export function namesItsRecord(turn: OnList, all: OnList[], shape: RowsShape): boolean {
  const counts = turn.positions.filter(({ value }) => isCount(value));
  if (turn.kind !== 'form' || counts.length === 0) return false;
  const lastRow = allThatIsIn(placesIn(shape, [turn.page]).at(-1)?.nodes ?? []);
  const shorter = all.filter((other) => makeOf(other) === makeOf(turn) && other.rows < turn.rows * FULL);
  const isId = ({ name, value }: Change): boolean =>
    name !== turn.element.attribs.name &&
    !holds([lastRow], [value]) &&
    shorter.some(({ changes, rows }) =>
      changes.some(
        (theirs) =>
          theirs.name === name && theirs.value !== value && /^[1-9]\d*$/.test(theirs.value) && !mayBeNext(theirs, rows),
      ),
    );
  return counts.every(isId);
}
