import type { Session } from '../net/types.js';

/** A cookie, a stored value or a header of the session holds it. */
export function isInSession(value: string, { cookies, values, headers }: Session): boolean {
  const held = [...cookies.map((cookie) => cookie.value), ...Object.values(values), ...Object.values(headers)];
  return held.some((each) => each.includes(value) || each.includes(encodeURIComponent(value)));
}
