import { isRedirect } from '../net/redirects.js';
import { mayMoveTo } from '../net/twins.js';
import type { Exchange, Session } from '../net/types.js';
import { Credentials } from './credentials/credentials.js';
import { passwordsOf } from './credentials/request-fields.js';
import { readCurl } from './curl/read.js';
import { refusal, type Entry } from './entry.js';
import { readHar } from './har.js';
import { Site } from './site.js';

export { sessionMarker } from './credentials/secrets.js';

const ORIGINS_NAMED = 8;

export type TrafficFile = { har: unknown } | { curl: string };

export interface ImportedTraffic {
  /** The origin that was asked for, or its twin if that is where the file has the site. */
  site: string;
  /** Without credentials. A request whose answer the file lacks has status 0; one whose time it lacks, `sentAt` 0. */
  traffic: Exchange[];
  session?: Session;
}

function whyNothingIsFor({ origin }: Site, entries: Entry[]): string {
  const counts = new Map<string, number>();
  for (const { url } of entries) {
    const other = new URL(url).origin;
    counts.set(other, (counts.get(other) ?? 0) + 1);
  }
  if (counts.size === 0) return 'it has no http or https requests';
  if (counts.has(origin)) return `it has only images, scripts and the like from ${origin}, and no page or data request`;
  const origins = [...counts].sort((a, b) => b[1] - a[1]).map(([other]) => other);
  const more = origins.length > ORIGINS_NAMED ? ` and ${origins.length - ORIGINS_NAMED} more` : '';
  return `it has no request to ${origin}, only to ${origins.slice(0, ORIGINS_NAMED).join(', ')}${more}`;
}

/** A browser saves its requests where the site has redirected it to. */
function siteIn(entries: Entry[], asked: Site): Site {
  const served = entries.filter(({ kind, status }) => kind !== 'asset' && !isRedirect(status));
  if (served.some(({ url }) => asked.isOriginOf(url))) return asked;
  const twin = served.findLast(({ url }) => mayMoveTo(new URL(asked.origin), new URL(url)));
  return twin ? new Site(twin.url) : asked;
}

/** The site's pages and data requests in a HAR or in "Copy as cURL" text, and apart from them its credentials. */
export function importTraffic(file: TrafficFile, siteAddress: string): ImportedTraffic {
  const asked = new Site(siteAddress);
  const [where, entries] = 'curl' in file ? ['curl', readCurl(file.curl)] : ['har', readHar(file.har)];
  const site = siteIn(entries, asked);
  const needed = entries.filter((entry): entry is Exchange => site.needs(entry));
  if (needed.length === 0) throw refusal(where, whyNothingIsFor(site, entries));
  const kept = needed.filter((entry) => passwordsOf(entry).length === 0);
  if (kept.length === 0) {
    throw refusal(where, 'it has only a sign-in, which is not kept; save the request that loads the data instead');
  }

  const addresses = new Set<string>();
  for (const entry of kept) {
    if (entry.redirectedFrom && !addresses.has(entry.redirectedFrom)) delete entry.redirectedFrom;
    addresses.add(entry.url);
  }
  const credentials = new Credentials(site, entries, kept);
  const traffic = kept.map((entry) => credentials.clean(entry));
  const session = credentials.session();
  return { site: site.origin, traffic, ...(session && { session }) };
}
