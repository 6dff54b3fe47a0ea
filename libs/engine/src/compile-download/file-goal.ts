import type { Element } from 'domhandler';
import { type Page, percentDecoded, selectAll } from '#recipes';
import { getting } from '../browser/requests/downloads.js';
import type { Tab } from '../browser/tab.js';
import { isAnswered, pageOf } from '../capture/pages.js';
import type { Moment } from '../capture/types.js';
import { spelling } from '../explore/addresses.js';
import { type Clues, contentWords, shareIn } from '../explore/clues.js';
import type { Goal, GoalHelpers } from '../explore/goal.js';
import { rowActionsAmong } from '../explore/moves/row-links.js';
import type { Finding, Stop } from '../explore/types.js';
import { isCommandAddress, mayChangeSomething, soundsLikeWrite } from '../net/safety.js';
import type { Access } from '../net/types.js';
import type { Link } from '../page/row-links.js';
import { captionOf, isMarkedAsWrite, mayWrite } from '../page/screen.js';
import type { Engine } from '../runtime/engine.js';
import { cellsAround, targetOf } from '../runtime/steps/link.js';
import { unique } from '../values/text.js';
import { accessOf, glimpseOf, isSameName, offeredIn } from './glimpse.js';
import { LINKING } from './links.js';
import type { FileWay } from './types.js';
import type { Manners } from '../net/manners.js';

const LINKS = { onPage: 12, inAll: 80 };
const BUTTONS_ON_PAGE = 3;
const SCRIPT_MS = 1500;

function linksOn(page: Page): Link[] {
  return selectAll(LINKING, page.html).flatMap((element) => {
    const url = targetOf(element, page);
    return url && url.href !== page.url ? { element, url, label: captionOf(element) } : [];
  });
}

/** The page from which the sample's file is saved. Words order the tries, and the name in the answer decides. */
export class FileGoal implements Goal {
  /** The names of the other files that were met. */
  readonly others = new Set<string>();
  readonly ways = new Map<Stop, FileWay>();
  private readonly glimpsed = new Map<string, Promise<FileWay | undefined>>();

  constructor(
    private readonly name: string,
    private readonly clues: Clues,
    private readonly engine: Engine,
    private readonly access: Access,
    private readonly manners: Manners,
  ) {}

  scentOf({ text }: Page): number {
    return Number(text.includes(this.name) || text.includes(encodeURIComponent(this.name)));
  }

  examine(moment: Moment): Finding {
    return { scent: this.scentOf(pageOf(moment)), isWhole: false, rowCount: 0 };
  }

  async review(stop: Stop, helpers: GoalHelpers): Promise<void> {
    const tab = helpers.tab!;
    const way = (await this.offered(tab, 0)) ?? (await this.byLink(stop, tab)) ?? (await this.byButton(stop, helpers));
    if (!way) return;
    this.ways.set(stop, way);
    Object.assign(stop.finding, { returns: 'record', isWhole: true, hasAllRows: true, rowCount: 1, coverage: 1 });
  }

  private async ifMeant(finding: Promise<FileWay | undefined>): Promise<FileWay | undefined> {
    const way = await finding.catch(() => this.access.signal.throwIfAborted());
    if (way && isSameName(way.file.name, this.name)) return way;
    if (way) this.others.add(way.file.name);
    return undefined;
  }

  private offered(tab: Tab, waitMs: number): Promise<FileWay | undefined> {
    return this.ifMeant(offeredIn(tab, waitMs, this.engine, this.access));
  }

  private promiseOf(element: Element, address = ''): number {
    const { clues, name } = this;
    const label = `${captionOf(element)} ${element.attribs.title ?? ''} ${element.attribs.download ?? ''}`;
    const said = `${label} ${percentDecoded(address)}`.toLowerCase();
    const cells = cellsAround(element);
    const inputs = clues.inputs.filter(
      ({ example }) => cells.includes(example) || (address && spelling(address, example)),
    );
    const words = contentWords(label);
    return (
      8 * Number(said.includes(name.toLowerCase()) || cells.includes(name)) +
      2 * Number(said.includes(/\w+$/.exec(name)?.[0].toLowerCase() ?? name)) +
      2 * Number('download' in element.attribs) +
      3 * Math.max(shareIn(words, clues.words), shareIn(clues.words, words)) +
      inputs.length
    );
  }

  private async byLink({ screen, moments }: Stop, tab: Tab): Promise<FileWay | undefined> {
    const { clues, engine, manners } = this;
    // A script may take a menu out of the page until it is opened.
    const served = moments
      .flatMap(({ exchanges }) => exchanges)
      .findLast((each) => each.kind === 'document' && isAnswered(each));
    const links = [screen.page, ...(served ? [pageOf(served)] : [])].flatMap(linksOn);
    const actions = rowActionsAmong(links, clues);
    const data = [...clues.data, this.name];
    const weighed = links.flatMap(({ element, url, label }) => {
      const promise = this.promiseOf(element, url.href);
      const isNamed = `${label} ${percentDecoded(url.href)}`.includes(this.name);
      const isCommand =
        isCommandAddress(url, data) || isMarkedAsWrite(element) || (!data.includes(label) && soundsLikeWrite(label));
      // A signed address has a token, as one that changes something does, so it needs more to speak for it.
      const isDoubtful = mayChangeSomething(url, '', data) || url.origin !== clues.task.site || actions.has(url.href);
      const isSpokenFor = isNamed || 'download' in element.attribs || shareIn(contentWords(label), clues.words) > 0;
      const isKeptOut = manners.mayOpen(url) === false && !isNamed;
      if (isCommand || isKeptOut || (isDoubtful && !isSpokenFor) || (element.name !== 'a' && !isNamed)) return [];
      return { element, url, promise: promise - Number(element.name !== 'a') };
    });
    const likeliest = unique(
      weighed.sort((a, b) => b.promise - a.promise),
      ({ url }) => url.href,
    );
    const access = await accessOf(tab, this.access);
    for (const { element, url } of likeliest.filter(({ promise }) => promise > 0).slice(0, LINKS.onPage)) {
      if (!this.glimpsed.has(url.href) && this.glimpsed.size < LINKS.inAll) {
        await manners.awaitTurn(access.signal);
        const request = getting(url.href);
        const glimpse = glimpseOf(request, engine, access, element.attribs.download);
        this.glimpsed.set(url.href, this.ifMeant(glimpse.then((file) => ({ by: 'link', request, file }))));
      }
      const way = await this.glimpsed.get(url.href);
      if (way) return way;
    }
    return undefined;
  }

  private async byButton({ screen }: Stop, helpers: GoalHelpers): Promise<FileWay | undefined> {
    if (helpers.canNarrow) return undefined;
    const buttons = screen
      .visible(
        'button, input[type="button"], input[type="submit"], [role="button"], a:not([href^="/"], [href^="http"])',
      )
      .filter(
        (button) =>
          !mayWrite(button) && (button.name !== 'a' || !targetOf(button, screen.page) || button.attribs.href === '#'),
      )
      .map((element) => ({ element, promise: this.promiseOf(element) }))
      .filter(({ promise }) => promise > 0)
      .sort((a, b) => b.promise - a.promise);
    for (const { element } of buttons.slice(0, BUTTONS_ON_PAGE)) {
      const about = `the button "${captionOf(element).slice(0, 40)}"`;
      let way: FileWay | undefined;
      const move = { key: about, about, gestures: [{ op: 'click' as const, element }], promise: 0, marks: [] };
      if (await helpers.open(move, async () => (way = await this.offered(helpers.tab!, SCRIPT_MS)) !== undefined))
        return way;
    }
    return undefined;
  }
}
