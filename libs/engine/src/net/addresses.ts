import { type Page, ToolError } from '#recipes';

/** An address for a message: its query, fragment and user part may hold secrets. */
export function shownAddress(address: string | URL): string {
  if (!URL.canParse(address)) return 'an invalid address';
  const url = new URL(address);
  return url.host ? `${url.protocol}//${url.host}${url.pathname.slice(0, 200)}` : `a ${url.protocol} address`;
}

export function withoutFragment(address: string): string {
  return address.split('#', 1)[0] ?? address;
}

/** To another path. */
export function wasRedirected({ url, requestedUrl }: Page): boolean {
  const pathOf = (address: string): string => new URL(address).pathname.replace(/\/$/, '');
  return url !== requestedUrl && pathOf(url) !== pathOf(requestedUrl);
}

/** The redirect kept the path up to where it differs from the `model`'s, and only rewrote what follows, as the name after an id. */
export function wasRespelt({ url, requestedUrl }: Page, model: Page): boolean {
  const segmentsOf = (address: string): string[] => new URL(address).pathname.split('/').filter(Boolean);
  const [asked, landed, usual] = [segmentsOf(requestedUrl), segmentsOf(url), segmentsOf(model.url)];
  const own = asked.findIndex((segment, at) => segment !== usual[at]);
  return own >= 0 && asked.length === landed.length && asked.slice(0, own + 1).every((each, at) => each === landed[at]);
}

export function isWithin(url: URL, origins: readonly string[]): boolean {
  return (url.protocol === 'http:' || url.protocol === 'https:') && origins.includes(url.origin);
}

export function outsideOrigins(url: URL, origins: readonly string[]): ToolError {
  return new ToolError('recipe_failed', `${shownAddress(url)} is outside the tool's origins (${origins.join(', ')})`);
}

export function parseAddress(address: string, base?: string | URL): URL {
  if (URL.canParse(address, base)) return new URL(address, base);
  throw new ToolError('recipe_failed', `${JSON.stringify(address.split('?', 1)[0]?.slice(0, 100))} is not an address`);
}
