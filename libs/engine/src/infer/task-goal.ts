import type { Page } from '#recipes';
import { responsesOf } from '../capture/pages.js';
import { spelling } from '../explore/addresses.js';
import { shareIn, type Clues } from '../explore/clues.js';
import type { GoalHelpers, Goal } from '../explore/goal.js';
import { count, pathTo } from '../explore/marks.js';
import { Screen } from '../page/screen.js';
import { hasMark, type Stop, type Finding } from '../explore/types.js';
import { contextOf } from './choice/context.js';
import { countOf, scoreOf } from './choice/match.js';
import { readOwnPages, type OwnPage } from './choice/own-pages.js';
import { rankListings, signatureOf, type RankedListing, type Setting } from './choice/ranking.js';
import { listingsOn } from './choice/listings.js';
import type { Listing } from '../page/listings.js';
import type { Sentence } from './sentence/sentence.js';

/** Fields that are found this surely show a list to be the one meant, whatever the page calls it. */
const NAMED_SURELY = 7.5;

/** What one page offers for the task. */
export interface Reading {
  setting: Setting;
  listings: Listing[];
  /** Best first. */
  ranking: RankedListing[];
  /** For the best: the pages of its first rows, if they have the fields that it lacks. */
  ownPages: OwnPage[];
}

/** The inputs that were not seen to shape this page's rows. */
function unappliedInputs(stop: Stop, { picked, isStale, listing }: RankedListing, { inputs }: Clues): string[] {
  const path = pathTo(stop);
  return inputs.flatMap(({ name, example }) => {
    const since = path.findLastIndex(({ marks }) => !hasMark(marks, 'input', name)) + 1;
    const moments = path.slice(since).flatMap((each) => each.moments);
    // The example may be what the page had chosen anyway. Typing that changes no row has only filled some other list.
    const isTyped = moments.some(({ action }) => action.op === 'fill');
    const wasSent = moments.some(({ exchanges }) => exchanges.some(({ kind }) => kind !== 'data' || !isTyped));
    const isOnRecord =
      listing.returns === 'list' ||
      spelling(stop.url, example) ||
      listing.columns.some(({ texts }) => texts[0]!.includes(example));
    return picked.includes(name) || (since < path.length && (wasSent || !isStale) && isOnRecord) ? [] : name;
  });
}

/** Inputs that went into a field that does not bear their name, where the site may match them in other ways. */
export function looseInputs({ marks }: Stop, { listing }: RankedListing): string[] {
  return listing.returns === 'list' ? marks.filter(({ isLoose }) => isLoose).map(({ name }) => name) : [];
}

function isAboutSubject(stop: Stop, { matches, listing, isStale }: RankedListing, { nouns }: Sentence): boolean {
  const isAnswer =
    listing.returns === 'record' ||
    listing.rows[0]![0]!.name === 'tr' ||
    (stop.parent !== undefined && !isStale && listing.rows.length > 1);
  const isNamed =
    isAnswer && matches.length > 0 && scoreOf(matches) >= NAMED_SURELY * countOf(matches, 'sure', 'close');
  return (
    !listing.isAside &&
    (isNamed || (isAnswer && nouns.length === 0) || shareIn(nouns, contextOf(stop, listing).stated) > 0)
  );
}

/** The page whose rows fit a task's words, with no sample to know them by. */
export class TaskGoal implements Goal {
  private readonly readings = new WeakMap<Screen, Reading>();

  constructor(
    private readonly sentence: Sentence,
    private readonly clues: Clues,
  ) {}

  readingAt({ screen }: Stop): Reading {
    return this.readings.get(screen)!;
  }

  scentOf(page: Page): number {
    const screen = new Screen(page);
    return this.scentIn(
      rankListings(listingsOn(page, this.sentence.returns), {
        sentence: this.sentence,
        clues: this.clues,
        screen,
      })[0],
    );
  }

  /** Rows cannot be judged without the way to them. */
  examine(): Finding {
    return { scent: 0, isWhole: false, hasAllRows: true, rowCount: 0 };
  }

  async review(stop: Stop, helpers: GoalHelpers): Promise<void> {
    const reading = this.read(stop);
    const [best] = reading.ranking;
    Object.assign(stop.finding, { scent: this.scentIn(best), returns: best && this.sentence.returns });
    if (!best) return;
    const { matches } = best;
    const isReached = unappliedInputs(stop, best, this.clues).length === 0 && isAboutSubject(stop, best, this.sentence);
    const lacksFields = countOf(matches, 'unknown') > 0;
    if (
      isReached &&
      lacksFields &&
      this.sentence.returns === 'list' &&
      countOf(matches, 'sure') > 0 &&
      !helpers.canNarrow
    )
      reading.ownPages = await readOwnPages(best, reading.setting, helpers);

    const found = reading.ownPages.length > 0 ? matches.length : countOf(matches, 'sure', 'close');
    stop.finding.isWhole = isReached && found === matches.length && looseInputs(stop, best).length === 0;
    stop.finding.isNear = isReached && found * 2 >= matches.length;
    stop.finding.coverage = Number(isReached) * 10_000 + found * 100 + count(stop.marks, 'word');
  }

  private read(stop: Stop): Reading {
    const { sentence, clues } = this;
    const { screen } = stop;
    const path = pathTo(stop);
    const responses = responsesOf(path.slice(-3).flatMap(({ moments }) => moments));
    const knownHeadings = path.filter(({ url }) => url !== stop.url).flatMap((each) => each.screen.headings());
    const listings = listingsOn(screen.page, sentence.returns, responses, knownHeadings);
    const lastWithout = path.findLast(({ marks }) => count(marks, 'input') < count(stop.marks, 'input'));
    const setting = {
      sentence,
      clues,
      screen,
      earlier: lastWithout && new Set(this.readingAt(lastWithout).listings.map(signatureOf)),
    };
    const reading = { setting, listings, ranking: rankListings(listings, setting), ownPages: [] };
    this.readings.set(screen, reading);
    return reading;
  }

  private scentIn(ranked: RankedListing | undefined): number {
    if (!ranked || ranked.listing.isAside || ranked.matches.length === 0) return 0;
    return Math.min(1, scoreOf(ranked.matches) / (NAMED_SURELY * ranked.matches.length));
  }
}
