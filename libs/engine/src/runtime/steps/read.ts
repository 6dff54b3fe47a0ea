import { compilePattern, escapeTemplate, Page, type Pattern, type ReadStep, ToolError } from '#recipes';
import type { Tab } from '../../browser/tab.js';
import { isRedirect } from '../../net/redirects.js';
import { Spoiled } from '../failures.js';
import { hasPageForData } from '../faltering/answers.js';
import { checkWhole } from '../faltering/cut-off.js';
import type { Frame } from '../frame.js';
import type { PageSink } from '../page-sink.js';
import { checkGraphqlErrors, checkStatus } from '../status.js';
import { type Arrival, compileAskingAgain } from './asking-again.js';
import { hasSameRows, viewWithEffect } from './effect.js';
import { notAdvancing } from './http.js';
import { findTurn, type Turn } from './read-paging.js';
import { refersTo } from './references.js';
import type { SourceStep, Surroundings } from './types.js';
import { checkedView } from '../checked-view.js';

/** The share of a screen between two views of a list that keeps only the rows in view. */
const WINDOW_STEP = 0.7;

interface Reading {
  step: ReadStep;
  tab: Tab;
  frame: Frame;
  sink: PageSink;
  usesInput: boolean;
}

export function compileRead(step: ReadStep, { before }: Surroundings): SourceStep {
  const usesInput = refersTo(before, 'input', 'vars');
  const path = step.response === undefined ? undefined : compilePattern(step.response);
  const awaited = step.awaits === undefined ? undefined : compilePattern(step.awaits);
  return {
    kind: 'source',
    async run(frame, sink) {
      const reading = { step, tab: await frame.run.tab(), frame, sink, usesInput };
      if (awaited) await reading.tab.waits.forAnswer((each) => awaited.test(each));
      const view = await (path
        ? checkedView(reading.tab, frame, usesInput)
        : viewWithEffect(reading.tab, frame, sink, usesInput));
      frame.run.checkCarrying((carrying) => carrying.dropsInBrowser(frame.run.tabExchanges ?? [], false));
      checkDocument(reading, view);
      if (path) await readResponses(reading, view, path);
      else if (step.paginate?.windowed) await readWindows(reading, view);
      else if (step.paginate?.grows || step.paginate?.scroll) await readGrowingView(reading, view);
      else await readViews(reading, view);
    },
  };
}

async function readViews(reading: Reading, first: Page): Promise<void> {
  const { step, tab, frame, sink } = reading;
  const askUntilSound = compileAskingAgain(step.paginate ?? {});
  const reload = async (): Promise<Page> => {
    await tab.perform({ op: 'goto', url: escapeTemplate(tab.page.url()) }, frame.scope);
    return checkedView(tab, frame, false);
  };
  let view = first;
  sink.accept(view);
  for (let turn: Turn | undefined; !sink.sawEmptyState;) {
    turn = await findTurn(step, tab, view, turn);
    if (!turn || !sink.wantsAnother(turn.isCertain)) return;
    const before = view;
    view = await take(reading, turn, (after) => after.text !== before.text && !hasSameRows(sink, before, after));
    const arrival: Arrival = { by: 'control', askAgain: turn.isLink ? reload : undefined };
    if (view.text !== before.text) view = await askUntilSound(view, arrival, sink, frame);
    checkDocument(reading, view);
    if (view.text !== before.text && !sink.accept(view).isRepeat) continue;
    if (turn.isLink) sink.sawTheEnd();
    if (turn.mayChangeNothing || (turn.isLink && view.url !== before.url)) return;
    throw notAdvancing('the page shows the same after a click on its next control');
  }
}

async function readGrowingView(reading: Reading, first: Page): Promise<void> {
  const { step, tab, sink } = reading;
  let view = first;
  let turn: Turn | undefined;
  /** Where the requests of a turn begin that added nothing. */
  let inVain: number | undefined;
  for (let views = 1; ; views++) {
    turn = await findTurn(step, tab, view, turn);
    if (!turn || !sink.wantsAnother(turn.isCertain, views)) break;
    if (sink.isOverfilledBy(view)) {
      sink.stopEarly();
      break;
    }
    const before = view;
    const [size, loaded, start] = [tagCount(view), tab.firstExchangeOfDocument, tab.exchanges.length];
    view = await take(reading, turn, (after) => tagCount(after) > size && !hasSameRows(sink, before, after));
    if (tagCount(view) > size) continue;
    // A link that loads a larger page stays when the list is whole.
    if (turn.isLink && tab.firstExchangeOfDocument !== loaded && tagCount(view) === size) break;
    const isStuck = !turn.mayChangeNothing && (await findTurn(step, tab, view, turn))?.isCertain;
    if (isStuck) throw notAdvancing('a click on the control for more rows added none');
    inVain = start;
    break;
  }
  const hasGrown = tagCount(view) > tagCount(first);
  sink.accept(view, { grownBy: (sink.inspector && hasGrown && sink.rowsOn(first)) || Infinity });
  if (hasGrown) sink.sawTheEnd();
  if (inVain !== undefined) doubtLastTurn(reading, inVain);
}

/** A script that gets a spoiled answer just stops, as it does at the end of its list. */
function doubtLastTurn({ tab, sink }: Reading, start: number): void {
  const asked = tab.exchanges.slice(start);
  const survey = sink.inspector?.survey;
  if (!survey || asked.length === 0 || sink.hasStatedTotal || !['full', 'likely'].includes(survey.fill)) return;
  if (hasPageForData(asked, tab.exchanges.slice(0, start)))
    throw new Spoiled('site_unavailable', 'the site sent a page of its own in place of further rows');
  survey.doubt('nothing follows a full page');
}

/** The browser completes a document that is cut off, so only what was served can tell. */
function checkDocument({ tab, frame, sink }: Reading, view: Page): void {
  const { usual } = frame.run.options;
  const served = tab.exchanges[tab.firstExchangeOfDocument];
  if (!usual || served?.kind !== 'document') return;
  const page = { url: served.url, text: served.body, headers: served.responseHeaders };
  checkWhole(page, sink.inspector && usual, () => sink.rowsOn(view) > 0);
}

/** A view begins with rows that the one before had, which shows that none lay between them. */
async function readWindows({ tab, frame, sink }: Reading, first: Page): Promise<void> {
  let view = first;
  sink.accept(view);
  while (!sink.sawEmptyState && sink.wantsAnother(false)) {
    const before = view;
    for (let waits = 0; view.text === before.text;) {
      const hasMoved = await tab.scrollBy(WINDOW_STEP);
      if (!hasMoved && waits++ > 0) return sink.sawTheEnd();
      if (!hasMoved) await tab.waits.forLateEffect();
      view = await checkedView(tab, frame, false);
    }
    sink.accept(view, { overlaps: true });
  }
}

async function readResponses(reading: Reading, first: Page, path: Pattern): Promise<void> {
  const { step, tab, frame, sink, usesInput } = reading;
  const responsesFrom = (start: number): Page[] =>
    tab.exchanges
      .slice(start)
      .filter(({ url, status }) => status > 0 && !isRedirect(status) && path.test(new URL(url).pathname))
      .map(({ url, body, status, responseHeaders }) => new Page({ url, text: body, status, headers: responseHeaders }));
  const isNew = (page: Page, isFirst: boolean): boolean => {
    checkStatus(page, frame, isFirst && usesInput);
    if (/graphql|gql/i.test(new URL(page.url).pathname)) checkGraphqlErrors(page);
    return !sink.accept(page).isRepeat;
  };

  const askUntilSound = compileAskingAgain(step.paginate ?? {});
  const latest = responsesFrom(tab.firstExchangeOfDocument).at(-1);
  if (!latest) throw new ToolError('recipe_failed', `the page got no response whose path fits ${step.response}`);
  isNew(latest, true);

  let turn: Turn | undefined;
  for (let view = first, turns = 1; !sink.sawEmptyState; turns++) {
    turn = await findTurn(step, tab, view, turn);
    if (!turn || !sink.wantsAnother(turn.isCertain, turns)) return;
    const start = tab.exchanges.length;
    view = await take(reading, turn, () => responsesFrom(start).length > 0);
    const by = turn.isCertain && !step.paginate?.grows ? 'control' : 'guess';
    let hasNew = false;
    for (const page of responsesFrom(start)) {
      if (isNew(sink.inspector ? await askUntilSound(page, { by }, sink, frame) : page, false)) hasNew = true;
    }
    if (hasNew) continue;
    if (turn.mayChangeNothing || step.paginate?.grows) return;
    throw notAdvancing('a click on the next control brought no new response');
  }
}

/** Turns the page. One that seems unchanged gets a second, longer wait before that is believed. */
async function take({ tab, frame }: Reading, turn: Turn, hasChanged: (view: Page) => boolean): Promise<Page> {
  const start = tab.exchanges.length;
  await turn.take(frame.scope);
  frame.run.checkCarrying((carrying) => carrying.dropsInBrowser(tab.exchanges.slice(start), true));
  const view = await checkedView(tab, frame, false);
  if (hasChanged(view)) return view;
  await tab.waits.forLateEffect();
  return checkedView(tab, frame, false);
}

/** A clock changes a page's text for ever; only new rows add elements. */
function tagCount({ text }: Page): number {
  let count = 0;
  for (let at = text.indexOf('<'); at >= 0; at = text.indexOf('<', at + 1)) count++;
  return count;
}
