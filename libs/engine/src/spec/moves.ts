import { parseJson } from '#recipes';
import type { Move } from '../capture/types.js';
import { withoutFragment } from '../net/addresses.js';
import { atOrigin } from '../net/twins.js';
import type { Exchange } from '../net/types.js';
import type { BuildRequest } from './types.js';

/** The move of a whole origin, with every path staying as it is. */
export function moveOfOrigin(address: string, origin: string): Move {
  return { from: `${new URL(address).origin}/`, to: `${origin}/` };
}

function relocated(address: string, { from, to }: Move): string {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url?.origin !== new URL(from).origin) return address;
  const isStart = withoutFragment(url.href) === withoutFragment(from);
  return isStart ? withoutFragment(to) + url.hash : atOrigin(url, new URL(to).origin).href;
}

function movedRecording(recording: unknown, move: Move): unknown {
  const text = JSON.stringify(typeof recording === 'string' ? parseJson(recording) : recording);
  return JSON.parse(text, (key, value: unknown) =>
    key === 'url' && typeof value === 'string' ? relocated(value, move) : value,
  );
}

function movedExchange(exchange: Exchange, move: Move): Exchange {
  const requestHeaders = { ...exchange.requestHeaders };
  if (requestHeaders.referer) requestHeaders.referer = relocated(requestHeaders.referer, move);
  if (requestHeaders.origin === new URL(move.from).origin) requestHeaders.origin = new URL(move.to).origin;
  return { ...exchange, url: relocated(exchange.url, move), requestHeaders };
}

/** The request as it would have been made, had its user known where the site is. */
export function afterMoves<Request extends Pick<BuildRequest, 'url' | 'recording' | 'traffic'>>(
  given: Request,
  moves: readonly Move[] = [],
): Request {
  return moves.reduce(
    (request, move) => ({
      ...request,
      url: relocated(request.url, move),
      ...(request.recording !== undefined && { recording: movedRecording(request.recording, move) }),
      ...(request.traffic && { traffic: request.traffic.map((each) => movedExchange(each, move)) }),
    }),
    given,
  );
}
