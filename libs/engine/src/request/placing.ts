import { escapeTemplate, percentDecoded, type Template } from '#recipes';
import { VERSION_PARAMETERS } from '../lexicon/paging.js';
import { isPagingName, mayBeOffsetName, namedAs } from '../lexicon/parameters.js';
import { affinity, escapeRegExp } from '../values/text.js';
import type { Part, RequestShape } from './shape.js';
import { placeSpanning } from './spanning.js';

/** A value that changes from call to call, and the placeholder that stands for it. */
export interface Variable {
  /** Such as `input.status`, or `vars.category | optional` with the filters that it has everywhere. */
  placeholder: string;
  /** The value that was sent in the capture. */
  sent: string;
  /** An id: a part of a longer value is then a coincidence. */
  isWholeOnly?: boolean;
  /** The name of the parameter that is known to carry it. */
  parameter?: string;
  keepsSlashes?: boolean;
  /** A list, which is sent as a parameter that repeats or as a list in JSON. */
  entries?: string[];
  /** What was sent is a link's whole address. */
  isAddress?: boolean;
}

export interface Placing {
  /** Null for a path segment that the placeholder before it takes in. */
  templates: Map<Part, Template | null>;
  placed: Set<Variable>;
}

const QUERY_STRING = /^[\w.%[\]-]+=[^&\s]*(&[\w.%[\]-]+=[^&\s]*)*$/;
const isVersionName = namedAs(VERSION_PARAMETERS);

function wholeWord(value: string): RegExp {
  const edge = (letter: string | undefined, look: string): string =>
    /[\p{L}\p{N}]/u.test(letter ?? '') ? `(?${look}[\\p{L}\\p{N}])` : '';
  return new RegExp(`${edge(value[0], '<!')}${escapeRegExp(value)}${edge(value.at(-1), '!')}`, 'gu');
}

/** The text as a template, with each variable that it holds as a whole word replaced. */
export function templateOfText(text: string, variables: Variable[]): { template: Template; placed: Variable[] } {
  const [variable, ...rest] = variables.toSorted((a, b) => b.sent.length - a.sent.length);
  if (!variable) return { template: escapeTemplate(text), placed: [] };
  const pieces = text.split(wholeWord(variable.sent));
  const inner = pieces.map((piece) => templateOfText(piece, rest));
  const template = inner.reduce((joined, { template: piece }, index) => {
    if (index === 0) return piece;
    const isQuoted = pieces[index - 1]!.endsWith('"') && pieces[index]!.startsWith('"');
    return `${joined}{{${variable.placeholder}${isQuoted ? ' | quoted' : ''}}}${piece}`;
  }, '');
  return { template, placed: [...(pieces.length > 1 ? [variable] : []), ...inner.flatMap(({ placed }) => placed)] };
}

function placeAcrossSegments(variable: Variable, parts: Part[], templates: Placing['templates']): boolean {
  const wanted = variable.sent.split('/');
  const segments = parts.filter(({ place }) => place === 'path');
  const start = segments.findIndex((_, at) => wanted.every((piece, offset) => segments[at + offset]?.value === piece));
  if (wanted.length < 2 || start < 0) return false;
  wanted.forEach((_, offset) =>
    templates.set(segments[start + offset]!, offset === 0 ? `{{${variable.placeholder} | path}}` : null),
  );
  return true;
}

function placeWhole(variable: Variable, parts: Part[], templates: Placing['templates']): boolean {
  const { sent, placeholder, parameter } = variable;
  const spellings: [string, string][] = [
    [sent, ''],
    [sent.toLowerCase(), ' | lower'],
    [sent.toUpperCase(), ' | upper'],
    [sent.replaceAll(' ', '_'), ' | underscores'],
  ];
  for (const [spelling, filter] of spellings) {
    const equal = parts.filter((part) => part.value === spelling && !templates.has(part));
    const choices = [
      equal.filter(({ name }) => name === parameter),
      equal.filter(({ name }) => affinity(placeholder.replace(/^\w+\.| .*/g, ''), name) > 0),
      equal.filter(({ name }) => ![isPagingName, mayBeOffsetName, isVersionName].some((isNamed) => isNamed(name))),
      equal,
    ];
    const chosen = choices.find((some) => some.length > 0);
    for (const part of chosen ?? []) {
      templates.set(
        part,
        `{{${placeholder}${filter}${part.place === 'path' && variable.keepsSlashes ? ' | path' : ''}}}`,
      );
    }
    if (chosen) return true;
  }
  return false;
}

/** A JSON member may be a query string of its own, in which a value must be encoded. */
function templateOfQuery(text: string, variables: Variable[]): ReturnType<typeof templateOfText> | undefined {
  // One plain pair could as well be a filter, such as `status=open`.
  if (!QUERY_STRING.test(text) || !/&|%[\da-f]{2}/i.test(text)) return undefined;
  const placed: Variable[] = [];
  const pairs = text.split('&').map((pair) => {
    const start = pair.indexOf('=') + 1;
    const value = percentDecoded(pair.slice(start).replaceAll('+', ' '));
    const variable = variables.find(({ sent }) => sent === value);
    if (!variable) return escapeTemplate(pair);
    placed.push(variable);
    return `${pair.slice(0, start)}{{${variable.placeholder} | encoded}}`;
  });
  return placed.length > 0 ? { template: pairs.join('&'), placed } : undefined;
}

/** Finds where a request carries each variable: as a whole value if it can, or else inside one. */
export function place(variables: Variable[], shape: RequestShape): Placing {
  const parts = shape.parts.filter((part) => part.place !== 'header' || part.name.startsWith('x-'));
  const templates: Placing['templates'] = new Map();
  const placed = new Set(variables.filter((each) => placeSpanning(each, shape, templates)));
  const single = variables.filter(({ entries, isAddress }) => !entries && !isAddress);
  for (const each of single)
    if (placeWhole(each, parts, templates) || placeAcrossSegments(each, parts, templates)) placed.add(each);
  const left = single.filter((variable) => !placed.has(variable) && !variable.isWholeOnly);
  for (const part of parts) {
    if (templates.has(part) || part.place === 'header') continue;
    const inText = templateOfText(part.value, left);
    const inQuery = part.place === 'json' ? templateOfQuery(part.value, left) : undefined;
    const inside = inQuery && inText.placed.every((each) => inQuery.placed.includes(each)) ? inQuery : inText;
    if (inside.placed.length === 0) continue;
    templates.set(part, inside.template);
    for (const variable of inside.placed) placed.add(variable);
  }
  return { templates, placed };
}
