import { ToolError } from '../errors.js';
import { compileDate } from '../transforms/date.js';
import type { Json } from '../types.js';
import { isContainer } from '../values.js';

/** Undefined is no value, as when a call leaves an input out. `refuse` names what is wrong with the value. */
export type ValueFilter = (value: Json | undefined, refuse: (problem: string) => never) => Json | undefined;

/** Changes a value, or each entry of a list, as text. No value stays none. */
export function ofText(change: (text: string, refuse: (problem: string) => never) => Json): ValueFilter {
  return (value, refuse) => {
    const changed = (entry: Json): Json =>
      entry === null || isContainer(entry) ? entry : change(String(entry), refuse);
    return Array.isArray(value) ? value.map(changed) : value === undefined ? value : changed(value);
  };
}

function dateFilter(pattern: string): ValueFilter {
  const convert = compileDate('iso', pattern);
  return ofText((text, refuse) => {
    try {
      return convert(text);
    } catch {
      return refuse('must be a date in ISO form, such as 2031-03-14');
    }
  });
}

function withText(make: (text: string) => ValueFilter): (argument: Json) => ValueFilter {
  return (argument) => {
    if (typeof argument !== 'string') throw new ToolError('invalid_recipe', 'it takes a text in double quotes');
    return make(argument);
  };
}

/** The filters that take a JSON value after a colon. */
export const VALUE_FILTERS: Record<string, (argument: Json) => ValueFilter> = {
  or: (other) => (value) => value ?? other,
  gives: (given) => (value) => (value === undefined || value === null || value === false ? undefined : given),
  pick: (values) => {
    if (!Array.isArray(values)) throw new ToolError('invalid_recipe', 'it takes a list');
    const [ifTrue, ifFalse, ifLeftOut] = values;
    return (value) => (value === undefined ? ifLeftOut : value ? ifTrue : ifFalse) ?? undefined;
  },
  unless: withText(
    (text) => (value) => (typeof value === 'string' && value.toLowerCase() === text.toLowerCase() ? undefined : value),
  ),
  date: withText(dateFilter),
  before: withText((start) => ofText((text) => start + text)),
  after: withText((end) => ofText((text) => text + end)),
  join: withText((between) => (value) => (Array.isArray(value) ? (value as string[]).join(between) : value)),
};

/** A filter with its argument, as it stands in a placeholder: ` | or:""`. */
export function filterOf(name: string, argument: Json): string {
  const escaped = (sign: string): string => `\\u00${sign.charCodeAt(0).toString(16)}`;
  return ` | ${name}:${JSON.stringify(argument).replace(/[{|}]/g, escaped)}`;
}
