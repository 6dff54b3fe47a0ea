import {
  isObject,
  decodeForm,
  escapeTemplate,
  parseJson,
  type HttpStep,
  type Json,
  type Parameters,
  type Template,
  percentDecoded,
  splitQuery,
  type WrittenPair,
} from '#recipes';
import { boundaryOf } from '../net/bodies/uploads.js';
import type { Exchange } from '../net/types.js';
import { leavesOf, memberAt, pathOf, type Keys } from '../page/json-leaves.js';
import { asText } from '../values/text.js';
import { asWritten, writtenQuery } from './as-written.js';

/** One value of a request. */
export interface Part {
  place: 'path' | 'query' | 'form' | 'json' | 'header' | 'fragment';
  /** A parameter's name, a segment's index or a JSON member's path. */
  name: string;
  value: string;
  keys?: Keys;
  /** How the address spells a segment or the fragment. */
  written?: string;
  /** How it spells a parameter. */
  pair?: WrittenPair;
  /** A `;` stands between this parameter and the next. */
  endsAtSemicolon?: boolean;
}

/** A request taken apart. */
export interface RequestShape {
  method: string;
  origin: string;
  charset?: string;
  parts: Part[];
  json?: Json;
  isMultipart?: boolean;
}

/** A template for a part, null to leave the part out, or undefined to keep it as it was sent. */
export type Rewrite = (part: Part) => Template | null | undefined;

/** The HTTP client sets these itself, or they only describe the browser. */
const AUTOMATIC_HEADER =
  /^(:|sec-|host$|connection$|proxy-|content-length$|cookie$|user-agent$|accept-(encoding|language)$|upgrade-|cache-control$|pragma$|priority$|dnt$|te$|if-|traceparent$|tracestate$|baggage$|sentry-)/;

/** Before the template of a path's first segment: it gives the whole address. */
export const WHOLE_ADDRESS = '//';

/** A part's value, with its type where it is one of JSON. */
export function valueIn({ json }: RequestShape, { keys, value }: Part): Json {
  return keys ? memberAt(json, keys)! : value;
}

const UNTYPED = /^\{\{([\w.-]+(?: \| (?:optional|date:|or:)[^|{}]*)*)\}\}$/;

export function partId({ place, name }: Part): string {
  return `${place} ${name}`;
}

export function isSameEndpoint(a: Exchange, b: Exchange): boolean {
  const endpoint = ({ method, url }: Exchange): string =>
    `${method} ${url.split(/[?#]/)[0]!.replace(/\/\d+(?=\/|$)/g, '/0')}`;
  return endpoint(a) === endpoint(b);
}

function partOf(place: Part['place'], name: string, written: string): Part {
  return { place, name, value: percentDecoded(written), written };
}

function partsOfQuery(query: string, charset?: string): Part[] {
  return splitQuery(query).flatMap((pair, at, pairs) => {
    const endsAtSemicolon = pairs[at + 1]?.separator === ';';
    return decodeForm(pair.text, charset).map(([name, value]): Part => ({
      place: 'query',
      name,
      value,
      pair,
      endsAtSemicolon,
    }));
  });
}

export function shapeOfAddress(address: string, pageCharset = 'utf-8'): RequestShape {
  const url = new URL(address);
  const charset = /^utf-?(8|16)/i.test(pageCharset) ? undefined : pageCharset.toLowerCase();
  const segments = url.pathname.slice(1).split('/');
  const parts: Part[] = [
    ...segments.map((segment, index) => partOf('path', String(index), segment)),
    ...partsOfQuery(url.search.slice(1), charset),
  ];
  // A plain anchor only scrolls; a single-page app keeps its route in the others.
  if (/^#[/!]|=/.test(url.hash)) parts.push(partOf('fragment', '', url.hash.slice(1)));
  return { method: 'GET', origin: url.origin, charset, parts };
}

function multipartFields(body: string, boundary: string): [string, string][] {
  return body.split(`--${boundary}`).flatMap((section): [string, string][] => {
    const name = /^\r\nContent-Disposition: form-data; name="([^"]*)"\r\n\r\n/i.exec(section);
    return name ? [[name[1]!, section.slice(name[0].length, -2)]] : [];
  });
}

function isJsonDocument(body: string): boolean {
  try {
    return typeof JSON.parse(body) === 'object';
  } catch {
    return false;
  }
}

/** Undefined when the body is of a kind that a recipe cannot send. */
export function shapeOf(exchange: Exchange, pageCharset?: string): RequestShape | undefined {
  // Scripts encode in UTF-8 whatever the page's own encoding is.
  const address = shapeOfAddress(exchange.url.split('#')[0]!, exchange.kind === 'data' ? undefined : pageCharset);
  const headers = Object.entries(exchange.requestHeaders).filter(([name]) => !AUTOMATIC_HEADER.test(name));
  const parts = [...address.parts, ...headers.map(([name, value]): Part => ({ place: 'header', name, value }))];
  const shape = { ...address, method: exchange.method, parts };
  const body = exchange.requestBody;
  if (!body) return shape;

  const type = exchange.requestHeaders['content-type'] ?? '';
  const boundary = boundaryOf(type);
  // Scripts send JSON under a form's type, which needs no preflight.
  if (boundary || (type.includes('x-www-form-urlencoded') && !isJsonDocument(body))) {
    const fields = boundary ? multipartFields(body, boundary) : decodeForm(body, shape.charset);
    for (const [name, value] of fields) parts.push({ place: 'form', name, value });
    return { ...shape, isMultipart: boundary !== undefined };
  }
  try {
    const json = parseJson(body);
    const members = leavesOf(json).filter(({ value }) => value !== null);
    for (const { keys, value } of members)
      parts.push({ place: 'json', name: pathOf(keys), value: asText(value), keys });
    return { ...shape, json };
  } catch {
    return undefined;
  }
}

function parametersOf(parts: Part[], rewrite: Rewrite): Parameters | undefined {
  const values = new Map<string, Template[]>();
  for (const part of parts) {
    const template = rewrite(part);
    if (template === null) continue;
    const value = template ?? escapeTemplate(part.value);
    if (!values.get(part.name)?.push(value)) values.set(part.name, [value]);
  }
  return values.size === 0
    ? undefined
    : Object.fromEntries([...values].map(([name, all]) => [name, all.length > 1 ? all : all[0]!]));
}

function jsonTemplateOf(json: Json, parts: Part[], rewrite: Rewrite): Json {
  const copy = (value: Json): Json => {
    if (Array.isArray(value)) return value.map(copy);
    if (isObject(value)) return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, copy(member)]));
    return typeof value === 'string' ? escapeTemplate(value) : value;
  };
  const root = copy(json);
  const spreads: Json[][] = [];
  for (const part of parts) {
    const template = rewrite(part);
    if (template === undefined || !part.keys?.length) continue;
    let holder = root as Record<string, Json>;
    for (const key of part.keys.slice(0, -1)) holder = (holder[key] ??= {}) as Record<string, Json>;
    const key = part.keys.at(-1)!;
    const wasText = typeof holder[key] === 'string' && /^-?[\d.]+$/.test(part.value);
    if (Array.isArray(holder) && template?.includes(' | spread')) spreads.push(holder);
    if (template === null) delete holder[key];
    else holder[key] = wasText ? template.replace(UNTYPED, '{{$1 | text}}') : template;
  }
  // The entries that a list stands for have left holes.
  for (const list of spreads) list.splice(0, list.length, ...Object.values(list));
  return root;
}

/** The address alone, as a `goto` or an `http` step has it. */
export function addressTemplate(
  shape: RequestShape,
  site: string,
  rewrite: Rewrite,
): Pick<HttpStep, 'url' | 'query' | 'charset'> {
  const at = (place: Part['place']): Part[] => shape.parts.filter((part) => part.place === place);
  const literal = (text: string): string =>
    encodeURIComponent(text).replace(/%(40|3A|2C|3B|3D|2B|24)/g, decodeURIComponent);
  const spelled = ({ written = '' }: Part, template: Template, encode?: typeof literal): Template =>
    template.startsWith(`${WHOLE_ADDRESS}{{`) ? template : asWritten(template, written, percentDecoded, encode);
  const segments = at('path').flatMap((part) => {
    const template = rewrite(part);
    if (template === null) return [];
    return template === undefined ? spelled(part, escapeTemplate(part.value), literal) : spelled(part, template);
  });
  const fragment = at('fragment').map((part) => `#${spelled(part, rewrite(part) ?? escapeTemplate(part.value))}`);
  const templates = new Map(at('query').map((part) => [part, rewrite(part)]));
  const written = writtenQuery(
    [...templates].map(([part, template]) => ({ ...part, template })),
    shape.charset,
  );
  const query = parametersOf(at('query').slice(written.count), (part) => templates.get(part));
  const url = segments[0]?.startsWith(WHOLE_ADDRESS)
    ? segments[0].slice(WHOLE_ADDRESS.length)
    : `${shape.origin === site ? '{{site}}' : shape.origin}/${segments.join('/')}${written.text}${fragment.join('')}`;
  const isEncoded = shape.charset && (query || written.text || at('form').length > 0);
  return { url, ...(query && { query }), ...(isEncoded && { charset: shape.charset }) };
}

export function httpStepOf(shape: RequestShape, site: string, rewrite: Rewrite): HttpStep {
  const at = (place: Part['place']): Part[] => shape.parts.filter((part) => part.place === place);
  const form = parametersOf(at('form'), rewrite);
  const sent = at('header').filter(({ name }) => !(form && name === 'content-type'));
  const headers = parametersOf(sent, rewrite) as Record<string, Template> | undefined;
  return {
    op: 'http',
    method: shape.method as HttpStep['method'],
    ...addressTemplate(shape, site, rewrite),
    ...(headers && { headers }),
    ...(form && (shape.isMultipart ? { multipart: form } : { form })),
    ...(shape.json !== undefined && { json: jsonTemplateOf(shape.json, at('json'), rewrite) }),
  };
}
