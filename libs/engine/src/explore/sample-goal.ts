import type { Page, Row } from '#recipes';
import type { Moment } from '../capture/types.js';
import { firstRowsOf } from '../solve/first-rows.js';
import type { Clues } from './clues.js';
import { gapOf, pagesOf } from './details.js';
import { examine, scentOf } from './findings.js';
import type { GoalHelpers, Goal } from './goal.js';
import type { Finding, Stop } from './types.js';

/** The page that shows the user's sample. */
export class SampleGoal implements Goal {
  constructor(
    private readonly clues: Clues,
    private readonly showRows?: (rows: Row[]) => void,
  ) {}

  noteBest({ finding: { layout, hasAllRows } }: Stop): void {
    if (layout && hasAllRows) this.showRows?.(firstRowsOf(layout));
  }

  scentOf(page: Page): number {
    return scentOf(page, this.clues.task);
  }

  examine(moment: Moment): Finding {
    return examine(moment, this.clues.task);
  }

  /** A list that lacks fields is the goal if its rows' own pages have them. */
  async review(stop: Stop, helpers: GoalHelpers): Promise<void> {
    const { finding } = stop;
    // Until the inputs are used, a better list is likelier than a need for these pages.
    if (finding.isWhole || finding.returns !== 'list' || !finding.hasAllRows || helpers.canNarrow) return;
    const gap = gapOf(stop, this.clues);
    if (!gap) return;
    let opened = 0;
    // One by one, since a row's other links may act on it in words that are not known.
    for (const move of gap.moves) {
      const served = move.address ? await helpers.fetch(move.address) : undefined;
      finding.isWhole = served !== undefined && gap.isFilledBy(served);
      // A served page that has none of the sample is filled by a script.
      const isScripted = !finding.isWhole && (!served || this.scentOf(served) === 0);
      if (isScripted && opened++ < 2)
        finding.isWhole = await helpers.open(move, ({ moments }) =>
          pagesOf(moments.at(-1)!).some((page) => gap.isFilledBy(page)),
        );
      if (finding.isWhole) return;
    }
  }
}
