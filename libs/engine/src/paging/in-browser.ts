import { findElements, isDisabled, type ControlPaging, type Page, type ViewPaging } from '#recipes';
import { valuesIn } from '../browser/requests/write-rules.js';
import type { StoppedRequest } from '../browser/requests/write-guard.js';
import { isAnswered, pageOf } from '../capture/pages.js';
import type { Route, Trial } from '../probe/prober.js';
import { Unpaged, type Study } from '../probe/study.js';
import type { RowsShape } from '../probe/types.js';
import type { HeldRequest } from '../questions/only-reads.js';
import { isCount, isToken } from '../runtime/onward/positions.js';
import { unique } from '../values/text.js';
import { mayBeKeptUnproved, UNFIT_PAGES } from './by-control.js';
import { viewPaging } from './control-readers.js';
import { promiseOf } from './ends.js';
import {
  asPager,
  hasLeave,
  isWorthAsking,
  needsLeave,
  experimentsFor,
  requestOf,
  type Experiment,
} from './experiments.js';
import { leadsOnFromShorter, ledNowhere, provesPaging, raisesSize, showsFurtherRows } from './proof.js';
import { FULL, haveGrown, heldValues, longestFirst, PAGES_STUDIED, rowCount, rowTexts, shareIn } from './rows.js';
import { tryingPermit } from './trying.js';
import { mustBeFollowed } from './turns.js';

const CONTROLS_TRIED = 5;
const BUTTONS_TRIED = 3;
const LISTS_SCROLLED = 3;

/** An input's list, followed past its first page. */
export interface Proof extends Trial {
  /** The rows that were shown before any turn. Unknown for a list on the way, and one that fetched more by itself. */
  firstRows?: number;
}

export interface Paged {
  route: Route;
  proof?: Proof;
}

function reading(route: Route, paginate: ViewPaging): Route {
  return { ...route, fetch: { op: 'read', paginate } };
}

/** Rows that were there before a scroll are gone after it. */
function losesRows(shape: RowsShape, before: Page, after: Page): boolean {
  const [earlier, later] = [rowTexts(shape, before), new Set(rowTexts(shape, after))];
  return later.size > 0 && earlier.filter((text) => !later.has(text)).length * 2 > earlier.length;
}

/** A list that fills the screen by itself: one answer has its last row and not its first. */
function hasFetchedMore({ pages, exchanges }: Trial, shape: RowsShape): boolean {
  const rows = rowTexts(shape, pages[0]);
  return exchanges.some((exchange) => {
    if (exchange.kind !== 'data' || !isAnswered(exchange)) return false;
    const asked = valuesIn({ ...exchange, body: exchange.requestBody, resourceType: 'XHR' });
    const [first, last] = [rows.slice(0, 2), rows.slice(-1)].map((some) => shareIn(pageOf(exchange), some, rows));
    return asked.some(([, value]) => isCount(value) || isToken(value)) && last! > 0.7 && first! < 0.5;
  });
}

/** Finds how a browser gets the rest of a list: by a control that turns the page or adds to it, or by scrolling. */
class BrowserExperiments {
  private doubt?: string;
  private unproved?: ViewPaging;
  /** A link that makes the page longer each time. A pager is better. */
  private growing?: Paged;
  /** Controls whose request was not sent. */
  private readonly held: [Experiment, HeldRequest][] = [];

  constructor(
    private readonly route: Route,
    private readonly shape: RowsShape,
    private readonly firstPages: Trial[],
    private readonly study: Study,
  ) {}

  async run(): Promise<Paged> {
    const { route, shape, firstPages, study } = this;
    const all = experimentsFor(route, firstPages, shape, study).filter(
      ({ kind, element }) => kind !== 'address' && element.name !== 'link',
    );
    const isBlind = ({ kind, isPlain }: Experiment): boolean => kind === 'script' && !isPlain;
    const experiments = [
      ...all.filter((experiment) => !isBlind(experiment)).slice(0, CONTROLS_TRIED),
      ...all.filter(isBlind).slice(0, BUTTONS_TRIED),
    ].sort((a, b) => all.indexOf(a) - all.indexOf(b));
    for (const experiment of experiments) {
      if (needsLeave(experiment, study)) this.held.push([experiment, requestOf(experiment)]);
      else if (!isBlind(experiment) || (await this.isHarmless(experiment))) {
        const paged = await this.follow(experiment);
        if (paged) return paged;
      }
    }
    const scrolled = await this.scroll();
    if (scrolled) return scrolled;
    const held = this.held.filter(([experiment]) => isWorthAsking(experiment));
    const isAlone = !this.growing && !this.doubt && unique(held, ([{ caption }]) => caption).length === 1;
    const lengths = firstPages.map((trial) => rowCount(shape, trial));
    for (const [experiment, request] of held) {
      const control = isAlone ? asPager(experiment, lengths, study) : undefined;
      const paged = (await hasLeave(experiment, request, study, control)) && (await this.follow(experiment));
      if (paged) return paged;
    }
    if (this.growing) return this.growing;
    if (this.doubt) throw new Unpaged(`the control for the next page could not be followed: ${this.doubt}`);
    return { route: this.unproved ? reading(route, this.unproved) : route };
  }

  /** Nothing tells what a script does on a click, so the first one is made where only reads of the list get through. */
  private async isHarmless(experiment: Experiment): Promise<boolean> {
    const { shape, study } = this;
    const values = heldValues(experiment.input, study).flat();
    const passed = this.firstPages.flatMap(({ exchanges }) => exchanges);
    const permit = tryingPermit(passed, values);
    const { pages, stopped } = await study.prober.observeGuarded(
      reading(experiment.route, viewPaging(experiment)),
      experiment.input,
      permit,
    );
    const own = stopped.filter(({ reason }) => reason !== 'telemetry');
    const asksForPage = (request: StoppedRequest): boolean =>
      request.reason === 'unclear' && valuesIn(request).some(([, value]) => isCount(value) || isToken(value));
    const hasChanged = pages.length > 1 && rowTexts(shape, pages[0]).join() !== rowTexts(shape, pages[1]).join();
    if (!hasChanged && own.length > 0 && own.every(asksForPage)) {
      this.held.push([experiment, { ...own[0]!, fields: valuesIn(own[0]!).map(([name]) => name) }]);
    }
    return hasChanged && own.length === 0;
  }

  private async follow(experiment: Experiment): Promise<Paged | undefined> {
    const { route, shape, study } = this;
    const paginate = viewPaging(experiment);
    const trying = reading(experiment.route, paginate);
    const trial = await study.prober.observe(trying, experiment.input, PAGES_STUDIED - 1, shape);
    if (mustBeFollowed(experiment) && trial.error) this.doubt ??= trial.error.message;
    if (mayBeKeptUnproved(experiment) && ledNowhere(trial, shape)) this.unproved ??= paginate;
    const [first, second] = [0, 1].map((at) => rowTexts(shape, trial.pages[at])) as [string[], string[]];
    const proof = { ...trial, firstRows: experiment.route === route ? first.length : undefined };
    if (haveGrown(first, second) && (experiment.isPlain || experiment.kind === 'script')) {
      return { route: reading(route, { ...paginate, grows: true }), proof: { ...proof, pages: trial.pages.slice(-1) } };
    }
    if (!provesPaging(experiment, trial, shape)) return void this.noteUnproved(experiment, trial);
    if (await leadsOnFromShorter(experiment, trying, shape, study)) return undefined;
    return { route: reading(route, { ...paginate, ...(await this.promiseOf(experiment, trial)) }), proof };
  }

  /** A link to one fixed size shows that the list is cut, and does not reach its end. */
  private noteUnproved(experiment: Experiment, trial: Trial): void {
    const { route, shape } = this;
    if (!raisesSize(experiment, trial, shape)) {
      if (showsFurtherRows(experiment, trial, shape)) this.doubt ??= UNFIT_PAGES;
      return;
    }
    const paginate = viewPaging(experiment);
    const [onward] = findElements(paginate.next!, { page: trial.pages[1]! });
    if (experiment.numbered || !onward || onward.attribs.href === experiment.element.attribs.href)
      return void (this.doubt ??= 'it makes the page longer only once');
    const proof = { ...trial, pages: trial.pages.slice(-1), firstRows: rowTexts(shape, trial.pages[0]).length };
    this.growing ??= { route: reading(route, { ...paginate, grows: true }), proof };
  }

  /** Whether the control is there on a last page shows at the end of the example's list, if no other has shown it. */
  private async promiseOf(experiment: Experiment, trial: Trial): Promise<ControlPaging> {
    const { route, shape, study } = this;
    const paged = reading(route, viewPaging(experiment));
    const hasEnded = (first: Trial): boolean => rowCount(shape, first) > 0 && endsWith(first.pages[0]!, paged);
    const isShown = !experiment.shorter && (trial.isComplete || this.firstPages.some(hasEnded));
    const input = experiment.shorter ?? study.task.inputs;
    const seen = isShown ? [trial] : [trial, await study.prober.observe(paged, input, PAGES_STUDIED * 2, shape)];
    const metNothing = seen.some(({ pages }) => pages.some((page) => rowTexts(shape, page).length === 0));
    const unmatched = metNothing ? await study.prober.observeAll(route, study.probes.unmatched.slice(0, 1)) : [];
    return promiseOf(seen, unmatched, shape);
  }

  /** Of lists that are about equally long, one may happen to end there. */
  private async scroll(): Promise<Paged | undefined> {
    const { shape } = this;
    const lists = longestFirst(shape, this.firstPages);
    const full = lists.filter((trial) => rowCount(shape, trial) >= rowCount(shape, lists[0]!) * FULL);
    for (const trial of full.slice(0, LISTS_SCROLLED)) {
      const paged = await this.scrollThrough(trial);
      if (paged) return paged;
    }
    return undefined;
  }

  private async scrollThrough(longest: Trial): Promise<Paged | undefined> {
    const { route, shape, study } = this;
    if (!longest.pages[0]?.text.includes('<script')) return undefined;
    const scrolling = reading(route, { scroll: true, grows: true });
    const proof = await study.prober.observe(scrolling, longest.input, PAGES_STUDIED * 2);
    const firstRows = rowCount(shape, longest);
    if (!proof.pages[0]) return undefined;
    const windowed = losesRows(shape, longest.pages[0], proof.pages[0]) && (await this.scrollWindow(longest));
    if (windowed) return windowed;
    if (rowCount(shape, proof) > firstRows) return { route: scrolling, proof: { ...proof, firstRows } };
    return hasFetchedMore(proof, shape) ? { route: scrolling, proof } : undefined;
  }

  /** A page that shuffles or ticks loses rows between any two visits, but they do not move up as it is scrolled. */
  private async scrollWindow({ input }: Trial): Promise<Paged | undefined> {
    const { route, shape, study } = this;
    const windowed = reading(route, { scroll: true, windowed: true });
    const trial = await study.prober.observe(windowed, input, PAGES_STUDIED * 2);
    const views = trial.pages.map((page) => rowTexts(shape, page));
    const hasLeft = (rows: string[], at: number): boolean =>
      at > 0 &&
      !rows.includes(views[at - 1]![0]!) &&
      rows.some((row) => !views[at - 1]!.includes(row)) &&
      views[at - 1]!.includes(rows[0]!);
    if (!views.some(hasLeft)) return undefined;
    // Its views overlap, so together they are no list.
    const firstRows = rowTexts(shape, trial.pages[0]).length;
    return { route: windowed, proof: { ...trial, isComplete: false, isWindowed: true, firstRows } };
  }
}

export function pageByBrowser(route: Route, shape: RowsShape, firstPages: Trial[], study: Study): Promise<Paged> {
  return new BrowserExperiments(route, shape, firstPages, study).run();
}

/** Whether a first page is certainly the whole list. */
export function endsWith(page: Page, { fetch }: Route): boolean {
  if (fetch.op !== 'read' || !fetch.paginate) return true;
  const { next } = fetch.paginate;
  return next !== undefined && findElements(next, { page }).every(isDisabled);
}
