import { ToolError } from '#recipes';
import { firstLine } from '../browser/chromium/launch.js';
import { shownAddress } from '../net/addresses.js';
import type { Access, NetworkPolicy, ProviderSession, Session } from '../net/types.js';
import type { Engine } from '../runtime/engine.js';
import { type Account, Attempt, type AttemptOptions } from './attempt.js';
import { signInByHttp } from './http-authentication.js';
import { type Redact, redactError, redactor } from './redact.js';
import { SignInRoute } from './sign-in-route.js';

export interface SignInPlace {
  /** The sign-in page, or one whose link or button opens the form. */
  url: string;
  /** The one origin that is given the password, which may be the site's own. Without it, the site shows which. */
  provider?: string;
}

export interface PasswordLogin extends SignInPlace, Account {}

export interface SignInOptions {
  network: NetworkPolicy;
  signal: AbortSignal;
  /** Asks a person for a code that the site has sent them. */
  askCode?: (prompt: string) => Promise<string>;
  /** Of an earlier sign-in. While it lasts, the provider asks for no password, passkey or code. */
  providerSession?: ProviderSession;
}

/** Signs in through the site's form, its provider's, or HTTP. The password is sent again only after it was accepted. */
export async function signIn(
  engine: Engine,
  login: PasswordLogin | SignInPlace,
  options: SignInOptions,
): Promise<Session> {
  const { network, signal, providerSession } = options;
  const site = new URL(login.url).origin;
  const account = 'password' in login ? login : undefined;
  const secrets = [account?.password, account?.totpSecret];
  const redact: Redact = (text) => redactor(secrets)(text);
  let hasAsked = false;
  const askCode: SignInOptions['askCode'] =
    options.askCode &&
    (async (prompt) => {
      hasAsked = true;
      const code = (await options.askCode?.(prompt))?.replace(/\s/g, '') ?? '';
      secrets.push(code);
      return code;
    });
  const route = new SignInRoute(site, login.provider);
  const access: Access = { site, origins: [site], network, signal };
  const byHttp: AttemptOptions['byHttp'] = (url, given) => signInByHttp(engine, url, given, access);
  const cookies = providerSession?.cookies ?? [];
  const isKnownToProvider = cookies.length > 0;
  const attempt = { url: login.url, account, isKnownToProvider, signal, askCode, redact, byHttp };
  try {
    return await engine.withTab({ ...access, allows: (request) => route.allows(request) }, async (tab) => {
      await tab.session.addCookies(cookies);
      return new Attempt(tab, route, attempt).run();
    });
  } catch (error) {
    const failure = failureOf(error, login.url, route);
    // What a provider shows to someone it knows, such as a choice of accounts, a stranger is spared.
    const mayDoAsStranger = account && isKnownToProvider && !route.keeper && failure.code === 'signed_out';
    if (mayDoAsStranger && !hasAsked) return signIn(engine, login, { ...options, providerSession: undefined });
    throw redactError(failure, redact);
  }
}

function failureOf(error: unknown, url: string, { visited }: SignInRoute): ToolError {
  if (!(error instanceof ToolError) || error.code === 'recipe_failed') {
    return new ToolError('signed_out', `The sign-in at ${shownAddress(url)} broke off: ${firstLine(error)}`);
  }
  if (error.code !== 'forbidden' || visited.length === 0) return error;
  return new ToolError(
    'forbidden',
    `${error.message}. To sign in there, name ${visited.at(-1)} as the login's provider`,
  );
}
