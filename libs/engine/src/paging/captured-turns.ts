import { queryOf, type Page } from '#recipes';
import { pageOf } from '../capture/pages.js';
import type { Moment } from '../capture/types.js';
import type { RowsShape } from '../probe/types.js';
import { changesOfPairs, changesOfPath, mayBeNext } from '../runtime/onward/positions.js';
import { sameText } from '../values/text.js';
import { areNewRows, haveGrown, rowTexts } from './rows.js';

export function leadsOn(shape: RowsShape, before: Page, after: Page): boolean {
  const [earlier, later] = [rowTexts(shape, before), rowTexts(shape, after)];
  return earlier.length > 0 && (haveGrown(earlier, later) || areNewRows(earlier, later));
}

/** The action may have turned a page: it brought further rows, entered nothing, and changed at most a position. */
function mayBeTurn(before: Moment, moment: Moment, shape: RowsShape, held: string[]): boolean {
  const { action, control } = moment;
  const isSending = ['fill', 'choose'].includes(before.action.op);
  if (isSending || !['click', 'scroll', 'goto'].includes(action.op)) return false;
  if (held.some((value) => sameText(control?.text ?? '', value))) return false;
  const [from, to] = [new URL(before.url), new URL(moment.url)];
  const inPath = changesOfPath(from, to);
  const moved = [...(inPath ?? []), ...changesOfPairs('query', queryOf(from), queryOf(to))];
  const isPosition = moved.length === 0 || moved.some((change) => mayBeNext(change) || /^\d+$/.test(change.value));
  return inPath !== undefined && isPosition && leadsOn(shape, pageOf(before), pageOf(moment));
}

/** The index of the last moment that no turn of a page led to. */
export function beforeTurns(approach: Moment[], shape: RowsShape, held: string[]): number {
  let start = approach.length - 1;
  while (start > 0 && mayBeTurn(approach[start - 1]!, approach[start]!, shape, held)) start--;
  return start;
}
