import { percentDecoded, ToolError } from '#recipes';
import { outsideOrigins } from '../addresses.js';
import { mayMoveTo } from '../twins.js';
import type { Access } from '../types.js';

/** What OAuth, SAML and WS-Federation require of a request to sign in. */
const PROTOCOL_PARAMETERS = ['client_id', 'SAMLRequest', 'wtrealm'];

/** The site itself has led out of the tool's origins, by a redirect or as its page opened. */
export class SentAway extends ToolError {
  /** It leads to the login's provider, speaks a protocol for signing in, or carries the way back to the site. */
  readonly isToSignIn: boolean;
  /** The whole site is at `www.` or `https` now, which no sign-in would mend. */
  readonly isMove: boolean;

  constructor(url: URL, { site, origins, session }: Access, looksMoved = mayMoveTo(new URL(site), url)) {
    const { code, message } = outsideOrigins(url, origins);
    super(code, message);
    this.isToSignIn =
      session?.provider?.origins.includes(url.origin) === true ||
      PROTOCOL_PARAMETERS.some((name) => url.searchParams.has(name)) ||
      [...url.searchParams.values()].some((value) => percentDecoded(value).startsWith(site));
    this.isMove = looksMoved && !this.isToSignIn;
  }
}

/** Undefined if the site has only moved. */
export function sentAwayBehind(error: unknown): SentAway | undefined {
  if (error instanceof SentAway) return error.isMove ? undefined : error;
  return error instanceof ToolError ? sentAwayBehind(error.cause) : undefined;
}
