import { messageOf, ToolError, type Page } from '#recipes';
import type { Tab } from '../browser/tab.js';
import type { StoppedRequest } from '../browser/requests/write-guard.js';
import { pageOf } from '../capture/pages.js';
import type { Moment } from '../capture/types.js';
import { withWord } from '../lexicon/match.js';
import { LIST_WORDS } from '../lexicon/tasks.js';
import { shownAddress } from '../net/addresses.js';
import { isBlocked } from '../net/http/challenge.js';
import { isOutage } from '../net/pacing/retry.js';
import { isSamePath } from './addresses.js';
import { contentWords, shareIn, type Clues } from './clues.js';
import { Frontier, type Lead } from './frontier.js';
import type { GoalHelpers, Goal } from './goal.js';
import type { HeldMoves } from './held-moves.js';
import { count, marksAt, pathTo, wasIdle } from './marks.js';
import { blindClicks, clickMoves } from './moves/clicks.js';
import { turnMoves } from './moves/turns.js';
import { formMoves, sendingMoves } from './moves/forms.js';
import { guessedMoves, linkMoves, safeLinks } from './moves/links.js';
import { wordsOfEveryRow } from './moves/row-links.js';
import { Screen } from '../page/screen.js';
import { asksForPassword, isSignInWall } from '../page/sign-in-wall.js';
import { improvesOn, isBetter, isComplete } from './standing.js';
import { hasMark, type Mark, type Move, type Outlook, type Stop, type Finding } from './types.js';
import { HeldBack, isFatal, type Walker } from './walker.js';

export interface Bounds {
  /** Links followed, forms sent and controls clicked in the browser. */
  moves: number;
  /** Pages fetched without the browser, to see whether a link is worth following. */
  looks: number;
  ms: number;
}

/** Gives a page as it is served, or nothing if that fails. */
export type Fetcher = (url: string) => Promise<Page | undefined>;

/** Moves spent on bettering a page that already shows the sample. */
const PATIENCE = 6;
const LOOKS_AT_ONCE = 4;
/** A move with this much promise is made without a look ahead. */
const SURE = 60;
/** A move with less promise is a blind guess. */
const BLIND = 25;

/** A best-first search for the page that shows the goal with the inputs used. */
export class Explorer {
  readonly stops: Stop[] = [];
  /** Each move that was made, with why it failed if it did. */
  readonly tried: string[] = [];
  best?: Stop;
  /** The click that opens a row of the best stop, where only a script can. */
  readonly openings = new Map<Stop, Stop>();
  /** The bound that ended the search. */
  reached?: keyof Bounds;
  /** The first that a move met. Another move may still lead to the goal. */
  challenge?: ToolError;
  private readonly frontier = new Frontier();
  private readonly deadline: number;
  private looks = 0;
  private movesAtBest = 0;
  private isStartWalled = false;

  constructor(
    private readonly walker: Walker,
    readonly fetch: Fetcher,
    private readonly clues: Clues,
    private readonly goal: Goal,
    private readonly bounds: Bounds,
    private readonly report: (line: string) => void,
    private readonly held: HeldMoves,
    private readonly mayOpen: (url: string) => boolean,
  ) {
    this.deadline = walker.tab.clock() + bounds.ms;
  }

  async start(): Promise<Stop> {
    const { url } = this.clues.task;
    const move: Move = { key: url, about: 'the start page', gestures: [{ op: 'goto', url }], promise: 0, marks: [] };
    this.report(`open ${shownAddress(url)}`);
    const start = await this.visit(move, undefined);
    this.isStartWalled = !isSamePath(new URL(start.url), new URL(url)) && isSignInWall(start.screen.page);
    return start;
  }

  /** A question comes last: when all that is likely has been tried, and a few guesses too. */
  async search(): Promise<void> {
    const isFound = (): boolean =>
      this.best !== undefined && (isComplete(this.best) || this.best.finding.isNear === true);
    await this.follow(() => this.held.canAsk && !isFound());
    while (this.held.canAsk && !isFound()) {
      const lead = await this.held.ask();
      if (lead) await this.make(lead.move, lead.from);
      await this.follow(() => this.held.canAsk && !isFound());
    }
  }

  private async follow(couldAsk: () => boolean): Promise<void> {
    let guesses = 0;
    for (let leads = this.leads(); leads.length > 0; leads = this.leads()) {
      if (this.isSpent()) return;
      if (couldAsk() && leads[0]!.move.promise + (leads[0]!.bonus ?? 0) < BLIND && ++guesses > PATIENCE) return;
      if (leads[0]!.move.address && !this.mayOpen(leads[0]!.move.address)) this.frontier.drop(leads[0]!);
      else if (this.needsLook(leads[0]!)) {
        await Promise.all(
          leads
            .filter((lead) => this.needsLook(lead))
            .slice(0, LOOKS_AT_ONCE)
            .map((lead) => this.look(lead)),
        );
      } else {
        const { move, from } = this.frontier.take(leads[0]!);
        await this.make(move, from);
      }
    }
  }

  /** Undefined if the move cannot be made. */
  make(move: Move, from: Stop): Promise<Stop | undefined> {
    return this.attempt(move, () =>
      this.visit(move, from).catch((error: unknown) => {
        const allowed = error instanceof HeldBack && this.held.hold({ move, from }, error.request);
        if (!allowed) throw error;
        return this.visit(allowed.move, from);
      }),
    );
  }

  /** All that is safe to do on a page, however unlikely; the likeliest first. */
  everyMoveFrom(stop: Stop): Move[] {
    const blind = blindClicks(this.outlookOf(stop.screen, stop.marks, stop.finding));
    return [...this.movesFrom(stop, []), ...blind].sort((a, b) => b.promise - a.promise);
  }

  /** The tab, brought back to a stop. */
  async tabAt(stop: Stop): Promise<Tab> {
    await this.walker.show(stop);
    return this.walker.tab;
  }

  private isSpent(): boolean {
    if (this.tried.length >= this.bounds.moves) this.reached = 'moves';
    else if (this.walker.tab.clock() > this.deadline) this.reached = 'ms';
    return this.reached !== undefined;
  }

  private leads(): Lead[] {
    const { best } = this;
    const leads = this.frontier.ranked();
    if (!best?.finding.isWhole && !best?.finding.isNear) {
      // What the start had to show is private, so the site's public pages are worth a few likely moves and no guess.
      const isHopeless = this.isStartWalled && (!best || this.clues.task.sample.length === 0);
      return isHopeless ? leads.filter(({ move }) => move.promise >= BLIND && this.tried.length < PATIENCE) : leads;
    }
    const spent = this.tried.length - this.movesAtBest;
    if (isComplete(best)) return spent < PATIENCE ? leads.filter((lead) => improvesOn(best, lead)) : [];
    return spent < PATIENCE
      ? leads.filter(({ move }) => move.promise >= 40 || (move.permit?.isPaging && !best.finding.isNear))
      : [];
  }

  private async attempt<T>({ about }: Move, make: () => Promise<T>): Promise<T | undefined> {
    this.report(`try ${about}`);
    const at = this.tried.push(about) - 1;
    try {
      return await make();
    } catch (error) {
      if (isFatal(error)) throw error;
      if (isBlocked(error)) this.challenge ??= error;
      this.tried[at] = `${about} (${messageOf(error).slice(0, 120)})`;
      this.report(`gave up on ${this.tried[at]}`);
      return undefined;
    }
  }

  private async arrive(move: Move, parent: Stop | undefined): Promise<[Stop, StoppedRequest[]]> {
    const { walker, clues } = this;
    const { moments, stopped } = await walker.make(move, parent);
    const last = moments.at(-1)!;
    checkAnswered(last);
    const moment = { ...last, exchanges: moments.flatMap(({ exchanges }) => exchanges) };
    const screen = await Screen.of(pageOf(moment), walker.tab.frames);
    const finding = this.goal.examine(moment);
    const reached = { parent, move, moments, url: last.url, depth: parent ? parent.depth + 1 : 0, screen, finding };
    const marks = wasIdle(reached, finding, clues) ? parent!.marks : marksAt(last.url, move, parent, clues);
    walker.at = { ...reached, marks };
    return [walker.at, stopped];
  }

  private async visit(move: Move, parent: Stop | undefined): Promise<Stop> {
    const [stop, stopped] = await this.arrive(move, parent);
    this.stops.push(stop);
    this.frontier.add(stop, this.movesFrom(stop, stopped));
    await this.goal.review(stop, this.errandsAt(stop));
    if (stop.finding.returns && (!this.best || isBetter(stop, this.best))) {
      this.best = stop;
      this.movesAtBest = this.tried.length;
      this.goal.noteBest?.(stop);
    }
    return stop;
  }

  private outlookOf(screen: Screen, marks: Mark[], finding: Finding): Outlook {
    const { clues } = this;
    const unused = clues.inputs.filter(({ name }) => !hasMark(marks, 'input', name));
    const { returns, text } = clues.task;
    const wantsRecord = returns ? returns === 'record' : !withWord(LIST_WORDS).test(text);
    return { screen, clues, unused, marks, finding, wantsRecord };
  }

  private movesFrom(stop: Stop, stopped: StoppedRequest[]): Move[] {
    const { screen, marks, finding, move, url, moments, parent } = stop;
    const outlook = this.outlookOf(screen, marks, finding);
    const links = linkMoves(outlook);
    // A link such as "Drafts" forgets what a form has set, while a form keeps the link's filter.
    const filter = links.find((link) => link.marks[0]?.kind === 'word' && link.promise >= SURE);
    const forms = formMoves(outlook).map((form) =>
      filter && form.promise >= filter.promise ? { ...form, promise: filter.promise - 100 / form.promise } : form,
    );
    const passed = pathTo(stop).flatMap((each) => each.moments.flatMap(({ exchanges }) => exchanges));
    const hasStalled = move.gestures[0]?.op === 'scroll' && screen.elements.length <= parent!.screen.elements.length;
    const onward = turnMoves(outlook, passed, hasStalled);
    const moves = [...forms, ...links, ...guessedMoves(outlook), ...clickMoves(outlook), ...onward];
    const hasLoaded = moments.at(-1)!.exchanges.some(({ kind }) => kind === 'document');
    if (move.leavesOpen && !hasLoaded && parent && isSamePath(new URL(url), new URL(parent.url)))
      moves.push(...sendingMoves(move, outlook));
    if (!move.permit?.isLoading && stopped.some(({ reason }) => reason === 'unclear') && !finding.isWhole) {
      moves.push({
        key: `${url} loading`,
        about: `${shownAddress(url)} with the requests that it makes as it loads`,
        gestures: [{ op: 'goto', url }],
        promise: 25,
        marks: [],
        permit: { isLoading: true },
      });
    }
    if (!isComplete(stop)) return moves;
    const nouns = wordsOfEveryRow(safeLinks(outlook), finding.rowCount);
    const narrows = ({ kind, name }: Mark): boolean => kind !== 'word' || shareIn(contentWords(name), nouns) < 1;
    return moves.map((each) => ({ ...each, marks: each.marks.filter(narrows) }));
  }

  private errandsAt(stop: Stop): GoalHelpers {
    const hasWay = ({ from, move }: Lead): boolean => from === stop && move.promise >= SURE && move.marks.length > 0;
    return {
      fetch: this.fetch,
      tab: this.walker.tab,
      canNarrow: count(stop.marks, 'input') < this.clues.inputs.length && this.frontier.ranked().some(hasWay),
      open: async (move, shows) => {
        const [opened] = (this.isSpent() ? undefined : await this.attempt(move, () => this.arrive(move, stop))) ?? [];
        if (!opened || !(await shows(opened))) return false;
        this.openings.set(stop, opened);
        return true;
      },
    };
  }

  private needsLook({ move, bonus }: Lead): boolean {
    const isDoubtful = move.isGuess || move.promise < SURE;
    return move.address !== undefined && isDoubtful && bonus === undefined && this.looks < this.bounds.looks;
  }

  /** Weighs a link by the page behind it as served, which costs a fraction of opening it. */
  private async look(lead: Lead): Promise<void> {
    const { move, from } = lead;
    this.looks++;
    lead.bonus = 0;
    const page = await this.fetch(move.address!);
    if (!page) return;
    const isHtml = /html/.test(page.headers['content-type'] ?? 'html');
    // Some servers answer a single-page app's own routes with 404.
    if (!isHtml || (page.status >= 400 && (move.isGuess || !/<script/i.test(page.text))))
      return this.frontier.drop(lead);
    const screen = new Screen(page);
    if (screen.visible('a[href]').length < 3 && /<script/i.test(page.text)) return;
    const scent = this.goal.scentOf(page);
    const outlook = this.outlookOf(screen, marksAt(page.url, move, from, this.clues), {
      scent,
      isWhole: false,
      rowCount: 0,
    });
    const known = new Set(this.frontier.ranked().map((each) => each.move.about));
    const fresh = [...formMoves(outlook), ...linkMoves(outlook)].filter(
      ({ about }) => !known.has(about) && !this.tried.includes(about),
    );
    const onward = Math.max(0, ...fresh.map(({ promise }) => promise));
    const isDeadEnd = scent <= from.finding.scent && onward < 40;
    lead.bonus = isDeadEnd ? -15 : 50 * Math.max(0, scent - from.finding.scent) + Math.max(0, onward - 40) * 0.6;
  }
}

function checkAnswered(moment: Moment): void {
  const page = moment.exchanges.findLast(({ kind }) => kind === 'document');
  if (!page || page.status < 400) return;
  const wantsSignIn = page.status === 401 || (page.status === 403 && asksForPassword(pageOf(moment)));
  const code = isOutage(page.status) ? 'site_unavailable' : wantsSignIn ? 'signed_out' : 'build_failed';
  throw new ToolError(code, `${shownAddress(page.url)} answered with status ${page.status}`);
}
