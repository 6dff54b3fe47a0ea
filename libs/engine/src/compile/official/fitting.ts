import { filterOf } from '#recipes';
import { IDENTITY_PARAMETERS, SEARCH_PARAMETERS } from '../../lexicon/apis.js';
import { anyOf, exactly } from '../../lexicon/match.js';
import type { Binding } from '../../request/binding.js';
import type { Part } from '../../request/shape.js';
import { affinity, asText, cheapest, unique } from '../../values/text.js';
import type { Task } from '../../spec/task.js';
import type { Operation, Parameter } from './operation.js';
import { pagingParameters } from './paging-parameters.js';

/** One input in one parameter. */
export interface Fit {
  parameter: Parameter;
  binding: Binding;
  cost: number;
}

const FITS_OF_AN_INPUT = 3;
const IDENTITY_NAME = new RegExp(`(^|[^a-z])(${anyOf(IDENTITY_PARAMETERS)})$|Id$`);

export function accepts({ choices, isNumber }: Parameter, value: string): boolean {
  if (choices.length > 0) return choices.includes(value);
  return !isNumber || /^-?\d+(\.\d+)?$/.test(value);
}

function likeness(a: string, b: string): number {
  return (affinity(a, b) + affinity(b, a)) / 2;
}

/** How strongly the names say that the parameter is meant for this input; 0 if nothing does. */
function strength(parameter: Parameter, binding: Binding, page: Part[]): number {
  const { name, place, choices, description } = parameter;
  const carrier = page.find(({ value }) => value === binding.sent);
  const onPage = binding.parameter ?? (carrier?.place === 'query' ? carrier.name : '');
  const isSearch = binding.isTyped === true || exactly(SEARCH_PARAMETERS).test(binding.input);
  const isIdentity = carrier?.place === 'path' || IDENTITY_NAME.test(binding.input);
  return Math.max(
    likeness(binding.input, name),
    likeness(onPage, name),
    choices.length > 0 && !choices.includes('true') ? 0.9 : 0,
    isSearch && exactly(SEARCH_PARAMETERS).test(name) ? 0.8 : 0,
    isIdentity && place === 'path' ? (IDENTITY_NAME.test(name) ? 0.6 : 0.3) : 0,
    affinity(binding.input, description.slice(0, 200)) * 0.25,
  );
}

/** An API may take the label that the page turns into an id, and its own list of values guards the input. */
function spellings(binding: Binding, { choices }: Parameter, { inputs, optional }: Task): Binding[] {
  const { input } = binding;
  const listed = Object.fromEntries(choices.map((choice) => [choice, choice]));
  const offered = choices.length > 0 ? ({ op: 'lookup', input, as: input, choices: listed } as const) : binding.offered;
  const filters = (optional?.includes(input) ? ' | optional' : '') + (binding.entries ? filterOf('join', ',') : '');
  const own = { placeholder: `input.${input}${filters}`, sent: [inputs[input]].flat().map(asText).join() };
  const direct = { ...binding, ...own, lookup: undefined, entries: undefined, isAddress: undefined, offered };
  if (!binding.lookup || binding.entries || binding.isAddress) return [direct];
  return choices.length > 0 ? [direct, binding] : [binding, direct];
}

/** The likeliest ways to give every input a parameter of its own. */
export function fitInputs(operation: Operation, bindings: Binding[], task: Task, page: Part[], count: number): Fit[][] {
  const paging = Object.values(pagingParameters(operation));
  const fitsOf = (binding: Binding): Fit[] =>
    operation.parameters.flatMap((parameter) => {
      // An input may well be called `start` or `size`.
      if (paging.includes(parameter) && parameter.name !== binding.input) return [];
      const usable = spellings(binding, parameter, task).filter(({ sent }) => accepts(parameter, sent));
      return unique(usable, ({ sent }) => sent).flatMap((spelling) => {
        const fit = strength(parameter, spelling, page);
        return fit > 0 ? { parameter, binding: { ...spelling, parameter: parameter.name }, cost: 1 - fit } : [];
      });
    });
  let ways = [{ fits: [] as Fit[], cost: 0 }];
  for (const binding of unique(
    bindings.toSorted((a, b) => Number(!a.entries) - Number(!b.entries)),
    ({ input, lookup, isPickedByLink }) => (isPickedByLink ? lookup?.as : input),
  )) {
    const options = cheapest(fitsOf(binding), FITS_OF_AN_INPUT);
    const longer = ways.flatMap(({ fits, cost }) =>
      options
        .filter(({ parameter }) => !fits.some((taken) => taken.parameter === parameter))
        .map((fit) => ({ fits: [...fits, fit], cost: cost + fit.cost })),
    );
    ways = cheapest(longer, count);
  }
  return ways.map(({ fits }) => fits);
}
