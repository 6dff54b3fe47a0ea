import type { LookupStep, SelectStep, Step } from '#recipes';
import { pageOf } from '../../capture/pages.js';
import type { Moment } from '../../capture/types.js';
import type { Session } from '../../net/types.js';
import { attributeIs } from '../../page/selectors.js';
import { lookupsFor, type Binding } from '../../request/binding.js';
import { templateOfText, type Variable } from '../../request/placing.js';
import { shapeOfAddress } from '../../request/shape.js';
import type { Task } from '../../spec/task.js';
import { asText, spread } from '../../values/text.js';
import { alternativesOf } from './alternatives.js';
import { linksOf, partReader } from './links.js';
import { offerOfMenu } from './menus.js';
import { findOffer, requestFor, servingOf, type Offer } from './offers.js';
import { isIsoDay } from '../../values/days.js';
import { bindBoolean, bindDay, bindList } from './kinds.js';
import { choicesOfParameter, isTypedIntoStart, offerOfStartForm, startParameter } from './start-form.js';

const VALUES_SOUGHT_IN_PATHS = 200;

function wasEntered(sent: string, moments: Moment[]): boolean {
  return moments.some(
    ({ action }) => action.op === 'fill' && templateOfText(action.value, [{ placeholder: '', sent }]).placed.length > 0,
  );
}

/** The values that the page's select or links give the input's query parameter. */
function offeredByPage(binding: Binding, moments: Moment[], others: Variable[], site: string): LookupStep | undefined {
  const moment = moments.findLast(({ url }) =>
    shapeOfAddress(url).parts.some((part) => part.place === 'query' && part.value === binding.sent),
  );
  const part =
    moment &&
    shapeOfAddress(moment.url).parts.find(({ place: where, value }) => where === 'query' && value === binding.sent);
  if (!moment || !part || wasEntered(binding.sent, moments) || binding.alternatives.length === 0) return undefined;
  const value = partReader(part);
  const rows = ['?', '&', ...(part.pair?.separator === ';' ? [';'] : [])]
    .map((sign) => `a${attributeIs('href', `${sign}${part.name}=`, '*=')}`)
    .join(', ');
  const ofLinks: SelectStep = {
    op: 'select',
    rows,
    fields: { label: value, value },
    where: [{ field: 'value', is: 'filled' }],
  };
  const options = choicesOfParameter(part.name, binding.sent, pageOf(moment))?.step;
  const step =
    options?.op === 'select'
      ? { ...options, fields: { label: options.fields.value!, value: options.fields.value! } }
      : ofLinks;
  const choices = Object.fromEntries([binding.sent, ...binding.alternatives].map((each) => [each, each]));
  const served = servingOf({ step }, moment, moments);
  const request = served && requestFor(served, others, { site, charset: moment.charset });
  return {
    op: 'lookup',
    input: binding.input,
    as: binding.input,
    choices,
    ...(request && { refresh: [request, step] }),
  };
}

function directBinding(input: string, example: string, moments: Moment[], elsewhere: Moment[]): Binding {
  const variable = { placeholder: `input.${input}`, sent: example };
  const pages = [...moments, ...elsewhere].map(pageOf);
  const isTyped = wasEntered(example, moments) || isTypedIntoStart(example, moments, pages);
  const isInStartQuery = startParameter(example, moments) !== undefined;
  const alternatives = alternativesOf(example, [...moments, ...elsewhere]);
  const paths = pages.flatMap(linksOf).map(({ url }) => url.pathname);
  const withSlashes = spread(
    alternatives.filter((value) => value.includes('/')),
    VALUES_SOUGHT_IN_PATHS,
  );
  const keepsSlashes = withSlashes.some((value) => paths.some((path) => path.includes(value)));
  return { ...variable, input, isTyped, isInStartQuery, alternatives, keepsSlashes };
}

/** Works out, from what the user did, how each input is given to the site. Pages seen `elsewhere` only add other values. */
export function bindInputs(task: Task, moments: Moment[], session?: Session, elsewhere: Moment[] = []): Binding[] {
  const offers = new Map<string, Offer>();
  const bindOne = (input: string, example: string): Binding => {
    const offer =
      findOffer(example, moments) ??
      offerOfMenu(input, task, moments, elsewhere) ??
      offerOfStartForm(example, moments, elsewhere);
    if (!offer) return directBinding(input, example, moments, elsewhere);
    const alternatives = Object.keys(offer.values).filter((label) => offer.values[label] !== offer.sent);
    const binding = { input, placeholder: `vars.${input}`, sent: offer.sent, parameter: offer.parameter, alternatives };
    offers.set(input, offer);
    const keepsSlashes = offer.isMenu && Object.values(offer.values).some((value) => value.includes('/'));
    return { ...binding, keepsSlashes, isWholeOnly: offer.sent !== example, isPickedByLink: offer.isOfLinks };
  };
  const bindings = Object.entries(task.inputs).flatMap(([input, value]): Binding[] => {
    const first = bindOne(input, asText(Array.isArray(value) ? value[0] : value));
    const offer = offers.get(input);
    if (Array.isArray(value)) return bindList(first, value, moments, offer?.values);
    if (offer) return [first];
    if (typeof value === 'boolean') return [bindBoolean(first, value, moments, task)];
    return isIsoDay(value) ? bindDay(first, value, moments) : [first];
  });
  for (const binding of bindings.filter(({ input }) => task.optional?.includes(input)))
    binding.placeholder = binding.placeholder.replace(/^\S+/, '$& | optional');
  for (const binding of bindings) {
    const others = bindings.filter((other) => other.input !== binding.input && other.placeholder.startsWith('input.'));
    const offer = offers.get(binding.input);
    if (!offer) {
      if (!binding.patterns) binding.offered = offeredByPage(binding, moments, others, task.site);
      continue;
    }
    const own = { placeholder: `input.${binding.input}`, sent: asText(task.inputs[binding.input]) };
    const where = { site: task.site, charset: moments.at(-1)!.charset, session };
    const variables = binding.isWholeOnly && !offer.isMenu ? [...others, own] : others;
    const request = offer.exchange && requestFor(offer.exchange, variables, where);
    const refresh = request && offer.step && [request, offer.step];
    // Ids that depend on an input, such as a project's labels or a search's hits, hold for the example alone.
    const dependsOnInput = binding.isWholeOnly && JSON.stringify(request ?? '').includes('{{input.');
    const choices = dependsOnInput ? {} : offer.values;
    binding.lookup = { op: 'lookup', input: binding.input, as: binding.input, choices, ...(refresh && { refresh }) };
  }
  return bindings;
}

/** The steps, after the lookups that they need. */
export function withLookups(steps: Step[], bindings: Binding[]): Step[] {
  return [...lookupsFor(steps, bindings), ...steps];
}
