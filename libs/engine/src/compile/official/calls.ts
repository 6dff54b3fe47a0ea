import { PATH_FILLERS } from '../../lexicon/apis.js';
import { exactly } from '../../lexicon/match.js';
import { mayChangeSomething } from '../../net/safety.js';
import type { Binding } from '../../request/binding.js';
import { shapeOfAddress, type Part } from '../../request/shape.js';
import type { Study } from '../../probe/study.js';
import { affinity, cheapest, unique, wordsOf } from '../../values/text.js';
import { accepts, fitInputs, type Fit } from './fitting.js';
import type { Operation, Parameter } from './operation.js';
import { firstPageValues, pagingParameters } from './paging-parameters.js';

/** A request that may give the sample for the example's inputs. */
export interface Call {
  url: string;
  /** How the inputs stand in it. */
  bindings: Binding[];
  /** Undefined for a page's own JSON form. */
  operation?: Operation;
}

type Values = [Parameter, string][];
type Subject = Pick<Study, 'task' | 'returns' | 'bindings'>;

const WAYS_OF_AN_OPERATION = 2;
const CALLS_TRIED = 10;
/** A call that fits this much worse than the best is not worth a request. */
const COST_MARGIN = 1.5;

function addressOf({ server, path }: Operation, values: Values): string {
  const filled = path.replace(/\{([^{}]*)\}/g, (_, name: string) =>
    encodeURIComponent(values.find(([parameter]) => parameter.place === 'path' && parameter.name === name)?.[1] ?? ''),
  );
  const url = new URL(server + filled);
  for (const [{ name, place }, value] of unique(values, ([parameter]) => parameter))
    if (place === 'query') url.searchParams.set(name, value);
  return url.href;
}

function pathWords({ path }: Operation): string[] {
  return wordsOf(path.replace(/\{[^{}]*\}/g, ' ')).filter((word) => !exactly(PATH_FILLERS).test(word));
}

/** How little an operation looks like the task, by its words and by what it answers. */
function remoteness(operation: Operation, { task, returns }: Subject, page: Part[]): number {
  const said = wordsOf([task.text, ...page.map(({ value }) => value)].join(' '));
  const isSaid = (word: string): boolean =>
    said.some((other) => other === word || (word.length >= 4 && other.startsWith(word)));
  const words = pathWords(operation);
  const summary = wordsOf(operation.summary).filter((word) => word.length > 3);
  const answer = operation.answer();
  const named = task.fields.filter((field) => answer?.names.some((name) => affinity(field, name) >= 0.5));
  const endsInParameter = /\}(\.\w+|\/)?$/.test(operation.path);
  const isWrongKind = returns === 'list' ? (answer ? !answer.isList : endsInParameter) : !endsInParameter;
  return (
    words.filter((word) => !isSaid(word)).length -
    (words.length > 0 && isSaid(words.at(-1)!) ? 1 : 0) -
    summary.filter(isSaid).length / Math.max(2, summary.length) -
    2 * (answer ? named.length / task.fields.length : 0.5) +
    (isWrongKind ? 1 : 0)
  );
}

/** Values for the required parameters that no input fills, from the page's address; undefined if one stays open. */
function requiredValues(operation: Operation, taken: Parameter[], constants: Part[]): Values | undefined {
  const literal = operation.path.split('/');
  const segments = constants.filter(({ place, value }) => place === 'path' && value && !literal.includes(value));
  const open = operation.parameters.filter((parameter) => parameter.isRequired && !taken.includes(parameter));
  const values: Values = [];
  const positionOf = ({ name }: Parameter): number => operation.path.indexOf(`{${name}}`);
  for (const parameter of open.sort((a, b) => positionOf(a) - positionOf(b))) {
    const sameName = constants.find(({ place, name }) => place === 'query' && name === parameter.name);
    const at = parameter.place === 'path' ? segments.findIndex(({ value }) => accepts(parameter, value)) : -1;
    const documented = parameter.preset ?? parameter.choices.find((choice) => choice === 'json');
    const value =
      sameName?.value ?? (at >= 0 ? segments.splice(at, 1)[0]!.value : (documented ?? parameter.choices[0]));
    if (value === undefined) return undefined;
    values.push([parameter, value]);
  }
  return values;
}

/** What the page's address says about the optional parameters: by their name, or by one of their listed values. */
function optionalValues(operation: Operation, constants: Part[]): Values {
  const paging = Object.values(pagingParameters(operation));
  return operation.parameters.flatMap((parameter): Values => {
    const part = constants.find(({ place, name, value }) =>
      place === 'query'
        ? name === parameter.name && value !== '' && accepts(parameter, value)
        : parameter.choices.includes(value),
    );
    return part && !paging.includes(parameter) ? [[parameter, part.value]] : [];
  });
}

function callsOf(operation: Operation, fits: Fit[], page: Part[], isList: boolean): (Call & { cost: number })[] {
  const bindings = fits.map(({ binding }) => binding);
  const inputs: Values = fits.map(({ parameter, binding }) => [parameter, binding.sent]);
  const constants = page.filter(({ value }) => !bindings.some(({ sent }) => sent === value));
  const paging = isList ? firstPageValues(operation) : [];
  const taken = [...inputs, ...paging].map(([parameter]) => parameter);
  const required = requiredValues(operation, taken, constants);
  if (!required) return [];
  const cost = fits.reduce((sum, fit) => sum + 2 * fit.cost, required.length * 0.3);
  const needed = [...inputs, ...required];
  // The API may refuse a value of the page's, or a page size that the description sets no bound for.
  const bounded = paging.filter(
    ([each]) => each !== pagingParameters(operation).size || each.isRequired || each.maximum,
  );
  return [
    [...needed, ...optionalValues(operation, constants), ...paging],
    [...needed, ...paging],
    [...needed, ...bounded],
  ].map((values, at) => ({ url: addressOf(operation, values), bindings, operation, cost: cost + at * 0.4 }));
}

function isSafe({ server, path, summary }: Operation): boolean {
  const command = wordsOf(summary)[0] ?? '';
  return URL.canParse(server + path) && !mayChangeSomething(new URL(server + path), command);
}

/** An application behind a proxy has its pages and its API under one path, which is no parameter's value. */
function withoutPrefix(page: Part[], { server }: Operation): Part[] {
  const base = URL.canParse(server) ? shapeOfAddress(server).parts : [];
  const own = page.findIndex(({ place, value }, at) => place !== 'path' || value !== base[at]?.value);
  return own < 0 ? [] : page.slice(own);
}

/** The calls most likely to give the sample, best first. `pageUrl` is the address of the page that shows it. */
export function planCalls(operations: Operation[], subject: Subject, pageUrl: string): Call[] {
  const { task, bindings, returns } = subject;
  const { parts } = shapeOfAddress(pageUrl);
  const calls = operations.filter(isSafe).flatMap((operation) => {
    const page = withoutPrefix(parts, operation);
    const ways = fitInputs(operation, bindings, task, page, WAYS_OF_AN_OPERATION).flatMap((fits) =>
      callsOf(operation, fits, page, returns === 'list'),
    );
    const distance = ways.length > 0 ? remoteness(operation, subject, page) : 0;
    return ways.map((call) => ({ ...call, cost: call.cost + distance }));
  });
  const ranked = unique(cheapest(calls), ({ url }) => url).slice(0, CALLS_TRIED);
  return ranked.filter(({ cost }) => cost <= ranked[0]!.cost + COST_MARGIN);
}
