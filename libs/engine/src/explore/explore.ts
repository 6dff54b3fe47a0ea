import { ToolError } from '#recipes';
import { isCommandAddress } from '../capture/safety.js';
import type { Capture, Moment } from '../capture/types.js';
import type { Task } from '../compile/task.js';
import { findView } from '../compile/view.js';
import type { Engine } from '../engine.js';
import { shownAddress } from '../net/addresses.js';
import type { Access } from '../net/types.js';
import { Clues } from './clues.js';
import { asksForPassword, explainFailure } from './explanation.js';
import { Explorer, type Bounds, type Fetcher } from './explorer.js';
import { pathTo } from './marks.js';
import type { Stop } from './types.js';
import { isFatal, Walker } from './walker.js';

export const DEFAULT_BOUNDS: Bounds = { moves: 40, looks: 80, ms: 60_000 };
const LOOK_TIMEOUT_MS = 8000;

interface Found {
  path: Stop[];
  /** The tab went this way and no other. */
  isStraight: boolean;
}

function fetcherFor(engine: Engine, access: Access, { data }: Clues): Fetcher {
  const mayFollow = (url: URL): boolean => !isCommandAddress(url, data);
  return (url) => {
    const signal = AbortSignal.any([access.signal, AbortSignal.timeout(LOOK_TIMEOUT_MS)]);
    return engine.fetch({ url, mayFollow }, { ...access, signal }).catch(() => undefined);
  };
}

/** A list with some of its fields is left to the compiler, which knows more ways to the rest. */
function isUsable({ finding: { isWhole, layout } }: Stop, task: Task): boolean {
  return isWhole || (layout?.returns === 'list' && layout.sightings.length === task.sample.length);
}

/** A stop that the next one only opened again is left out. */
function withoutReloads(path: Stop[]): Stop[] {
  return path.filter((stop, at) => !(stop.moments[0]!.action.op === 'goto' && path[at + 1]?.move.permit?.isLoading));
}

/** Finds the page that shows the sample for the example inputs, and gives the way there as if it had been recorded. */
export async function explore(
  task: Task,
  engine: Engine,
  access: Access,
  report: (line: string) => void,
  bounds: Bounds = DEFAULT_BOUNDS,
): Promise<Capture> {
  const clues = new Clues(task);
  const { path, isStraight } = await engine.withGuardedTab(access, async (tab, guard): Promise<Found> => {
    const explorer = new Explorer(
      new Walker(tab, guard, clues),
      fetcherFor(engine, access, clues),
      clues,
      bounds,
      report,
    );
    const start = await explorer.start();
    if (access.session && start.url !== task.url && asksForPassword(start)) {
      throw new ToolError('signed_out', `${shownAddress(task.url)} leads to a sign-in form`);
    }
    await explorer.search();
    const { best, stops, openings } = explorer;
    if (!best || !isUsable(best, task))
      throw new ToolError('build_failed', explainFailure(explorer, guard.stopped, task, bounds));
    report(`found the sample at ${shownAddress(best.url)}`);
    return {
      path: pathTo(openings.get(best) ?? best),
      isStraight: pathTo(best).every((stop, at) => stop === stops[at]),
    };
  });

  const way = withoutReloads(path);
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
