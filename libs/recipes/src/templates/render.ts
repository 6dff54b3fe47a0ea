import { ToolError } from '../errors.js';
import type { Json, Parameters, Template } from '../types.js';
import { isContainer, isObject, numberIn } from '../values.js';
import {
  fill,
  isDropped,
  isLeftOut,
  join,
  lookUp,
  parseTemplate,
  type Placeholder,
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

function soleOf(value: Json): Placeholder | undefined {
  return typeof value === 'string' ? solePlaceholder(parseTemplate(value)) : undefined;
}

/** Whether the template has a value that the call leaves out. */
export function compileLacking(template: Template): Render<boolean> {
  const parts = parseTemplate(template);
  return (scope) => parts.some((part) => typeof part === 'object' && isLeftOut(part, scope));
}

/** A JSON value that is one placeholder keeps its own type, unless a filter names another. */
function compileWhole(sole: Placeholder): Render<Json> {
  const { filters } = sole;
  return (scope) => {
    if (filters.includes('or') && lookUp(sole, scope) === null) return null;
    const typed = (entry: Json): Json => {
      if (filters.includes('number')) return numberIn(fill(sole, scope, entry)) ?? refuse(sole, 'is not a number');
      return filters.includes('text') || filters.includes('path') ? fill(sole, scope, entry) : entry;
    };
    const value = valueOf(sole, scope);
    return Array.isArray(value) ? value.map(typed) : typed(value);
  };
}

/** What an item adds to its list. An object goes with the last of its members, as a filter does with its value. */
function compileItem(item: Json): Render<Json[]> {
  const [render, sole] = [compileJson(item), soleOf(item)];
  const members = isObject(item) ? Object.values(item).map(soleOf) : [];
  return (scope) => {
    if (isLeftOut(sole, scope) || (members.length > 0 && members.every((each) => isDropped(each, scope)))) return [];
    return sole?.filters.includes('spread') ? [render(scope)].flat() : [render(scope)];
  };
}

/** Every string in the value is a template; keys are not. */
export function compileJson(value: Json): Render<Json> {
  if (typeof value === 'string') {
    const sole = soleOf(value);
    return sole ? compileWhole(sole) : compileText(value);
  }
  if (!isContainer(value)) return () => value;
  if (Array.isArray(value)) {
    const items = value.map(compileItem);
    return (scope) => items.flatMap((item) => item(scope));
  }
  const members = Object.entries(value).map(([key, member]) => ({
    key,
    render: compileJson(member),
    sole: soleOf(member),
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
