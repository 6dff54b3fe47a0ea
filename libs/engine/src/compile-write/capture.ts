import { type ActionStep, messageOf, ToolError } from '#recipes';
import type { StoppedRequest } from '../browser/requests/write-guard.js';
import { pageOf } from '../capture/pages.js';
import { describeAction } from '../capture/replay.js';
import { containing, openingWith, startingWith, withWord } from '../lexicon/match.js';
import { AGREEING_BUTTONS, CONFIRMING_VERBS, LEADING_ON, SEARCH_ADDRESSES } from '../lexicon/write-forms.js';
import { soundsLikeWrite } from '../net/safety.js';
import { looksSignedOut } from '../page/sign-in-signs.js';
import { isSignInWall, LoginNeeded } from '../page/sign-in-wall.js';
import { asText, unique } from '../values/text.js';
import { isOutage } from '../net/pacing/retry.js';
import { ONLY_READS } from '../questions/types.js';
import { type Act, actionOfPass, type Player, signatureOf } from '../write/player.js';
import { carried, contenders, isSideRequest, looksLikeLoading, looksLikeWrite, opensPage } from './requests.js';
import { mayGoOn, namesOf } from './recorded.js';
import { correctionsOf, unentered } from './script.js';
import { scriptWithPicks } from './picking.js';
import { keyOf, type DryRunner } from './dry-runner.js';
import type { Way, WriteCapture } from './types.js';

const MAX_ROUNDS = 10;
const PASSED_ON = new Set([
  'site_unavailable',
  'blocked',
  'forbidden',
  'cancelled',
  'timeout',
  'browser_unavailable',
  'signed_out',
]);

/** Ends a run: the next lets a request pass that was held back, or enters an input in another way. */
class RunAgain extends Error {}

/** Takes the actions for the example until it is clear which request makes the change. */
export class FirstRun {
  private readonly actions: ActionStep[];
  private readonly reads: string[];
  /** The form's earlier steps, which a person has agreed to. */
  private readonly earlier: string[] = [];
  /** The actions that are known to open a further page. */
  private readonly leadingOn = new Set<number>();
  private readonly values: string[];
  private acts: Act[] = [];

  constructor(
    private readonly runner: DryRunner,
    private readonly way: Way,
  ) {
    this.actions = [...way.actions];
    this.reads = [...(way.reads ?? [])];
    this.values = Object.values(runner.task.inputs)
      .flat()
      .flatMap((value) => (typeof value === 'boolean' ? [] : asText(value)));
  }

  async capture(): Promise<WriteCapture> {
    const { task } = this.runner;
    const { reads, earlier } = this;
    for (let round = 1; ; round++) {
      try {
        return await this.runner.withPlayer(task.inputs, { reads, steps: earlier }, async (player) => {
          const write = await this.run(player);
          const corrections = correctionsOf(this.acts, task);
          for (const [at, step] of corrections) this.actions[at] = step;
          if (corrections.size > 0) throw new RunAgain();
          const take = { input: task.inputs, write, sentAt: Date.now(), session: await player.tab.session.read() };
          const script = await scriptWithPicks(this.acts, write, this.runner, { reads, earlier });
          return { moments: this.acts, script, take };
        });
      } catch (error) {
        if (!(error instanceof RunAgain)) throw error;
        if (round === MAX_ROUNDS) throw new ToolError('build_failed', 'Too many requests come before the change');
      }
    }
  }

  private async run(player: Player): Promise<StoppedRequest> {
    const { actions } = this;
    this.acts = [];
    for (let at = 0; at < actions.length; at++) {
      const step = actions[at]!;
      const later = actions.slice(at + 1);
      const isEnd = later.every(({ op }) => op === 'wait' || op === 'scroll');
      const isLast = isEnd && !this.leadingOn.has(at);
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
      const maySend = isTrigger || step.op === 'goto';
      const write = isLast ? await this.writeOfLast() : maySend ? await this.earlyWrite(later) : undefined;
      if (write) return write;
      if (!isEnd) continue;
      const mayGoFurther = this.leadingOn.has(at) || actions.length === this.way.actions.length;
      const more = mayGoFurther ? await this.way.further?.(player, this.acts) : undefined;
      if (!more?.length) break;
      actions.push(...more);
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

  /** A recording may go on after the change, to look at it, or because the form has a further step. */
  private async earlyWrite(later: ActionStep[]): Promise<StoppedRequest | undefined> {
    const at = this.acts.length - 1;
    const [best = []] = this.contendersAt(at);
    const [request] = best;
    if (!request) return undefined;
    const isPage = request.resourceType === 'Document' && new URL(request.url).origin === this.runner.task.site;
    const confirms = later
      .slice(0, 1)
      .flatMap(namesOf)
      .some((name) => openingWith(AGREEING_BUTTONS).test(name));
    if (best.length === 1 && this.isEvident(request) && !(isPage ? mayGoOn(later) : confirms)) return request;
    // The tab is still at the old page, where the next action might find a button of the same name.
    return isPage && (await this.askWhat(request, at)) ? request : undefined;
  }

  private isEvident(request: StoppedRequest): boolean {
    if (unentered(this.acts, this.runner.task).length > 0) return false;
    const { sight } = this.acts.at(-1)!;
    const isPlain = !this.leadsOn() && !sight?.isInSearch && !isSideRequest(request);
    const typed = this.typed();
    const hasAll = typed.length > 0 && carried(request, typed) === typed.length;
    return isPlain && hasAll && looksLikeWrite(request) && !containing(SEARCH_ADDRESSES).test(request.url);
  }

  private leadsOn(): boolean {
    return startingWith(LEADING_ON).test(this.acts.at(-1)!.sight?.caption ?? '');
  }

  /** Without a recording, only the button, the task, a file or an input that is left can tell of a further step. */
  private mayHaveFurtherStep(): boolean {
    const { task } = this.runner;
    if (!this.way.further) return false;
    if (this.way.laterPages !== undefined) return this.earlier.length < this.way.laterPages;
    const asksTo =
      withWord(CONFIRMING_VERBS).test(task.text) &&
      this.leadingOn.size === 0 &&
      this.actions.length === this.way.actions.length;
    return this.leadsOn() || asksTo || unentered(this.acts, task).length > 0;
  }

  /** The values that were typed into the page that is shown, and that no earlier step has sent. */
  private typed(until = this.acts.length): string[] {
    const acts = this.acts.slice(0, until);
    const opened = acts.findLastIndex(({ exchanges }) => exchanges.some(({ kind }) => kind === 'document'));
    const stepped = this.earlier.map(actionOfPass).filter((at) => at < until - 1);
    const fills = acts
      .slice(Math.max(opened, ...stepped) + 1)
      .filter(({ action, sight }) => action.op === 'fill' && !sight?.isInSearch);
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
    if (isOwn && isWrite && hasValues && !isAside && !this.mayHaveFurtherStep()) return request;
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
    const where = `action ${at + 1} of ${this.actions.length} (${describeAction(step)})`;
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
    if ([...this.reads, ...this.earlier].includes(read)) return true;
    const answer = await this.runner.ask({
      key: `request/${keyOf(read)}`,
      kind: 'request',
      text: `At action ${at + 1} the page makes the request that is shown, which was held back. Is it the change that the task asks for, or does it change nothing yet, as a check or a form's earlier step does? In that case the build sends it to the site several times, also with other values and for other records.`,
      evidence: `${describeAction(this.acts[at]!.action)}\n${this.describe(request)}`,
      options: [
        { id: 'write', label: 'It makes the change' },
        { id: ONLY_READS, label: 'It changes nothing yet, and may be sent (only a person may answer so)' },
      ],
    });
    if (answer !== ONLY_READS) return answer === 'write';
    const { action, sight } = this.acts[at]!;
    const isPage = request.resourceType === 'Document';
    if (isPage) this.leadingOn.add(at);
    // A call sends a step once, under its approval. A search, or a request that only loads something, it may repeat.
    const isSent = (action.op === 'click' || action.op === 'press') && !sight?.isInSearch && request.method !== 'GET';
    if (!isSent || !(isPage || carried(request, this.typed(at)) > 0)) this.allow([read]);
    this.earlier.push(read);
    throw new RunAgain();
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
