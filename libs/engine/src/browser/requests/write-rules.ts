import { queryOf } from '#recipes';
import { anyOf, containing, exactly, withWord } from '../../lexicon/match.js';
import { PAGE_REQUEST_PARAMETERS } from '../../lexicon/paging.js';
import { namedAs } from '../../lexicon/parameters.js';
import {
  CHANGING_WORDS,
  CREATING_PREFIXES,
  READ_NAMES,
  SEARCH_KEYS,
  SIDE_REQUESTS,
  TELEMETRY_NAMES,
  TOKEN_SOURCES,
} from '../../lexicon/requests.js';
import {
  isCommandAddress,
  mayChangeSomething,
  NAMES_ACTION,
  namesWrite,
  segmentsOf,
  spelled,
} from '../../net/safety.js';

export interface OutgoingRequest {
  method: string;
  url: string;
  /** Chromium's name for what it is for: Document, XHR, Fetch, Ping, Image and so on. */
  resourceType: string;
  body?: string;
}

/** What is known of the action that the browser is taking. */
export interface Permit {
  /** The user's own values, which may contain any word. */
  data?: string[];
  /** An address that the user gave. */
  address?: string;
  /** A search or filter form is being sent with these values. */
  search?: string[];
  /** A list is being paged: a request that passed as a search may be sent again. */
  isPaging?: boolean;
  /** Nothing was clicked, and the page is of no use without the requests that it makes by itself. */
  isLoading?: boolean;
  /** The operator said that it only reads, or it is a step of a read that was captured. */
  isVouched?(request: OutgoingRequest): boolean;
  /** Nothing is known of the control that is used, so a request needs evidence of its own that it reads the list. */
  readsList?(request: OutgoingRequest): boolean;
  /** The action belongs to a write, so a request's name is no evidence that it only reads. */
  writing?: Writing;
}

export interface Writing {
  /** The values that have been entered into the page. */
  typed: string[];
  /** The action that makes the change: whatever it asks for may be the change. */
  isSending: boolean;
  /** Whether there is evidence that this very request only reads. */
  isKnownRead(request: OutgoingRequest): boolean;
}

/** `unclear`: nothing says whether it reads or writes. */
export type StopReason = 'command' | 'write' | 'telemetry' | 'unclear';
export type Ruling = 'read' | 'search' | StopReason;

const SAFE_METHODS = new Set(['GET', 'HEAD', 'OPTIONS']);
const STATIC_TYPES = new Set(['Script', 'Stylesheet', 'Font']);
const STATIC_FILE = /\.(m?js|css|map|svg|png|gif|jpe?g|webp|ico|woff2?|wasm)$/i;
const TELEMETRY = new RegExp(`(^| )(${anyOf(TELEMETRY_NAMES)})$`);
const asksForPart = namedAs(PAGE_REQUEST_PARAMETERS);
const CHANGES_DATA = /^\s*(insert\s+into|update\s+\S+\s+set|delete\s+from|(drop|alter|create|truncate)\s+table)\b/i;

/** What a page sends on the side while a form is filled in. */
export const SIDE_REQUEST = withWord(SIDE_REQUESTS);

type Pair = [name: string, value: string];

function pairsOf(body: string): Pair[] {
  const pairs: Pair[] = [];
  try {
    JSON.parse(body, (name, value: unknown) => {
      if (typeof value !== 'object') pairs.push([name, typeof value === 'string' ? value : JSON.stringify(value)]);
      return value;
    });
    return pairs;
  } catch {
    const parts = [...body.matchAll(/; name="([^"]*)"\r\n\r\n([^\r]*)/g)];
    return parts.length > 0 ? parts.map(([, name, value]) => [name!, value!]) : [...new URLSearchParams(body)];
  }
}

function graphqlRuling(pairs: Pair[]): Ruling | undefined {
  const documents = pairs.flatMap(([name, value]) => (name === 'query' ? value.replace(/#.*/g, '') : []));
  if (documents.some((text) => /(^|\})\s*(mutation|subscription)\b[^{]*\{/.test(text))) return 'write';
  return documents.some((text) => /^\s*(\{|(query|fragment)\b[^{]*\{)/.test(text)) ? 'read' : undefined;
}

/** Chromium gives a page's bytes in its own character set, so only what is ASCII can be compared. */
function carries(pairs: Pair[], values: string[]): boolean {
  const sent = pairs.map(([, value]) => value.toLowerCase());
  return values.some((value) => {
    const pieces = value.toLowerCase().match(/[a-z\d]+/g) ?? [];
    return sent.some((each) => pieces.every((piece) => each.includes(piece)));
  });
}

export function endpointOf(address: string): string {
  const { origin, pathname } = new URL(address);
  return origin + pathname;
}

export function valuesIn({ url, body = '' }: OutgoingRequest): Pair[] {
  return [...queryOf(new URL(url)), ...pairsOf(body)];
}

/** The last segment of the path, and the parameters that say what to do. */
export function namesOf(request: OutgoingRequest): string[] {
  const actions = valuesIn(request).flatMap(([name, value]) =>
    NAMES_ACTION.test(name) || name === 'call' ? value : [],
  );
  return [...segmentsOf(new URL(request.url).pathname).slice(-1), ...actions];
}

export function namesTelemetry(name: string): boolean {
  return TELEMETRY.test(spelled(name));
}

/** A short value could be part of anything, so it must be the whole. */
export function holdsValue(text: string, value: string): boolean {
  const [whole, part] = [text, value].map((each) => each.replace(/\s+/g, ' ').toLowerCase()) as [string, string];
  return whole === part || (part.length >= 4 && whole.includes(part));
}

function ruleOnWriting(request: OutgoingRequest, data: string[], writing: Writing): Ruling {
  const { method, resourceType, body = '' } = request;
  const url = new URL(request.url);
  const pairs = valuesIn(request);
  const places: Pair[] = [...pairs, ...segmentsOf(url.pathname).map((segment): Pair => ['', segment])];
  // A page may send a text while it is being typed, or cut it short.
  const isPartOf = ([name, text]: Pair, value: string): boolean =>
    name !== '' && text.length >= 3 && value.startsWith(text);
  const carrying = places.filter((pair) =>
    writing.typed.some((value) => holdsValue(pair[1], value) || isPartOf(pair, value)),
  );
  const isBusy = writing.isSending || writing.typed.length > 0;
  if (resourceType === 'Image' && isBusy && url.search) return 'telemetry';
  const isSafe = SAFE_METHODS.has(method);
  // With JSONP, the change itself is asked for as a script.
  const mayBeCall = writing.isSending && resourceType === 'Script' && !STATIC_FILE.test(url.pathname);
  const isFile =
    (STATIC_TYPES.has(resourceType) && !mayBeCall) ||
    (STATIC_FILE.test(url.pathname) && !(writing.isSending && url.search));
  if (method === 'OPTIONS' || (isSafe && isFile && carrying.length === 0) || writing.isKnownRead(request))
    return 'read';
  if (!isSafe) {
    const isOwnText = carrying.some(([name, text]) => name === 'query' && writing.typed.includes(text));
    return method === 'POST' && /^\s*[[{]/.test(body) && !isOwnText && graphqlRuling(pairs) === 'read'
      ? 'read'
      : 'write';
  }
  if (isCommandAddress(url, data) || graphqlRuling(pairs) === 'write') return 'command';
  const names = namesOf(request).map(spelled);
  const isPage = resourceType === 'Document';
  if (writing.isSending) {
    return !isPage && carrying.length === 0 && names.some((name) => withWord(TOKEN_SOURCES).test(name))
      ? 'read'
      : 'unclear';
  }
  if (isPage ? mayChangeSomething(url, '', data) : names.some((name) => SIDE_REQUEST.test(name))) return 'command';
  const isLookup = carrying.every(([name]) => exactly(SEARCH_KEYS).test(spelled(name))) && !names.some(namesWrite);
  return carrying.length === 0 || isLookup ? 'read' : 'unclear';
}

/** Whether a request may be sent. `searches` are the endpoints of those that passed as a search. */
export function ruleOn(request: OutgoingRequest, permit: Permit, searches: ReadonlySet<string>): Ruling {
  const { method, resourceType, body = '' } = request;
  const url = new URL(request.url);
  const isSafe = SAFE_METHODS.has(method);
  if (resourceType === 'Ping' || resourceType === 'CSPViolationReport') return 'telemetry';
  if (permit.writing) return ruleOnWriting(request, permit.data ?? [], permit.writing);
  if (isSafe && request.url === permit.address?.split('#')[0]) return 'read';
  if (isSafe && (STATIC_TYPES.has(resourceType) || STATIC_FILE.test(url.pathname))) return 'read';
  if (permit.isVouched?.(request)) return 'read';
  if (isCommandAddress(url, permit.data)) return 'command';

  const pairs = [...queryOf(url), ...pairsOf(body)];
  const graphql = graphqlRuling(pairs);
  if (graphql === 'write' || pairs.some(([, value]) => CHANGES_DATA.test(value))) return 'write';
  if (isSafe) return resourceType === 'Image' || (permit.readsList?.(request) ?? true) ? 'read' : 'unclear';
  if (method !== 'POST') return 'write';
  if (graphql) return graphql;

  const actions = pairs.flatMap(([name, value]) => (NAMES_ACTION.test(name) ? value : []));
  const names = [...segmentsOf(url.pathname).slice(-1), ...actions];
  const saysRead = (name: string): boolean =>
    withWord(READ_NAMES).test(spelled(name)) && !new RegExp(`^(${anyOf(CREATING_PREFIXES)})`, 'i').test(name);
  const isOverridden = actions.some((action) => /^(put|patch|delete)$/i.test(action));
  if (isOverridden || names.some((name) => isWriteName(name, saysRead(name)))) return 'write';
  if (names.some((name) => namesTelemetry(name) && !saysRead(name))) return 'telemetry';
  if (permit.search && carries(pairs, permit.search)) return 'search';
  if (permit.isPaging && searches.has(endpointOf(request.url))) return 'search';
  if (permit.readsList) return permit.readsList(request) ? 'read' : 'unclear';
  if (resourceType === 'Document') return 'unclear';
  const asksForPage = pairs.some(([name]) => asksForPart(name));
  return names.some(saysRead) || asksForPage || permit.isLoading ? 'read' : 'unclear';
}

/** `getOrder` and `book-search` read, though each has a word that could be a verb. */
function isWriteName(name: string, saysRead: boolean): boolean {
  return saysRead ? containing(CHANGING_WORDS).test(name) : namesWrite(name);
}
