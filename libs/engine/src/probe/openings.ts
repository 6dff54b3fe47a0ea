import { changeOf, type ListedRow, stateOf, textOfRow } from './row-changes.js';

/** A list whose records a build is about to open. */
export interface OpenableList<R extends ListedRow> {
  rows: R[];
  /** The rows of this one's page as they are now. Undefined if it cannot be read. */
  readAgain(row: R): Promise<ListedRow[] | undefined>;
  open(row: R): Promise<unknown>;
}

const MAX_TRIED = 5;
const MAX_WORDS_OF_A_STATE = 40;

/** Few rows that between them have and lack each trait: if some records are new and others seen, one of each is among them. */
function ofEveryKind<R extends ListedRow>(rows: R[]): R[] {
  const traitsOf = ({ place }: R): Set<string> =>
    new Set([...stateOf(place), ...(textOfRow(place).match(/\p{L}+|\p{So}/gu) ?? []).slice(0, MAX_WORDS_OF_A_STATE)]);
  const traits = rows.map(traitsOf);
  const counts = new Map<string, number>();
  for (const trait of traits.flatMap((own) => [...own])) counts.set(trait, (counts.get(trait) ?? 0) + 1);
  const states = new Set(rows.flatMap(({ place }) => [...stateOf(place)]));
  const picked = [0];
  // The more rows differ from all that were picked in a trait, the more is at stake. Words come after looks.
  const worthOf = (at: number): number =>
    [...counts].reduce((sum, [trait, count]) => {
      const has = traits[at]!.has(trait);
      if (count < 2 || picked.some((other) => traits[other]!.has(trait) === has)) return sum;
      return sum + (has ? count : rows.length - count) ** 2 * (states.has(trait) ? rows.length : 1);
    }, 0);
  while (picked.length < MAX_TRIED) {
    const worths = rows.map((_, at) => worthOf(at));
    if (Math.max(...worths) === 0) break;
    picked.push(worths.indexOf(Math.max(...worths)));
  }
  return picked.flatMap((at) => rows[at] ?? []);
}

/** What one compile learns of whether opening a record changes it, as it marks a mail as read. */
export class Openings {
  /** Says what changed, once something has. No further record may then be opened. */
  change?: string;
  private isTried = false;

  /** Opens a few rows one by one, and reads their list around each. Gives those that it opened. */
  async try<R extends ListedRow>(list: OpenableList<R>, report: (line: string) => void): Promise<R[]> {
    const opened: R[] = [];
    let last: { row: R; listed?: ListedRow[] } | undefined;
    for (const row of this.isTried ? [] : ofEveryKind(list.rows)) {
      const before = last?.row.place.page === row.place.page ? last.listed : await list.readAgain(row);
      if (!before) continue;
      this.isTried = true;
      await list.open(row);
      opened.push(row);
      last = { row, listed: await list.readAgain(row) };
      const how = last.listed && changeOf(row.key, before, last.listed);
      if (!how) continue;
      this.change = `After it was opened, the record ${JSON.stringify(textOfRow(row.place).slice(0, 100))} ${how}.`;
      report('opening a record has changed it in its list; no further one is opened');
      break;
    }
    return opened;
  }
}
