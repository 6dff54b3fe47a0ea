import { getPublicSuffix } from 'tough-cookie';
import type { Departure } from './types.js';

const PERMANENT = new Set([301, 308]);

/** `example.co.uk` for `www.example.co.uk`; nothing for an IP address or a bare name. */
export function registrableDomain(hostname: string): string | undefined {
  if (!hostname.includes('.')) return undefined;
  return getPublicSuffix(hostname, { allowSpecialUseDomain: true, ignoreError: true });
}

/** Whether two hosts have one owner. */
export function haveOneDomain(a: string, b: string): boolean {
  const domain = registrableDomain(a);
  return a === b || (domain !== undefined && domain === registrableDomain(b));
}

export function isDowngrade(from: URL, to: URL): boolean {
  return from.protocol === 'https:' && to.protocol !== 'https:';
}

/** Two origins that differ in `www.`, in `https`, or in both. Another port alone is another service. */
export function areTwins(a: URL, b: URL): boolean {
  if (![a, b].every(({ protocol }) => /^https?:$/.test(protocol))) return false;
  if (a.hostname === b.hostname) return a.protocol !== b.protocol;
  const [short = '', long] = [a.hostname, b.hostname].sort((x, y) => x.length - y.length);
  // Under a public suffix, `www` is a name that anyone could have taken.
  return long === `www.${short}` && (!short.includes('.') || registrableDomain(short) !== undefined);
}

/** A site may move to its twin, but never out of `https`. */
export function mayMoveTo(from: URL, to: URL): boolean {
  return areTwins(from, to) && !isDowngrade(from, to);
}

export function isPermanent({ status }: Departure): boolean {
  return PERMANENT.has(status);
}

/** The site itself is at its twin. A site that only has its sign-in page there has not moved. */
export function showsMove(departure: Departure): boolean {
  const { asked, to } = departure;
  const isSamePage = to.hostname === asked.hostname || to.pathname.endsWith(asked.pathname);
  return mayMoveTo(asked, to) && (isSamePage || isPermanent(departure));
}

/** The same path, query and fragment at another origin. */
export function atOrigin(address: URL, origin: string): URL {
  return new URL(origin + address.pathname + address.search + address.hash);
}
