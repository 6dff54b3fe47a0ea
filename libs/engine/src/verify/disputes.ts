import type { JsonObject, Row } from '#recipes';
import { quote } from '../probe/calls.js';
import { optionId } from '../questions/option-id.js';
import type { Asker } from '../questions/types.js';
import type { Dispute } from '../spec/types.js';
import { areInOrder, rowsNotIn, sameRows, sameValue } from '../values/compare.js';
import { isBlank } from '../values/text.js';
import { VisibleList } from './by-value.js';
import type { Showing, Witness } from './witness.js';

function timesIn(rows: Row[], row: Row): number {
  return rows.filter((each) => sameRows([each], [row], Object.keys(row))).length;
}

function disputeAbout(row: Row, input: JsonObject, plain: Row[], fields: string[]): Dispute {
  const compared = Object.fromEntries(fields.map((field) => [field, row[field] ?? null]));
  return { input, row: compared, times: timesIn(plain, compared) };
}

/** The first row that two readings do not give alike. They must differ in `fields`. */
export function firstDispute(input: JsonObject, plain: Row[], shown: Row[], fields: string[]): Dispute {
  const [row] = [...rowsNotIn(plain, shown, fields), ...rowsNotIn(shown, plain, fields)];
  return disputeAbout(row!, input, plain, fields);
}

/** Undefined if the page speaks against the plain rows. `fields` are compared, and `sought` can be found on the page. */
export function disputeOf(
  input: JsonObject,
  plain: Row[],
  shown: Pick<Showing, 'rows' | 'pages'>,
  fields: string[],
  sought: string[],
): Dispute | undefined {
  const { rows } = shown;
  const isPart = plain.every((row, at) =>
    fields.every((field) => isBlank(row[field]) || sameValue(row[field], rows[at]?.[field])),
  );
  // Pages cannot speak against rows past where the browser stopped, nor for a last row that may be a total.
  const goesOn = (long: Row[], short: Row[]): boolean =>
    short.length > 0 && areInOrder(long.slice(0, short.length), short, fields);
  const differsAtEnd = goesOn(plain, rows) || (rows.length === plain.length + 1 && goesOn(rows, plain));
  const visible = new VisibleList(shown.pages);
  const isRefuted = !differsAtEnd && (isPart || visible.faultIn(plain, sought) || visible.lostRow(plain, sought));
  return isRefuted ? undefined : firstDispute(input, plain, rows, fields);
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
  return disputeAbout(row, input, plain, fields);
}

/** Why the browser's recipe may not be published: it still differs on a disputed row, and nobody says that it is right. */
export async function openDispute(disputes: Dispute[], browser: Witness, asker: Asker): Promise<string | undefined> {
  for (const { input, row, times } of disputes) {
    const { rows, error } = await browser(input);
    // A recipe that fails for that input gives no wrong row. Any other failure may pass, and settles nothing.
    if (error ? ['recipe_failed', 'ambiguous'].includes(error.code) : timesIn(rows, row) === times) continue;
    if (error) return `for ${quote(input)}, the readings differ, and the browser then failed: ${error.message}`;
    const lacksRow = timesIn(rows, row) < times;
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
