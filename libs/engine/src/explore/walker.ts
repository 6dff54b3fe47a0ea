import { escapeTemplate, ToolError, type ActionStep, type Page } from '#recipes';
import type { Tab } from '../browser/tab.js';
import type { StoppedRequest, WriteGuard } from '../browser/requests/write-guard.js';
import { endpointOf, type Permit } from '../browser/requests/write-rules.js';
import { Recorder } from '../capture/recorder.js';
import type { Moment } from '../capture/types.js';
import type { Clues } from './clues.js';
import { mayBeUndrawn } from './findings.js';
import { pathTo } from './marks.js';
import { targetOf } from './targets.js';
import type { Gesture, Move, Stop } from './types.js';

/** A control that is covered or gone is given up on quickly, since there are others to try. */
const ACTION_TIMEOUT_MS = 3000;
const FATAL = new Set(['cancelled', 'browser_unavailable']);

export interface Walk {
  moments: Moment[];
  stopped: StoppedRequest[];
}

/** An action's request was stopped. */
export class HeldBack extends ToolError {
  constructor(readonly request: StoppedRequest) {
    super('forbidden', `it sends ${request.method} ${new URL(request.url).pathname}, which was stopped`);
  }
}

export function isFatal(error: unknown): boolean {
  return error instanceof ToolError && FATAL.has(error.code);
}

export function opening(url: string): ActionStep {
  return { op: 'goto', url: escapeTemplate(url) };
}

/** Its address alone brings this page back. */
function isReloadable({ moments, url, parent, move }: Stop): boolean {
  const loaded = moments.flatMap(({ exchanges }) => exchanges).findLast(({ kind }) => kind === 'document');
  return loaded ? loaded.method === 'GET' : url !== parent?.url && !move.leavesOpen;
}

/** Moves one guarded tab from page to page, and back to those that it has left. */
export class Walker {
  /** The stop that the tab shows. */
  at?: Stop;
  private readonly recorder: Recorder;
  /** Endpoints that pages call by themselves, which no action is to blame for. */
  private readonly background = new Set<string>();

  constructor(
    readonly tab: Tab,
    readonly guard: WriteGuard,
    private readonly clues: Clues,
  ) {
    this.recorder = new Recorder(tab, clues.task.site, {}, true);
    for (const { example } of clues.inputs) tab.frames.entered.add(example);
    tab.page.setDefaultTimeout(ACTION_TIMEOUT_MS);
  }

  /** Throws if the move cannot be made, or if making it would write. */
  async make(move: Move, from: Stop | undefined): Promise<Walk> {
    try {
      return await this.walk(move.gestures, move.permit, from);
    } catch (error) {
      if (!move.otherwise || isFatal(error) || (error instanceof ToolError && error.code === 'forbidden')) throw error;
      return this.walk(move.otherwise, move.permit, from);
    }
  }

  /** Brings the tab to a stop, if it is elsewhere. */
  async show(stop: Stop): Promise<void> {
    if (stop !== this.at) await this.returnTo(stop);
    this.at = stop;
  }

  /** Takes the actions of these stops again. */
  async repeat(stops: Stop[]): Promise<Moment[]> {
    this.at = undefined;
    const moments: Moment[] = [];
    for (const stop of stops) {
      for (const { action } of stop.moments) moments.push(await this.perform(action, stop.move.permit));
    }
    return moments;
  }

  private async walk(gestures: Gesture[], permit: Permit | undefined, from: Stop | undefined): Promise<Walk> {
    if (from && from !== this.at && gestures[0]?.op !== 'goto') await this.returnTo(from);
    this.at = undefined;
    const first = this.guard.stopped.length;
    const moments: Moment[] = [];
    for (const gesture of gestures) {
      const before = this.guard.stopped.length;
      const url = this.tab.page.url();
      const moment = await this.perform(await this.stepFor(gesture, from?.screen.page), permit);
      this.checkHarmless(moment, url, this.guard.stopped.slice(before));
      moments.push(moment);
      // A select that sends its form by itself leaves the rest of the gestures without their page.
      if (moment.exchanges.some(({ kind }) => kind === 'document')) break;
    }
    return { moments, stopped: this.guard.stopped.slice(first) };
  }

  /** The compiler takes the path again without a guard, so an action that tried to write cannot be part of it. */
  private checkHarmless({ exchanges, url }: Moment, urlBefore: string, stopped: StoppedRequest[]): void {
    const hasMoved = url !== urlBefore || exchanges.some(({ kind }) => kind !== 'data');
    for (const request of stopped) {
      const { url: address, reason } = request;
      if (hasMoved) this.background.add(endpointOf(address));
      const isOwn = new URL(address).origin === this.clues.task.site;
      if (isOwn && reason !== 'telemetry' && !this.background.has(endpointOf(address))) {
        throw new HeldBack(request);
      }
    }
  }

  private async returnTo(stop: Stop): Promise<void> {
    const path = pathTo(stop);
    const start = Math.max(0, path.findLastIndex(isReloadable));
    await this.perform(opening(path[start]!.url), { isLoading: path[start]!.move.permit?.isLoading });
    await this.repeat(path.slice(start + 1));
  }

  private async perform(step: ActionStep, permit: Permit | undefined): Promise<Moment> {
    this.guard.permit = { ...permit, data: this.clues.data, address: this.clues.task.url };
    const first = this.tab.exchanges.length;
    let moment = await this.recorder.perform(step, false);
    if (step.op !== 'fill' && mayBeUndrawn(moment, this.clues.task)) {
      await this.tab.waits.settle({ afterTyping: true });
      await this.tab.answerNotices();
      const { url, text } = await this.tab.snapshot();
      moment = { ...moment, url, html: text, exchanges: this.tab.exchanges.slice(first) };
    }
    this.recorder.moments.length = 0;
    const wasStopped = (method: string, url: string): boolean =>
      this.guard.stopped.some((request) => request.method === method && request.url === url);
    const exchanges = moment.exchanges.filter(({ status, method, url }) => status !== 0 || !wasStopped(method, url));
    return { ...moment, exchanges };
  }

  private async stepFor(gesture: Gesture, page: Page | undefined): Promise<ActionStep> {
    if (gesture.op === 'goto') return opening(gesture.url);
    if (gesture.op === 'press' || gesture.op === 'scroll') return gesture;
    const target = await targetOf(gesture.element, page!, this.tab.page);
    return gesture.op === 'click'
      ? { op: 'click', target }
      : { op: gesture.op, target, value: escapeTemplate(gesture.value) };
  }
}
