import type { JsonObject, Row } from '#recipes';
import { quote } from '../probe/calls.js';
import { optionId } from '../questions/option-id.js';
import type { Asker } from '../questions/types.js';
import type { Dispute } from '../spec/types.js';
import { rowsNotIn, sameValue } from '../values/compare.js';
import { isBlank } from '../values/text.js';
import { VisibleList } from './by-value.js';
import type { Showing, Witness } from './witness.js';

/** Undefined if the page speaks against the plain rows. `fields` are compared, and `sought` can be found on the page. */
export function disputeOf(
  input: JsonObject,
  plain: Row[],
  shown: Pick<Showing, 'rows' | 'pages'>,
  fields: string[],
  sought: string[],
): Dispute | undefined {
  const isPart = plain.every((row, at) =>
    fields.every((field) => isBlank(row[field]) || sameValue(row[field], shown.rows[at]?.[field])),
  );
  const visible = new VisibleList(shown.pages);
  if (isPart || visible.faultIn(plain, sought) || visible.lostRow(plain, sought)) return undefined;
  const [extra] = rowsNotIn(plain, shown.rows, fields);
  const row = extra ?? rowsNotIn(shown.rows, plain, fields)[0]!;
  return {
    input,
    row: Object.fromEntries(fields.map((field) => [field, row[field] ?? null])),
    isPlainOnly: extra !== undefined,
  };
}

/**
 * Where some rows stay and others come and go between two plain calls, the browser's reading has such rows too, and one
 * visit cannot show that. So it is one of its own that must be vouched for.
 */
export function disputeOfPassingRow(
  input: JsonObject,
  plain: Row[],
  later: Row[],
  shown: Row[],
  fields: string[],
): Dispute | undefined {
  const gone = rowsNotIn(plain, later, fields);
  const [row] = rowsNotIn(shown, [...plain, ...later], fields);
  if (!row || gone.length === 0 || gone.length === plain.length) return undefined;
  return { input, row: Object.fromEntries(fields.map((field) => [field, row[field] ?? null])), isPlainOnly: false };
}

/** Why the browser's recipe may not be published: it still differs on a disputed row, and nobody says that it is right. */
export async function openDispute(disputes: Dispute[], browser: Witness, asker: Asker): Promise<string | undefined> {
  for (const { input, row, isPlainOnly } of disputes) {
    const { rows, error } = await browser(input);
    const lacksRow = rowsNotIn([row], rows, Object.keys(row)).length > 0;
    if (error || lacksRow !== isPlainOnly) continue;
    const [gives, other] = lacksRow ? ['lacks', 'gives'] : ['gives', 'lacks'];
    const doubt = `the browser's reading ${gives} a row that another reading ${other}, and the page fits both`;
    const answer = await asker.ask({
      key: `list/${optionId('dispute', JSON.stringify(input))}`,
      kind: 'list',
      text: `For ${quote(input)}, ${doubt}. Is the browser's reading right?`,
      evidence: quote(row),
      input,
      options: [{ id: 'browser', label: `Yes: that row ${lacksRow ? 'is wrong' : 'belongs'}`, rows }],
      isForCaller: true,
    });
    if (answer !== 'browser') return `for ${quote(input)}, ${doubt}: ${quote(row)}`;
  }
  return undefined;
}
