import { isCommandAddress } from '../net/safety.js';
import { atOrigin, mayMoveTo, showsMove } from '../net/twins.js';
import type { Access, Departure, NetworkPolicy } from '../net/types.js';
import type { Engine } from './engine.js';

const LOOK_MS = 10_000;

export interface Search extends Pick<Access, 'network' | 'signal'> {
  /** The operator has named the address, and thereby the twin that it redirects to. */
  isNamed?: boolean;
}

export interface Landing {
  url: URL;
  /** The origin has answered, and is to be allowed as the named one is. */
  isNewlyAllowed: boolean;
}

/** Another port is opened only where a certificate will show that it belongs to the host. */
function policyAfter({ asked, to }: Departure, network: NetworkPolicy, isNamed: boolean): NetworkPolicy {
  const { privateOrigins } = network;
  const isSameService = mayMoveTo(asked, to) && (to.protocol === 'https:' || to.port === asked.port);
  const opens = isNamed && isSameService && privateOrigins.includes(asked.origin);
  return opens ? { ...network, privateOrigins: [...privateOrigins, to.origin] } : network;
}

/** What was asked for, at its new place. A twin that sends everyone to its front or sign-in page still has that page. */
function addressAfter({ asked, to }: Departure): URL {
  if (mayMoveTo(asked, to) && !to.pathname.endsWith(asked.pathname)) return atOrigin(asked, to.origin);
  return new URL(to.origin + to.pathname + (asked.search || to.search) + (asked.hash || to.hash));
}

/** Asks as a stranger, so nothing secret goes to wherever it leads. */
async function departureOf(asked: URL, engine: Engine, { network, signal }: Search): Promise<Departure | undefined> {
  const seen: { to?: URL } = {};
  const mayFollow = (to: URL): boolean => {
    if (to.origin !== asked.origin) seen.to = to;
    return !seen.to && !isCommandAddress(to);
  };
  const within = AbortSignal.any([signal, AbortSignal.timeout(LOOK_MS)]);
  const access = { site: asked.origin, origins: [asked.origin], network, signal: within };
  const { status } = await engine.fetch({ url: asked.href, mayFollow }, access);
  return seen.to && { asked, to: seen.to, status };
}

/** Where a redirect ends, after any further ones among twins. Undefined if it comes back, as one that sets a cookie does. */
export async function landingAfter(first: Departure, engine: Engine, search: Search): Promise<Landing | undefined> {
  const visited = new Set([first.asked.origin]);
  let { network } = search;
  for (let departure = first; !visited.has(departure.to.origin);) {
    const url = addressAfter(departure);
    visited.add(url.origin);
    network = policyAfter(departure, network, search.isNamed === true);
    const next = await departureOf(url, engine, { ...search, network });
    if (!next || !showsMove(next)) {
      const allows = ({ privateOrigins }: NetworkPolicy): boolean => privateOrigins.includes(url.origin);
      return { url, isNewlyAllowed: allows(network) && !allows(search.network) };
    }
    departure = next;
  }
  return undefined;
}

/** The twin to which an address has moved. Undefined if it has not, or if that cannot be seen now. */
export async function landingOf(address: string, engine: Engine, search: Search): Promise<Landing | undefined> {
  try {
    const departure = await departureOf(new URL(address), engine, search);
    return departure && showsMove(departure) ? await landingAfter(departure, engine, search) : undefined;
  } catch {
    // Whatever uses the address next meets the same failure, and reports it.
    return undefined;
  }
}
