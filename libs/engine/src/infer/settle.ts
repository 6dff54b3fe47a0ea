import { ToolError, type Json, type Page } from '#recipes';
import type { FixedFilter, Inferred } from '../capture/types.js';
import { contains } from '../page/dom.js';
import { isBlank } from '../values/text.js';
import { pathTo } from '../explore/marks.js';
import type { Stop } from '../explore/types.js';
import { choicesIn, keptBy, testedBy, witnessOf, type Condition } from './choice/conditions.js';
import { countOf, type FieldMatch } from './choice/match.js';
import { ownFieldsOf } from './choice/own-fields.js';
import type { OwnPage } from './choice/own-pages.js';
import { liesIn, rankListings, valuesIn, type RankedListing } from './choice/ranking.js';
import { openQualifiers } from './choice/qualifiers.js';
import { valuesOf } from './choice/values.js';
import { fillField } from './fill.js';
import type { Column, Listing } from './listings/types.js';
import { previewOf, type Preview } from './preview.js';
import { filterNote, type Doubts } from './questions.js';
import { sampleOf, type Filling } from './sample.js';
import { looseInputs, type Reading } from './task-goal.js';

/** A list must be this much likelier than the next. */
const LIST_LEAD = 1.9;
const LIST_LEAD_WITHOUT_FIELDS = 4;

function areAlike(a: Listing, b: Listing): boolean {
  const shapeOf = ({ id }: Listing): string => id.replace(/\d+/g, '');
  return shapeOf(a) === shapeOf(b) && a.markup.replace(/\d+/g, '') === b.markup.replace(/\d+/g, '');
}

function isPartOfText(column: Column, { columns }: Listing): boolean {
  const isAround = (other: Column): boolean =>
    other !== column &&
    other.id !== '' &&
    other.texts[0]!.length < column.texts[0]!.length + 60 &&
    other.texts[0]!.includes(column.texts[0]!) &&
    contains(other.elements[0]!, column.elements[0]!);
  return columns.some(isAround);
}

/** Decides everything that is still open at the page that was found, by evidence or by asking, and gives a sample. */
export class Settling {
  private readonly notes: string[] = [];
  private readonly filters: FixedFilter[] = [];
  private readonly hidden: Filling[] = [];
  private readonly witnesses: number[] = [];

  constructor(
    private readonly stop: Stop,
    private readonly reading: Reading,
    private readonly doubts: Doubts,
  ) {}

  async settle(): Promise<Inferred> {
    const { sentence, clues } = this.reading.setting;
    const ranked = await this.chooseList();
    const { listing } = ranked;
    const way = pathTo(this.stop).map(({ move }) => move.about);
    for (const input of looseInputs(this.stop, ranked))
      await this.doubts.looseInput(input, way.slice(1).join(', '), ranked);

    let { kept } = ranked;
    const { page } = this.stop.screen;
    const preview = previewOf(ranked, page);
    for (const { text, proposed, isPlain } of openQualifiers(this.stop, ranked, sentence, clues)) {
      const conditions = [...proposed, ...choicesIn({ listing, kept })];
      const test = isPlain ? proposed[0] : await this.doubts.qualifier(text, conditions, preview, kept);
      if (test) kept = this.narrow(kept, test, text);
      else this.notes.push(`"${text}" is taken to hold for all the rows shown, as answered.`);
    }

    const matches = sentence.fields.length > 0 ? ranked.matches : ownFieldsOf(listing);
    if (matches.length === 0)
      throw new ToolError('build_failed', 'The page names none of its values. Give `fields` or a sample.');
    const ownPages = ranked === this.reading.ranking[0] ? this.reading.ownPages : [];
    const fillings: Filling[] = [];
    for (const match of matches) {
      const isElsewhere = match.verdict === 'unknown' && ownPages.length > 0;
      fillings.push(
        await (isElsewhere
          ? this.fillFromOwnPages(match, ownPages, listing)
          : this.fill(match, listing, page, { preview, kept })),
      );
    }
    const sample = sampleOf([...fillings, ...this.hidden], listing, [...kept, ...this.witnesses]);
    const empty = fillings.find(({ name }) => sample.every((row) => isBlank(row[name])));
    if (empty)
      throw new ToolError(
        'build_failed',
        `The field "${empty.name}" is empty in each row that the example gives. Give example inputs for which it is filled.`,
      );
    return { inputs: clues.task.inputs, sample, returns: listing.returns, filters: this.filters, notes: this.notes };
  }

  private async chooseList(): Promise<RankedListing> {
    const { ranking, listings, setting } = this.reading;
    const [best] = ranking;
    if (!best) {
      const all = rankListings(listings, setting, true).sort(
        (a, b) => Number(a.listing.isAside) - Number(b.listing.isAside) || b.kept.length - a.kept.length,
      );
      return all.length === 1 ? all[0]! : (await this.doubts.list(all, false, setting.screen.page))!;
    }
    const lead = setting.sentence.fields.length > 0 ? LIST_LEAD : LIST_LEAD_WITHOUT_FIELDS;
    const own = new Set(valuesIn(best));
    const rivals = ranking
      .slice(1)
      .filter(
        (other) =>
          other.score > best.score - lead &&
          countOf(other.matches, 'unknown') <= countOf(best.matches, 'unknown') &&
          !liesIn(other, best) &&
          !valuesIn(other).every((row) => own.has(row)),
      );
    if (rivals.length === 0) return best;
    const areSections = rivals.every(({ listing }) => areAlike(listing, best.listing));
    // An index by letter is one list.
    if (areSections && [best, ...rivals].every(({ listing }) => listing.headings[0]?.length === 1)) return best;
    const chosen = await this.doubts.list([best, ...rivals], areSections, setting.screen.page);
    if (
      chosen &&
      rivals.concat(best).some(({ listing }) => listing !== chosen.listing && areAlike(listing, chosen.listing))
    )
      this.holdToSection(chosen.listing);
    return chosen ?? best;
  }

  /** The compiler would read lists that look alike as one. */
  private holdToSection({ headings: [heading], rows }: Listing): void {
    if (!heading)
      throw new ToolError('build_failed', 'The chosen list has no heading by which it could be told from the others.');
    const value = heading.replace(/\s*\(\d[\d,.]*\)$/, '');
    this.addFilter(
      'equal',
      value,
      rows.map(() => value),
    );
    this.notes.push(`Only the rows under "${value}" are kept, as answered.`);
  }

  private narrow(kept: number[], condition: Condition, said: string): number[] {
    this.addFilter(condition.is, condition.value, testedBy(condition), condition.column);
    this.notes.push(filterNote(said, condition));
    const left = keptBy(condition, kept);
    this.witnesses.push(...witnessOf(condition, left));
    return left;
  }

  private addFilter(is: FixedFilter['is'], value: string, values: Json[], column?: Column): void {
    const field = `${column?.names[0]?.text ?? 'section'} (filter ${this.filters.length + 1})`;
    this.filters.push({ field, is, value });
    this.hidden.push({ name: field, values, column });
  }

  private async fill(
    match: FieldMatch,
    listing: Listing,
    page: Page,
    shown: { preview: Preview; kept: number[] },
  ): Promise<Filling> {
    const { name } = match.wanted;
    const { column, values, note } = await fillField(match, page, this.doubts, shown, (each) =>
      isPartOfText(each, listing),
    );
    this.notes.push(note);
    return { name, values: listing.returns === 'record' ? [this.withoutVersion(name, values[0]!)] : values, column };
  }

  /** The heading "left-pad 1.3.0" says more than the name that was asked for. */
  private withoutVersion(field: string, value: Json): Json {
    const bare = field === 'name' && typeof value === 'string' ? value.replace(/ v?\d+\.\d\S*$/, '') : value;
    return this.reading.setting.clues.inputs.some(({ example }) => example === bare) ? bare : value;
  }

  private async fillFromOwnPages({ wanted }: FieldMatch, pages: OwnPage[], { rows }: Listing): Promise<Filling> {
    const matchOn = ({ matches }: OwnPage): FieldMatch => matches.find((each) => each.wanted === wanted)!;
    const [first] = pages as [OwnPage];
    const { column } = await this.fill(matchOn(first), first.listing, first.page, { preview: {}, kept: [0] });
    const values = rows.map((_, row) => {
      const own = pages.find((each) => each.row === row);
      const { verdict, candidates } = own ? matchOn(own) : { verdict: 'unknown', candidates: [] };
      const same = candidates.find(
        (each, at) =>
          each.column.id === column!.id || (at === 0 && verdict === 'sure' && matchOn(first).verdict === 'sure'),
      );
      return same && valuesOf(wanted, same.column, own!.page, true).values[0];
    });
    return { name: wanted.name, values };
  }
}
