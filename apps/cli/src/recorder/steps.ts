import { isDeepStrictEqual } from 'node:util';
import { type JsonObject, nameFrom } from '#client';
import { Failure } from '../failure.js';
import type { Selectors, Sighting, View } from './types.js';

type Recorded =
  | { type: 'navigate'; url: string }
  | { type: 'click'; selectors: Selectors }
  | { type: 'change'; selectors: Selectors; value: string }
  | { type: 'keyDown'; key: string };

type Step = View['steps'][number] & { recorded: Recorded; isField?: boolean };

const INPUT_NAME = /^[A-Za-z][\w-]{0,63}$/;
const LONGEST_CLICKED_INPUT = 80;

/** What the user has done on the site, as a recording and its inputs. */
export class Steps {
  private steps: Step[] = [];
  private lastId = 0;
  private isSigningIn = false;
  /** A form that is sent by GET puts its fields in the next address. */
  private readonly secretNames = new Set<string>();

  constructor(private readonly site: URL) {
    this.open(site.href);
  }

  get view(): View['steps'] {
    return this.steps.map(({ id, text, value, isInput, name }) => ({ id, text, value, isInput, name }));
  }

  get hasActions(): boolean {
    return this.steps.some(({ recorded }) => recorded.type !== 'navigate');
  }

  isOnSite(url: string): boolean {
    return URL.canParse(url) && new URL(url).origin === this.site.origin;
  }

  /** The user went to an address by the browser's own means. */
  open(url: string): void {
    if (this.isSigningIn || !this.isOnSite(url)) return;
    const address = new URL(url);
    for (const name of this.secretNames) if (address.searchParams.has(name)) address.searchParams.delete(name);
    const recorded = { type: 'navigate', url: address.href } as const;
    if (isDeepStrictEqual(this.steps.at(-1)?.recorded, recorded)) return;
    this.add(recorded, `Open ${address.href.slice(address.origin.length)}`);
  }

  /** A replay stays in one tab, so the address takes the place of the click that opened it. */
  openInNewTab(url: string, wasClicked: boolean): void {
    if (wasClicked && this.isOnSite(url) && this.steps.at(-1)?.recorded.type === 'click') this.steps.pop();
    this.open(url);
  }

  restart(url: string): void {
    [this.steps, this.isSigningIn] = [[], false];
    this.open(this.isOnSite(url) ? url : this.site.href);
  }

  /** All that led to a sign-in is dropped with it, the user name too. The recording starts again behind it. */
  signIn(secretName: string): void {
    [this.steps, this.isSigningIn] = [[], true];
    this.secretNames.add(secretName);
  }

  /** Whether the page is one that can be recorded on. */
  arrive({ url, asksForSecret }: Pick<Sighting, 'url' | 'asksForSecret'>): boolean {
    if (this.isSigningIn && this.isOnSite(url) && !asksForSecret) this.restart(url);
    return !this.isSigningIn && this.isOnSite(url);
  }

  click(selectors: Selectors, label: string, isField: boolean): void {
    const step = this.add({ type: 'click', selectors }, label ? `Click "${label}"` : 'Click');
    step.isField = isField;
    if (!isField && label && label.length < LONGEST_CLICKED_INPUT)
      Object.assign(step, { value: label, name: this.freeName('choice') });
  }

  /** Each key that is typed into a field changes its one step. */
  change(selectors: Selectors, label: string, value: string): void {
    const recorded = { type: 'change', selectors, value } as const;
    const isOnIt = (step?: Step): step is Step =>
      step !== undefined &&
      'selectors' in step.recorded &&
      isDeepStrictEqual(step.recorded.selectors.at(-1), selectors.at(-1));
    if (this.steps.at(-1)?.isField && isOnIt(this.steps.at(-1))) this.steps.pop();
    const last = this.steps.at(-1);
    if (isOnIt(last) && last.recorded.type === 'change') last.recorded.value = value;
    else {
      // A field that is filled again is still one input, with its last value.
      const earlier = this.steps.find((step) => step.isInput && isOnIt(step));
      if (earlier) earlier.isInput = false;
      const name = earlier?.name ?? this.freeName(label);
      Object.assign(this.add(recorded, ''), { name, isInput: true });
    }
    Object.assign(this.steps.at(-1)!, { text: `Set ${label ? `"${label}"` : 'a field'} to "${value}"`, value });
  }

  press(key: string): void {
    this.add({ type: 'keyDown', key }, `Press ${key}`);
  }

  setInput(id: number, isInput: boolean, name: string): void {
    Object.assign(this.steps.find((step) => step.id === id) ?? {}, { isInput, name: name.trim() });
  }

  drop(id: number): void {
    this.steps = this.steps.filter((step, at) => at === 0 || step.id !== id);
  }

  /** Throws a `Failure` that tells the user what to mend. */
  finish(): { url: string; recording: { steps: Recorded[] }; inputs: JsonObject } {
    const first = this.steps[0]?.recorded;
    if (first?.type !== 'navigate') throw new Failure('Finish signing in, and then do the task.');
    const inputs = this.steps.filter(({ isInput, value }) => isInput && value?.trim());
    for (const [at, { name }] of inputs.entries()) {
      if (!INPUT_NAME.test(name))
        throw new Failure(`An input's name is a letter, then letters, digits, _ or -, and not "${name}".`);
      if (inputs.findIndex((other) => other.name === name) < at) throw new Failure(`Two inputs are named "${name}".`);
    }
    return {
      url: first.url,
      recording: { steps: this.steps.map(({ recorded }) => recorded) },
      inputs: Object.fromEntries(inputs.map(({ name, value }) => [name, value!])),
    };
  }

  private add(recorded: Recorded, text: string): Step {
    const step = { id: ++this.lastId, recorded, text, isInput: false, name: '' };
    this.steps.push(step);
    return step;
  }

  private freeName(label: string): string {
    return nameFrom(
      label,
      'input',
      this.steps.flatMap(({ isInput, name }) => (isInput ? name : [])),
    );
  }
}
