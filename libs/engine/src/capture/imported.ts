import { ToolError } from '#recipes';
import type { Engine } from '../runtime/engine.js';
import type { Exchange, Session } from '../net/types.js';
import type { Access } from '../runtime/types.js';
import { sessionMarker } from '../traffic/import.js';
import { unique } from '../values/text.js';
import { ruleOn, type Ruling } from '../browser/requests/write-rules.js';

const REQUESTS_SENT = 10;
/** The client sets these for the request that it really sends. */
const NOT_RESENT = /^(:|host$|connection$|content-length$|accept-encoding$|if-)/;

function withCredentials(text: string, session: Session | undefined, encode: (value: string) => string): string {
  return Object.entries(session?.values ?? {}).reduce(
    (filled, [name, value]) => filled.replaceAll(sessionMarker(name), () => encode(value)),
    text,
  );
}

function restored(exchange: Exchange, session: Session | undefined): Exchange {
  const { url, requestHeaders, requestBody } = exchange;
  const isForm = requestHeaders['content-type']?.includes('urlencoded');
  const headers = Object.entries(requestHeaders).filter(([name]) => !NOT_RESENT.test(name));
  return {
    ...exchange,
    url: withCredentials(url, session, encodeURIComponent),
    requestHeaders: Object.fromEntries(headers.map(([name, value]) => [name, withCredentials(value, session, String)])),
    requestBody: requestBody && withCredentials(requestBody, session, isForm ? encodeURIComponent : String),
  };
}

async function answered(exchange: Exchange, engine: Engine, access: Access): Promise<Exchange> {
  const { url, method, requestHeaders: headers, requestBody: body } = exchange;
  const page = await engine.fetch({ url, method, headers, body }, access);
  if (page.status === 401 || page.status === 403) {
    throw new ToolError(
      'signed_out',
      `${url.split('?')[0]} answered ${page.status}: the file's session may have lapsed`,
    );
  }
  return {
    ...exchange,
    sentAt: exchange.sentAt || Date.now(),
    status: page.status,
    responseHeaders: page.headers,
    body: page.text,
  };
}

function rulingOn({ url, method, requestBody: body }: Exchange): Ruling {
  return ruleOn({ url, method, body, resourceType: 'XHR' }, {}, new Set());
}

/** The requests of a file that may be sent again. The operator's word that a file shows a read settles a doubt; an app's does not. */
export function readsOf(traffic: Exchange[], isFromApp: boolean): Exchange[] {
  return traffic.filter(
    (exchange) => rulingOn(exchange) === 'read' || (rulingOn(exchange) === 'unclear' && !isFromApp),
  );
}

/** The start address is that of a request for data, with or without its query, and so no page to start from. */
export function isAddressOf({ kind, method, url }: Exchange, start: string): boolean {
  const [own, given] = [new URL(url), new URL(start)];
  const isPage = kind === 'document' && method === 'GET';
  return !isPage && own.origin === given.origin && own.pathname === given.pathname;
}

/** A file's requests with their answers. One that it has no answer to, as with cURL, is sent if it `isWanted`. */
export async function completeTraffic(
  traffic: Exchange[],
  isWanted: (exchange: Exchange) => boolean,
  engine: Engine,
  access: Access,
): Promise<Exchange[]> {
  const exchanges = traffic.map((exchange) => restored(exchange, access.session));
  // Among many requests, one that may be a write need not be the one that the user meant.
  const isSafe = (exchange: Exchange): boolean => traffic.length === 1 || rulingOn(exchange) === 'read';
  // Only those of the site's own domain were taken from the file.
  const origins = unique([...access.origins, ...traffic.map(({ url }) => new URL(url).origin)]);
  const lacksAnswer = ({ status, body }: Exchange): boolean => status === 0 || (status === 200 && body === '');
  for (const exchange of exchanges
    .filter((each) => lacksAnswer(each) && isSafe(each) && isWanted(each))
    .slice(-REQUESTS_SENT)) {
    exchanges[exchanges.indexOf(exchange)] = await answered(exchange, engine, { ...access, origins });
  }
  return exchanges;
}
