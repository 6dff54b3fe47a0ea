import { type Cells, compileField, type Page, type Place } from '#recipes';
import { IDENTITIES, overlapOf } from '../../values/overlap.js';
import type { Doubt } from '../doubts.js';
import { textOfRow } from '../row-text.js';

const keysOf = (records: Cells[]): string[] => records.map((cells) => JSON.stringify(cells));

/** Whether two rows are one record by their link or id. Undefined if no such value tells the first one's page apart. */
function isOneRecord(before: Place[], next: Place): boolean | undefined {
  for (const reader of IDENTITIES[next.nodes ? 'markup' : 'data']) {
    const read = compileField(reader);
    const names = before.map((place) => read(place));
    if (new Set(names).size === names.length && names.every((name) => name !== undefined && name !== null))
      return names.at(-1) === read(next);
  }
  return undefined;
}

/**
 * Pages that begin with the last row or two of the one before. Records may be wholly alike, so this shows an overlap
 * only where no others are, and where it is more than one chance: several rows, or one with its own link or id.
 */
export class Seams {
  private last?: Page;
  /** How many rows came again right after an edge, and whether one of them is known to be the same record. */
  private repeated = 0;
  private isNamed = false;
  private readonly all: Cells[][] = [];

  constructor(private readonly placesOn: (page: Page) => Place[]) {}

  see(page: Page, records: Cells[]): void {
    if (records.length === 0) return;
    const [lastPage, before] = [this.last, this.all.at(-1)];
    this.last = page;
    this.all.push(records);
    if (!lastPage || !keysOf(before!.slice(-2)).includes(JSON.stringify(records[0]))) return;
    const count = overlapOf(keysOf(before!), keysOf(records));
    const [earlier, later] = [this.placesOn(lastPage), this.placesOn(page)];
    // Rows may differ in what the tool does not read.
    if (count === 0 || overlapOf(earlier.map(textOfRow), later.map(textOfRow)) === 0) return;
    const isOne = isOneRecord(earlier, later[count - 1]!);
    if (isOne === false) return;
    this.repeated += count;
    this.isNamed ||= isOne === true;
  }

  get doubt(): Doubt | undefined {
    if (!this.isNamed && this.repeated < 2) return undefined;
    const keys = this.all.flatMap(keysOf);
    if (!this.isNamed && keys.length - new Set(keys).size > this.repeated) return undefined;
    const what = 'rows come twice, at the end of a page and at the start of the next';
    return { what, mark: `${what} ${this.repeated}`, weight: 'proved' };
  }
}
