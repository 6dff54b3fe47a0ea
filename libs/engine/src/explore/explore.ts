import { ToolError } from '#recipes';
import type { StoppedRequest } from '../browser/requests/write-guard.js';
import { isCommandAddress } from '../net/safety.js';
import type { Capture, Moment } from '../capture/types.js';
import type { Task } from '../spec/task.js';
import { findView } from '../solve/view.js';
import { lapseIfSentToSignIn } from '../runtime/failures.js';
import type { Engine } from '../runtime/engine.js';
import { shownAddress } from '../net/addresses.js';
import type { Access } from '../net/types.js';
import { asksForPassword, LoginNeeded } from '../page/sign-in-wall.js';
import type { Asker } from '../questions/types.js';
import { Clues } from './clues.js';
import { failureOf, refuseSignInWall } from './explanation.js';
import { Explorer, type Bounds, type Fetcher } from './explorer.js';
import type { Goal } from './goal.js';
import { guide } from './guide.js';
import { HeldMoves } from './held-moves.js';
import { pathTo } from './marks.js';
import { SampleGoal } from './sample-goal.js';
import type { Stop } from './types.js';
import { isFatal, Walker } from './walker.js';
import { endingAt } from '../capture/exports.js';
import { mayBeExport } from '../page/exports.js';
import { exportAskedFor } from '../spec/exports.js';
import { ExportFinder, ExportGoal } from './exports.js';

export const DEFAULT_BOUNDS: Bounds = { moves: 40, looks: 80, ms: 120_000 };
const LOOK_TIMEOUT_MS = 8000;

export interface ExploreSetup {
  clues: Clues;
  goal: Goal;
  engine: Engine;
  access: Access;
  report: (line: string) => void;
  bounds: Bounds;
  /** Is asked whether a search or a pager only reads. */
  asker?: Asker;
}

export interface Way {
  path: Stop[];
  /** The tab went this way and no other. */
  isStraight: boolean;
}

export function fetcherFor(engine: Engine, access: Access, { data }: Clues): Fetcher {
  const { manners } = access;
  const mayFollow = (url: URL): boolean => !isCommandAddress(url, data) && manners?.mayOpen(url) !== false;
  return async (url) => {
    if (manners?.mayOpen(new URL(url)) === false) return undefined;
    await manners?.awaitTurn(access.signal);
    const signal = AbortSignal.any([access.signal, AbortSignal.timeout(LOOK_TIMEOUT_MS)]);
    return engine.fetch({ url, mayFollow, readsWorkbooks: true }, { ...access, signal }).catch(() => undefined);
  };
}

/** Opens the start page in a guarded tab, and leaves the rest to `use`. */
export async function withExplorer<T>(
  { clues, goal, engine, access: given, report, bounds, asker }: ExploreSetup,
  use: (explorer: Explorer, stopped: StoppedRequest[]) => Promise<T>,
): Promise<T> {
  const manners = await engine.mannersAt(clues.task.url, given.network);
  const access = { ...given, manners };
  return engine.withGuardedTab(access, async (tab, guard) => {
    const explorer = new Explorer(
      new Walker(tab, guard, clues),
      fetcherFor(engine, access, clues),
      clues,
      goal,
      // With a delay, a look costs as much as a move.
      manners.hasDelay ? { ...bounds, looks: 0 } : bounds,
      report,
      new HeldMoves(asker),
      (url) => manners.mayOpen(new URL(url)),
    );
    const start = await explorer.start().catch((thrown: unknown) => {
      const error = lapseIfSentToSignIn(thrown);
      const isUnknown = !access.session && error instanceof ToolError && error.code === 'signed_out';
      throw isUnknown ? new LoginNeeded(clues.task.url) : error;
    });
    if (access.session && start.url !== clues.task.url && asksForPassword(start.screen.page)) {
      throw new ToolError('signed_out', `${shownAddress(clues.task.url)} leads to a sign-in form`);
    }
    manners.setOut();
    return use(explorer, guard.stopped).catch((failure: unknown) => {
      const error = manners.explain(failure);
      const { challenge } = explorer;
      if (!challenge || !(error instanceof ToolError && error.code === 'build_failed')) throw error;
      throw new ToolError('blocked', `${challenge.message}. ${error.message}`, { cause: error });
    });
  });
}

export function wayTo(goal: Stop, { openings, stops }: Explorer): Way {
  return { path: pathTo(openings.get(goal) ?? goal), isStraight: pathTo(goal).every((stop, at) => stop === stops[at]) };
}

/** The way as if it had been recorded. `task` has the sample that it must show. */
export async function captureOf(
  { path, isStraight }: Way,
  task: Task,
  { engine, access, clues }: ExploreSetup,
): Promise<Capture> {
  // A stop that the next one only opened again is left out.
  const way = path.filter(
    (stop, at) => !(stop.moments[0]!.action.op === 'goto' && path[at + 1]?.move.permit?.isLoading),
  );
  const seen = way.flatMap(({ moments }) => moments);
  if (isStraight) return { moments: seen };
  // Detours leave cookies, tokens and remembered filters behind, which a recording would not have.
  const again = await engine
    .withGuardedTab(access, (tab, guard) => new Walker(tab, guard, clues).repeat(way))
    .catch((error: unknown): Moment[] => {
      if (isFatal(error)) throw error;
      return [];
    });
  return { moments: findView(again, task) ? again : seen };
}

/** A list with some of its fields is left to the compiler, which knows more ways to the rest. */
function isUsable(stop: Stop | undefined): stop is Stop {
  return (
    stop !== undefined &&
    (stop.finding.isWhole || (stop.finding.returns === 'list' && stop.finding.hasAllRows === true))
  );
}

/**
 * Finds the page that shows the sample for the example inputs, or else an export that has it. If searching fails, `asker`
 * is asked the way. Without a sample it finds only an export that the task names.
 */
export async function explore(
  task: Task,
  engine: Engine,
  access: Access,
  report: (line: string) => void,
  bounds: Bounds = DEFAULT_BOUNDS,
  asker?: Asker,
): Promise<Capture> {
  const clues = new Clues(task);
  const exports = new ExportFinder(clues);
  const start = mayBeExport(new URL(task.url))
    ? await exports.at(task.url, fetcherFor(engine, access, clues))
    : undefined;
  if (start) return endingAt(start);
  const shown = task.sample.length > 0 ? new SampleGoal(clues, access.showRows?.bind(access)) : undefined;
  const goal = shown && !exportAskedFor(task) ? shown : new ExportGoal(clues, exports, shown);
  const setup = { clues, goal, engine, access, report, bounds, asker };
  const way = await withExplorer(setup, async (explorer, stopped) => {
    // The compiler visits the site again in the other browser, which can start meanwhile.
    engine.resources.browsers.prepare();
    await explorer.search();
    const offering =
      shown && !explorer.best?.finding.isWhole ? await exports.among(explorer.stops, explorer.fetch) : undefined;
    if (offering) return wayTo(offering, explorer);
    if (!access.session) refuseSignInWall(explorer, task);
    const found =
      isUsable(explorer.best) || !asker ? explorer.best : await guide(explorer, clues, asker, !!access.session);
    if (!isUsable(found)) throw failureOf(explorer, stopped, task, bounds);
    if (!found.finding.exported) report(`found the sample at ${shownAddress(found.url)}`);
    return wayTo(found, explorer);
  });
  const { exported } = way.path.at(-1)!.finding;
  if (!exported) return captureOf(way, task, setup);
  report(`found the rows in ${shownAddress(exported.url)}`);
  return endingAt(exported, await captureOf({ ...way, isStraight: true }, task, setup));
}
