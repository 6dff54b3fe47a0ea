import { type FailureCode, messageOf, ToolError } from '../errors.js';
import type { Json, JsonObject, Template } from '../types.js';
import { isContainer, own, show } from '../values.js';
import { provedFor, SPELLINGS } from './spellings.js';
import { storedTexts } from './stored-texts.js';
import { ofText, VALUE_FILTERS, type ValueFilter } from './value-filters.js';

export interface Scope {
  site: string;
  input: JsonObject;
  session: Record<string, string>;
  loop: JsonObject;
  vars: JsonObject;
  row?: JsonObject;
}

/** For a template that needs no values. */
export const NO_SCOPE: Scope = { site: '', input: {}, session: {}, loop: {}, vars: {} };

export type Render<T> = (scope: Scope) => T;

const ROOTS = ['site', 'input', 'session', 'loop', 'vars', 'row', 'now'] as const;
type Root = (typeof ROOTS)[number];

export interface Placeholder {
  root: Root;
  name: string;
  /** Their names. */
  filters: string[];
  /** What they do to the value, in order. A placeholder is an `or` that names another value. */
  changes: (ValueFilter | Placeholder)[];
  /** As messages show it. */
  label: string;
}

export type Part = string | Placeholder;

const FILTERS: Record<string, (text: string) => string> = {
  ...SPELLINGS,
  quoted: (text) => text.replace(/["\\]/g, '\\$&'),
  json: (text) => JSON.stringify(text).slice(1, -1),
  // Unlike encodeURIComponent, this takes half a character too.
  encoded: (text) => new URLSearchParams({ '': text }).toString().slice(1).replaceAll('+', '%20'),
};

const WITH_ARGUMENT: typeof VALUE_FILTERS = { ...VALUE_FILTERS, only: provedFor };

/** These speak to the place where the value stands. */
const MARKS = ['form', 'number', 'optional', 'path', 'spread', 'text'];

const CLOCK: Record<string, () => Json> = {
  seconds: () => Math.floor(Date.now() / 1000),
  millis: () => Date.now(),
  iso: () => new Date().toISOString(),
};

const BRACE = 'brace';

/** The template that renders as exactly this text. */
export function escapeTemplate(literal: string): Template {
  return literal.replace(/\{(?=\{)/g, `{{${BRACE}}}`);
}

/** Literal texts, never empty or adjacent, and placeholders. */
export function parseTemplate(template: Template): Part[] {
  const parts: Part[] = [];
  let literal = '';
  template.split(/\{\{([^{}]*)\}\}/).forEach((piece, index) => {
    if (index % 2 === 0) {
      if (piece.includes('{{')) invalid(`${show(template)} has a "{{" that is not closed; "{{${BRACE}}}" gives a "{"`);
      literal += piece;
    } else if (piece.trim() === BRACE) {
      literal += '{';
    } else {
      if (literal) parts.push(literal);
      literal = '';
      parts.push(parsePlaceholder(piece));
    }
  });
  if (literal) parts.push(literal);
  return parts;
}

function parsePlaceholder(source: string): Placeholder {
  const [reference = '', ...filters] = source.split('|').map((piece) => piece.trim());
  const [first, ...rest] = reference.split('.');
  const label = `{{${reference}}}`;
  const name = rest.join('.');
  const root = ROOTS.find((known) => known === first) ?? invalid(`${label} must start with one of ${ROOTS.join(', ')}`);
  if (root === 'site' && rest.length > 0) invalid(`${label}: {{site}} has no members`);
  if (root !== 'site' && !name) invalid(`${label} needs a name, as in {{${root}.name}}`);
  if (root === 'now' && !own(CLOCK, name)) invalid(`${label}: now has ${Object.keys(CLOCK).join(', ')}`);
  const changes = filters.flatMap((filter) => (MARKS.includes(filter) ? [] : parseFilter(filter, label)));
  return { root, name, filters: filters.map((filter) => filter.split(':')[0]!), changes, label };
}

function parseFilter(source: string, label: string): ValueFilter | Placeholder {
  const plain = own(FILTERS, source);
  if (plain) return ofText(plain);
  const [, name = '', argument = ''] = /^(\w+):\s*(.*)$/s.exec(source) ?? [];
  const make = own(WITH_ARGUMENT, name);
  if (!make) {
    const known = [...Object.keys(FILTERS), ...MARKS, ...Object.keys(WITH_ARGUMENT).map((each) => `${each}:`)];
    invalid(`${label} has the unknown filter ${show(source)}; there are ${known.join(', ')}`);
  }
  if (name === 'or' && /^[a-z]+\./.test(argument)) return parsePlaceholder(argument);
  try {
    return make(JSON.parse(argument) as Json);
  } catch (error) {
    return invalid(`${label} has the filter ${show(source)}, whose argument does not fit: ${messageOf(error)}`);
  }
}

function invalid(detail: string): never {
  throw new ToolError('invalid_recipe', detail);
}

export function solePlaceholder(parts: readonly Part[]): Placeholder | undefined {
  return parts.length === 1 && typeof parts[0] === 'object' ? parts[0] : undefined;
}

/** Whether a parameter or JSON member that is only this placeholder is left out. */
export function isLeftOut(placeholder: Placeholder | undefined, scope: Scope): boolean {
  if (!placeholder) return false;
  const mayLack =
    placeholder.root === 'loop' || placeholder.root === 'input' || placeholder.filters.includes('optional');
  return mayLack && lookUp(placeholder, scope) === undefined;
}

/** Whether it is `optional` and has no value. In a text it then gives nothing. */
export function isDropped(placeholder: Placeholder | undefined, scope: Scope): boolean {
  return placeholder !== undefined && placeholder.filters.includes('optional') && isLeftOut(placeholder, scope);
}

/** The value, filters applied. */
export function lookUp(placeholder: Placeholder, scope: Scope): Json | undefined {
  let value = givenFor(placeholder, scope);
  for (const change of placeholder.changes) {
    if (typeof change === 'object') value ??= lookUp(change, scope);
    else value = change(value, (problem) => refuse(placeholder, problem));
  }
  return value;
}

function givenFor({ root, name }: Placeholder, scope: Scope): Json | undefined {
  if (root === 'site') return scope.site;
  if (root === 'now') return own(CLOCK, name)?.();
  if (root === 'session') return own(scope.session, name) ?? storedTexts(scope.session).get(name);
  const values: JsonObject = scope[root] ?? {};
  if (Object.hasOwn(values, name)) return values[name];
  let value: Json | undefined = values;
  for (const key of name.split('.')) value = isContainer(value) ? own(value as JsonObject, key) : undefined;
  return value;
}

export function valueOf(placeholder: Placeholder, scope: Scope): Json {
  return lookUp(placeholder, scope) ?? refuse(placeholder, 'has no value');
}

/** The value as text. */
export function fill(placeholder: Placeholder, scope: Scope, value = valueOf(placeholder, scope)): string {
  if (value === null || isContainer(value)) return refuse(placeholder, 'must be a text, a number or a boolean here');
  return String(value);
}

export function join(
  parts: readonly Part[],
  scope: Scope,
  encode: (text: string, placeholder: Placeholder) => string = (text) => text,
): string {
  let text = '';
  for (const part of parts) {
    if (typeof part === 'string') text += part;
    else if (!isDropped(part, scope)) text += encode(fill(part, scope), part);
  }
  return text;
}

/** Fails by where the value came from, without showing it: it may be a secret. */
export function refuse(placeholder: Placeholder, problem: string): never {
  const codes: Partial<Record<Root, FailureCode>> = { input: 'invalid_input', session: 'signed_out' };
  throw new ToolError(codes[placeholder.root] ?? 'recipe_failed', `${placeholder.label} ${problem}`);
}
