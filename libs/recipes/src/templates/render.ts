import { ToolError } from '../errors.js';
import type { Json, Parameters, Template } from '../types.js';
import { isContainer, numberIn } from '../values.js';
import {
  fill,
  isLeftOut,
  join,
  lookUp,
  parseTemplate,
  refuse,
  type Render,
  solePlaceholder,
  valueOf,
} from './template.js';

const NOT_IN_HEADER = /[^\t\x20-\x7e\x80-\xff]/;
const HEADER_PROBLEM = 'has a line break or another character that a header cannot carry';

export function compileText(template: Template): Render<string> {
  const parts = parseTemplate(template);
  return (scope) => join(parts, scope);
}

/** A step's `when`: whether the template gives any text. A placeholder without a value gives none. */
export function compileWhen(template: Template): Render<boolean> {
  const parts = parseTemplate(template);
  return (scope) => parts.some((part) => typeof part === 'string' || (lookUp(part, scope) ?? '') !== '');
}

export function compileHeader(template: Template): Render<string> {
  const parts = parseTemplate(template);
  if (parts.some((part) => typeof part === 'string' && NOT_IN_HEADER.test(part))) {
    throw new ToolError('invalid_recipe', `the value ${HEADER_PROBLEM}`);
  }
  return (scope) =>
    join(parts, scope, (text, placeholder) => (NOT_IN_HEADER.test(text) ? refuse(placeholder, HEADER_PROBLEM) : text));
}

/** Every string in the value is a template; keys are not. */
export function compileJson(value: Json): Render<Json> {
  if (typeof value === 'string') {
    const sole = solePlaceholder(parseTemplate(value));
    if (sole?.filters.includes('number')) {
      return (scope) => numberIn(fill(sole, scope)) ?? refuse(sole, 'is not a number');
    }
    return sole?.filters.length === 0 ? (scope) => valueOf(sole, scope) : compileText(value);
  }
  if (!isContainer(value)) return () => value;
  if (Array.isArray(value)) {
    const items = value.map(compileJson);
    return (scope) => items.map((item) => item(scope));
  }
  const members = Object.entries(value).map(([key, member]) => ({
    key,
    render: compileJson(member),
    sole: typeof member === 'string' ? solePlaceholder(parseTemplate(member)) : undefined,
  }));
  return (scope) =>
    Object.fromEntries(
      members.filter(({ sole }) => !isLeftOut(sole, scope)).map(({ key, render }) => [key, render(scope)]),
    );
}

/** Names and values, not yet encoded. A placeholder that holds a list repeats its name. */
export function compileParameters(parameters: Parameters): Render<[string, string][]> {
  const entries = Object.entries(parameters).flatMap(([name, templates]) =>
    [templates].flat().map((template) => ({ name, parts: parseTemplate(template) })),
  );
  return (scope) => {
    const pairs: [string, string][] = [];
    for (const { name, parts } of entries) {
      const sole = solePlaceholder(parts);
      if (!sole) pairs.push([name, join(parts, scope)]);
      else if (!isLeftOut(sole, scope)) {
        const value = valueOf(sole, scope);
        for (const item of Array.isArray(value) ? value : [value]) pairs.push([name, fill(sole, scope, item)]);
      }
    }
    return pairs;
  };
}
