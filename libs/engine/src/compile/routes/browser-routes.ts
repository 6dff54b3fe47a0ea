import { filterOf, type ActionStep, type Json, type Step, type Target } from '#recipes';
import { inFrameOf } from '../../browser/document/targets.js';
import type { Moment } from '../../capture/types.js';
import { withLookups } from '../inputs/bind.js';
import type { Binding } from '../../request/binding.js';
import type { Route } from '../../probe/prober.js';
import { place, templateOfText } from '../../request/placing.js';
import { addressTemplate, shapeOfAddress } from '../../request/shape.js';
import type { Study } from '../../probe/study.js';
import { asText, sameText, unique } from '../../values/text.js';
import { leaveOutOfAddress, skippingLeftOut, type General } from './optional-actions.js';

function opening(moment: Moment, url: string, study: Study): General {
  const { task } = study;
  // Only the box itself can be left unticked.
  const bindings = study.bindings.filter(({ checkbox }) => !checkbox);
  const shape = shapeOfAddress(url, moment.charset);
  const { templates, placed } = place(bindings, shape);
  leaveOutOfAddress(shape, templates, study);
  const step: ActionStep = { op: 'goto', ...addressTemplate(shape, task.site, (part) => templates.get(part)) };
  return { step, carries: bindings.filter((binding) => placed.has(binding)).map(({ input }) => input) };
}

/** A checkbox that stands for a boolean, or a multiple select or a group of boxes that stands for a list. */
function settingOf(target: Target, { action, control }: Moment, { bindings, task }: Study): General | undefined {
  const { type, name, value } = control!;
  const box = bindings.find(
    ({ checkbox }) => checkbox && (checkbox === control || (type === 'checkbox' && name && checkbox.name === name)),
  );
  if (box) return { step: { op: 'fill', target, value: `{{input.${box.input}}}` }, carries: [box.input] };
  const picked = action.op === 'choose' ? action.value.split('\n') : type === 'checkbox' ? [value] : [];
  const list = bindings.find(({ input, entries, lookup }) => {
    const own = lookup && entries ? [...entries, ...(task.inputs[input] as Json[]).map(asText)] : [];
    return picked.some((each) => each !== undefined && own.some((entry) => sameText(entry, each)));
  });
  const lines = list && `{{input.${list.input}${filterOf('join', '\n')}}}`;
  return list && { step: { op: 'choose', target, value: lines! }, carries: [list.input] };
}

function generalise(moment: Moment, study: Study): General {
  const { action, control } = moment;
  const exampleOf = ({ input }: Binding): string => asText(study.task.inputs[input]);
  if (action.op === 'goto') return opening(moment, action.url, study);
  const setting = control && 'target' in action && action.target && settingOf(action.target, moment, study);
  if (setting) return setting;
  if (action.op === 'fill') {
    const typed = study.bindings.map((binding) => {
      const { input, patterns, lookup } = binding;
      // A date or a list is typed as the site writes it. Any other text is typed as given, and the page rewrites it.
      if (patterns || (Array.isArray(study.task.inputs[input]) && !lookup)) return binding;
      const placeholder = `input.${input}${study.task.optional?.includes(input) ? ' | optional' : ''}`;
      return { ...binding, placeholder, sent: exampleOf(binding) };
    });
    const { template, placed } = templateOfText(action.value, typed);
    return {
      step: { ...action, value: template },
      carries: typed.filter((each) => placed.includes(each)).map(({ input }) => input),
    };
  }
  if (action.op === 'choose') {
    const binding = study.bindings.find(
      ({ sent, lookup }) =>
        lookup && sent === (control?.options?.find(({ label }) => label === action.value)?.value ?? action.value),
    );
    const isByLabel = binding && control?.options?.some(({ label }) => sameText(label, exampleOf(binding)));
    const value = binding && `{{${isByLabel ? `input.${binding.input}` : binding.placeholder}}}`;
    return { step: value ? { ...action, value } : action, carries: binding ? [binding.input] : [] };
  }
  const named =
    action.op === 'click' && study.bindings.find((binding) => control && sameText(control.text, exampleOf(binding)));
  if (!named) return { step: action, carries: [], followsData: control?.href !== undefined };
  const target = ['aria', 'text'].map((kind) => `${kind}/{{input.${named.input}}}`);
  return { step: { op: 'click', target: inFrameOf(action.target, target) }, carries: [named.input], followsData: true };
}

/** The page at this moment can be had again from its address alone. */
function isReloadable(moments: Moment[], at: number): boolean {
  const { action, url, exchanges } = moments[at]!;
  const loaded = exchanges.findLast(({ kind }) => kind === 'document');
  return loaded ? loaded.method === 'GET' : action.op === 'goto' || url !== moments[at - 1]?.url;
}

/** A click that only puts the cursor in the field that is filled next. */
function isFocusing({ action, control }: Moment, next: Moment | undefined): boolean {
  const isField =
    control !== undefined &&
    ['input', 'select', 'textarea'].includes(control.tag) &&
    !/submit|button|radio|checkbox/.test(control.type ?? '');
  return action.op === 'click' && isField && (next?.action.op === 'fill' || next?.action.op === 'choose');
}

function routeFrom(start: number, study: Study): Route & { cost: number } {
  const { approach, bindings } = study;
  const rest = approach.slice(start + 1).filter((moment, at, all) => !isFocusing(moment, all[at + 1]));
  const actions = rest.map((moment) => generalise(moment, study));
  const first = approach[start]!;
  const general = [opening(first, first.url, study), ...actions];
  const carries = unique(general.flatMap((each) => each.carries));
  // Using the page's own form shows what a person would get, which is a better witness than an address that we made.
  const entered = unique(actions.flatMap((each) => (each.followsData ? [] : each.carries))).length;
  const cost =
    -100 * carries.length +
    20 * actions.filter(({ followsData }) => followsData).length -
    10 * entered +
    actions.length / 10;
  const steps: Step[] = [general[0]!.step, ...skippingLeftOut(actions, rest, study)];
  return { strategy: 'browser_script', lead: withLookups(steps, bindings), fetch: { op: 'read' }, carries, cost };
}

/** Ways for a browser to reach the rows for any input, likeliest first. */
export function browserRoutes(study: Study): Route[] {
  const starts = study.approach.flatMap((_, at) => (isReloadable(study.approach, at) ? at : []));
  const routes = starts.map((start) => routeFrom(start, study)).sort((a, b) => a.cost - b.cost);
  return routes.filter(({ carries }) => carries.length === routes[0]!.carries.length);
}
