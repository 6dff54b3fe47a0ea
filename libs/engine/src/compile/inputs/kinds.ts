import { selectAll, type Json, type LookupStep, type Page } from '#recipes';
import { pageOf } from '../../capture/pages.js';
import type { Control, Moment } from '../../capture/types.js';
import { attributeIs } from '../../page/selectors.js';
import type { Binding } from '../../request/binding.js';
import { shapeOfAddress } from '../../request/shape.js';
import type { Task } from '../../spec/task.js';
import { answersAmong } from '../../values/answers.js';
import { affinity, asText, cheapest, sameText, unique } from '../../values/text.js';
import { holds, writtenFormsOf, textsIn, typedTexts } from './written-forms.js';

/** Once for each form in which the capture has the day. The one that was typed comes first. */
export function bindDay(plain: Binding, day: string, moments: Moment[]): Binding[] {
  const typed = typedTexts(moments);
  const found = writtenFormsOf(day, textsIn(moments)).map(({ sent, filters, patterns }) => ({
    ...plain,
    placeholder: plain.placeholder + filters,
    sent,
    patterns,
    isTyped: typed.some((text) => holds(text, sent)),
    keepsSlashes: sent.includes('/'),
  }));
  return found.length > 0 ? found : [plain];
}

/** `first` is the binding of the list's first entry. A site takes a list as one text, or as a parameter that repeats. */
export function bindList(first: Binding, list: Json[], moments: Moment[], choices?: Record<string, string>): Binding[] {
  const labelOf = (entry: string): string =>
    Object.keys(choices ?? {}).find((label) => sameText(label, entry)) ?? entry;
  const entries = list.map(asText).map((entry) => choices?.[labelOf(entry)] ?? entry);
  const typed = typedTexts(moments);
  const joined = writtenFormsOf(entries, textsIn(moments)).map(({ sent, filters }) => ({
    ...first,
    placeholder: first.placeholder + filters,
    sent,
    isTyped: typed.some((text) => holds(text, sent)),
  }));
  return [...joined, { ...first, sent: JSON.stringify(entries), entries, isTyped: false }];
}

function isAlone({ name }: Control, page: Page): boolean {
  return !name || selectAll(`input[type="checkbox"]${attributeIs('name', name)}`, page.html).length < 2;
}

/** The moment at which a boolean was set: the control that is named most like it, or the only one that could be. */
function settingOf(input: string, moments: Moment[], { inputs }: Task): Moment | undefined {
  const others = Object.values(inputs).flatMap((value) =>
    typeof value === 'boolean' ? [] : [value].flat().map(asText),
  );
  const settings = moments.flatMap((moment, at) => {
    const { control, action } = moment;
    const isBox = control?.type === 'checkbox' && action.op !== 'choose';
    if (!control || !(isBox || (action.op === 'choose' && answersAmong(control.options ?? []).length > 0))) return [];
    const said = action.op === 'choose' ? action.value : control.text;
    if (others.some((value) => sameText(value, said))) return [];
    const fit = affinity(
      input,
      [
        control.name,
        control.id,
        isBox ? control.text : '',
        String(action.op !== 'goto' && 'target' in action && action.target),
      ].join(' '),
    );
    return fit > 0 || (isBox && isAlone(control, pageOf(moments[at - 1] ?? moment))) ? { moment, cost: -fit } : [];
  });
  const [best] = cheapest(settings);
  const isOnly = unique(settings, ({ moment }) => moment.control!.name ?? moment).length === 1;
  return best && (best.cost < 0 || isOnly) ? best.moment : undefined;
}

/** A checkbox, a select of two answers, or a parameter of its name that is 1 or 0. */
export function bindBoolean(plain: Binding, example: boolean, moments: Moment[], task: Task): Binding {
  const { input } = plain;
  const setting = settingOf(input, moments, task);
  if (setting?.control!.type === 'checkbox')
    return { ...plain, isTyped: false, isWholeOnly: true, checkbox: setting.control };
  const byTable = (sent: string, other: string, parameter?: string): Binding => {
    const choices = { [String(example)]: sent, [String(!example)]: other };
    const lookup: LookupStep = { op: 'lookup', input, as: input, choices };
    return { ...plain, placeholder: `vars.${input}`, sent, parameter, isWholeOnly: true, lookup };
  };
  if (setting?.action.op === 'choose') {
    const { control, action } = setting;
    const sent = control!.options!.find(({ label }) => label === action.value)?.value ?? action.value;
    const others = answersAmong(control!.options!).flatMap(({ value }) => (value === sent ? [] : value));
    return { ...byTable(sent, others[0]!, control!.name), ...(others.length > 1 && { opposites: others }) };
  }
  const [own, other] = example ? ['1', '0'] : ['0', '1'];
  const part = shapeOfAddress(moments.at(-1)!.url).parts.find(
    ({ name, value }) => value === own && affinity(input, name) > 0,
  );
  return part ? byTable(own, other, part.name) : plain;
}
