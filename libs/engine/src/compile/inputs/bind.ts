import type { LookupStep, SelectStep, Step } from '#recipes';
import { pageOf } from '../../capture/pages.js';
import type { Moment } from '../../capture/types.js';
import { attributeIs } from '../../page/selectors.js';
import { place, templateOfText, type Variable } from '../../request/placing.js';
import { httpStepOf, shapeOfAddress } from '../../request/shape.js';
import type { Task } from '../../spec/task.js';
import { asText } from '../../values/text.js';
import { alternativesOf } from './alternatives.js';
import { lookupsFor, type Binding } from '../../request/binding.js';
import { choicesOfLinks, choicesOfRadio, choicesOfSelect, readChoices, type Choices } from './choices.js';
import { linksOf, partReader } from './links.js';

/** Choices, and the moment at which the page offered them. */
interface OfferedChoices extends Choices {
  at: number;
}

function findChoices(example: string, moments: Moment[]): OfferedChoices | undefined {
  for (let at = moments.length - 2; at >= 0; at--) {
    const { control, action } = moments[at + 1]!;
    if (!control) continue;
    const page = pageOf(moments[at]!);
    const chosen =
      action.op === 'choose' &&
      control.options?.find(({ value, label }) => value === action.value || label === action.value);
    const fromSelect = chosen ? choicesOfSelect(control, example, page) : undefined;
    if (chosen && fromSelect?.sent === chosen.value) return { ...fromSelect, at };
    const clicked =
      action.op === 'click' && (choicesOfRadio(control, example, page) ?? choicesOfLinks(control, example, page));
    if (clicked) return { ...clicked, at };
  }
  return undefined;
}

function refreshSteps(
  step: SelectStep | undefined,
  moment: Moment,
  moments: Moment[],
  others: Variable[],
  site: string,
): Step[] | undefined {
  const served = moments
    .flatMap(({ exchanges }) => exchanges)
    .findLast((exchange) => exchange.kind === 'document' && exchange.url === moment.url.split('#')[0]);
  if (!step || served?.method !== 'GET' || Object.keys(readChoices(step, pageOf(served))).length === 0)
    return undefined;
  const shape = shapeOfAddress(served.url, moment.charset);
  const { templates } = place(others, shape);
  return [httpStepOf(shape, site, (part) => templates.get(part)), step];
}

/** The values that the page's links give the input's query parameter. */
function offeredByLinks(binding: Binding, moments: Moment[], others: Variable[], site: string): LookupStep | undefined {
  const moment = moments.findLast(({ url }) =>
    shapeOfAddress(url).parts.some((part) => part.place === 'query' && part.value === binding.sent),
  );
  const part =
    moment &&
    shapeOfAddress(moment.url).parts.find(({ place: where, value }) => where === 'query' && value === binding.sent);
  if (!moment || !part || binding.isTyped || binding.alternatives.length === 0) return undefined;
  const value = partReader(part);
  const rows = ['?', '&'].map((sign) => `a${attributeIs('href', `${sign}${part.name}=`, '*=')}`).join(', ');
  const step: SelectStep = {
    op: 'select',
    rows,
    fields: { label: value, value },
    where: [{ field: 'value', is: 'filled' }],
  };
  const choices = Object.fromEntries([binding.sent, ...binding.alternatives].map((each) => [each, each]));
  const refresh = refreshSteps(step, moment, moments, others, site);
  return { op: 'lookup', input: binding.input, as: binding.input, choices, ...(refresh && { refresh }) };
}

function directBinding(input: string, example: string, moments: Moment[], elsewhere: Moment[]): Binding {
  const variable = { placeholder: `input.${input}`, sent: example };
  const isTyped = moments.some(
    ({ action }) => action.op === 'fill' && templateOfText(action.value, [variable]).placed.length > 0,
  );
  const alternatives = alternativesOf(example, [...moments, ...elsewhere]);
  const paths = [...moments, ...elsewhere].flatMap((moment) => linksOf(pageOf(moment))).map(({ url }) => url.pathname);
  const keepsSlashes = alternatives.some((value) => value.includes('/') && paths.some((path) => path.includes(value)));
  return { ...variable, input, isTyped, alternatives, keepsSlashes };
}

/** Works out, from what the user did, how each input is given to the site. Pages seen `elsewhere` only add other values. */
export function bindInputs(task: Task, moments: Moment[], elsewhere: Moment[] = []): Binding[] {
  const offers = new Map<Binding, OfferedChoices>();
  const bindings = Object.entries(task.inputs).map(([input, value]): Binding => {
    const example = asText(value);
    const offer = findChoices(example, moments);
    if (!offer) return directBinding(input, example, moments, elsewhere);
    const alternatives = Object.keys(offer.values).filter((label) => offer.values[label] !== offer.sent);
    const binding = { input, placeholder: `vars.${input}`, sent: offer.sent, parameter: offer.parameter, alternatives };
    offers.set(binding, offer);
    return Object.assign(binding, { isWholeOnly: offer.sent !== example });
  });
  for (const binding of bindings) {
    const others = bindings.filter((other) => other !== binding && other.placeholder.startsWith('input.'));
    const offer = offers.get(binding);
    if (!offer) {
      binding.offered = offeredByLinks(binding, moments, others, task.site);
      continue;
    }
    // The first page that offers them is the least narrowed by other inputs.
    const isOffering = (moment: Moment): boolean =>
      offer.step !== undefined &&
      readChoices(offer.step, pageOf(moment))[asText(task.inputs[binding.input])] === offer.sent;
    const source = moments.slice(0, offer.at).find(isOffering) ?? moments[offer.at]!;
    const refresh = refreshSteps(offer.step, source, moments, others, task.site);
    // Ids that depend on another input, such as a project's labels, hold for the example alone.
    const dependsOnInput = binding.isWholeOnly && JSON.stringify(refresh?.[0] ?? '').includes('{{input.');
    const choices = dependsOnInput ? {} : offer.values;
    binding.lookup = { op: 'lookup', input: binding.input, as: binding.input, choices, ...(refresh && { refresh }) };
  }
  return bindings;
}

/** The steps, after the lookups that they need. */
export function withLookups(steps: Step[], bindings: Binding[]): Step[] {
  return [...lookupsFor(steps, bindings), ...steps];
}
