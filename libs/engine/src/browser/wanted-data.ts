import type { JsonObject } from '#recipes';
import { containing } from '../lexicon/match.js';
import { LONG_POLLS } from '../lexicon/requests.js';
import { segmentsOf } from '../net/safety.js';
import { asText, sameText } from '../values/text.js';
import { isWithin } from '../net/addresses.js';
import type { Exchange } from '../net/types.js';
import { endpointOf, holdsValue, namesOf, namesTelemetry, valuesIn } from './write-rules.js';

/** A request that starts later is the page's own affair. */
const PROMPT_MS = 5000;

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
  mayBringRows({ method, url, requestBody: body }: Pick<Exchange, 'method' | 'url' | 'requestBody'>): boolean {
    const address = new URL(url);
    if (isWithin(address, this.action.origins)) return true;
    const request = { method, url, body, resourceType: 'XHR' };
    const sent = [...segmentsOf(address.pathname), ...valuesIn(request).map(([, value]) => value)];
    const isInput = (text: string): boolean => text !== '' && this.values.some((value) => sameText(text, value));
    return sent.some(isInput) && !namesOf(request).some(namesTelemetry);
  }

  /** It goes to another origin, has a long poll's name, and holds no input in any form. */
  seemsForeignPoll({ method, url, requestBody: body }: Exchange): boolean {
    const address = new URL(url);
    if (isWithin(address, this.action.origins)) return false;
    const pairs = valuesIn({ method, url, body, resourceType: 'XHR' });
    const segments = segmentsOf(address.pathname);
    if ([...segments, ...pairs.map(([, value]) => value)].some((text) => this.holdsInput(text))) return false;
    return [...segments, ...pairs.map(([name]) => name)].some((name) => containing(LONG_POLLS).test(name));
  }

  private holdsInput(text: string): boolean {
    return this.values.some((value) => value !== '' && holdsValue(text, value));
  }

  /** It carries an input, or asks again where the page got its data before. */
  private isWanted({ method, url, requestBody: body, sentAt }: Exchange): boolean {
    const address = new URL(url);
    if (sentAt - this.action.at > PROMPT_MS || !isWithin(address, this.action.origins)) return false;
    const pairs = valuesIn({ method, url, body, resourceType: 'XHR' });
    const segments = segmentsOf(address.pathname);
    const isInput = (text: string): boolean => this.holdsInput(text);
    const names = [...segments.filter((segment) => !isInput(segment)), ...pairs.map(([name]) => name)];
    if (names.some((name) => containing(LONG_POLLS).test(name))) return false;
    const places = [...segments, ...pairs.map(([, value]) => value)];
    return this.action.restingEndpoints.has(endpointOf(url)) || places.some(isInput);
  }
}
