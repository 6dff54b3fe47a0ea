import { queryOf, type Page } from '#recipes';
import { exchangeOf } from '../capture/exports.js';
import { MENTIONS_FEED } from '../lexicon/exports.js';
import { withWord } from '../lexicon/match.js';
import type { Exchange } from '../net/types.js';
import { exportsOn, type ExportOffer } from '../page/exports.js';
import { jsonTablesOf } from '../page/json-tables.js';
import { signsOn } from '../runtime/onward/signs.js';
import { layoutsInExport } from '../solve/in-export.js';
import { placesIn } from '../solve/locate.js';
import type { Layout } from '../solve/types.js';
import { exportAskedFor } from '../spec/exports.js';
import { spelling } from './addresses.js';
import { contentWords, shareIn, type Clues } from './clues.js';
import type { Goal, GoalHelpers } from './goal.js';
import { count } from './marks.js';
import type { Finding, Stop } from './types.js';
import type { Moment } from '../capture/types.js';

type Fetch = GoalHelpers['fetch'];

const OFFERS_OF_A_PAGE = 4;
const MOST_FETCHED = 12;

/** An export that has as many rows as one page of a longer list, or another number than a whole one, is not that list. */
function fitsList(rows: number, { shape, page }: Layout): boolean {
  const shown = placesIn(shape, [page]).length;
  const goesOn = signsOn(page, shape, true).some(({ kind }) => kind !== 'vague');
  return goesOn ? rows > shown : rows === shown;
}

/** Looks for the task's rows in the exports and feeds that pages offer. Each is fetched once. */
export class ExportFinder {
  private readonly fetched = new Map<string, Promise<Page | undefined>>();
  private readonly asked: ReturnType<typeof exportAskedFor>;

  constructor(private readonly clues: Clues) {
    this.asked = exportAskedFor(clues.task);
  }

  /** The address itself, if it is an export with the rows. */
  async at(url: string, fetch: Fetch): Promise<Exchange | undefined> {
    const page = await this.get(url, fetch);
    return page && this.rowsIn(page) > 0 ? exchangeOf(url, page) : undefined;
  }

  /** `shown` is the page's own list, if that has a part of the sample. */
  async on(page: Page, fetch: Fetch, shown?: Layout): Promise<Exchange | undefined> {
    for (const { url } of this.offersOn(page)) {
      const answer = await this.get(url.href, fetch);
      const rows = answer && this.isOfKind(answer, shown) ? this.rowsIn(answer) : 0;
      const isList = this.asked === 'feed' || shown?.returns !== 'list' || fitsList(rows, shown);
      if (rows > 0 && isList) return exchangeOf(url.href, answer!);
    }
    return undefined;
  }

  /** The first of the pages that were reached, by how much of the task they apply, that offers the rows. */
  async among(stops: Stop[], fetch: Fetch): Promise<Stop | undefined> {
    for (const stop of stops.toSorted((a, b) => b.marks.length - a.marks.length)) {
      stop.finding.exported = await this.on(stop.screen.page, fetch, stop.finding.layout);
      if (stop.finding.exported) return stop;
    }
    return undefined;
  }

  private offersOn(page: Page): ExportOffer[] {
    const { inputs, data, words, task } = this.clues;
    const filters = [...queryOf(new URL(page.url)).values()].filter(Boolean);
    const keepsFilters = ({ url }: ExportOffer): boolean => filters.every((value) => spelling(url.href, value));
    const spelled = ({ url }: ExportOffer): number =>
      inputs.filter(({ example }) => spelling(url.href, example)).length;
    const fit = (offer: ExportOffer): number =>
      spelled(offer) + shareIn(contentWords(`${offer.label} ${offer.url.pathname}`), words) / 2;
    // Only a sample that is sought where the task says can speak for an address that drops the page's filters.
    const isVouchedFor = this.asked !== undefined && task.sample.length > 0;
    const hasInputs = (offer: ExportOffer): boolean =>
      task.sample.length > 0 || filters.length > 0 || spelled(offer) === inputs.length;
    return exportsOn(page, data)
      .filter((offer) => isVouchedFor || (keepsFilters(offer) && hasInputs(offer)))
      .sort((a, b) => Math.floor(fit(b)) - Math.floor(fit(a)) || (task.sample.length > 0 ? 0 : fit(b) - fit(a)))
      .slice(0, OFFERS_OF_A_PAGE);
  }

  /** A feed has only the latest of a list, so it is read only for a task that speaks of one. */
  private isOfKind({ format }: Page, shown: Layout | undefined): boolean {
    if (format !== 'feed') return this.asked !== 'feed';
    return this.asked === 'feed' || (!shown && withWord(MENTIONS_FEED).test(this.clues.task.text));
  }

  private rowsIn(page: Page): number {
    const { task } = this.clues;
    if (task.sample.length === 0) return Number(page.status === 200 && !!page.format && jsonTablesOf(page).length > 0);
    const [layout] = layoutsInExport(page, task);
    return layout ? placesIn(layout.shape, [page]).length : 0;
  }

  private get(url: string, fetch: Fetch): Promise<Page | undefined> | undefined {
    if (!this.fetched.has(url) && this.fetched.size < MOST_FETCHED) this.fetched.set(url, fetch(url));
    return this.fetched.get(url);
  }
}

/** For a task that names an export or a feed: the page that offers it, or else what `other` looks for. */
export class ExportGoal implements Goal {
  constructor(
    private readonly clues: Clues,
    private readonly finder: ExportFinder,
    private readonly other?: Goal,
  ) {}

  scentOf(page: Page): number {
    return this.other?.scentOf(page) ?? 0;
  }

  examine(moment: Moment): Finding {
    return this.other?.examine(moment) ?? { scent: 0, isWhole: false, rowCount: 0 };
  }

  async review(stop: Stop, helpers: GoalHelpers): Promise<void> {
    const { finding, marks, screen } = stop;
    const isNarrowed = this.other ? !helpers.canNarrow : count(marks, 'input') === this.clues.inputs.length;
    const exported = isNarrowed
      ? await this.finder.on(screen.page, (url) => helpers.fetch(url), finding.layout)
      : undefined;
    if (!exported) return this.other?.review(stop, helpers);
    Object.assign(finding, { exported, isWhole: true, hasAllRows: true, returns: this.clues.task.returns ?? 'list' });
  }
}
