import { ToolError, type ActionStep, type Json } from '#recipes';
import { recordedActions } from '../explore/recorded-actions.js';
import { rowsAt } from '../infer/choice/values.js';
import { withoutOddCells } from '../infer/picking.js';
import { isTitle } from '../page/names.js';
import type { BuildContext } from '../spec/types.js';
import type { Capture } from '../capture/types.js';
import { outlineOf } from '../spec/task.js';
import { tellingRows } from '../spec/telling-rows.js';
import { isBlank, unique, wordsOf } from '../values/text.js';
import { NOBODY } from '../questions/types.js';
import { columnsBeside, likeliestListing, settledColumns, sureOf, type MatchedListing } from './columns.js';
import { Fingerprint } from './fingerprints.js';
import { hasFixedFilter } from './fixed-filters.js';
import { Memories } from './memories.js';
import { browserActions, qualifiersOf, startAddresses } from './old-ways.js';
import { detailFieldsOf, returnsOf } from './schemas.js';
import { WayFinder } from './way-finder.js';
import { findSurvivors, type Survivors } from './survivors.js';
import type { GoodResult, HealCapture, HealRequest } from './types.js';

/** Where one way led, and what is known there of the old results. */
interface Arrival {
  memory: GoodResult;
  url: string;
  capture: Capture;
  isReplayed: boolean;
  survivors?: Survivors;
  /** Without survivors: the list that is most like the old ones. */
  listing?: MatchedListing;
}

const INPUTS_REPLAYED = 3;
/** No further way is begun after this, so that compiling and validating have their time. */
const SEARCH_MS = 150_000;

/** A site overlooks a parameter that it has renamed, so an old address may open a wider list than it did. */
function reliesOnParameters({ capture, isReplayed }: Arrival): boolean {
  return isReplayed && capture.moments.some(({ action }) => action.op === 'goto' && action.url.includes('?'));
}

/** The old way has opened a record with half of the fields or more, so no search would find a better one. */
function isOwnPage({ listing }: Arrival): boolean {
  return listing?.listing.returns === 'record' && sureOf(listing).length * 2 >= listing.matches.length;
}

function strangersOf({ survivors }: Arrival): number {
  return survivors ? survivors.strangers.before + survivors.strangers.between : Infinity;
}

/** Finds the tool's rows on the site as it is now, by the strongest evidence that is left. */
export class Search {
  private readonly memories: Memories;
  private readonly finder: WayFinder;
  private readonly prints: Fingerprint[];
  private readonly starts: string[];

  constructor(
    private readonly request: HealRequest,
    private readonly context: BuildContext,
  ) {
    this.memories = new Memories(request);
    this.finder = new WayFinder(request, this.memories, context);
    this.prints = this.memories.fields.map((field) => new Fingerprint(field, request.tool, this.memories));
    this.starts = startAddresses(request);
  }

  async run(mayReplay: boolean): Promise<HealCapture> {
    if (this.memories.all.length === 0) {
      throw new ToolError(
        'build_failed',
        'No call or example is known that gives all of the inputs, so a new recipe could not be held to them',
      );
    }
    await this.finder.checkSession(this.starts);
    const deadline = Date.now() + SEARCH_MS;
    const doubtful: Arrival[] = [];
    for await (const arrival of this.arrivals(mayReplay)) {
      const isKnown = arrival.survivors ?? arrival.listing?.matches.every(({ verdict }) => verdict === 'sure');
      if (isKnown && !(reliesOnParameters(arrival) && strangersOf(arrival) > 0)) {
        const narrower = doubtful.find(
          (other) => other.memory === arrival.memory && strangersOf(other) < strangersOf(arrival),
        );
        return this.captureOf(narrower ?? arrival);
      }
      if (arrival.survivors || arrival.listing) doubtful.push(arrival);
      // The page is found, and only its columns are in doubt.
      if (Date.now() > deadline || (arrival.listing && !arrival.isReplayed) || isOwnPage(arrival)) break;
    }
    const best =
      doubtful.find(({ survivors }) => survivors) ?? doubtful.find((each) => !reliesOnParameters(each)) ?? doubtful[0];
    if (best) return this.captureOf(best);
    throw new ToolError(
      'build_failed',
      ["No page was found with the tool's rows.", ...unique(this.finder.setbacks).slice(0, 3)].join(' '),
    );
  }

  /** The old ways first, then a search for the old rows, then one for the fields' names. */
  private async *arrivals(mayReplay: boolean): AsyncGenerator<Arrival> {
    const { finder, starts } = this;
    const [best, next] = this.memories.all as [GoodResult, GoodResult?];
    let hasOnlyNewRows = false;
    const deadEnds = new Set<string>();
    for (const [memory, actions] of mayReplay ? this.oldWays() : []) {
      // A way that opens another address may still work: the record of this one may merely have gone.
      const address = JSON.stringify(actions[0]).replace(/\?.*/, '');
      if (deadEnds.has(address)) continue;
      const capture = await finder.replay(actions);
      if (!capture) {
        deadEnds.add(address);
        continue;
      }
      const arrival = this.arrive(memory, starts[0]!, capture, true);
      yield arrival;
      hasOnlyNewRows ||= arrival.listing !== undefined;
      if (arrival.survivors) break;
    }
    for (const url of starts) {
      const byRows = hasOnlyNewRows ? undefined : await finder.exploreForRows(best, url);
      if (byRows) yield this.arrive(best, url, byRows, false);
      const byNames = await finder.exploreForNames(best, url);
      if (byNames) yield this.arrive(best, url, byNames, false);
    }
    for (const url of next && !hasOnlyNewRows ? starts : []) {
      const capture = (await finder.exploreForRows(next!, url)) ?? (await finder.exploreForNames(next!, url));
      if (capture) yield this.arrive(next!, url, capture, false);
    }
  }

  /** The recording made the old recipe, so it leads to the most alike. The fallback's steps serve for any input. */
  private oldWays(): [GoodResult, ActionStep[]][] {
    const { tool, built, failure } = this.request;
    const recorded = built?.recording === undefined ? undefined : this.memories.of(built.inputs ?? {});
    const others = this.memories.all
      .filter((memory) => memory !== recorded)
      .flatMap((memory): [GoodResult, ActionStep[]][] => {
        const actions = browserActions(tool, memory.input);
        return actions ? [[memory, actions]] : [];
      });
    if (recorded)
      others.unshift([recorded, recordedActions(built!.recording, outlineOf({ url: built!.url, task: '' }))]);
    // What a caller asked for just now is the likeliest to exist.
    const asked = failure && this.memories.of(failure.input);
    return others.filter(([memory], at) => at < INPUTS_REPLAYED || memory === asked);
  }

  private arrive(memory: GoodResult, url: string, capture: Capture, isReplayed: boolean): Arrival {
    const { fields, keys } = this.memories;
    const returns = returnsOf(this.request.tool);
    const task = { ...outlineOf(this.finder.outline(memory, url)), sample: memory.rows, fields, returns };
    const survivors = findSurvivors(capture, task, returns, keys);
    const listing = survivors ? undefined : likeliestListing(capture, returns, this.prints);
    const seen = survivors
      ? `${survivors.count} of the old rows`
      : `none of the old rows${listing ? ', but others like them' : ''}`;
    this.context.report(`the page has ${seen}`);
    return { memory, url, capture, isReplayed, survivors, listing };
  }

  private async captureOf(arrival: Arrival): Promise<HealCapture> {
    const { memory, url, capture, isReplayed, survivors } = arrival;
    const { tool, failure } = this.request;
    const returns = returnsOf(tool);
    const asker = this.context.asker ?? NOBODY;
    const elsewhere = detailFieldsOf(tool);
    const changed = survivors?.unfound.filter((field) => !elsewhere.includes(field));
    const prints = this.prints.filter(({ field }) => changed?.includes(field));
    const listing = survivors ? columnsBeside(survivors, capture, returns, prints) : arrival.listing;
    // Old rows with other values under another name are evidence that the field is gone. Only an operator is asked then.
    const settled = listing ? await settledColumns(listing, !survivors || !failure ? asker : undefined) : [];
    const { fields } = this.memories;
    const valuesOf = ({ values, column }: (typeof settled)[0]): (Json | undefined)[] =>
      survivors ? values : withoutOddCells(values, column);
    const columns = Object.fromEntries(settled.map((each) => [each.field, valuesOf(each)]));
    const rows = rowsAt(columns, [...(survivors?.rows ?? listing!.listing.rows).keys()]).map((row, at) => ({
      ...survivors?.rows[at],
      ...row,
    }));

    const lost = fields.filter((field) => rows.every((row) => isBlank(row[field])));
    if (lost.length > 0) {
      throw new ToolError(
        'build_failed',
        `The page no longer shows ${lost.map((field) => `"${field}"`).join(', ')}, as far as can be told`,
      );
    }
    await this.checkQualifiers(arrival);
    const names = Object.fromEntries(
      settled.map(({ field, column }) => [field, column.names.find(isTitle)?.text ?? '']),
    );
    const sample = survivors && tellingRows(rows, fields, true);
    const inferred = { inputs: memory.input, returns, picked: { rows, names }, notes: [] };
    return {
      request: { ...this.finder.outline(memory, url), sample: returns === 'list' ? sample : sample?.[0] },
      capture: settled.length > 0 ? { ...capture, inferred } : capture,
      knownByName: Object.keys(names),
      mayExplore: isReplayed && (changed ?? []).every((field) => Object.hasOwn(names, field)),
    };
  }

  /** Many other rows among the old ones mean a wider list, unless the way to it visibly applied the task's words. */
  private async checkQualifiers({ capture, survivors, memory }: Arrival): Promise<void> {
    // A build's sample is any few rows, with others between them.
    if (!this.request.results.includes(memory) || hasFixedFilter(this.request.tool)) return;
    if (!survivors || survivors.strangers.between < Math.max(2, survivors.count / 2)) return;
    const applied = capture.moments.flatMap(({ action, control }) =>
      wordsOf(action.op === 'choose' ? action.value : (control?.text ?? '')),
    );
    const dropped = qualifiersOf(this.request).filter((word) => !applied.includes(word));
    if (dropped.length === 0) return;
    const words = dropped.map((word) => `"${word}"`).join(', ');
    const answer = await (this.context.asker ?? NOBODY).ask({
      key: 'heal/qualifier',
      kind: 'qualifier',
      text: `The site has changed, and nothing was found that narrows the list to ${words} as before. Is the list still the one that is meant?`,
      evidence: `${survivors.page.url.split('?')[0]} has ${survivors.strangers.between} other rows among ${survivors.count} old ones.`,
      options: [{ id: 'same', label: 'Yes: the other rows belong to it' }],
      isForCaller: true,
    });
    if (answer !== 'same') throw new ToolError('build_failed', `The site's list is no longer narrowed to ${words}`);
  }
}
