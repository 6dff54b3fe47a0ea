import { selectAll, textOf, type LookupStep, type SelectStep, type Step } from '#recipes';
import { isAnswered, pageOf } from '../../capture/pages.js';
import type { Moment } from '../../capture/types.js';
import { peersOf } from '../html/peers.js';
import { attributeIs } from '../html/selectors.js';
import { documentsOf } from '../json/documents.js';
import { leavesOf, pathOfAll } from '../json/leaves.js';
import { place, templateOfText, type Variable } from '../request/placing.js';
import { httpStepOf, shapeOfAddress } from '../request/shape.js';
import type { Task } from '../task.js';
import { asText, unique } from '../values/text.js';
import { lookupsFor, type Binding } from './binding.js';
import { choicesOfLinks, choicesOfRadio, choicesOfSelect, readChoices, type Choices } from './choices.js';
import { linksOf, partReader, valuesInPlaceOf } from './links.js';

/** Choices, and the moment at which the page offered them. */
interface Offer extends Choices {
  at: number;
}

function findOffer(example: string, moments: Moment[]): Offer | undefined {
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

/** Values that stand where the example stands, in the site's JSON, lists and links. */
function alternativesOf(example: string, moments: Moment[]): string[] {
  const pages = unique(moments, ({ html }) => html).map(pageOf);
  const addresses = unique(moments.flatMap(({ url, control }) => [url, control?.href ?? url])).filter((url) =>
    URL.canParse(url),
  );
  const inLinks = addresses.flatMap((address) => valuesInPlaceOf(example, new URL(address), pages.flatMap(linksOf)));
  const answers = moments
    .flatMap(({ exchanges }) => exchanges)
    .filter((exchange) => exchange.kind === 'data' && isAnswered(exchange));
  const inJson = answers.flatMap((exchange) =>
    documentsOf(pageOf(exchange)).flatMap(({ json }) => {
      const leaves = leavesOf(json);
      const paths = new Set(leaves.filter(({ value }) => asText(value) === example).map(({ keys }) => pathOfAll(keys)));
      return paths.size === 0
        ? []
        : leaves
            .filter(({ keys, value }) => value !== null && paths.has(pathOfAll(keys)))
            .map(({ value }) => asText(value));
    }),
  );
  const inLists = pages.flatMap((page) => {
    const named = selectAll('option, td, li, a', page.html).filter(
      (element) => textOf(element) === example && element.name !== 'td',
    );
    return named.slice(0, 2).flatMap((element) => peersOf(element, page).map((peer) => textOf(peer)));
  });
  const found = inLinks.length + inJson.length > 0 ? [...inLinks, ...inJson] : inLists;
  return unique(found).filter((value) => value !== example && value.trim() !== '' && value.length <= 200);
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

function directBinding(input: string, example: string, moments: Moment[]): Binding {
  const variable = { placeholder: `input.${input}`, sent: example };
  const isTyped = moments.some(
    ({ action }) => action.op === 'fill' && templateOfText(action.value, [variable]).placed.length > 0,
  );
  const alternatives = alternativesOf(example, moments);
  const paths = moments.flatMap((moment) => linksOf(pageOf(moment))).map(({ url }) => url.pathname);
  const keepsSlashes = alternatives.some((value) => value.includes('/') && paths.some((path) => path.includes(value)));
  return { ...variable, input, isTyped, alternatives, keepsSlashes };
}

/** Works out, from what the user did, how each input is given to the site. */
export function bindInputs(task: Task, moments: Moment[]): Binding[] {
  const offers = new Map<Binding, Offer>();
  const bindings = Object.entries(task.inputs).map(([input, value]): Binding => {
    const example = asText(value);
    const offer = findOffer(example, moments);
    if (!offer) return directBinding(input, example, moments);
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
    const refresh = refreshSteps(offer.step, moments[offer.at]!, moments, others, task.site);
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
