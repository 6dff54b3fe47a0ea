import {
  type ActionStep,
  compileSelector,
  compileText,
  compileWhen,
  type JsonObject,
  type Scope,
  ToolError,
} from '#recipes';
import { CONSENT_TOPIC } from '../browser/notices/words.js';
import type { Tab } from '../browser/tab.js';
import type { StoppedRequest, WriteGuard } from '../browser/requests/write-guard.js';
import { namesOf, type OutgoingRequest } from '../browser/requests/write-rules.js';
import { Recorder } from '../capture/recorder.js';
import { startingWith } from '../lexicon/match.js';
import { SEARCH_BUTTONS } from '../lexicon/write-forms.js';
import { segmentsOf } from '../net/safety.js';
import type { Moment } from '../capture/types.js';
import { asText } from '../values/text.js';
import { refersTo } from '../runtime/steps/references.js';
import { reveal } from './reveal.js';
import { look, ROW_NAME, type Sight } from './sight.js';

export interface Act extends Moment {
  sight?: Sight;
  /** The input to whose value the action set a checkbox or a list of choices, whatever these held. */
  sets?: string;
  /** What the page tried to send, and the guard held back. */
  stopped: StoppedRequest[];
}

/** The requests that may pass the guard, each as an action's index and a signature. */
export interface Passes {
  reads?: readonly string[];
  /** Earlier steps of the form, which pass once. */
  steps?: readonly string[];
}

/** Links that are alike in this leave it to a script where each leads. */
const NO_PAGE = /^(#[^/]*$|javascript:)/i;
const WHOLE_INPUT = /^\{\{input\.([\w-]+)[^{}]*\}\}$/;

export function actionOfPass(pass: string): number {
  return Number.parseInt(pass);
}

/** Runs in the page. It says yes to all but a request for consent that no action has led to. */
function confirmActions(topic: string): void {
  window.confirm = (question = '') => window.event?.type === 'click' || !new RegExp(topic, 'iu').test(question);
}

/** A request without what changes from call to call, such as `POST /orders/*` or `POST /ajax save`. */
export function signatureOf(request: OutgoingRequest, data: readonly string[]): string {
  const segments = segmentsOf(new URL(request.url).pathname);
  const path = segments.map((each) => (/\d/.test(each) || data.includes(each) ? '*' : each)).join('/');
  return [request.method, `/${path}`, ...namesOf(request).slice(segments.length > 0 ? 1 : 0)].join(' ').slice(0, 300);
}

/** Takes the actions of a write in a guarded tab, so that the page makes its request and nothing is sent. */
export class Player {
  readonly data: string[];
  private readonly recorder: Recorder;
  private readonly scope: Scope;
  private readonly unsent: Set<string>;
  private typed: string[] = [];

  private constructor(
    readonly tab: Tab,
    private readonly guard: WriteGuard,
    site: string,
    input: JsonObject,
    private readonly passes: Passes,
  ) {
    this.data = Object.values(input).flat().map(asText);
    this.recorder = new Recorder(tab, site, input);
    this.scope = { site, input, session: {}, loop: {}, vars: {} };
    this.unsent = new Set(passes.steps);
  }

  static async start(tab: Tab, guard: WriteGuard, site: string, input: JsonObject, passes: Passes): Promise<Player> {
    // The guard makes "Are you sure?" harmless, and the request is made only after a yes.
    await tab.page.addInitScript(confirmActions, CONSENT_TOPIC.source);
    return new Player(tab, guard, site, input, passes);
  }

  /** False for the action of an input that is left out. */
  isWanted({ when }: ActionStep): boolean {
    return when === undefined || compileWhen(when)(this.scope);
  }

  /** `isSending`: this is the action that makes the change. */
  async play(step: ActionStep, at: number, isSending: boolean): Promise<Act> {
    const { tab, guard } = this;
    const first = guard.stopped.length;
    const sight = await this.sightOf(step);
    if (step.op === 'click' && !sight) step = { ...step, optional: true };
    const isTyping = typeof sight?.held !== 'boolean' && !sight?.isInSearch;
    if (step.op === 'fill' && isTyping) this.typed.push(compileText(step.value)(this.scope));
    const opensPage = step.op === 'goto' || sight?.isLink || sight?.isInSearch;
    const unused = new Set(this.passes.reads);
    guard.permit = {
      data: this.data,
      writing: {
        typed: opensPage && !isSending ? [] : [...this.typed],
        isSending,
        isKnownRead: (request) => {
          const pass = `${at} ${signatureOf(request, this.data)}`;
          // The change itself may go to the same endpoint as a check before it.
          const passes = this.unsent.delete(pass) || unused[isSending ? 'delete' : 'has'](pass);
          // The page that a step leads to is the next step's, and has what was typed.
          if (passes && request.resourceType === 'Document') guard.permit.writing!.typed = [];
          return passes;
        },
      },
    };
    const { action, sets } = this.gestureFor(step, sight);
    const moment = await this.recorder.perform(action, isSending).catch((error: unknown) => {
      // An address that was held back does not open.
      if (step.op !== 'goto' || guard.stopped.length === first) throw error;
      return { action: step, exchanges: [], url: tab.page.url(), html: '', charset: 'utf-8' };
    });
    const exchanges = moment.exchanges.filter(({ status }) => status !== 0);
    if (exchanges.some(({ kind }) => kind === 'document')) this.typed = [];
    return { ...moment, exchanges, sight, sets, stopped: guard.stopped.slice(first) };
  }

  /** A box or switch that is filled with `true` or `false` is clicked if it is not so yet. */
  private gestureFor(step: ActionStep, sight?: Sight): { action: ActionStep; sets?: string } {
    if (step.op !== 'fill' && step.op !== 'choose') return { action: step };
    const sets = WHOLE_INPUT.exec(step.value)?.[1];
    if (step.op === 'choose' || typeof sight?.held !== 'boolean') return { action: step, sets };
    const isSet = String(sight.held) === compileText(step.value)(this.scope);
    return { action: { op: 'click', target: step.target, ...(isSet && { when: '' }) }, sets };
  }

  /** Waits out an autosave or a type-ahead, so that it is not taken for the next action's request. */
  async rest(): Promise<StoppedRequest[]> {
    const first = this.guard.stopped.length;
    await this.tab.waits.settle({ afterTyping: true });
    return this.guard.stopped.slice(first);
  }

  async sightOf(step: ActionStep): Promise<Sight | undefined> {
    const { tab, scope } = this;
    const known = [this.data, ROW_NAME, startingWith(SEARCH_BUTTONS).source] as const;
    if (step.op === 'press') return tab.whileAlive(tab.page.locator(':focus, body').last().evaluate(look, known));
    if (step.op !== 'click' && step.op !== 'fill' && step.op !== 'choose') return undefined;
    if (step.op === 'click') await tab.whileAlive(reveal(tab.page, step.target, scope));
    const control = await this.tab.reach(step, this.scope);
    if (!control || control === 'needless') return undefined;
    const selector = [step.target[0]].flat().at(-1);
    if (typeof selector === 'string' && selector.startsWith('xpath/') && refersTo(selector, 'input')) {
      await this.checkUnambiguous(compileSelector(selector)(scope).replace('/', '='));
    }
    return tab.whileAlive(control.evaluate(look, known));
  }

  /** Of two records with one name, the first need not be the one that is meant. */
  private async checkUnambiguous(selector: string): Promise<void> {
    const all = this.tab.frames.all().map((frame) => frame.locator(selector).filter({ visible: true }));
    const links = all.map((found) =>
      found.evaluateAll((elements) => elements.map((each) => each.getAttribute('href'))),
    );
    const goals = (await Promise.all(links)).flat().map((href, at) => (href && !NO_PAGE.test(href) ? href : at));
    if (new Set(goals).size > 1) {
      throw new ToolError('invalid_input', `the input is ambiguous: the site has ${goals.length} such records`);
    }
  }
}
