import { type ActionStep, messageOf, ToolError } from '#recipes';
import type { StoppedRequest } from '../browser/write-guard.js';
import { pageOf } from '../capture/pages.js';
import { describeAction } from '../capture/replay.js';
import { containing, startingWith } from '../lexicon/match.js';
import { LEADING_ON, SEARCH_ADDRESSES } from '../lexicon/write-forms.js';
import { soundsLikeWrite } from '../net/safety.js';
import { looksSignedOut } from '../page/sign-in-signs.js';
import { isSignInWall, LoginNeeded } from '../page/sign-in-wall.js';
import { asText, unique } from '../values/text.js';
import { isOutage } from '../net/retry.js';
import { ONLY_READS } from '../questions/types.js';
import { type Act, type Player, signatureOf } from '../write/player.js';
import { carried, contenders, isSideRequest, looksLikeLoading, looksLikeWrite, opensPage } from './requests.js';
import { scriptOf, unentered } from './script.js';
import { keyOf, type DryRunner } from './dry-runner.js';
import type { WriteCapture } from './types.js';

const MAX_ROUNDS = 8;
const PASSED_ON = new Set([
  'site_unavailable',
  'blocked',
  'forbidden',
  'cancelled',
  'timeout',
  'browser_unavailable',
  'signed_out',
]);

/** The actions that lead to a write. */
export interface Way {
  actions: ActionStep[];
  isRecorded: boolean;
  /** Requests that are known to only read. */
  reads?: string[];
  /** The action that answers a page which asks whether to go ahead. */
  confirmation?(player: Player, act: Act): Promise<ActionStep | undefined>;
}

/** Ends a run: a request that was held back only reads, and the next run lets it pass. */
class RunAgain extends Error {}

/** Takes the actions for the example until it is clear which request makes the change. */
export class FirstRun {
  private readonly reads: string[];
  private readonly values: string[];
  private acts: Act[] = [];

  constructor(
    private readonly runner: DryRunner,
    private readonly way: Way,
  ) {
    this.reads = [...(way.reads ?? [])];
    this.values = Object.values(runner.task.inputs).flatMap((value) =>
      typeof value === 'boolean' ? [] : asText(value),
    );
  }

  async capture(): Promise<WriteCapture> {
    const { task } = this.runner;
    for (let round = 1; ; round++) {
      try {
        return await this.runner.withPlayer(task.inputs, this.reads, async (player) => {
          const write = await this.run(player);
          const take = { input: task.inputs, write, sentAt: Date.now(), session: await player.tab.session() };
          return { moments: this.acts, script: scriptOf(this.acts, task, this.reads), take };
        });
      } catch (error) {
        if (!(error instanceof RunAgain)) throw error;
        if (round === MAX_ROUNDS) throw new ToolError('build_failed', 'Too many requests come before the change');
      }
    }
  }

  private async run(player: Player): Promise<StoppedRequest> {
    const actions = [...this.way.actions];
    this.acts = [];
    for (let at = 0; at < actions.length; at++) {
      const step = actions[at]!;
      const isLast = actions.slice(at + 1).every(({ op }) => op === 'wait' || op === 'scroll');
      const isTrigger = step.op === 'click' || step.op === 'press';
      this.runner.context.report(describeAction(step));
      const before = this.acts.at(-1);
      if (before && isTrigger && (isLast || unentered(this.acts, this.runner.task).length === 0)) {
        before.stopped.push(...(await player.rest()));
      }
      try {
        this.acts.push(await player.play(step, at, isLast));
        this.checkPage(this.acts.at(-1)!);
      } catch (error) {
        return this.recover(error, step, at);
      }
      const write = isLast
        ? await this.writeOfLast()
        : isTrigger || step.op === 'goto'
          ? this.evidentWrite()
          : undefined;
      if (write) return write;
      if (!isLast) continue;
      const more =
        actions.length < this.way.actions.length + 1 && (await this.way.confirmation?.(player, this.acts.at(-1)!));
      if (!more) break;
      actions.push(more);
    }
    return (await this.earlierWrite()) ?? this.fail('The last action makes no request', this.complaints());
  }

  private checkPage({ exchanges, action, control }: Act): void {
    const page = exchanges.findLast(({ kind }) => kind === 'document');
    if (action.op === 'fill' && control?.type === 'password') {
      throw new ToolError('recipe_failed', 'it types a password; add a login, and record the task while signed in');
    }
    if (!page || page.status < 400) return;
    const code = isOutage(page.status) ? 'site_unavailable' : 'recipe_failed';
    throw new ToolError(code, `${page.url.split('?')[0]} answered with status ${page.status}`);
  }

  private contendersAt(at: number): StoppedRequest[][] {
    return contenders(this.acts[at]!, this.acts.slice(0, at), this.values, this.runner.task.site);
  }

  /** A recording may go on after the change, to look at it. */
  private evidentWrite(): StoppedRequest | undefined {
    const [best] = this.contendersAt(this.acts.length - 1);
    const [request] = best ?? [];
    if (!request || best!.length > 1 || unentered(this.acts, this.runner.task).length > 0) return undefined;
    const { sight } = this.acts.at(-1)!;
    const isPlain =
      !startingWith(LEADING_ON).test(sight?.caption ?? '') && !sight?.isInSearch && !isSideRequest(request);
    const typed = this.typed();
    const hasAll = typed.length > 0 && carried(request, typed) === typed.length;
    return isPlain && hasAll && looksLikeWrite(request) && !containing(SEARCH_ADDRESSES).test(request.url)
      ? request
      : undefined;
  }

  /** The values that were typed into the page that is shown. */
  private typed(): string[] {
    const opened = this.acts.findLastIndex(({ exchanges }) => exchanges.some(({ kind }) => kind === 'document'));
    const fills = this.acts.slice(opened + 1).filter(({ action, sight }) => action.op === 'fill' && !sight?.isInSearch);
    return this.values.filter((value) => fills.some(({ action }) => 'value' in action && action.value.includes(value)));
  }

  private async writeOfLast(): Promise<StoppedRequest | undefined> {
    const at = this.acts.length - 1;
    const [best] = this.contendersAt(at);
    if (!best) return undefined;
    const request = best.length > 1 ? await this.askWhich(best) : best[0]!;
    const typed = this.typed();
    const { sight } = this.acts[at]!;
    const isOwn = new URL(request.url).origin === this.runner.task.site;
    // A link may lead to a page that asks first, which only a recording rules out.
    const soundsSo = looksLikeWrite(request) || soundsLikeWrite(sight?.caption ?? '') || typed.length > 0;
    const hasRival = this.acts.some(
      ({ action }, each) =>
        each < at &&
        action.op === 'click' &&
        this.contendersAt(each)
          .flat()
          .some((other) => other.method !== 'GET' && !isSideRequest(other)) &&
        !this.acts[each]!.sight?.isLink,
    );
    const isWrite = request.method !== 'GET' || (this.way.isRecorded && soundsSo && !hasRival);
    const hasValues = typed.length === 0 || carried(request, typed) > 0 || request.resourceType === 'Document';
    const isAside = isSideRequest(request) && !/draft/i.test(sight?.caption ?? '');
    if (isOwn && isWrite && hasValues && !isAside) return request;
    return (await this.askWhat(request, at)) ? request : undefined;
  }

  /** An action could not be taken, perhaps since the page lacks an answer that was held back. */
  private async recover(error: unknown, step: ActionStep, at: number): Promise<StoppedRequest> {
    this.runner.context.signal.throwIfAborted();
    if (!(error instanceof ToolError) || PASSED_ON.has(error.code)) throw error;
    const shown = this.acts.at(-1);
    if (shown && this.runner.session && looksSignedOut(pageOf(shown))) {
      throw new ToolError('signed_out', `${shown.url.split('?')[0]} asks to sign in`);
    }
    if (shown && isSignInWall(pageOf(shown))) throw new LoginNeeded(shown.url);
    const where = `action ${at + 1} of ${this.way.actions.length} (${describeAction(step)})`;
    return (await this.earlierWrite()) ?? this.fail(`It cannot go on at ${where}: ${messageOf(error)}`);
  }

  private async earlierWrite(): Promise<StoppedRequest | undefined> {
    const loading = this.acts.flatMap((act, at) =>
      opensPage(act, this.acts[at - 1]?.url)
        ? act.stopped.filter((each) => looksLikeLoading(each, this.values)).map((each) => this.readOf(each, at))
        : [],
    );
    if (loading.some((read) => !this.reads.includes(read))) this.allow(loading);
    for (let at = this.acts.length - 1; at >= 0; at--) {
      const [request] = this.contendersAt(at)[0] ?? [];
      if (!request || (isSideRequest(request) && this.acts[at]!.action.op !== 'click')) continue;
      if (!(await this.askWhat(request, at))) continue;
      this.acts.length = at + 1;
      return request;
    }
    return undefined;
  }

  private readOf(request: StoppedRequest, at: number): string {
    return `${at} ${signatureOf(request, this.values)}`;
  }

  private allow(reads: string[]): never {
    this.reads.push(...unique(reads).filter((read) => !this.reads.includes(read)));
    throw new RunAgain();
  }

  /** Whether the request is the change. If it only reads, the run starts again. */
  private async askWhat(request: StoppedRequest, at: number): Promise<boolean> {
    const read = this.readOf(request, at);
    if (this.reads.includes(read)) return true;
    const answer = await this.runner.ask({
      key: `request/${keyOf(read)}`,
      kind: 'request',
      text: `At action ${at + 1} the page makes the request that is shown, which was held back. Is it the change that the task asks for, or does it only read? If you answer that it reads, it is sent to the site.`,
      evidence: `${describeAction(this.acts[at]!.action)}\n${this.describe(request)}`,
      options: [
        { id: 'write', label: 'It makes the change' },
        { id: ONLY_READS, label: 'It changes nothing, and may be sent (only the operator may answer so)' },
      ],
    });
    return answer === ONLY_READS ? this.allow([read]) : answer === 'write';
  }

  private async askWhich(requests: StoppedRequest[]): Promise<StoppedRequest> {
    const options = requests
      .map((request) => ({ id: keyOf(signatureOf(request, this.values)), label: this.describe(request), request }))
      .sort((a, b) => a.id.localeCompare(b.id));
    const answer = await this.runner.ask({
      key: `request/${keyOf(options.map(({ id }) => id).join())}`,
      kind: 'request',
      text: 'The last action makes several requests, and a tool sends one. Which of them makes the whole change?',
      evidence: '',
      options: options.map(({ id, label }) => ({ id, label })),
    });
    return options.find(({ id }) => id === answer)?.request ?? this.fail('No one request makes the change');
  }

  private describe(request: StoppedRequest): string {
    const count = carried(request, this.values);
    return `${signatureOf(request, this.values)} at ${new URL(request.url).host}, with ${count} of the inputs`;
  }

  /** Why a browser would not send the form. */
  private complaints(): string {
    const page = this.acts.at(-1)?.html ?? '';
    return /<(input|select|textarea)\b[^>]*\srequired\b/.test(page)
      ? ' The form may need a field that no input fills.'
      : '';
  }

  private fail(reason: string, hint = ''): never {
    const next = this.way.isRecorded
      ? 'A recording must end with the action that makes the change.'
      : 'A recording of the task would help.';
    throw new ToolError(this.way.isRecorded ? 'recording_failed' : 'build_failed', `${reason}.${hint} ${next}`);
  }
}
