import { applyTransforms, ToolError, type Json, type Page, type Place, type ProposedReader } from '#recipes';
import { contains } from '../page/dom.js';
import type { Listing } from '../page/listings.js';
import { rowsOn } from '../runtime/onward/signs.js';
import { tryReader } from '../solve/fitting.js';
import { proposedShape } from '../solve/proposed/layouts.js';
import { proposedFor, readsData } from '../solve/proposed/readers.js';
import { cheapest, isBlank } from '../values/text.js';
import type { RankedListing } from './choice/ranking.js';
import type { Picking } from './picking.js';
import type { WantedField } from './sentence/sentence.js';

/** Picks rows and values on a page as a caller has proposed, in a build that has no sample. */
export class ProposedPicks {
  private readonly places?: Place[];

  constructor(
    private readonly proposal: ProposedReader,
    private readonly page: Page,
  ) {
    if (readsData(proposal)) throw new ToolError('build_failed', 'A reader of JSON needs a sample of the rows.');
    const shape = proposedShape(proposal, 'list');
    this.places = shape && rowsOn(page, shape);
  }

  /** The list that has most of the proposed rows, held to those. Undefined if no rows are proposed. */
  listAmong(ranking: RankedListing[]): RankedListing | undefined {
    if (!this.places) return undefined;
    if (this.places.length === 0) throw new ToolError('build_failed', '"rows" matches nothing on the page.');
    const held = ranking.map((ranked) => {
      const kept = ranked.kept.filter((row) => this.placeOf(ranked.listing, row));
      return { ranked: { ...ranked, kept }, cost: -new Set(kept.map((row) => this.placeOf(ranked.listing, row))).size };
    });
    const [best] = cheapest(held);
    if (best && best.cost < 0) return best.ranked;
    throw new ToolError('build_failed', 'The matches of "rows" are no list that is found without a sample. Give one.');
  }

  /** Whether the field has a proposed reader, by which it is then filled. */
  fill(picking: Picking, { name, type }: Pick<WantedField, 'name' | 'type'>): boolean {
    const reader = proposedFor(name, this.proposal);
    if (!reader) return false;
    const values = picking.listing.rows.map((_, row): Json | undefined => {
      const place = this.placeOf(picking.listing, row);
      const value = place && (tryReader(reader, place) ?? null);
      return type === 'number' && typeof value === 'string' ? this.asNumber(value, name) : value;
    });
    if (picking.kept.every((row) => isBlank(values[row])))
      throw new ToolError('build_failed', `"${name}" finds nothing in any row.`);
    picking.take(name, values, '');
    picking.notes.push(`The field "${name}" is read as proposed.`);
    return true;
  }

  private asNumber(text: string, field: string): Json | undefined {
    try {
      return applyTransforms(text, [{ op: 'number' }], this.page);
    } catch {
      throw new ToolError('build_failed', `"${field}" reads ${JSON.stringify(text.slice(0, 80))}, which is no number.`);
    }
  }

  private placeOf({ rows, returns }: Listing, row: number): Place | undefined {
    const { page, places } = this;
    const nodes = rows[row]!;
    if (returns === 'record') return places ? places[0] : { page };
    if (!places) return { page, nodes, isRun: nodes.length > 1 };
    const inside = places.filter((place) => nodes.some((node) => contains(node, place.nodes![0]!)));
    return inside.length === 1 ? inside[0] : undefined;
  }
}
