import type { JsonObject } from '#recipes';
import { containing } from '../lexicon/match.js';
import { LONG_POLLS } from '../lexicon/requests.js';
import { segmentsOf } from '../net/safety.js';
import { asText, sameText } from '../values/text.js';
import { isWithin } from '../net/addresses.js';
import type { Exchange } from '../net/types.js';
import { endpointOf, holdsValue, namesOf, namesTelemetry, valuesIn, type OutgoingRequest } from './write-rules.js';

/** A request that starts later is the page's own affair. */
const PROMPT_MS = 5000;

type Sent = Pick<Exchange, 'method' | 'url' | 'requestBody'>;

interface Parts {
  segments: string[];
  keys: string[];
  /** The texts that may hold an input. */
  places: string[];
}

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
  private readonly open = new Map<Exchange, { isWanted: boolean }>();
  /** The endpoints that have answered this document. */
  private readonly answered = new Set<string>();
  private action = { at: 0, origins: [] as readonly string[], restingEndpoints: new Set<string>() };
  private values: string[] = [];

  /** Without `input`, that of the last action holds. */
  beginAction(origins: readonly string[], input?: JsonObject): void {
    const restingEndpoints = new Set(this.answered);
    // A long poll is always open.
    for (const { url } of this.open.keys()) restingEndpoints.delete(endpointOf(url));
    this.action = { at: Date.now(), origins, restingEndpoints };
    if (input) this.values = Object.values(input).map(asText);
  }

  beginDocument(): void {
    for (const each of [this.open, this.answered, this.action.restingEndpoints]) each.clear();
  }

  started(exchange: Exchange): void {
    this.open.set(exchange, { isWanted: this.isWanted(exchange) });
  }

  ended(exchange: Exchange): void {
    if (this.open.delete(exchange) && exchange.status > 0) this.answered.add(endpointOf(exchange.url));
  }

  isOpenSince(time: number): boolean {
    return [...this.open].some(([{ sentAt }, { isWanted }]) => isWanted && sentAt < time);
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
    return !this.open.get(exchange)?.isWanted && !this.mayBringRows(exchange);
  }

  /** It has a long poll's name, and holds no input in any form. */
  seemsPoll(exchange: Exchange): boolean {
    const parts = partsOf(exchange);
    return !parts.places.some((text) => this.holdsInput(text)) && this.isNamedAsPoll(parts);
  }

  /** It fills a frame, carries an input, or asks again where the page got its data before. */
  private isWanted(exchange: Exchange): boolean {
    if (exchange.sentAt - this.action.at > PROMPT_MS || !this.mayBringRows(exchange)) return false;
    const parts = partsOf(exchange);
    if (this.isNamedAsPoll(parts)) return false;
    return (
      exchange.kind === 'frame' ||
      this.action.restingEndpoints.has(endpointOf(exchange.url)) ||
      parts.places.some((text) => this.holdsInput(text))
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
