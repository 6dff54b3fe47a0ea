import type { StoppedRequest } from '../browser/requests/write-guard.js';
import { holdsValue, namesOf, ruleOn, SIDE_REQUEST, valuesIn } from '../browser/requests/write-rules.js';
import { namesWrite, segmentsOf, spelled } from '../net/safety.js';
import { unique } from '../values/text.js';
import { essence } from '../write/confirm/tone.js';
import { asSent } from '../write/from-page.js';
import { partsOf } from '../write/parts.js';
import { type Act, signatureOf } from '../write/player.js';

/** How many of the values a request has, also where the page has wrapped one in markup. */
export function carried(request: StoppedRequest, values: readonly string[]): number {
  const texts = [...[...partsOf(asSent(request)).values()].flat(), ...segmentsOf(new URL(request.url).pathname)];
  const isIn = (text: string, value: string): boolean =>
    holdsValue(text, value) || (essence(value).length >= 4 && essence(text).includes(essence(value)));
  return values.filter((value) => texts.some((text) => isIn(text, value))).length;
}

export function isSideRequest(request: StoppedRequest): boolean {
  return request.resourceType !== 'Document' && namesOf(request).some((name) => SIDE_REQUEST.test(spelled(name)));
}

function isTelemetry(request: StoppedRequest): boolean {
  return request.reason === 'telemetry' || ruleOn(request, {}, new Set()) === 'telemetry';
}

/** By its method or its name. */
export function looksLikeWrite(request: StoppedRequest): boolean {
  return request.method !== 'GET' || request.reason === 'command' || namesOf(request).some(namesWrite);
}

/** A link that leaves the tab where it was works as a button, and what it asks for may be the change. */
export function opensPage({ action, sight, stopped, exchanges, url }: Act, urlBefore: string | undefined): boolean {
  if (action.op === 'goto') return true;
  if (!sight?.isLink || stopped.some(({ resourceType }) => resourceType === 'Document')) return false;
  return url !== urlBefore || exchanges.some(({ kind }) => kind !== 'data');
}

/** A request by which a page loads what it shows. */
export function looksLikeLoading(request: StoppedRequest, data: string[]): boolean {
  const isOwn = valuesIn(request).some(([, text]) => data.some((value) => value.length >= 4 && text === value));
  return !isSideRequest(request) && !isOwn && ruleOn(request, { isLoading: true, data }, new Set()) === 'read';
}

/** The requests of an action that may be the change, the likeliest first. What the page sent before it is not. */
export function contenders(act: Act, earlier: Act[], values: string[], site: string): StoppedRequest[][] {
  const usual = earlier.flatMap(({ stopped }) => stopped).map((request) => signatureOf(request, values));
  const fetched = earlier.flatMap(({ exchanges }) => exchanges.filter(({ kind }) => kind === 'data'));
  const isRoutine = (request: StoppedRequest): boolean =>
    request.resourceType !== 'Document' &&
    (usual.includes(signatureOf(request, values)) ||
      fetched.some(({ method, url }) => method === 'GET' && request.method === 'GET' && url === request.url));
  const scoreOf = (request: StoppedRequest): number =>
    (new URL(request.url).origin === site ? 1 : 0) +
    (looksLikeWrite(request) ? 2 : 0) +
    (isRoutine(request) ? 0 : 4) +
    (isSideRequest(request) ? 0 : 8) +
    16 * Math.sign(carried(request, values)) +
    carried(request, values) / 100;
  const own = act.stopped.filter(
    (request) =>
      !isTelemetry(request) &&
      !/^(Image|Media|Manifest|Prefetch)$/.test(request.resourceType) &&
      (!isRoutine(request) || (carried(request, values) > 0 && !isSideRequest(request))),
  );
  const distinct = unique(own.toReversed(), (request) => signatureOf(request, values));
  const scores = unique(distinct.map(scoreOf)).sort((a, b) => b - a);
  return scores.map((score) => distinct.filter((request) => scoreOf(request) === score));
}

/** The request that is for another input what `model` is for the example. */
export function counterpartOf(model: StoppedRequest, stopped: StoppedRequest[]): StoppedRequest | undefined {
  const parts = partsOf(asSent(model));
  const depthOf = ({ url }: StoppedRequest): number => segmentsOf(new URL(url).pathname).length;
  const likeness = (request: StoppedRequest): number =>
    [...partsOf(asSent(request))].reduce((sum, [name, values]) => {
      const own = parts.get(name);
      return sum + (own ? 1 + Number(String(own) === String(values)) : -1);
    }, 0);
  return stopped
    .filter((each) => each.method === model.method && each.resourceType === model.resourceType)
    .filter((each) => depthOf(each) === depthOf(model) && isSideRequest(each) === isSideRequest(model))
    .sort((a, b) => likeness(b) - likeness(a))[0];
}
