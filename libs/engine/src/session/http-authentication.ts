import { shownAddress } from '../net/addresses.js';
import { challengesIn, digestChallengeIn } from '../net/credentials/digest.js';
import { isOutage } from '../net/pacing/retry.js';
import type { Access, Session } from '../net/types.js';
import type { Engine } from '../runtime/engine.js';
import { ToolError } from '#recipes';
import { NeedsPerson } from './needs-person.js';

/** The session for an address that asks for a password by HTTP Digest or Basic. Undefined if it does neither. */
export async function signInByHttp(
  engine: Engine,
  url: string,
  { username, password }: { username: string; password: string },
  access: Access,
): Promise<Session | undefined> {
  const { status, headers } = await engine.fetch({ url }, access);
  const offer = status === 401 ? headers['www-authenticate'] : undefined;
  const session: Session = { cookies: [], values: {}, headers: {} };
  if (digestChallengeIn(offer)) session.digest = { username, password };
  else if (challengesIn(offer).some(({ scheme }) => scheme === 'basic')) {
    session.headers.authorization = `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;
  } else return undefined;

  const answer = await engine.fetch({ url, mayFollow: () => false }, { ...access, session });
  const where = shownAddress(url);
  if (isOutage(answer.status))
    throw new ToolError('site_unavailable', `${where} answered ${answer.status} during the sign-in`);
  if (answer.status !== 401) return session;
  throw new NeedsPerson('signed_out', `${where} refused the user name or password. A person has to correct the login`);
}
