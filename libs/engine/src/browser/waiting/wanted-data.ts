import type { JsonObject } from '#recipes';
import { containing } from '../../lexicon/match.js';
import { LONG_POLLS } from '../../lexicon/requests.js';
import { segmentsOf } from '../../net/safety.js';
import { asText, sameText } from '../../values/text.js';
import { isWithin } from '../../net/addresses.js';
import type { Exchange } from '../../net/types.js';
import {
  endpointOf,
  holdsValue,
  namesOf,
  namesTelemetry,
  valuesIn,
  type OutgoingRequest,
} from '../requests/write-rules.js';

/** A request that starts later is the page's own affair. */
const PROMPT_MS = 5000;

type Sent = Pick<Exchange, 'method' | 'url' | 'requestBody'>;

interface Parts {
  segments: string[];
  keys: string[];
  /** The texts that may hold an input. */
  places: string[];
}

interface Action {
  at: number;
  origins: readonly string[];
  restingEndpoints: Set<string>;
  /** Where a poll about the input was open as it began. */
  pollingEndpoints: Set<string>;
  /** One of its requests has carried the input, and has been answered. */
  isAnswered: boolean;
}

/** A request with a poll's name that carries the input is wanted for as long as nothing else has answered that. */
type Need = 'always' | 'never' | 'unlessAnswered';

function outgoing({ method, url, requestBody: body }: Sent): OutgoingRequest {
  return { method, url, body, resourceType: 'XHR' };
}

function partsOf(request: Sent): Parts {
  const [segments, pairs] = [segmentsOf(new URL(request.url).pathname), valuesIn(outgoing(request))];
  // A search service may take a whole query string as one value.
  const valuesOf = (text: string): string[] => (/^\w+=/.test(text) ? [...new URLSearchParams(text).values()] : []);
  const places = [...segments, ...pairs.flatMap(([, value]) => [value, ...valuesOf(value)])];
  return { segments, keys: pairs.map(([name]) => name), places };
}

/**
 * Tells the requests that bring what an action asked for from long polls, which also stay open. Without their answer
 * the page still shows the rows from before.
 */
export class WantedData {
  private readonly open = new Map<Exchange, { need: Need; action: Action }>();
  /** The endpoints that have answered this document. */
  private readonly answered = new Set<string>();
  private action: Action = {
    at: 0,
    origins: [],
    restingEndpoints: new Set(),
    pollingEndpoints: new Set(),
    isAnswered: false,
  };
  private values: string[] = [];

  /** Without `input`, that of the last action holds. */
  beginAction(origins: readonly string[], input?: JsonObject): void {
    const restingEndpoints = new Set(this.answered);
    // A long poll is always open.
    for (const { url } of this.open.keys()) restingEndpoints.delete(endpointOf(url));
    const polls = [...this.open].filter(([exchange]) => !this.isWanted(exchange) && this.carriesInput(exchange));
    const pollingEndpoints = new Set(polls.map(([{ url }]) => endpointOf(url)));
    this.action = { at: Date.now(), origins, restingEndpoints, pollingEndpoints, isAnswered: false };
    if (input) this.values = Object.values(input).map(asText);
  }

  beginDocument(document: Exchange): void {
    const { action } = this;
    for (const each of [this.open, this.answered, action.restingEndpoints, action.pollingEndpoints]) each.clear();
    // A shell that a script fills is the same for every input.
    action.isAnswered =
      this.carriesInput(document) &&
      this.values.some((value) => value !== '' && document.body.toLowerCase().includes(value.toLowerCase()));
  }

  started(exchange: Exchange): void {
    this.open.set(exchange, { need: this.needFor(exchange), action: this.action });
  }

  ended(exchange: Exchange): void {
    const { action } = this.open.get(exchange) ?? {};
    this.open.delete(exchange);
    if (!action || exchange.status === 0) return;
    this.answered.add(endpointOf(exchange.url));
    if (exchange.status === 200 && this.mayBringRows(exchange) && this.carriesInput(exchange)) action.isAnswered = true;
  }

  /** Wants the open requests to a path that is known to bring the rows, unless it has answered. True if there are any. */
  insistOn(isPath: (path: string) => boolean): boolean {
    const due = [...this.open].filter(
      ([{ url }]) => isPath(new URL(url).pathname) && !this.answered.has(endpointOf(url)),
    );
    for (const [, request] of due) request.need = 'always';
    return due.length > 0;
  }

  isOpenSince(time: number): boolean {
    return [...this.open.keys()].some((exchange) => exchange.sentAt < time && this.isWanted(exchange));
  }

  /** Whether the page's rows may depend on it. Of what goes to other origins, that is what sends an input as it is. */
  mayBringRows(request: Sent): boolean {
    return this.isOwn(request) || this.sendsInput(request);
  }

  sendsInput(request: Sent): boolean {
    const isInput = (text: string): boolean => text !== '' && this.values.some((value) => sameText(text, value));
    return partsOf(request).places.some(isInput) && !namesOf(outgoing(request)).some(namesTelemetry);
  }

  /** It has started, goes to another origin, and nothing says that the rows depend on it. */
  isAside(exchange: Exchange): boolean {
    return !this.isWanted(exchange) && !this.mayBringRows(exchange);
  }

  /** It has a long poll's name, and holds no input in any form. */
  seemsPoll(exchange: Exchange): boolean {
    const parts = partsOf(exchange);
    return !parts.places.some((text) => this.holdsInput(text)) && this.isNamedAsPoll(parts);
  }

  private isWanted(exchange: Exchange): boolean {
    const { need, action } = this.open.get(exchange) ?? {};
    return need === 'always' || (need === 'unlessAnswered' && !action!.isAnswered);
  }

  /** It fills a frame, carries an input, or asks again where the page got its data before. */
  private needFor(exchange: Exchange): Need {
    const { at, restingEndpoints, pollingEndpoints } = this.action;
    if (exchange.sentAt - at > PROMPT_MS || !this.mayBringRows(exchange)) return 'never';
    const [parts, endpoint] = [partsOf(exchange), endpointOf(exchange.url)];
    const holdsInput = parts.places.some((text) => this.holdsInput(text));
    // Whatever its name, an endpoint that had come to rest is no poll.
    if (holdsInput && restingEndpoints.has(endpoint)) return 'always';
    if (this.isNamedAsPoll(parts)) return holdsInput && !pollingEndpoints.has(endpoint) ? 'unlessAnswered' : 'never';
    return exchange.kind === 'frame' || restingEndpoints.has(endpoint) || holdsInput ? 'always' : 'never';
  }

  /** Telemetry repeats an input, but does not answer it. */
  private carriesInput(request: Sent): boolean {
    return (
      partsOf(request).places.some((text) => this.holdsInput(text)) && !namesOf(outgoing(request)).some(namesTelemetry)
    );
  }

  private isOwn({ url }: Sent): boolean {
    return isWithin(new URL(url), this.action.origins);
  }

  private isNamedAsPoll({ segments, keys }: Parts): boolean {
    const names = [...segments.filter((segment) => !this.holdsInput(segment)), ...keys];
    return names.some((name) => containing(LONG_POLLS).test(name));
  }

  private holdsInput(text: string): boolean {
    return this.values.some((value) => value !== '' && holdsValue(text, value));
  }
}
