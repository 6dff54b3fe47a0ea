import type { Session } from '../net/types.js';

const KEPT_NAME = /^(secret|kept)_\d+$/;

/** The values that builds have moved from their recipes to the session. */
export function keptValuesOf(session: Session | undefined): Record<string, string> {
  return Object.fromEntries(Object.entries(session?.values ?? {}).filter(([name]) => KEPT_NAME.test(name)));
}

/** No sign-in brings those values, so a session that replaces another takes them over. */
export function withValuesKeptIn(old: Session | undefined, fresh: Session): Session {
  return { ...fresh, values: { ...keptValuesOf(old), ...fresh.values } };
}
