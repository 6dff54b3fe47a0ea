import { containing } from '../lexicon/match.js';
import { SIGN_IN_SCREEN } from '../lexicon/sign-in.js';
import { storedTokens } from '../net/credentials/stored-tokens.js';
import type { Access, Session } from '../net/types.js';
import type { Engine } from '../runtime/engine.js';

/** Whether it holds something that a visit could keep from lapsing. A fixed header needs none. */
export function canBeKeptAlive({ cookies, values, provider }: Session): boolean {
  return cookies.length > 0 || provider !== undefined || storedTokens(values).size > 0;
}

/** The login's address as far as it is no sign-in page's, whose visit can begin another session. */
function homeOf(address: string): string {
  const { origin, pathname } = new URL(address);
  const segments = pathname.split('/');
  const at = segments.findIndex((each) => containing(SIGN_IN_SCREEN.signIn, SIGN_IN_SCREEN.provider).test(each));
  return origin + (at < 0 ? pathname : `${segments.slice(0, at).join('/')}/`);
}

/** Opens the site so that its page can renew the tokens in its storage. Gives whether it has. */
export async function refreshTokens(
  engine: Engine,
  url: string,
  access: Access & { session: Session },
): Promise<boolean> {
  const { site, session } = access;
  const { values } = session;
  if (storedTokens(values).size === 0) return false;
  await engine.withTab(access, async (tab) => {
    for (const address of new Set([homeOf(url), `${site}/`])) {
      const scope = { site, input: {}, session: {}, loop: {}, vars: { address } };
      if (session.values === values) await tab.perform({ op: 'goto', url: '{{vars.address}}' }, scope);
    }
  });
  return session.values !== values;
}

/** Shows the site that the session is in use. What the site renews goes into the session. */
export async function revisit(engine: Engine, url: string, access: Access & { session: Session }): Promise<void> {
  if (storedTokens(access.session.values).size > 0) await refreshTokens(engine, url, access);
  else await engine.fetch({ url: homeOf(url), mayFollow: ({ origin }) => origin === access.site }, access);
}
