import type { CDPSession } from 'playwright-core';
import type { DigestLogin } from '../../net/types.js';

/** Gives Chromium the login when the site asks by Digest, once for each request. Basic would show the password. */
export function answerDigestPrompts(cdp: CDPSession, site: string, login: DigestLogin): void {
  const answered = new Set<string>();
  cdp.on('Fetch.authRequired', ({ requestId, authChallenge: { origin, scheme } }) => {
    const isMeant = origin === site && scheme.toLowerCase() === 'digest' && !answered.has(requestId);
    answered.add(requestId);
    const authChallengeResponse = isMeant
      ? ({ response: 'ProvideCredentials', ...login } as const)
      : ({ response: 'CancelAuth' } as const);
    // A request whose page has gone needs nothing.
    cdp.send('Fetch.continueWithAuth', { requestId, authChallengeResponse }).catch(() => undefined);
  });
}
