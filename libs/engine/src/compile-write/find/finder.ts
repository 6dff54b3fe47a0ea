import { type ActionStep, escapeTemplate, type Json, type JsonObject, selectAll, textOf, ToolError } from '#recipes';
import { pageOf } from '../../capture/pages.js';
import type { Manners } from '../../net/manners.js';
import { startingWith } from '../../lexicon/match.js';
import { LEADING_ON } from '../../lexicon/write-forms.js';
import type { Task } from '../../spec/task.js';
import { isFatal } from '../../probe/prober.js';
import { looksSignedOut } from '../../page/sign-in-signs.js';
import { isSignInWall, LoginNeeded } from '../../page/sign-in-wall.js';
import { asText } from '../../values/text.js';
import { holdsWord, spelling } from '../../explore/addresses.js';
import { captionOf, Screen } from '../../page/screen.js';
import { shownAddress, withoutFragment } from '../../net/addresses.js';
import { isOutage } from '../../net/pacing/retry.js';
import { type Act, type Player, signatureOf } from '../../write/player.js';
import { looksLikeLoading, opensPage } from '../requests.js';
import type { DryRunner } from '../dry-runner.js';
import { unentered } from '../script.js';
import type { Way } from '../types.js';
import { type Sheet, sheetsOn, unfilled } from './fields.js';
import { actionsToFill, aimAt, type ChangeControl, pickFind, triggersOn } from './filling.js';
import { confirmerOn, type Move, movesOn, sendersOf } from './moves.js';
import type { Place } from './place.js';
import { Wording } from './wording.js';

const MAX_PAGES = 14;
const MAX_DEPTH = 4;
/** Pages that are looked at after a form that fits, but that the task's words do not speak for. */
const PAGES_AFTER_DOUBT = 3;

/** A form with fields for some of the inputs, whose button leads on to more. */
function isFirstOfSeveral(sheet: Sheet, screen: Screen, task: Task, wording: Wording): boolean {
  const [sender] = sheet.matches.length > 0 ? sendersOf(sheet, screen, task, wording) : [];
  return sender !== undefined && startingWith(LEADING_ON).test(captionOf(sender.element));
}

/** Follows the links and buttons that the task's words point to, until a form has a field for every input. */
class Finder {
  readonly wording: Wording;
  readonly finds: ChangeControl[] = [];
  readonly seen: Place[] = [];
  /** Forms that have the inputs' fields, and need more. */
  readonly lacking: string[] = [];
  /** What pages asked for while loading, and did not get. */
  readonly withheld = new Set<string>();
  private readonly frontier: { from: Place; move: Move; score: number }[] = [];
  private readonly tried = new Set<string>();
  private at?: Place;

  constructor(
    private readonly runner: DryRunner,
    private readonly player: Player,
  ) {
    this.wording = new Wording(runner.task);
  }

  async search(manners: Manners): Promise<void> {
    const { url, inputs } = this.runner.task;
    const actions: ActionStep[] = [{ op: 'goto', url: escapeTemplate(url) }];
    const used = Object.keys(inputs).filter(
      (input) =>
        typeof inputs[input] !== 'boolean' && !this.wording.creates && spelling(url, asText(inputs[input])) === 'whole',
    );
    this.tried.add(url);
    await this.arrive({ actions, used, sought: [], trail: [] });
    manners.setOut();
    for (let left = MAX_PAGES; left > 0 && !this.finds.some(({ isSure }) => isSure); left--) {
      if (this.finds.length > 0) left = Math.min(left, PAGES_AFTER_DOUBT);
      const next = this.frontier.sort((a, b) => b.score - a.score).shift();
      if (!next) return;
      await this.follow(next.from, next.move).catch((error: unknown) => {
        this.runner.context.signal.throwIfAborted();
        if (isFatal(error)) throw error;
      });
    }
  }

  /** Brings the tab back to a page, so that its elements can be named. */
  async returnTo(place: Place): Promise<void> {
    if (this.at === place) return;
    this.at = undefined;
    for (const [at, step] of place.actions.entries()) await this.player.play(step, at, false);
    this.at = place;
  }

  private async follow(from: Place, { element, text, uses }: Move): Promise<void> {
    await this.returnTo(from);
    const target = await aimAt(element, from.screen, this.player);
    const steps: ActionStep[] =
      text === undefined
        ? [{ op: 'click', target }]
        : [
            { op: 'fill', target, value: escapeTemplate(text) },
            { op: 'press', key: 'Enter' },
          ];
    this.runner.context.report(
      text === undefined ? `follow "${captionOf(element).slice(0, 60)}"` : `search for ${uses[0]}`,
    );
    const given =
      text === undefined
        ? { used: [...from.used, ...uses], trail: [...from.trail, captionOf(element)] }
        : { sought: [...from.sought, ...uses] };
    await this.arrive({ ...from, ...given, actions: [...from.actions, ...steps] }, from);
  }

  private async arrive(way: Omit<Place, 'screen' | 'lost'>, from?: Place): Promise<void> {
    const { player, runner, wording } = this;
    const { task } = runner;
    this.at = undefined;
    let act!: Act;
    for (let at = from?.actions.length ?? 0; at < way.actions.length; at++) {
      const urlBefore = player.tab.page.url();
      act = await player.play(way.actions[at]!, at, false);
      const loading = opensPage(act, urlBefore) ? act.stopped : [];
      for (const request of loading)
        if (looksLikeLoading(request, player.data)) this.withheld.add(`${at} ${signatureOf(request, player.data)}`);
    }
    const { status } = player.tab;
    if (status >= 400)
      throw new ToolError(
        isOutage(status) ? 'site_unavailable' : 'build_failed',
        `${shownAddress(act.url)} answered ${status}`,
      );
    const screen = await Screen.of(pageOf(act), player.tab.frames);
    const place = { ...way, screen, lost: from ? this.lostOn(screen, from) : [] };
    this.at = place;
    this.seen.push(place);

    const open = Object.keys(task.inputs).filter((input) => !place.used.includes(input));
    this.inspect(place, open);
    if (place.trail.length >= MAX_DEPTH) return;
    for (const move of movesOn(place.screen, task, wording, open, place.sought)) {
      const key = `${withoutFragment(move.url ?? '') || `${act.url} ${move.text ?? captionOf(move.element)}`}`;
      const id =
        move.uses.length + place.used.length > 0
          ? `${key} ${[...place.used, ...move.uses, ...place.sought].join()}`
          : key;
      if (this.tried.has(id)) continue;
      this.tried.add(id);
      const leaves = move.text === undefined ? move.url : task.site;
      const gained = place.used.length - place.lost.length - this.droppedBy(leaves ?? act.url, place).length;
      this.frontier.push({ from: place, move, score: move.score + 2 * gained - 0.4 * place.trail.length });
    }
  }

  /** The inputs that are in the page's address and not in the next one, which may lead away from their record. */
  private droppedBy(next: string, { used, screen }: Place): string[] {
    const has = (address: string, input: string): boolean =>
      spelling(address, asText(this.runner.task.inputs[input])) !== undefined;
    return used.filter((input) => has(screen.page.url, input) && !has(next, input));
  }

  /** Those of them that the next page does not name either, in a heading or a field. */
  private lostOn({ page }: Screen, from: Place): string[] {
    const named = selectAll('title, h1, h2, h3, legend, input', page.html)
      .map((each) => each.attribs.value ?? textOf(each))
      .join('\n');
    const dropped = this.droppedBy(page.url, from);
    return [...from.lost, ...dropped.filter((input) => !holdsWord(named, asText(this.runner.task.inputs[input])))];
  }

  private inspect(place: Place, open: string[]): void {
    const { task } = this.runner;
    const { screen, trail } = place;
    const inputs: JsonObject = Object.fromEntries(open.map((input) => [input, task.inputs[input]!]));
    const title = selectAll('title, h1, h2', screen.page.html).map((each) => textOf(each));
    const about = [...title, ...trail, decodeURI(new URL(screen.page.url).pathname)].join(' ');
    const isAboutTask = this.wording.nounsIn(about) > 0;
    // An input that the task spells into a name is how the form is reached, whatever fields there are.
    const needsKey = open.some((input) => this.wording.spelledOut(input) !== undefined);
    for (const sheet of open.length > 0 && !needsKey ? sheetsOn(screen, inputs, task) : []) {
      const isFirstStep = sheet.matches.length < open.length;
      if (isFirstStep && !isFirstOfSeveral(sheet, screen, task, this.wording)) continue;
      const missing = unfilled(sheet, screen);
      if (missing.length > 0)
        this.lacking.push(
          `The form at ${shownAddress(screen.page.url)} also needs ${missing.join(', ')}; give an input for each.`,
        );
      else
        this.finds.push({
          place,
          sheet,
          isFirstStep,
          isSure: (isAboutTask || place.used.length > 0) && !isFirstStep && place.lost.length === 0,
        });
    }
    if (this.finds.some((find) => find.place === place)) return;
    this.finds.push(...triggersOn(place, task, open, this.wording));
  }
}

function explain({ seen, lacking }: Finder, { task, session }: DryRunner): ToolError {
  if (seen[0] && session && looksSignedOut(seen[0].screen.page))
    return new ToolError('signed_out', `${shownAddress(task.url)} asks to sign in`);
  const wall = session || lacking.length > 0 ? undefined : seen.find(({ screen }) => isSignInWall(screen.page));
  if (wall) return new LoginNeeded(wall.screen.page.url);
  const pages = [...new Set(seen.map(({ screen }) => shownAddress(screen.page.url)))].slice(0, 6).join(', ');
  const wanted = Object.keys(task.inputs).join(', ');
  const reason =
    lacking[0] ?? `No form ${wanted ? `with fields for ${wanted}` : 'or button for the task'} was found (${pages}).`;
  return new ToolError(
    'build_failed',
    `${reason} A recording of the task, or a start address nearer to the form, would help, as would a login if the page needs one.`,
  );
}

/** On a later page of the form: the fields for the inputs that are left, or else the button that goes ahead. */
async function furtherActions(runner: DryRunner, wording: Wording, player: Player, acts: Act[]): Promise<ActionStep[]> {
  const screen = await Screen.of(pageOf(acts.at(-1)!), player.tab.frames);
  const open = unentered(acts, runner.task).map((input): [string, Json] => [input, runner.task.inputs[input]!]);
  const [sheet] = sheetsOn(screen, Object.fromEntries(open), runner.task).sort(
    (a, b) => b.matches.length - a.matches.length,
  );
  if (sheet?.matches.length) return actionsToFill({ screen, sheet }, runner, wording, player);
  const button = confirmerOn(
    screen,
    wording,
    acts.at(-1)!.exchanges.some(({ method }) => method === 'POST'),
  );
  return button ? [{ op: 'click', target: await aimAt(button, screen, player) }] : [];
}

/** Finds the actions of a write with nothing to go by but its task and inputs. */
export async function findWay(runner: DryRunner, reads: string[] = []): Promise<Way> {
  const manners = await runner.context.engine.mannersAt(runner.task.url, runner.context.network);
  const found = await runner.withPlayer(
    runner.task.inputs,
    { reads },
    async (player) => {
      const finder = new Finder(runner, player);
      await finder.search(manners);
      const { finds, wording, withheld } = finder;
      if (finds.length === 0 && withheld.size > 0 && reads.length === 0) return [...withheld];
      if (finds.length === 0) throw manners.explain(explain(finder, runner));
      const find = await pickFind(finds, runner);
      await finder.returnTo(find.place);
      const actions = await actionsToFill({ ...find, screen: find.place.screen }, runner, wording, player);
      const further: Way['further'] = (later, acts) => furtherActions(runner, wording, later, acts);
      return { actions: [...find.place.actions, ...actions], isRecorded: false, reads, further };
    },
    manners,
  );
  // Pages that are of no use without the requests that they make while loading may have those.
  return Array.isArray(found) ? findWay(runner, found) : found;
}
