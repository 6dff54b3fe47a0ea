import { percentDecoded, ToolError } from '#recipes';
import { outsideOrigins } from './addresses.js';
import type { Access } from './types.js';

/** What OAuth, SAML and WS-Federation require of a request to sign in. */
const PROTOCOL_PARAMETERS = ['client_id', 'SAMLRequest', 'wtrealm'];

/** The site itself has led out of the tool's origins, by a redirect or as its page opened. */
export class SentAway extends ToolError {
  /** It leads to the login's provider, speaks a protocol for signing in, or carries the way back to the site. */
  readonly isToSignIn: boolean;

  constructor(url: URL, { site, origins, session }: Access) {
    const { code, message } = outsideOrigins(url, origins);
    super(code, message);
    this.isToSignIn =
      session?.provider?.origins.includes(url.origin) === true ||
      PROTOCOL_PARAMETERS.some((name) => url.searchParams.has(name)) ||
      [...url.searchParams.values()].some((value) => percentDecoded(value).startsWith(site));
  }
}

export function sentAwayBehind(error: unknown): SentAway | undefined {
  if (error instanceof SentAway) return error;
  return error instanceof ToolError ? sentAwayBehind(error.cause) : undefined;
}
