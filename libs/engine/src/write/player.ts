import { type ActionStep, compileSelector, compileText, type JsonObject, type Scope, ToolError } from '#recipes';
import { CONSENT_TOPIC } from '../browser/notices/words.js';
import type { Tab } from '../browser/tab.js';
import type { StoppedRequest, WriteGuard } from '../browser/write-guard.js';
import { namesOf, type OutgoingRequest } from '../browser/write-rules.js';
import { Recorder } from '../capture/recorder.js';
import { startingWith } from '../lexicon/match.js';
import { SEARCH_BUTTONS } from '../lexicon/write-forms.js';
import { segmentsOf } from '../net/safety.js';
import type { Moment } from '../capture/types.js';
import { asText } from '../values/text.js';
import { refersTo } from '../runtime/steps/references.js';

/** What a person sees of the control that an action is aimed at, and around it. */
export interface Sight {
  tag: string;
  caption: string;
  /** A link to another page. */
  isLink: boolean;
  /** It belongs to a form that searches. */
  isInSearch: boolean;
  /** The row of a list that it stands in, with the texts that this has. */
  row?: { tag: string; texts: string[] };
  isMultiline: boolean;
  maxLength?: number;
}

export interface Act extends Moment {
  sight?: Sight;
  /** What the page tried to send, and the guard held back. */
  stopped: StoppedRequest[];
}

/** Runs in the page. */
function look(element: Element): Sight {
  const tidy = (text: string | null | undefined): string => (text ?? '').replace(/\s+/g, ' ').trim();
  const control = (element.closest('a, button') ?? element) as HTMLInputElement;
  const row = control.closest('tr, li, article, [role="row"]');
  const href = control.getAttribute('href') ?? '';
  const form = control.closest('form');
  const fields = form?.querySelectorAll('textarea, input:not([type="hidden"], [type="submit"], [type="button"])');
  const searches = 'input[type="search"], input[name="q"], input[name="s"], input[name*="search" i]';
  const caption = tidy(control.localName === 'input' ? control.value : control.textContent).slice(0, 300);
  const leaves = [...(row?.querySelectorAll(':not(:has(*))') ?? [])].slice(0, 40);
  return {
    tag: control.localName,
    caption,
    isLink: control.localName === 'a' && !/^(#?$|javascript:)/i.test(href),
    isInSearch:
      control.closest('search, [role="search"]') !== null ||
      (fields?.length === 1 && fields[0]!.matches(searches)) ||
      (form?.method === 'get' && startingWith(SEARCH_BUTTONS).test(caption)),
    row: row ? { tag: row.localName, texts: leaves.map((leaf) => tidy(leaf.textContent).slice(0, 300)) } : undefined,
    isMultiline: control.localName === 'textarea' || control.isContentEditable,
    maxLength: control.maxLength > 0 ? control.maxLength : undefined,
  };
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
  private typed: string[] = [];

  /** Each of `reads` is an action's index and a signature: a request of that action that may pass. */
  private constructor(
    readonly tab: Tab,
    private readonly guard: WriteGuard,
    site: string,
    input: JsonObject,
    private readonly reads: readonly string[],
  ) {
    this.data = Object.values(input).map(asText);
    this.recorder = new Recorder(tab, site, input);
    this.scope = { site, input, session: {}, loop: {}, vars: {} };
  }

  static async start(
    tab: Tab,
    guard: WriteGuard,
    site: string,
    input: JsonObject,
    reads: readonly string[] = [],
  ): Promise<Player> {
    // The guard makes "Are you sure?" harmless, and the request is made only after a yes.
    await tab.page.addInitScript(confirmActions, CONSENT_TOPIC.source);
    return new Player(tab, guard, site, input, reads);
  }

  /** `isSending`: this is the action that makes the change. */
  async play(step: ActionStep, at: number, isSending: boolean): Promise<Act> {
    const { tab, guard } = this;
    const first = guard.stopped.length;
    const sight = await this.sightOf(step);
    if (step.op === 'click' && !sight) step = { ...step, optional: true };
    if (step.op === 'fill' && !sight?.isInSearch) this.typed.push(compileText(step.value)(this.scope));
    const opensPage = step.op === 'goto' || sight?.isLink || sight?.isInSearch;
    const unused = new Set(this.reads);
    guard.permit = {
      data: this.data,
      writing: {
        typed: opensPage && !isSending ? [] : [...this.typed],
        isSending,
        // The change itself may go to the same endpoint as a check before it.
        isKnownRead: (request) => unused[isSending ? 'delete' : 'has'](`${at} ${signatureOf(request, this.data)}`),
      },
    };
    const moment = await this.recorder.perform(step, isSending).catch((error: unknown) => {
      // An address that was held back does not open.
      if (step.op !== 'goto' || guard.stopped.length === first) throw error;
      return { action: step, exchanges: [], url: tab.page.url(), html: '', charset: 'utf-8' };
    });
    const exchanges = moment.exchanges.filter(({ status }) => status !== 0);
    if (exchanges.some(({ kind }) => kind === 'document')) this.typed = [];
    return { ...moment, exchanges, sight, stopped: guard.stopped.slice(first) };
  }

  /** Waits out an autosave or a type-ahead, so that it is not taken for the next action's request. */
  async rest(): Promise<StoppedRequest[]> {
    const first = this.guard.stopped.length;
    await this.tab.settle({ afterTyping: true });
    return this.guard.stopped.slice(first);
  }

  private async sightOf(step: ActionStep): Promise<Sight | undefined> {
    if (step.op === 'press') return this.tab.whileAlive(this.tab.page.locator(':focus, body').last().evaluate(look));
    if (step.op !== 'click' && step.op !== 'fill' && step.op !== 'choose') return undefined;
    const control = await this.tab.reach(step, this.scope);
    if (!control || control === 'needless') return undefined;
    const selector = [step.target[0]].flat().at(-1);
    if (typeof selector === 'string' && selector.startsWith('xpath/') && refersTo(selector, 'input')) {
      await this.checkUnambiguous(compileSelector(selector)(this.scope).replace('/', '='));
    }
    return this.tab.whileAlive(control.evaluate(look));
  }

  /** Of two records with one name, the first need not be the one that is meant. */
  private async checkUnambiguous(selector: string): Promise<void> {
    const all = this.tab.frames.all().map((frame) => frame.locator(selector).filter({ visible: true }));
    const links = all.map((found) =>
      found.evaluateAll((elements) => elements.map((each) => each.getAttribute('href'))),
    );
    const goals = (await Promise.all(links)).flat().map((href, at) => href ?? at);
    if (new Set(goals).size > 1 || (goals.length > 1 && goals[0] === '#')) {
      throw new ToolError('invalid_input', `the input is ambiguous: the site has ${goals.length} such records`);
    }
  }
}
