import type { Page } from '#recipes';
import { isAnswered, pageOf } from '../capture/pages.js';
import type { Moment } from '../capture/types.js';
import { spelling } from '../explore/addresses.js';
import { shareIn, type Clues } from '../explore/clues.js';
import type { Errands, Finding, Goal } from '../explore/goal.js';
import { count, pathTo } from '../explore/marks.js';
import { Screen } from '../page/screen.js';
import { hasMark, type Stop } from '../explore/types.js';
import { contextOf } from './choice/context.js';
import { countOf, scoreOf } from './choice/match.js';
import { readOwnPages, type OwnPage } from './choice/own-pages.js';
import { prospectsAmong, signatureOf, type Prospect, type Setting } from './choice/prospect.js';
import { offersOn } from './offers/offers.js';
import type { Offer } from './offers/types.js';
import type { Wish } from './wish/wish.js';

/** Fields that are found this surely show a list to be the one meant, whatever the page calls it. */
const NAMED_SURELY = 7.5;

/** What one page offers for the task. */
export interface Reading {
  setting: Setting;
  offers: Offer[];
  /** Best first. */
  prospects: Prospect[];
  /** For the best: the pages of its first rows, if they have the fields that it lacks. */
  ownPages: OwnPage[];
}

export function responsesOf(moments: Moment[]): Page[] {
  return moments
    .flatMap(({ exchanges }) => exchanges)
    .filter((each) => each.kind === 'data' && isAnswered(each))
    .map(pageOf);
}

/** The inputs that were not seen to shape this page's rows. */
export function unappliedInputs(stop: Stop, { picked, isStale, offer }: Prospect, { inputs }: Clues): string[] {
  const path = pathTo(stop);
  return inputs.flatMap(({ name, example }) => {
    const since = path.findLastIndex(({ marks }) => !hasMark(marks, 'input', name)) + 1;
    const moments = path.slice(since).flatMap((each) => each.moments);
    // The example may be what the page had chosen anyway. Typing that changes no row has only filled some other list.
    const isTyped = moments.some(({ action }) => action.op === 'fill');
    const wasSent = moments.some(({ exchanges }) => exchanges.some(({ kind }) => kind === 'document' || !isTyped));
    const isOnRecord =
      offer.returns === 'list' ||
      spelling(stop.url, example) ||
      offer.columns.some(({ texts }) => texts[0]!.includes(example));
    return picked.includes(name) || (since < path.length && (wasSent || !isStale) && isOnRecord) ? [] : name;
  });
}

/** Inputs that went into a field that does not bear their name, where the site may match them in other ways. */
export function looseInputs({ marks }: Stop, { offer }: Prospect): string[] {
  return offer.returns === 'list' ? marks.filter(({ isLoose }) => isLoose).map(({ name }) => name) : [];
}

export function isAboutSubject(stop: Stop, { matches, offer, isStale }: Prospect, { nouns }: Wish): boolean {
  const isAnswer =
    offer.returns === 'record' ||
    offer.rows[0]![0]!.name === 'tr' ||
    (stop.parent !== undefined && !isStale && offer.rows.length > 1);
  const isNamed =
    isAnswer && matches.length > 0 && scoreOf(matches) >= NAMED_SURELY * countOf(matches, 'sure', 'close');
  return (
    !offer.isAside && (isNamed || (isAnswer && nouns.length === 0) || shareIn(nouns, contextOf(stop, offer).stated) > 0)
  );
}

/** The page whose rows fit a task's words, with no sample to know them by. */
export class TaskGoal implements Goal {
  private readonly readings = new WeakMap<Screen, Reading>();

  constructor(
    private readonly wish: Wish,
    private readonly clues: Clues,
  ) {}

  readingAt({ screen }: Stop): Reading {
    return this.readings.get(screen)!;
  }

  scentOf(page: Page): number {
    const screen = new Screen(page);
    return this.scentIn(
      prospectsAmong(offersOn(screen, this.wish.returns), { wish: this.wish, clues: this.clues, screen })[0],
    );
  }

  /** Rows cannot be judged without the way to them. */
  examine(): Finding {
    return { scent: 0, isWhole: false, hasAllRows: true, rowCount: 0 };
  }

  async review(stop: Stop, errands: Errands): Promise<void> {
    const reading = this.read(stop);
    const [best] = reading.prospects;
    Object.assign(stop.finding, { scent: this.scentIn(best), returns: best && this.wish.returns });
    if (!best) return;
    const { matches } = best;
    const isReached = unappliedInputs(stop, best, this.clues).length === 0 && isAboutSubject(stop, best, this.wish);
    const lacksFields = countOf(matches, 'unknown') > 0;
    if (isReached && lacksFields && this.wish.returns === 'list' && countOf(matches, 'sure') > 0 && !errands.canNarrow)
      reading.ownPages = await readOwnPages(best, reading.setting, errands);

    const found = reading.ownPages.length > 0 ? matches.length : countOf(matches, 'sure', 'close');
    stop.finding.isWhole = isReached && found === matches.length && looseInputs(stop, best).length === 0;
    stop.finding.isNear = isReached && found * 2 >= matches.length;
    stop.finding.coverage = Number(isReached) * 10_000 + found * 100 + count(stop.marks, 'word');
  }

  private read(stop: Stop): Reading {
    const { wish, clues } = this;
    const { screen } = stop;
    const path = pathTo(stop);
    const offers = offersOn(screen, wish.returns, {
      responses: responsesOf(path.slice(-3).flatMap(({ moments }) => moments)),
      knownHeadings: path.filter(({ url }) => url !== stop.url).flatMap((each) => each.screen.headings()),
    });
    const lastWithout = path.findLast(({ marks }) => count(marks, 'input') < count(stop.marks, 'input'));
    const setting = {
      wish,
      clues,
      screen,
      earlier: lastWithout && new Set(this.readingAt(lastWithout).offers.map(signatureOf)),
    };
    const reading = { setting, offers, prospects: prospectsAmong(offers, setting), ownPages: [] };
    this.readings.set(screen, reading);
    return reading;
  }

  private scentIn(prospect: Prospect | undefined): number {
    if (!prospect || prospect.offer.isAside || prospect.matches.length === 0) return 0;
    return Math.min(1, scoreOf(prospect.matches) / (NAMED_SURELY * prospect.matches.length));
  }
}
