import type { Json, Page, Row } from '#recipes';
import { shownAddress } from '../net/addresses.js';
import type { FieldMatch } from './choice/match.js';
import { valuesOf } from './choice/values.js';
import type { Column } from './listings/types.js';
import { rowsAt, type Preview } from './preview.js';
import { titleOf, type Doubts } from './questions.js';

/** A field's column and its values, asking where either is in doubt. `note` tells the user what was taken. */
export async function fillField(
  match: FieldMatch,
  page: Page,
  doubts: Doubts,
  { preview, kept }: { preview: Preview; kept: number[] },
  isPartOfText: (column: Column) => boolean = () => false,
): Promise<{ column: Column; values: Json[]; note: string }> {
  const { wanted, verdict, candidates } = match;
  const where = `at ${shownAddress(page.url)}`;
  const rowsWith = (column: Column): Row[] =>
    rowsAt({ ...preview, [wanted.name]: valuesOf(wanted, column, page, false).values }, kept);
  const column = verdict === 'sure' ? candidates[0]!.column : await doubts.field(match, where, rowsWith);
  const { values, unapplied } = valuesOf(wanted, column, page, isPartOfText(column));
  if (unapplied) await doubts.form(wanted.name, unapplied, column);
  const title = titleOf(column).replace('unnamed', 'an unnamed value');
  const note = `The field "${wanted.name}" is ${title} ${where}${verdict === 'sure' ? '' : ', as answered'}.`;
  return { column, values, note };
}
