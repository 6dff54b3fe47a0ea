import { hash } from 'node:crypto';
import { ToolError } from '#recipes';
import type { Limits } from '../../net/limits.js';
import { BrokenOff, LooksCapped, Spoiled } from '../failures.js';
import type { RunOptions } from '../types.js';
import { pause, PAUSES } from './pause.js';
import type { Doubt } from '../doubts.js';

export interface Reading {
  doubts: Doubt[];
  requests: number;
}

/** How many readings in a row must be odd alike to be believed. More are asked of a rare doubt, where they are cheap. */
const AGREEING = { usual: 2, rare: 4 };
const CHEAP_REQUESTS = 3;
const MOST_DISAGREEMENTS = 2;
const MAX_REMEMBERED = 2000;
/** After this share of a call's time, what is left is for the browser. */
const RETRY_SHARE = 1 / 4;

const hashOf = (value: unknown): string => hash('sha256', JSON.stringify(value), 'base64');

/** Reads again what failed or looks odd, until a reading is sound or several agree. A sound reading costs nothing more. */
export class SteadyReader {
  /** By question, the oddity that several readings agreed on. */
  private readonly steady = new Map<string, string>();

  constructor(
    private readonly limits: Limits,
    private readonly isBrowser: boolean,
  ) {}

  async read<T extends Reading>(options: RunOptions, readOnce: () => Promise<T>): Promise<T> {
    const began = performance.now();
    const question = (): string => hashOf([options.input, options.limit]);
    let [failures, agreeing, disagreements] = [0, 0, 0];
    let last: string | undefined;
    for (;;) {
      let reading: T;
      try {
        reading = await readOnce();
      } catch (error) {
        const wait = this.pausesAfter(error)[failures++];
        if (wait === undefined || performance.now() - began > this.limits.callMs * RETRY_SHARE) throw error;
        await pause(wait * this.limits.rereadMs, options.signal);
        continue;
      }

      const { doubts, requests } = reading;
      if (doubts.length === 0) {
        if (this.steady.size > 0) this.steady.delete(question());
        return reading;
      }
      const mark = hashOf(doubts.map((doubt) => doubt.mark));
      if (this.steady.get(question()) === mark) return reading;
      if (last !== undefined && mark !== last && ++disagreements > MOST_DISAGREEMENTS) {
        throw new ToolError('site_unavailable', `the list is different in each reading: ${doubts[0]!.what}`);
      }
      agreeing = mark === last ? agreeing + 1 : 1;
      last = mark;
      const isRare = !this.isBrowser && requests <= CHEAP_REQUESTS && doubts.some(({ weight }) => weight === 'rare');
      if (agreeing < AGREEING[isRare ? 'rare' : 'usual']) continue;

      const proved = doubts.find(({ weight }) => weight === 'proved');
      if (proved) throw new ToolError('site_unavailable', `the site's pages do not fit together: ${proved.what}`);
      if (this.steady.size >= MAX_REMEMBERED) this.steady.clear();
      this.steady.set(question(), mark);
      return reading;
    }
  }

  /** One more plain reading is far cheaper than the browser and a heal, which a passing fault would otherwise start. */
  private pausesAfter(error: unknown): readonly number[] {
    if (error instanceof BrokenOff) return error.wasAskedAgain ? [] : this.isBrowser ? PAUSES.once : PAUSES.long;
    if (error instanceof Spoiled) return this.isBrowser ? PAUSES.once : PAUSES.twice;
    const isBroken = error instanceof ToolError && error.code === 'recipe_failed' && !(error instanceof LooksCapped);
    return isBroken && !this.isBrowser ? [0] : [];
  }
}
