import { decodeForm, isObject, type Json, parseJson, percentDecoded, splitQuery } from '#recipes';
import { boundaryOf } from '../net/bodies/uploads.js';

export type Pair = [name: string, value: string];

/** A request as plain JSON, whoever made it. Header names are in lower case. */
export interface Sent {
  method: string;
  url: string;
  headers: Record<string, string>;
  body?: string;
}

export type Body =
  { kind: 'json'; json: Json } | { kind: 'form' | 'multipart'; pairs: Pair[] } | { kind: 'none' | 'other' };

/** One value of a request, under a name such as `query q`, `field title` or `json $.tags[0]`. */
export type Parts = Map<string, string[]>;

function multipartPairs(body: string, boundary: string): Pair[] {
  return body.split(`--${boundary}`).flatMap((part): Pair[] => {
    const end = part.indexOf('\r\n\r\n');
    const head = part.slice(0, Math.max(0, end));
    const name = /; name="([^"]*)"/.exec(head)?.[1];
    // A file field in which no file was chosen says nothing.
    return name === undefined || head.includes('; filename=""') ? [] : [[name, part.slice(end + 4, -2)]];
  });
}

export function bodyOf({ headers, body }: Sent, charset?: string): Body {
  const type = headers['content-type'] ?? '';
  const boundary = boundaryOf(type);
  if (!body) return { kind: 'none' };
  if (boundary) return { kind: 'multipart', pairs: multipartPairs(body, boundary) };
  if (/^\s*[[{]/.test(body)) {
    try {
      return { kind: 'json', json: parseJson(body) };
    } catch {
      return { kind: 'other' };
    }
  }
  return /urlencoded/i.test(type) ? { kind: 'form', pairs: decodeForm(body, charset) } : { kind: 'other' };
}

function leaves(json: Json, path: string): Pair[] {
  if (Array.isArray(json) && json.length > 0) return json.flatMap((item, at) => leaves(item, `${path}[${at}]`));
  const members = isObject(json) ? Object.entries(json) : [];
  if (members.length > 0) return members.flatMap(([key, member]) => leaves(member, `${path}.${key}`));
  return [[path, typeof json === 'string' ? json : JSON.stringify(json)]];
}

/** What a request says, apart from its headers, its encoding and its kind of line break. */
export function partsOf(request: Sent, charset?: string): Parts {
  const url = new URL(request.url);
  const body = bodyOf(request, charset);
  const within = (place: string, pairs: Pair[]): Pair[] => pairs.map(([name, value]) => [`${place} ${name}`, value]);
  const pairs: Pair[] = [
    ['method', request.method],
    ['address', url.origin + percentDecoded(url.pathname)],
    ...within(
      'query',
      splitQuery(url.search.slice(1)).flatMap(({ text }) => decodeForm(text, charset)),
    ),
    ...('pairs' in body ? within('field', body.pairs) : []),
    ...(body.kind === 'json' ? within('json', leaves(body.json, '$')) : []),
    ...(body.kind === 'other' ? [['body', request.body ?? ''] as Pair] : []),
  ];
  const parts: Parts = new Map();
  for (const [name, written] of pairs) {
    const value = written.replaceAll('\r\n', '\n');
    if (!parts.get(name)?.push(value)) parts.set(name, [value]);
  }
  return parts;
}

/** Stands for a value that only the call will know. Its marks are Latin-1, so that a header can carry them. */
export function placeholder(what: string): string {
  return `«${what}»`;
}

export const MADE_BY_PAGE = placeholder('made by the page');

/** The names of the parts in which a request is not what was described. */
export function partsThatDiffer(described: Parts, actual: Parts): string[] {
  const fits = (wanted: string, value: string): boolean => {
    const [start = '', ...rest] = wanted.split(MADE_BY_PAGE);
    return rest.length === 0 ? value === wanted : value.startsWith(start) && value.endsWith(rest.at(-1)!);
  };
  // What is wholly the page's may be a list, an object or absent, as a record's labels and checkboxes are.
  const open = [...described].flatMap(([name, values]) => (String(values) === MADE_BY_PAGE ? name : []));
  const isOpen = (name: string): boolean =>
    open.some((each) => name === each || name.startsWith(`${each}[`) || name.startsWith(`${each}.`));
  return [...new Set([...described.keys(), ...actual.keys()])].filter((name) => {
    if (isOpen(name)) return false;
    const [wanted, values] = [described.get(name) ?? [], actual.get(name) ?? []];
    return wanted.length !== values.length || wanted.some((each, at) => !fits(each, values[at]!));
  });
}
