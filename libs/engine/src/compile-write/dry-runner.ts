import { createHash } from 'node:crypto';
import { type JsonObject, ToolError } from '#recipes';
import type { StoppedRequest } from '../browser/requests/write-guard.js';
import { accessFor } from '../spec/access.js';
import type { BuildContext } from '../spec/types.js';
import type { Manners } from '../net/manners.js';
import { isFatal } from '../probe/prober.js';
import type { Task } from '../spec/task.js';
import type { Session } from '../net/types.js';
import { askAmongFew } from '../questions/few-options.js';
import { type ClosedQuestion, NOBODY } from '../questions/types.js';
import { type Act, type Passes, Player } from '../write/player.js';
import { counterpartOf } from './requests.js';
import type { Script, DryRun } from './types.js';
import { uploadsFor } from './uploads.js';

/** A control that is covered is given up on soon. */
const ACTION_TIMEOUT_MS = 5000;

export function keyOf(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 12);
}

/** Does the actions of a write: every tab is guarded, so that the site never gets it. */
export class DryRunner {
  constructor(
    readonly task: Task,
    readonly context: BuildContext,
    readonly session: Session | undefined,
  ) {}

  /** A wrong answer could change the site, so only the caller may give one. */
  ask(question: Omit<ClosedQuestion, 'isForCaller'>): Promise<string> {
    return askAmongFew(this.context.asker ?? NOBODY, { ...question, isForCaller: true });
  }

  withPlayer<T>(input: JsonObject, passes: Passes, use: (player: Player) => Promise<T>, manners?: Manners): Promise<T> {
    const access = {
      ...accessFor(this.task, this.context),
      session: this.session,
      manners,
      uploads: uploadsFor(this.task, input),
    };
    return this.context.engine.withGuardedTab(access, async (tab, guard) => {
      tab.page.setDefaultTimeout(ACTION_TIMEOUT_MS);
      return use(await Player.start(tab, guard, this.task.site, input, passes));
    });
  }

  /** Runs the script for the first of the inputs that the page accepts. */
  async firstAccepted(script: Script, model: StoppedRequest, inputs: JsonObject[]): Promise<DryRun | undefined> {
    for (const input of inputs) {
      try {
        return await this.run(script, model, input);
      } catch (error) {
        this.context.signal.throwIfAborted();
        if (isFatal(error) || (error as ToolError).code === 'site_unavailable') throw error;
        this.context.report(
          `the page did not take ${JSON.stringify(input).slice(0, 120)}: ${(error as Error).message}`,
        );
      }
    }
    return undefined;
  }

  /** Runs the script for an input that lacks optional ones. */
  async leavingOut(script: Script, model: StoppedRequest, input: JsonObject): Promise<DryRun> {
    const run = await this.firstAccepted(script, model, [input]);
    if (run) return run;
    const names = Object.keys(script.example).filter((name) => !(name in input));
    throw new ToolError(
      'build_failed',
      `The page does not send the form without ${names.join(' and ')}, which cannot be optional then.`,
    );
  }

  private run(script: Script, model: StoppedRequest, input: JsonObject): Promise<DryRun> {
    const { steps, reads, earlier } = script;
    return this.withPlayer(input, { reads, steps: earlier }, async (player) => {
      const acts: Act[] = [];
      for (const [at, step] of steps.entries()) {
        const skipped = (): Act => ({
          ...acts.at(-1)!,
          control: undefined,
          sight: undefined,
          exchanges: [],
          stopped: [],
        });
        // A step that an input does not need keeps its place, since passes are known by their step's.
        acts.push(player.isWanted(step) ? await player.play(step, at, at === steps.length - 1) : skipped());
        const page = acts.at(-1)!.exchanges.findLast(({ kind }) => kind === 'document');
        if (page && page.status >= 400) throw new ToolError('recipe_failed', `it answered ${page.status}`);
      }
      const write = counterpartOf(model, acts.at(-1)!.stopped);
      if (!write) throw new ToolError('recipe_failed', 'it made no request');
      return { input, acts, write, sentAt: Date.now(), session: await player.tab.session.read() };
    });
  }
}
