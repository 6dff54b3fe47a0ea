import { inFrameOf } from '../browser/targets.js';
import { type ActionStep, compileText, type JsonObject, type Scope, type Template, ToolError } from '#recipes';
import { place, templateOfText, type Variable } from '../request/placing.js';
import { addressTemplate, shapeOfAddress } from '../request/shape.js';
import type { Task } from '../spec/task.js';
import { affinity, asText, sameText } from '../values/text.js';
import type { Act } from '../write/player.js';
import type { Entry, Script } from './types.js';

const NO_SCOPE: Scope = { site: '', input: {}, session: {}, loop: {}, vars: {} };
/** A shorter value inside a longer text is a coincidence. */
const MIN_INSIDE_LENGTH = 3;

export function literalOf(template: Template): string {
  return compileText(template)(NO_SCOPE);
}

const inputOf = ({ placeholder }: Variable): string => placeholder.slice('input.'.length);

/** A text in quotes, for XPath. */
function quoted(template: Template): string {
  return template.includes('"') ? `'${template}'` : `"${template}"`;
}

/** Turns the actions that were taken for the example into those for any input. */
class Binder {
  readonly steps: ActionStep[];
  readonly entries: Entry[] = [];
  private readonly variables: Variable[];

  constructor(
    private readonly acts: Act[],
    private readonly task: Task,
  ) {
    this.steps = acts.map(({ action }) => action);
    this.variables = Object.entries(task.inputs).flatMap(([name, value]) =>
      typeof value === 'boolean' ? [] : { placeholder: `input.${name}`, sent: asText(value) },
    );
  }

  bind(): void {
    this.acts.forEach((act, at) => this.bindField(act, at));
    this.acts.forEach((act, at) => this.bindTick(act, at));
    this.acts.forEach((act, at) => this.bindLink(act, at));
    this.acts.forEach((act, at) => this.bindAddress(act, at));
    this.acts.forEach((act, at) => this.bindRow(act, at));
  }

  private get unbound(): Variable[] {
    return this.variables.filter((each) => !this.entries.some(({ input }) => input === inputOf(each)));
  }

  private enter(at: number, kind: Entry['kind'], placed: Variable[], step: ActionStep): void {
    if (placed.length === 0) return;
    this.steps[at] = step;
    this.entries.push(...placed.map((variable) => ({ input: inputOf(variable), at, kind })));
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

  private bindField({ action, control }: Act, at: number): void {
    const naming = (...names: (string | undefined)[]): Variable[] =>
      this.variables.filter(({ sent }) => names.some((name) => name !== undefined && sameText(name, sent))).slice(0, 1);
    if (action.op === 'fill') {
      const { template, placed } = this.templateOf(literalOf(action.value), this.variables);
      this.enter(at, 'text', placed, { ...action, value: template });
    } else if (action.op === 'choose') {
      const chosen = literalOf(action.value);
      const option = control?.options?.find(({ value, label }) => value === chosen || label === chosen);
      const placed = [...naming(option?.label), ...naming(option?.value)].slice(0, 1);
      this.enter(at, 'choice', placed, { ...action, value: `{{${placed[0]?.placeholder}}}` });
    } else if (action.op === 'click' && (control?.type === 'radio' || control?.type === 'checkbox')) {
      const placed = naming(control.text);
      const name = `{{${placed[0]?.placeholder}}}`;
      const target = [`aria/${name}[role="${control.type}"]`, `xpath///label[normalize-space()="${name}"]`];
      this.enter(at, 'choice', placed, { op: 'click', target: inFrameOf(action.target, target) });
    }
  }

  private bindTick({ action, control }: Act, at: number): void {
    const isBox = (act: Pick<Act, 'action' | 'control'>): boolean =>
      act.action.op === 'click' && act.control?.type === 'checkbox';
    if (!isBox({ action, control }) || this.entries.some((entry) => entry.at === at)) return;
    const flags = Object.keys(this.task.inputs).filter((name) => typeof this.task.inputs[name] === 'boolean');
    const free = flags.filter((name) => !this.entries.some(({ input }) => input === name));
    const isOnlyPair = flags.length === 1 && this.acts.filter(isBox).length === 1;
    const input = free.find((name) => isOnlyPair || affinity(name, `${control?.text} ${control?.name}`) >= 0.5);
    if (input) this.entries.push({ input, at, kind: 'tick' });
  }

  /** A link that has the input's name is found by that name alone: any other selector would give the example's record. */
  private bindLink({ action, sight }: Act, at: number): void {
    if (action.op !== 'click' || !sight || /^(input|textarea|select|label)$/.test(sight.tag) || sight.isMultiline)
      return;
    const isEarlier = (variable: Variable): boolean =>
      this.entries.some((entry) => entry.input === inputOf(variable) && entry.at < at);
    const isLast = at === this.acts.length - 1;
    const known = this.variables.filter((each) => this.unbound.includes(each) || (isEarlier(each) && !isLast));
    const { template, placed } = this.templateOf(sight.caption, known);
    this.enter(at, 'pick', placed, {
      op: 'click',
      target: inFrameOf(action.target, [`xpath///${sight.tag}[normalize-space()=${quoted(template)}]`]),
    });
  }

  private bindAddress({ action, control, sight, charset }: Act, at: number): void {
    const address = action.op === 'goto' ? literalOf(action.url) : sight?.isLink ? control?.href : undefined;
    if (!address || this.entries.some((entry) => entry.at === at)) return;
    // A typed address names the record as often as it is opened; a link leads on from wherever the last one led.
    const named = this.entries.flatMap(({ input, kind }) => (kind === 'address' && action.op === 'goto' ? input : []));
    const variables = this.variables.filter((each) => this.unbound.includes(each) || named.includes(inputOf(each)));
    const shape = shapeOfAddress(address, charset);
    const { templates, placed } = place(variables, shape);
    const step: ActionStep = { op: 'goto', ...addressTemplate(shape, this.task.site, (part) => templates.get(part)) };
    this.enter(at, 'address', [...placed], step);
  }

  private bindRow({ action, sight }: Act, at: number): void {
    const variable = this.unbound.find(({ sent }) => sight?.row?.texts.includes(sent));
    if (action.op !== 'click' || !sight?.row || !variable) return;
    const row = `//${sight.row.tag}[.//*[normalize-space()="{{${variable.placeholder}}}"]][not(.//${sight.row.tag}//${sight.row.tag})]`;
    const caption = quoted(sight.caption.replaceAll('{{', '{{brace}}{'));
    const own =
      sight.tag === 'input'
        ? `input[@value=${caption} or @type="checkbox"]`
        : `${sight.tag}[normalize-space()=${caption}]`;
    this.enter(at, 'pick', [variable], { op: 'click', target: inFrameOf(action.target, [`xpath/${row}//${own}`]) });
  }
}

/** The inputs that no action gives to the site. */
export function unentered(acts: Act[], task: Task): string[] {
  const binder = new Binder(acts, task);
  binder.bind();
  return Object.keys(task.inputs).filter((name) => !binder.entries.some(({ input }) => input === name));
}

export function scriptOf(acts: Act[], task: Task, reads: string[]): Script {
  const [missing] = unentered(acts, task);
  if (missing !== undefined) {
    const value = JSON.stringify(task.inputs[missing]).slice(0, 80);
    throw new ToolError(
      'build_failed',
      `The input ${missing} (${value}) is not entered before the request that makes the change. Give each input exactly as it is typed, chosen or clicked; for a checkbox, give the value that a click sets`,
    );
  }
  const binder = new Binder(acts, task);
  binder.bind();
  return { steps: binder.steps, entries: binder.entries, reads, example: task.inputs };
}

/** The steps for one input. A step that it does not need keeps its place, since reads are known by their step's. */
export function stepsFor({ steps, entries, example }: Script, input: JsonObject): (ActionStep | undefined)[] {
  const isSkipped = (at: number): boolean =>
    entries.some((entry) => entry.at === at && entry.kind === 'tick' && input[entry.input] !== example[entry.input]);
  return steps.map((step, at) => (isSkipped(at) ? undefined : step));
}
