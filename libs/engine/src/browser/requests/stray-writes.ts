import { segmentsOf } from '../../net/safety.js';
import type { Exchange } from '../../net/types.js';
import { namesOf, type OutgoingRequest, ruleOn } from './write-rules.js';

/** Alike for the requests of one kind, whichever record they are about. */
function kindOf(request: OutgoingRequest): string {
  const { origin, pathname } = new URL(request.url);
  const segments = segmentsOf(pathname);
  const actions = namesOf(request).slice(Math.min(1, segments.length));
  const ruling = ruleOn(request, {}, new Set());
  return [request.method, origin, segments[0], segments.length, ruling, ...actions].join(' ');
}

/** The scripts' requests that a capture let pass, for `NetworkPolicy.knownReads`. */
export function knownReadsOf(moments: readonly { exchanges: Exchange[] }[]): string[] {
  const passed = moments
    .flatMap(({ exchanges }) => exchanges)
    .filter(({ kind, status }) => kind === 'data' && status !== 0);
  return [
    ...new Set(passed.map(({ method, url, requestBody: body }) => kindOf({ method, url, body, resourceType: 'XHR' }))),
  ];
}

/**
 * Whether a script's request may change the site, and is no part of the read that was captured. One whose name says
 * nothing passes after an action, which may be the turn of a page.
 */
export function isStrayWrite(request: OutgoingRequest, knownReads: readonly string[], isUnprompted: boolean): boolean {
  if (!/^(XHR|Fetch|Ping)$/.test(request.resourceType)) return false;
  const ruling = ruleOn(request, {}, new Set());
  if (ruling === 'read' || (ruling === 'unclear' && !isUnprompted)) return false;
  if (ruling === 'telemetry') return true;
  // A value that is searched for may sound like a command, so a GET is judged by its path.
  const { origin, pathname } = new URL(request.url);
  if (request.method === 'GET' && ruleOn({ ...request, url: origin + pathname }, {}, new Set()) === 'read')
    return false;
  return !knownReads.includes(kindOf(request));
}
