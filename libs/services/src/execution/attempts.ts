import { Injectable } from '@nestjs/common';
import type { CallerId } from '#engine/net/pacing/fair-line';
import { ToolError } from '#recipes';
import { timeLimitOf, untilStopped } from './time-limit.js';
import type { CallOptions, DropletTool, ToolAnswer, ToolCallOptions } from '../domain/droplet.js';
import { Config } from '../config/config.js';
import { FallbackQueue } from './fallback-queue.js';
import { ToolStates } from '../heals/tool-states.js';

export type Attempt =
  | { answer: ToolAnswer }
  /** The recipe failed, and the browser did not make up for it. */
  | { breakage: ToolError };

/** Whoever runs an attempt for one caller or several. */
interface Owner extends Pick<ToolCallOptions, 'onSession'> {
  /** Ends the attempt, in place of any one caller's signal. */
  stop: AbortController;
}

/** One run of a version: its recipe and then, in turn with other callers, its browser fallback. */
@Injectable()
export class Attempts {
  private readonly queues = new WeakMap<DropletTool, FallbackQueue>();

  constructor(
    private readonly config: Config,
    private readonly states: ToolStates,
  ) {}

  /** Throws every failure that no heal could mend. */
  async run(tool: DropletTool, input: unknown, options: CallOptions, owner: Owner): Promise<Attempt> {
    const { limit, fields, login, onStep, callerId } = options;
    let sessions = 0;
    const onSession: Owner['onSession'] = (session) => {
      sessions++;
      owner.onSession?.(session);
    };
    let recipeFailure: string | undefined;
    let turn: Promise<boolean> | undefined;
    let outcome: 'answered' | 'failed' | undefined;
    try {
      const answer = await untilStopped(timeLimitOf(tool, this.config), owner.stop, (signal) => {
        // A lapsed session runs the tool again, within the same turn.
        const beforeFallback = (reason: string): Promise<boolean> => {
          recipeFailure = reason;
          return (turn ??= this.takeTurn(tool, callerId, signal));
        };
        return tool.call(input, {
          signal,
          limit,
          fields,
          login,
          onStep,
          onSession,
          beforeFallback,
          callerId,
          owner: options.owner,
        });
      });
      outcome = 'answered';
      // A try that failed on the way may have left requests behind, which nothing else would end.
      if (sessions > 1 || recipeFailure !== undefined) owner.stop.abort();
      return { answer };
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      if (error.code === 'recipe_failed') {
        outcome = 'failed';
        return { breakage: error };
      }
      if (error.code !== 'timeout' || recipeFailure === undefined) throw error;
      const detail = `The recipe failed: ${recipeFailure}. The browser did not answer in time`;
      return { breakage: new ToolError('recipe_failed', detail, { cause: error }) };
    } finally {
      void turn?.then((hadTurn) => hadTurn && this.queueOf(tool).giveBack(outcome));
    }
  }

  private async takeTurn(tool: DropletTool, caller: CallerId, signal: AbortSignal): Promise<boolean> {
    const queue = this.queueOf(tool);
    if (queue.isFailing && this.states.find(tool.name)?.healJobId) return false;
    if (queue.lengthOf(caller) >= this.config.limits.queueLength) return false;
    // A new version answers sooner than the queue would.
    return queue.take(
      () => this.states.until(tool.name, (state) => (state?.version ?? 0) > tool.version, signal),
      caller,
    );
  }

  private queueOf(tool: DropletTool): FallbackQueue {
    let queue = this.queues.get(tool);
    if (!queue) this.queues.set(tool, (queue = new FallbackQueue()));
    return queue;
  }
}
