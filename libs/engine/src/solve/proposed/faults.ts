import { compileField, messageOf, Page, textOf, type Place, type Reader, type Row } from '#recipes';
import { shownAddress } from '../../net/addresses.js';
import { quote } from '../../probe/calls.js';
import type { Proposal } from '../../questions/types.js';
import { rowsOn } from '../../runtime/onward/signs.js';
import type { Redact } from '../../session/redact.js';
import type { Returns, Task } from '../../spec/task.js';
import { asText, cheapest, isBlank, scalarsOf, unique, wordsOf } from '../../values/text.js';
import { keyOf } from '../columns.js';
import { readAll } from '../proposals.js';
import { compareLayouts } from '../types.js';
import { holding, isFor, ownLayouts, proposedLayouts, proposedShape } from './layouts.js';
import { proposedFor } from './readers.js';

const ROWS_EXPLAINED = 2;

export interface Faults {
  /** Sentences that say what to change. */
  reasons: string[];
  /** No build could succeed with it. Otherwise what it lacks may be on further pages. */
  areFatal: boolean;
}

/** Holds a proposal to the sample on pages that are at hand. */
export class ProposalCheck {
  private readonly kinds: Returns[];

  constructor(
    private readonly proposal: Proposal,
    private readonly task: Task,
  ) {
    this.kinds = task.returns ? [task.returns] : ['record', 'list'];
  }

  /** It is tried on pages without the session's secrets, so that no reason can spell one out. */
  faultsOn(given: Page[], hide: Redact): Faults {
    const real = unique(given.toReversed(), ({ text }) => text).filter((page) => isFor(this.proposal, page));
    const pages = real.map((page) =>
      hide(page.text) === page.text ? page : new Page({ ...page, text: hide(page.text) }),
    );
    const fatal = this.faultOfForm();
    if (fatal) return { reasons: [fatal], areFatal: true };

    const layouts = pages
      .flatMap((page) => this.kinds.flatMap((returns) => proposedLayouts(page, this.task, returns, this.proposal)))
      .sort(compareLayouts);
    const [best] = layouts;
    const secret =
      best &&
      this.fieldWithSecret(
        rowsOn(best.page, best.shape),
        rowsOn(real[pages.indexOf(best.page)] ?? best.page, best.shape),
      );
    if (secret) return { reasons: [`The field "${secret}" reads a secret of the session.`], areFatal: true };

    const missed = this.task.sample.filter(
      (row) => !layouts.some(({ sightings }) => sightings.some((each) => each.row === row)),
    );
    const lacking = this.task.fields.filter((field) => best && !best.fields.includes(field));
    const reasons = [
      ...unique(missed.slice(0, ROWS_EXPLAINED).map((row) => this.whyMissed(row, pages))),
      ...lacking.map((field) => `The compiler finds no reader for "${field}" in these rows: propose one.`),
    ];
    return { reasons, areFatal: !best };
  }

  private faultOfForm(): string | undefined {
    const { fields = {}, rows, isGuess } = this.proposal;
    const unknown = Object.keys(fields).find((field) => !this.task.fields.includes(field));
    if (unknown !== undefined) return `There is no field "${unknown}"; there are ${this.task.fields.join(', ')}.`;
    // Nothing would show that a model's path takes only the first rows.
    const isPartOfList =
      isGuess && this.task.returns === 'list' && rows?.startsWith('$') && !/(\[\*\]|\.\*)[^[]*$/.test(rows);
    return isPartOfList ? '"rows" must range over a whole list, with [*].' : undefined;
  }

  private fieldWithSecret(without: Place[], real: Place[]): string | undefined {
    const valuesAt = (reader: Reader, places: Place[]): string => readAll(reader, places).map(keyOf).join();
    return this.task.fields.find((field) => {
      const reader = proposedFor(field, this.proposal);
      return reader && valuesAt(reader, without) !== valuesAt(reader, real);
    });
  }

  private placesOn(page: Page): Place[] {
    const { proposal, task } = this;
    const returns = this.kinds[0]!;
    const shape = proposedShape(proposal, returns);
    if (shape) return rowsOn(page, shape);
    const [own] = ownLayouts(page, task, returns, proposal).sort(compareLayouts);
    return own?.sightings.map(({ place }) => place) ?? [];
  }

  /** What is read in the place that is most like a row of the sample. */
  private whyMissed(row: Row, pages: Page[]): string {
    const { proposal, task } = this;
    const words = unique(scalarsOf(row).flatMap((value) => wordsOf(asText(value))));
    const ranked = pages.flatMap((page) =>
      this.placesOn(page).map((place) => {
        const text = (
          place.json === undefined ? textOf(place.nodes ?? page.html.children) : asText(place.json)
        ).toLowerCase();
        return { place, cost: -words.filter((word) => text.includes(word)).length };
      }),
    );
    const [nearest] = cheapest(ranked, 1);
    if (!nearest) {
      if (proposal.rows === undefined) return 'The compiler finds no rows to read these fields in: propose "rows" too.';
      const where = unique(pages.map(({ url }) => shownAddress(url))).slice(0, 3);
      return `"rows" matches nothing ${where.length > 0 ? `at ${where.join(', ')}` : 'since no JSON was fetched; for JSON inside a page, give "embedded"'}.`;
    }
    const { place } = nearest;
    const holds = holding(place.page, proposal);
    const misread = task.fields.flatMap((field) => {
      const reader = proposedFor(field, proposal);
      if (!reader || holds(place, row, field)) return [];
      const wanted = isBlank(row[field]) ? 'nothing' : JSON.stringify(row[field]).slice(0, 200);
      return `"${field}" ${readingAt(reader, place)}, where the sample has ${wanted}`;
    });
    if (misread.length === 0 || nearest.cost === 0)
      return `None of the ${ranked.length} rows that were found has the sample's ${quote(row)}.`;
    return `${place.nodes || ranked.length > 1 ? `In the row that is nearest to ${quote(row)}, ` : 'The field '}${misread.join('; ')}.`;
  }
}

function readingAt(reader: Reader, place: Place): string {
  try {
    const value = compileField(reader)(place);
    if (value !== undefined) return `reads ${JSON.stringify(value).slice(0, 200)}`;
    const [raw] = readAll({ ...reader, transforms: undefined }, [place]);
    return typeof raw === 'string'
      ? `has a pattern that does not match ${JSON.stringify(raw.slice(0, 200))}`
      : 'finds nothing';
  } catch (error) {
    return `fails (${messageOf(error)})`;
  }
}
