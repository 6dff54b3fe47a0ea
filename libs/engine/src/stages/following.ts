import { ToolError } from '#recipes';
import { parseRecording } from '../capture/recording.js';
import type { Capture, Move } from '../capture/types.js';
import { shownAddress } from '../net/addresses.js';
import { isDowngrade, isPermanent, mayMoveTo, showsMove } from '../net/twins.js';
import type { Departure } from '../net/types.js';
import { landingAfter } from '../runtime/landing.js';
import { afterMoves, moveOfOrigin } from '../spec/moves.js';
import type { BuildContext, BuildRequest } from '../spec/types.js';

const MAX_MOVES = 3;
/** After these, the way may still go on at a twin. */
const DEAD_ENDS = new Set(['recording_failed', 'build_failed']);

export type Capturing = (request: BuildRequest, context: BuildContext) => Promise<Capture>;

function isStart(asked: URL, { url, recording, traffic = [] }: BuildRequest): boolean {
  const [first] = recording === undefined ? [] : parseRecording(recording);
  const starts = [url, ...(first?.op === 'goto' ? [first.url] : []), ...traffic.map((each) => each.url)];
  return starts.some((start) => URL.canParse(start) && new URL(start).pathname === asked.pathname);
}

/** A session follows to a twin alone. Without one, a first build follows wherever the same page is said to be now. */
function isMoveOfStart(departure: Departure, { sessions, moving }: BuildContext): boolean {
  const { asked, to } = departure;
  if (sessions || moving?.isRepair) return showsMove(departure);
  const isSamePage = to.pathname === asked.pathname && to.search === asked.search;
  const isWeb = /^https?:$/.test(to.protocol) && !isDowngrade(asked, to);
  return mayMoveTo(asked, to) || (isWeb && (isSamePage || isPermanent(departure)));
}

/** Goes where a departure led, if the address guard and the login let it. Gives the context for that place. */
export async function follow(
  departure: Departure,
  context: BuildContext,
  isNamed: boolean,
): Promise<{ move: Move; context: BuildContext } | undefined> {
  const { engine, network, signal, moving } = context;
  const from = departure.asked.href;
  const search = { network, signal, isNamed: isNamed && moving?.isRepair === false };
  const landing = await landingAfter(departure, engine, search).catch((cause: unknown) => {
    if (!(cause instanceof ToolError)) throw cause;
    throw new ToolError(cause.code, `${shownAddress(from)} leads to ${departure.to.origin}. ${cause.message}`, {
      cause,
    });
  });
  if (!landing) return undefined;
  const { origin, href } = landing.url;
  context.report(`${departure.asked.origin} leads to ${origin}, which is taken as the site`);
  if (landing.isNewlyAllowed) await moving?.allow(origin);
  await moving?.checkLogin(origin);
  const privateOrigins = [...network.privateOrigins, ...(landing.isNewlyAllowed ? [origin] : [])];
  return { move: { from, to: href }, context: { ...context, network: { ...network, privateOrigins } } };
}

/** Gives a capture, or else the departure that has made it useless. That ends it at once, before any new sign-in. */
async function attempt(
  request: BuildRequest,
  context: BuildContext,
  capture: Capturing,
): Promise<{ captured: Capture } | { departure: Departure; isAtStart: boolean; error: unknown }> {
  const stop = new AbortController();
  const site = new URL(request.url).origin;
  const seen: { atStart?: Departure; later?: Departure } = {};
  const onDeparture = (departure: Departure): void => {
    const { asked, to } = departure;
    if (asked.origin === site && isStart(asked, request) && isMoveOfStart(departure, context)) {
      seen.atStart ??= departure;
      stop.abort();
    } else if (mayMoveTo(new URL(site), to) && !context.sessions) {
      // A site may answer under both names, and link to one.
      seen.later ??= { ...departure, asked: new URL(request.url) };
    }
  };
  const signal = AbortSignal.any([context.signal, stop.signal]);
  try {
    const captured = await capture(request, { ...context, signal, network: { ...context.network, onDeparture } });
    stop.signal.throwIfAborted();
    return { captured };
  } catch (error) {
    const isDeadEnd = error instanceof ToolError && DEAD_ENDS.has(error.code);
    const departure = seen.atStart ?? (isDeadEnd ? seen.later : undefined);
    if (!departure) throw error;
    return { departure, isAtStart: departure === seen.atStart, error };
  }
}

/** Captures where the site turns out to be. A site that has not moved costs no request. */
export async function captureWhereSiteIs(
  given: BuildRequest,
  first: BuildContext,
  capture: Capturing,
): Promise<Capture> {
  const moves: Move[] = [];
  for (let context = first; ;) {
    const outcome = await attempt(afterMoves(given, moves), context, capture);
    if ('captured' in outcome) return moves.length > 0 ? { ...outcome.captured, moves } : outcome.captured;
    const { departure, isAtStart, error } = outcome;
    const there = moves.length < MAX_MOVES ? await follow(departure, context, !given.isFromApp) : undefined;
    if (!there) throw isAtStart ? endless(departure) : error;
    moves.push(isAtStart ? there.move : moveOfOrigin(there.move.from, new URL(there.move.to).origin));
    ({ context } = there);
  }
}

function endless({ asked, to }: Departure): ToolError {
  const detail = `${shownAddress(asked)} leads to ${to.origin}, and from there on or back. Start at the address where a browser ends up.`;
  return new ToolError('build_failed', detail);
}
