import { messageOf, ToolError, type ActionStep } from '#recipes';
import type { Tab } from '../browser/tab.js';
import { entersFrame } from '../browser/document/targets.js';
import type { WriteGuard } from '../browser/requests/write-guard.js';
import type { Engine } from '../runtime/engine.js';
import { shownAddress } from '../net/addresses.js';
import { sentAwayBehind } from '../net/http/sent-away.js';
import { isSignInWall, LoginNeeded } from '../page/sign-in-wall.js';
import type { Access } from '../runtime/types.js';
import { pageOf } from './pages.js';
import { Recorder } from './recorder.js';
import type { Capture, Moment } from './types.js';

/** Failures that are not the recording's fault. */
const PASSED_ON = new Set(['site_unavailable', 'blocked', 'forbidden', 'cancelled', 'timeout', 'browser_unavailable']);

export function describeAction(step: ActionStep): string {
  if (step.op === 'goto') return `open ${step.url.split('?')[0]}`;
  if (step.op === 'press') return `press ${step.key}`;
  return step.target ? `${step.op} ${[step.target[0]].flat().join(' ')}` : step.op;
}

function checkAnswered({ exchanges }: Moment): void {
  const page = exchanges.findLast(({ kind }) => kind === 'document');
  if (!page || page.status < 400) return;
  const code = page.status >= 500 || page.status === 429 ? 'site_unavailable' : 'recipe_failed';
  throw new ToolError(code, `${page.url.split('?')[0]} answered with status ${page.status}`);
}

function checkNoPassword({ action, control }: Moment): void {
  if (action.op !== 'fill' || control?.type !== 'password') return;
  throw new ToolError('recipe_failed', 'it types a password; add a login, and record the task while signed in');
}

function checkNothingStopped(guard: WriteGuard | undefined): void {
  const stopped = guard?.stopped.find(({ reason }) => reason !== 'telemetry');
  if (!stopped) return;
  const request = `${stopped.method} ${shownAddress(stopped.url)}`;
  throw new ToolError(
    'forbidden',
    `The recording would send ${request}, which may change the site. Only the operator can build from it`,
  );
}

/** Does the actions again in a fresh browser context. If `isGuarded`, what may be a write is not sent, and ends it. */
export function replay(
  actions: ActionStep[],
  engine: Engine,
  access: Access,
  report: (line: string) => void,
  isGuarded: boolean,
): Promise<Capture> {
  return replayThen(actions, engine, access, report, isGuarded, (_, moments) => ({ moments }));
}

/** As `replay`, and hands the tab to `use` where the actions have left it. */
export function replayThen<T>(
  actions: ActionStep[],
  engine: Engine,
  access: Access,
  report: (line: string) => void,
  isGuarded: boolean,
  use: (tab: Tab, moments: Moment[]) => T | Promise<T>,
): Promise<T> {
  const run = async (tab: Tab, guard?: WriteGuard): Promise<T> => {
    const recorder = new Recorder(tab, access.site);
    const uses = (step: ActionStep): boolean => step.op === 'fill' || (step.op === 'click' && !step.optional);
    tab.frames.takesAny = actions.some((step) => uses(step) && 'target' in step && entersFrame(step.target ?? []));
    for (const [index, action] of actions.entries()) {
      report(describeAction(action));
      if (guard) guard.permit = { isLoading: action.op === 'goto' };
      const taken = recorder.moments.length;
      try {
        const moment = await recorder
          .perform(action, index === actions.length - 1)
          .finally(() => checkNothingStopped(guard));
        checkNoPassword(moment);
        checkAnswered(moment);
      } catch (error) {
        access.signal.throwIfAborted();
        if (error instanceof ToolError && PASSED_ON.has(error.code)) throw error;
        // It is this action that could not be taken, on the page that the one before has led to.
        const shown = recorder.moments.length === taken ? recorder.moments.at(-1) : undefined;
        if (shown && !access.session && isSignInWall(pageOf(shown))) throw new LoginNeeded(shown.url);
        if (!access.session && sentAwayBehind(error)?.isToSignIn) throw new LoginNeeded(shown?.url ?? access.site);
        const where = `action ${index + 1} of ${actions.length} (${describeAction(action)})`;
        throw new ToolError('recording_failed', `The recording does not replay at ${where}: ${messageOf(error)}`);
      }
    }
    return use(tab, recorder.moments);
  };
  return isGuarded ? engine.withGuardedTab(access, run) : engine.withTab(access, run);
}
