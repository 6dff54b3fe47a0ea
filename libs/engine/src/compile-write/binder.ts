import { type ActionStep, compileText, escapeTemplate, type Json, NO_SCOPE, type Template, textOf } from '#recipes';
import { inFrameOf } from '../browser/document/targets.js';
import { pageOf } from '../capture/pages.js';
import { place, templateOfText, type Variable } from '../request/placing.js';
import { addressTemplate, shapeOfAddress } from '../request/shape.js';
import { refersTo } from '../runtime/steps/references.js';
import type { Task } from '../spec/task.js';
import { affinity, asText, sameText } from '../values/text.js';
import { essence } from '../write/confirm/tone.js';
import type { Act } from '../write/player.js';
import { ROW_NAME, type RowSight } from '../write/sight.js';
import { CREATES, EDITS } from '../write/task-kind.js';
import { numberedAround, testOf } from './captions.js';
import { choosing, spelledIn } from './spelling.js';
import type { Entry } from './types.js';
import { choicesOf } from './variants.js';

/** A shorter value inside a longer text is a coincidence. */
const MIN_INSIDE_LENGTH = 3;

function literalOf(template: Template): string {
  return compileText(template)(NO_SCOPE);
}

const inputOf = ({ placeholder }: Pick<Variable, 'placeholder'>): string => /^input\.(\S+)/.exec(placeholder)![1]!;

/** A text in quotes, for XPath. */
function quoted(template: Template): string {
  return template.includes('"') ? `'${template}'` : `"${template}"`;
}

function isBox({ action, sight }: Act): boolean {
  return action.op === 'click' && typeof sight?.held === 'boolean';
}

/** An input that is entered in a field, and whose example shows in the row of an action that no input aims. */
export interface ShownInput {
  input: string;
  at: number;
  isTypedBefore: boolean;
}

/** Turns the actions that were taken for the example into those for any input. */
export class Binder {
  readonly steps: ActionStep[];
  readonly entries: Entry[] = [];
  /** The actions that did not enter just the example, with those that do. */
  readonly corrections = new Map<number, ActionStep>();
  readonly shown: ShownInput[] = [];
  private readonly variables: Variable[];

  constructor(
    private readonly acts: Act[],
    private readonly task: Task,
    /** The inputs that pick their row although they are entered in a field too. */
    private readonly picking: string[] = [],
  ) {
    this.steps = acts.map(({ action }) => action);
    this.variables = Object.entries(task.inputs).flatMap(([name, value]) =>
      typeof value === 'boolean' ? [] : { placeholder: `input.${name}`, sent: asText(value) },
    );
    acts.forEach((act, at) => this.bindList(act, at));
    acts.forEach((act, at) => this.bindField(act, at));
    acts.forEach((act, at) => this.bindTick(act, at));
    acts.forEach((act, at) => this.bindLink(act, at));
    acts.forEach((act, at) => this.bindAddress(act, at));
    acts.forEach((act, at) => this.bindRow(act, at));
    acts.forEach((act, at) => this.settleBox(act, at));
  }

  private get unbound(): Variable[] {
    return this.variables.filter((each) => !this.entries.some(({ input }) => input === inputOf(each)));
  }

  private isBound(at: number): boolean {
    return this.entries.some((entry) => entry.at === at);
  }

  private enter(at: number, kind: Entry['kind'], placed: Pick<Variable, 'placeholder'>[], step: ActionStep): void {
    if (placed.length === 0) return;
    const inputs = placed.map(inputOf);
    const optional = inputs.find((input) => this.task.optional?.includes(input));
    this.steps[at] = optional === undefined ? step : { ...step, when: `{{input.${optional}}}` };
    this.entries.push(...inputs.map((input) => ({ input, at, kind })));
  }

  private templateOf(text: string, variables: Variable[]): { template: Template; placed: Variable[] } {
    const whole = variables.find(({ sent }) => sent === text || sent === text.replaceAll('\r\n', '\n'));
    if (whole) return { template: `{{${whole.placeholder}}}`, placed: [whole] };
    const found = templateOfText(
      text,
      variables.filter(({ sent }) => sent.length >= MIN_INSIDE_LENGTH),
    );
    return { ...found, template: found.template.replaceAll(' | quoted}}', '}}') };
  }

  private bindList(act: Act, at: number): void {
    const { action, sight, sets } = act;
    if (!('target' in action) || !action.target || !(Array.isArray(sight?.held) || sight?.ticked)) return;
    const choices = choicesOf(act);
    const isOffered = (entry: Json): boolean =>
      choices.some(({ label, value }) => sameText(label, asText(entry)) || value === asText(entry));
    const [input] =
      Object.entries(this.task.inputs).find(
        ([name, value]) => (sets ?? name) === name && Array.isArray(value) && value.every(isOffered),
      ) ?? [];
    if (input === undefined) return;
    const step: ActionStep = { op: 'choose', target: action.target, value: choosing(input) };
    this.enter(at, 'list', [{ placeholder: `input.${input}` }], step);
    if (!sets) this.corrections.set(at, step);
  }

  private bindField(act: Act, at: number): void {
    const { action, control, sight } = act;
    const naming = (...names: (string | undefined)[]): Variable[] =>
      this.variables.filter(({ sent }) => names.some((name) => name !== undefined && sameText(name, sent))).slice(0, 1);
    if (this.isBound(at)) return;
    if (action.op === 'fill') {
      const typed = literalOf(action.value);
      const variables = [...this.variables, ...spelledIn(typed, this.task.inputs)];
      const { template, placed } = this.templateOf(typed, variables);
      const [only, another] = placed;
      // A person may type beside what the field held, which is the example record's and no part of the tool.
      const rest = only && !another ? typed.replace(only.sent, '') : '';
      if (essence(rest) && essence(rest) === essence(asText(sight?.held))) {
        this.corrections.set(at, { ...action, value: escapeTemplate(only!.sent) });
      }
      this.enter(at, 'text', placed, { ...action, value: template });
    } else if (action.op === 'choose') {
      const chosen = literalOf(action.value);
      const option = control?.options?.find(({ value, label }) => value === chosen || label === chosen);
      const placed = [...naming(option?.label), ...naming(option?.value)].slice(0, 1);
      this.enter(at, 'choice', placed, { ...action, value: `{{${placed[0]?.placeholder}}}` });
    } else if (action.op === 'click' && (control?.type === 'radio' || control?.type === 'checkbox')) {
      const placed = naming(control.text);
      const name = `{{${placed[0]?.placeholder}}}`;
      const target = inFrameOf(action.target, [
        `aria/${name}[role="${control.type}"]`,
        `xpath///label[normalize-space()="${name}"]`,
      ]);
      this.enter(at, 'choice', placed, isBox(act) ? { op: 'fill', target, value: 'true' } : { op: 'click', target });
    }
  }

  private bindTick(act: Act, at: number): void {
    const { action, control, sight, sets } = act;
    if (action.op !== 'click' || !isBox(act) || this.isBound(at)) return;
    const flags = Object.keys(this.task.inputs).filter((name) => typeof this.task.inputs[name] === 'boolean');
    const free = flags.filter((name) => !this.entries.some(({ input }) => input === name));
    const isOnlyPair = flags.length === 1 && this.acts.filter(isBox).length === 1;
    const input = sets ?? free.find((name) => isOnlyPair || affinity(name, `${control?.text} ${control?.name}`) >= 0.5);
    if (input === undefined) return;
    const step: ActionStep = { op: 'fill', target: action.target, value: `{{input.${input}}}` };
    this.enter(at, 'tick', [{ placeholder: `input.${input}` }], step);
    // The recording was made by saving, so its click now undoes what it did then.
    if (!sets && sight!.held === this.task.inputs[input]) this.corrections.set(at, step);
  }

  /** A box that no input names is left as the click left it, whatever another record has. */
  private settleBox(act: Act, at: number): void {
    const step = this.steps[at]!;
    if (step.op !== 'click' || !isBox(act) || (act.stopped.length > 0 && at === this.acts.length - 1)) return;
    this.steps[at] = {
      op: 'fill',
      target: step.target,
      value: asText(step.when === '' ? act.sight!.held : !act.sight!.held),
    };
  }

  /** A link that has the input's name is found by that name alone: any other selector would give the example's record. */
  private bindLink({ action, sight, control }: Act, at: number): void {
    if (action.op !== 'click' || !sight || /^(input|textarea|select|label)$/.test(sight.tag) || sight.isMultiline)
      return;
    const isEarlier = (variable: Variable): boolean =>
      this.entries.some((entry) => entry.input === inputOf(variable) && entry.at < at);
    const isLast = at === this.acts.length - 1;
    const known = this.variables.filter((each) => this.unbound.includes(each) || (isEarlier(each) && !isLast));
    const { template, placed } = this.templateOf(sight.caption, known);
    const piece = known.find(({ sent }) => sight.texts.includes(sent) && sent !== sight.caption);
    const { sent = '' } = piece ?? placed[0] ?? {};
    // An address that has the id leads to any record, also one that this page does not list.
    const isInAddress =
      sight.isLink && control?.href && shapeOfAddress(control.href).parts.some(({ value }) => value === sent);
    if (
      isInAddress &&
      (sent !== sight.caption || /^\d+$/.test(sent)) &&
      this.unbound.some((each) => each.sent === sent)
    )
      return;
    // What else a card says, such as a date or a count, is the example record's.
    const numbered = placed.length === 1 ? numberedAround(sight.caption, sent) : undefined;
    const whole = numbered
      ? testOf(numbered, `{{${placed[0]!.placeholder}}}`)
      : `normalize-space()=${quoted(template)}`;
    const test = piece ? `.//text()[normalize-space()="{{${piece.placeholder}}}"]` : whole;
    const row = sight.rows.find(({ name }) => name === sent);
    if (row && !sight.isLink && this.unbound.some((each) => each.sent === sent)) return;
    this.enter(at, 'pick', piece ? [piece] : placed, {
      ...action,
      target: inFrameOf(action.target, [`xpath///${sight.tag}[${test}]`]),
    });
  }

  private bindAddress({ action, control, sight, charset }: Act, at: number): void {
    const address = action.op === 'goto' ? literalOf(action.url) : sight?.isLink ? control?.href : undefined;
    if (!address || this.isBound(at)) return;
    // A typed address names the record as often as it is opened; a link leads on from wherever the last one led.
    const named = this.entries.flatMap(({ input, kind }) => (kind === 'address' && action.op === 'goto' ? input : []));
    const variables = this.variables.filter((each) => this.unbound.includes(each) || named.includes(inputOf(each)));
    const shape = shapeOfAddress(address, charset);
    const { templates, placed } = place(variables, shape);
    const step: ActionStep = { op: 'goto', ...addressTemplate(shape, this.task.site, (part) => templates.get(part)) };
    this.enter(at, 'address', [...placed], step);
  }

  /** The control is a listed record's own, unlike the link to a new record, or a button on the open record's page. */
  private isOfRow(at: number, row: RowSight): boolean {
    const { action, control, sight } = this.acts[at]!;
    const valuesIn = (address: string): string[] => shapeOfAddress(address).parts.map(({ value }) => value);
    const linked = sight?.isLink && control?.href ? valuesIn(control.href) : [];
    const here = linked.length > 0 ? valuesIn(this.acts[at - 1]!.url) : [];
    const hasOwnId = linked.some((value) => (/\d/.test(value) || value === row.name) && !here.includes(value));
    const isListed = row.isUsual || (action.op === 'click' && /^\/\/(tr|li)\[/.test(row.xpath));
    const creates = CREATES.test(this.task.text);
    const isOpen = this.entries.some((entry) => (entry.kind === 'pick' || entry.kind === 'address') && entry.at < at);
    if (isOpen) return isListed && (hasOwnId || !(creates || EDITS.test(this.task.text)));
    return hasOwnId || row.isUsual || (isListed && !creates);
  }

  /** Notes the inputs that fields take and this action's row shows, and gives the one that is known to pick it. */
  private pickerAt(at: number): Variable | undefined {
    const act = this.acts[at]!;
    if (act.action.op === 'click' && this.isBound(at)) return undefined;
    return this.variables.find((variable) => {
      const input = inputOf(variable);
      const own = this.entries.filter((entry) => entry.input === input);
      const row = act.sight?.rows.find(({ name }) => name === variable.sent);
      const isNamed = own.some((entry) => (entry.kind === 'pick' || entry.kind === 'address') && entry.at < at);
      if (!row || isNamed || !this.isOfRow(at, row)) return false;
      const first = Math.min(...own.map((entry) => entry.at));
      // A page may show what is being typed, as a preview does.
      const isEcho =
        first < at &&
        this.acts.slice(first, at).every(({ exchanges }) => exchanges.length === 0) &&
        !textOf(pageOf(this.acts[first - 1]!).html).includes(variable.sent);
      if (isEcho) return false;
      if (!this.picking.includes(input)) this.shown.push({ input, at, isTypedBefore: first < at });
      return this.picking.includes(input);
    });
  }

  /** A control in the row that an input names. So are those that follow it there, as when a cell is edited in place. */
  private bindRow({ sight }: Act, at: number): void {
    const step = this.steps[at]!;
    const isNamed = this.entries.some(
      (entry) => entry.at === at && (entry.kind === 'pick' || entry.kind === 'address'),
    );
    if (!sight || isNamed || (step.op !== 'click' && step.op !== 'fill' && step.op !== 'choose')) return;
    const opened = this.acts
      .slice(0, at)
      .findLastIndex(({ exchanges }) => exchanges.some(({ kind }) => kind === 'document'));
    const picks = this.entries.filter((entry) => entry.kind === 'pick' && entry.at > opened && entry.at < at);
    const searched = this.entries.filter((entry) => entry.at < at && this.acts[entry.at]!.sight?.isInSearch);
    const known = this.variables.filter((each) => [...picks, ...searched].some(({ input }) => input === inputOf(each)));
    const isInPicked = picks.some((pick) => this.acts[pick.at]!.sight?.isInRow) && !sight.isLink;
    const variable =
      [...this.unbound, ...known].find(({ sent }) => sight.rows.some(({ name }) => name === sent)) ??
      (isInPicked ? undefined : this.pickerAt(at));
    const row = sight.rows.find(({ name }) => name === variable?.sent);
    if (!variable || !row) {
      // The row's name is gone while it is being edited, and the recording's selectors know only the example's row.
      if (picks.length > 0 && sight.isInRow && sight.alone.length > 0 && !refersTo(step.target, 'input'))
        this.steps[at] = { ...step, target: inFrameOf(step.target, sight.alone.map(escapeTemplate)) };
      return;
    }
    if (refersTo(step.target, 'input')) return;
    // What opens an editor says the row's own value, where a button says what it does.
    const next = this.acts.slice(at + 1).find(({ sight: each }) => each?.held !== undefined || each?.tag !== sight.tag);
    const isValue = next?.sight?.held !== undefined && !row.isUsual && row.called?.includes('normalize-space');
    const path = escapeTemplate((isValue ? undefined : row.called) ?? row.placed);
    const xpath = row.xpath.replaceAll(ROW_NAME, `{{${variable.placeholder}}}`);
    this.steps[at] = { ...step, target: inFrameOf(step.target, [`xpath/${xpath}/${path}`]) };
    if (!picks.some(({ input }) => input === inputOf(variable)))
      this.entries.unshift({ input: inputOf(variable), at, kind: 'pick' });
  }
}
