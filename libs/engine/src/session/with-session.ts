import { ToolError } from '#recipes';
import { RollingSession } from '../net/credentials/rolling-session.js';
import type { Session, SessionSource } from '../net/types.js';
import { LooksSignedOut } from '../runtime/failures.js';

/** The first renewal may only hand over what another process saved, which can have lapsed too. */
const MAX_RENEWALS = 2;
const MAX_CATCH_UPS = 4;

/** A session that has just signed in is live, so what says otherwise is a check that no longer fits the site. */
function misread(error: ToolError): ToolError {
  return new ToolError('recipe_failed', `${error.message}, even after a new sign-in`, { cause: error });
}

/** Runs `use` with the login's session, and again with a renewed one if the site says that it has lapsed. */
export async function withSession<T>(
  source: SessionSource | undefined,
  use: (session: Session | undefined) => Promise<T>,
): Promise<T> {
  if (!source) return use(undefined);
  let session = await source.current();
  for (let renewals = 0; ; renewals++) {
    try {
      return await useLatest(source, session, use);
    } catch (error) {
      if (!isSignedOut(error)) throw error;
      if (renewals === MAX_RENEWALS) throw error instanceof LooksSignedOut ? misread(error) : error;
    }
    session = await source.renew(session);
  }
}

/** Where the site replaces a cookie at each use, one that another call has just spent is no lapse. */
async function useLatest<T>(
  source: SessionSource,
  session: Session,
  use: (session: Session) => Promise<T>,
): Promise<T> {
  const rolling = RollingSession.of(session);
  for (let retries = 0; ; retries++) {
    const [{ overlaps, takesTurns }, { renewedAt = 0 }] = [rolling, session];
    try {
      return await rolling.use('call', () => use(session));
    } catch (error) {
      if (!isSignedOut(error) || !session.renewedAt || retries === MAX_CATCH_UPS) throw error;
      const hasOverlapped = !takesTurns && rolling.overlaps !== overlaps;
      if (hasOverlapped) rolling.takesTurns = true;
      else if (!(await source.catchUp?.(renewedAt))) throw error;
    }
  }
}

function isSignedOut(error: unknown): error is ToolError {
  return error instanceof ToolError && error.code === 'signed_out';
}

/** After these, a capture is worth making again in a new session. */
export const MAY_BE_LAPSE = new Set(['recording_failed', 'build_failed', 'signed_out']);

/** For a capture, whose failure does not say whether the session was its cause. */
export async function inRenewedSession<T>(
  context: { sessions?: SessionSource; report(line: string): void },
  use: (session: Session | undefined) => Promise<T>,
): Promise<T> {
  const { sessions } = context;
  const session = await sessions?.current();
  try {
    return await use(session);
  } catch (error) {
    if (!sessions || !session || !(error instanceof ToolError && MAY_BE_LAPSE.has(error.code))) throw error;
    context.report('trying again in a new session');
    return use(await sessions.renew(session).catch(() => Promise.reject(error)));
  }
}
