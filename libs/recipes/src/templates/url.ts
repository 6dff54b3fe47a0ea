import { ToolError } from '../errors.js';
import { memoize } from '../memoize.js';
import type { Parameters, Template } from '../types.js';
import { show } from '../values.js';
import { encodeForm, encodeFormText } from './form-encoding.js';
import { joinQuery, splitQuery } from '../query.js';
import { compileParameters } from './render.js';
import {
  fill,
  isDropped,
  isLeftOut,
  join,
  parseTemplate,
  type Part,
  type Placeholder,
  refuse,
  type Render,
  type Scope,
  solePlaceholder,
} from './template.js';

const NO_SEGMENT = /^(?:\.|%2e){0,2}$/i;

const originOf = memoize((site) => new URL(site).origin);

export function compileUrl(url: Template, query: Parameters = {}, charset?: string): Render<URL> {
  const parts = parseTemplate(url);
  const sole = solePlaceholder(parts);
  const isWholeAddress = sole && ['vars', 'row', 'loop'].includes(sole.root);
  const address = isWholeAddress ? compileWholeAddress(sole) : compileAddress(url, parts, charset);
  const parameters = compileParameters(query);
  return (scope) => {
    const result = address(scope);
    const added = encodeForm(parameters(scope), charset);
    if (added) result.search = result.search ? `${result.search}&${added}` : added;
    return result;
  };
}

/** The origin that a URL template spells out, if it does not use the site's. */
export function literalOriginOf(url: Template): string | undefined {
  const parts = parseTemplate(url);
  return typeof parts[0] === 'string' ? splitOrigin(url, parts).origin : undefined;
}

export function webAddress(text: string, base?: string): URL | undefined {
  const url = URL.canParse(text, base) ? new URL(text, base) : undefined;
  return url?.protocol === 'http:' || url?.protocol === 'https:' ? url : undefined;
}

function compileWholeAddress(placeholder: Placeholder): Render<URL> {
  return (scope) => {
    const text = fill(placeholder, scope).trim();
    return (text ? webAddress(text, scope.site) : undefined) ?? refuse(placeholder, 'is not an http or https address');
  };
}

function compileAddress(url: Template, parts: Part[], charset: string | undefined): Render<URL> {
  const { origin, rest } = splitOrigin(url, parts);
  const [beforeFragment, fragment] = cut(rest, '#');
  const [path, query] = cut(beforeFragment, '?');
  const segments = split(path, '/');
  const pairs =
    query && pairsOf(query).map((each) => ({ ...each, sole: solePlaceholder(cut(each.pair, '=')[1] ?? []) }));
  return (scope) => {
    const filled = segments.flatMap((segment) =>
      isDropped(solePlaceholder(segment), scope) ? [] : fillSegment(segment, scope),
    );
    let text = (origin ?? originOf(scope.site)) + filled.join('/');
    const kept = pairs?.filter(({ sole }) => !isLeftOut(sole, scope)) ?? [];
    if (kept.length > 0) {
      const encode = (value: string): string => encodeFormText(value, charset);
      text += `?${joinQuery(kept.map(({ separator, pair }) => ({ separator, text: join(pair, scope, encode) })))}`;
    }
    if (fragment) text += `#${join(fragment, scope, encodeComponent)}`;
    return new URL(text);
  };
}

/** The origin ends before the first value, so that no value can change it. */
function splitOrigin(url: Template, [first, ...others]: Part[]): { origin?: string; rest: Part[] } {
  let origin: string | undefined;
  let rest: Part[] | undefined;
  if (typeof first === 'object') {
    if (first.root === 'site') rest = others;
  } else if (first !== undefined) {
    const written = /^https?:\/\/[^/?#\\@]+/i.exec(first)?.[0];
    origin = written && webAddress(written)?.origin;
    if (written && origin) rest = [first.slice(written.length), ...others].filter((part) => part !== '');
    else if (/^\/(?!\/)/.test(first)) rest = [first, ...others];
  }
  const next = rest?.[0] ?? '/';
  if (rest && typeof next === 'string' && /^[/?#]/.test(next)) return { origin, rest };
  throw new ToolError(
    'invalid_recipe',
    `${show(url)} must start with "{{site}}/", "/" or "https://host/", or be one placeholder of vars, row or loop`,
  );
}

function fillSegment(parts: Part[], scope: Scope): string {
  const text = join(parts, scope, (value, placeholder) => {
    const encoded = encodeComponent(value, placeholder);
    if (placeholder.filters.includes('path')) for (const piece of encoded.split('/')) checkSegment(piece, placeholder);
    return encoded;
  });
  const placeholder = parts.find((part) => typeof part === 'object');
  if (placeholder) checkSegment(text, placeholder);
  return text;
}

function checkSegment(segment: string, placeholder: Placeholder): void {
  if (!NO_SEGMENT.test(segment)) return;
  const found = segment ? `"${segment}"` : 'empty';
  throw new ToolError('invalid_input', `${placeholder.label} would make a segment of the address's path ${found}`);
}

function encodeComponent(value: string, placeholder: Placeholder): string {
  const escaped = encodeURIComponent(value.replace(/\p{Cs}/gu, '\ufffd'));
  const encoded = placeholder.filters.includes('form') ? escaped.replaceAll('%20', '+') : escaped;
  return placeholder.filters.includes('path') ? encoded.replaceAll('%2F', '/').replaceAll('%40', '@') : encoded;
}

function pairsOf(query: Part[]): { separator: string; pair: Part[] }[] {
  const pairs = [{ separator: '', pair: [] as Part[] }];
  for (const part of query) {
    if (typeof part === 'object') pairs.at(-1)!.pair.push(part);
    else
      for (const { separator, text } of splitQuery(part)) {
        if (separator) pairs.push({ separator, pair: [] });
        if (text) pairs.at(-1)!.pair.push(text);
      }
  }
  return pairs;
}

/** The parts before and after the first literal `separator`. */
function cut(parts: Part[], separator: string): [Part[], Part[] | undefined] {
  const [before = [], ...after] = split(parts, separator);
  if (after.length === 0) return [before, undefined];
  return [before, after.flatMap((piece, index) => (index > 0 ? [separator, ...piece] : piece))];
}

function split(parts: Part[], separator: string): Part[][] {
  const pieces: Part[][] = [[]];
  for (const part of parts) {
    (typeof part === 'string' ? part.split(separator) : [part]).forEach((piece, index) => {
      if (index > 0) pieces.push([]);
      if (piece !== '') pieces.at(-1)?.push(piece);
    });
  }
  return pieces;
}
