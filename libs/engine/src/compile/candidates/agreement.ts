import pLimit from 'p-limit';
import type { JsonObject, Row } from '#recipes';
import { callerOf, quote } from '../../probe/calls.js';
import { listPartOf } from '../../probe/list-part.js';
import type { BuildContext } from '../../spec/types.js';
import type { PlainCandidate, Witness } from './plain.js';
import { defineTool } from '../../spec/definition.js';
import { rowsFrom } from '../../solve/reading.js';
import type { Study } from '../../probe/study.js';
import { rowsNotIn, sameRows } from '../../values/compare.js';

/** The rows for one input, or the first of them. */
export interface Listing {
  rows: Row[];
  hasMore: boolean;
  /** Those that were read. */
  fields: string[];
}

export interface Disagreement {
  input: JsonObject;
  expected: Listing;
  isOrderOnly: boolean;
  reason: string;
}

const AT_ONCE = 3;
const ROWS_CALLED = 60;
/** Each of these costs a request. */
const ROWS_WITH_DETAILS = 3;
const INPUTS_WITH_DETAILS = 3;

/** How the API's rows differ from the page's, as far as both were read. */
export function compareListings(ours: Listing, page: Listing): Omit<Disagreement, 'input' | 'expected'> | undefined {
  const fields = page.fields.filter((field) => ours.fields.includes(field));
  const length = Math.min(...[ours, page].map(({ rows, hasMore }) => (hasMore ? rows.length : Infinity)));
  const [given, shown] = [ours.rows.slice(0, length), page.rows.slice(0, length)];
  const [extra] = rowsNotIn(given, shown, fields);
  const [missing] = rowsNotIn(shown, given, fields);
  const reasons = [
    ...(missing ? [`it lacks ${quote(missing)}`] : []),
    ...(extra ? [`the page does not show ${quote(extra)}`] : []),
  ];
  if (reasons.length > 0) return { isOrderOnly: false, reason: reasons.join('; ') };
  if ([ours, page].some((one, at) => !one.hasMore && one.rows.length < [page, ours][at]!.rows.length))
    return { isOrderOnly: false, reason: 'its list is not as long as that of the page' };
  const isInOrder = given.every((row, at) => sameRows([row], [shown[at]!], fields));
  return isInOrder ? undefined : { isOrderOnly: true, reason: "its rows are not in the page's order" };
}

/** What a candidate gives for an input: from the pages that the compiler has, or else by a call. */
class Listings {
  private readonly calls = new Map<JsonObject, Promise<Listing | Error>>();
  private readonly hasDetails: boolean;
  private readonly caller;
  /** Opens no row. */
  private readonly listed;

  constructor(
    private readonly candidate: PlainCandidate,
    private readonly study: Study,
    context: BuildContext,
  ) {
    const tool = defineTool(study.task, study.returns, candidate.recipe, undefined, []);
    this.caller = callerOf({ ...tool, examples: [] }, context);
    const part = listPartOf({ ...tool, examples: [] });
    this.listed = part && callerOf(part.tool, context);
    this.hasDetails = candidate.extraction.each !== undefined;
  }

  atHand(input: JsonObject): Listing | undefined {
    const { seen, extraction, reading } = this.candidate;
    const trial = seen.find((each) => each.input === input);
    const isOneStep = reading.filter(({ op }) => op === 'map' || op === 'select').length === 1;
    const rows = trial && isOneStep ? rowsFrom(extraction.step, trial.pages, input) : undefined;
    return rows && { rows, hasMore: !trial!.isComplete, fields: Object.keys(extraction.step.fields) };
  }

  /** With every field. */
  whole(input: JsonObject): Promise<Listing | Error> {
    const known = this.hasDetails ? undefined : this.atHand(input);
    if (known) return Promise.resolve(known);
    if (!this.calls.has(input)) this.calls.set(input, this.call(input));
    return this.calls.get(input)!;
  }

  private async call(input: JsonObject): Promise<Listing | Error> {
    const mayOpen = this.calls.size < INPUTS_WITH_DETAILS && !this.study.prober.openings.change;
    if (this.listed && !mayOpen) {
      const { rows, hasMore, error } = await this.listed(input, ROWS_CALLED);
      return error ?? { rows, hasMore, fields: Object.keys(this.candidate.extraction.step.fields) };
    }
    const { rows, hasMore, error } = await this.caller(input, this.hasDetails ? ROWS_WITH_DETAILS : ROWS_CALLED);
    return error ?? { rows, hasMore, fields: this.study.task.fields };
  }
}

/** What the site's pages show: as a candidate built on them reads them or, without one, as the browser did. */
export class Reference {
  private readonly own?: Listings;

  constructor(
    own: PlainCandidate | undefined,
    private readonly browser: Witness,
    private readonly study: Study,
    private readonly context: BuildContext,
  ) {
    this.own = own && new Listings(own, study, context);
  }

  /** Whole lists, from which an API's fields are learned. */
  get witness(): Witness {
    const { task, probes } = this.study;
    const shown = [task.inputs, ...probes.study].flatMap((input) => {
      const listing = this.atHand(input);
      return listing && !listing.hasMore ? { input, rows: listing.rows } : [];
    });
    return { shown };
  }

  /** The first input on which the candidate differs. Those that cost no request are compared first. */
  async disagreement(candidate: PlainCandidate): Promise<Disagreement | undefined> {
    const { task, probes } = this.study;
    const api = new Listings(candidate, this.study, this.context);
    const inputs = [task.inputs, ...probes.study, ...probes.unused, ...probes.unmatched];
    const compare = (input: JsonObject, ours?: Listing | Error, expected?: Listing): Disagreement | undefined => {
      if (!ours || !expected) return undefined;
      const failure = ours instanceof Error && { isOrderOnly: false, reason: `it fails: ${ours.message}` };
      const found = failure || compareListings(ours as Listing, expected);
      return found && { input, expected, ...found };
    };
    const known = inputs.flatMap((input) => compare(input, api.atHand(input), this.atHand(input)) ?? []);
    if (known.length > 0) return known.find(({ expected }) => !expected.hasMore) ?? known[0];

    let found: Disagreement | undefined;
    const check = async (input: JsonObject): Promise<void> => {
      const expected = found ? undefined : this.own ? await this.own.whole(input) : this.atHand(input);
      if (!expected || expected instanceof Error) return;
      const difference = compare(input, await api.whole(input), expected);
      found ??= difference;
    };
    const limit = pLimit(AT_ONCE);
    await Promise.all(inputs.map((input) => limit(check, input)));
    return found;
  }

  private atHand(input: JsonObject): Listing | undefined {
    const shown = this.browser.shown.find((each) => each.input === input);
    return this.own?.atHand(input) ?? (shown && { rows: shown.rows, hasMore: false, fields: this.study.task.fields });
  }
}
