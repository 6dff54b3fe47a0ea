import {
  endpointOf,
  holdsValue,
  valuesIn,
  type OutgoingRequest,
  type Permit,
} from '../browser/requests/write-rules.js';
import type { Exchange } from '../net/types.js';
import { isCount, isToken } from '../runtime/onward/positions.js';

/**
 * For a click on a button of which nothing is known. A request passes if it asks an address that the list came from,
 * or has the input or a position. A POST needs both the address and a position.
 */
export function tryingPermit(passed: Exchange[], data: string[]): Permit {
  const known = new Set(
    passed.filter(({ status }) => status > 0).map(({ method, url }) => `${method} ${endpointOf(url)}`),
  );
  const readsList = (request: OutgoingRequest): boolean => {
    const { method, url, resourceType } = request;
    const values = valuesIn(request).map(([, value]) => value);
    const segments = new URL(url).pathname.split('/');
    const hasPosition = values.some((value) => isCount(value) || isToken(value)) || segments.some(isCount);
    const isKnown = known.has(`${method} ${endpointOf(url)}`);
    if (method !== 'GET') return isKnown && hasPosition && resourceType !== 'Document';
    return (
      isKnown || hasPosition || data.some((value) => [...values, ...segments].some((text) => holdsValue(text, value)))
    );
  };
  return { data, readsList };
}
