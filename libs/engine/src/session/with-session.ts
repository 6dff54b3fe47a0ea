import { ToolError } from '#recipes';
import type { Session, SessionSource } from '../net/types.js';

/** The first renewal may only hand over what another process saved, which can have lapsed too. */
const MAX_RENEWALS = 2;

/** Runs `use` with the login's session, and again with a renewed one if the site says that it has lapsed. */
export async function withSession<T>(
  source: SessionSource | undefined,
  use: (session: Session | undefined) => Promise<T>,
): Promise<T> {
  if (!source) return use(undefined);
  let session = await source.current();
  for (let renewals = 0; ; renewals++) {
    try {
      return await use(session);
    } catch (error) {
      if (!isSignedOut(error) || renewals === MAX_RENEWALS) throw error;
    }
    session = await source.renew(session);
  }
}

export function isSignedOut(error: unknown): error is ToolError {
  return error instanceof ToolError && error.code === 'signed_out';
}
