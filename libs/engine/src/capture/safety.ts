const CHANGES_SOMETHING =
  /(^|[^a-z])(log[ _-]?(out|off)|sign[ _-]?(out|off)|delete|del|destroy|remove|trash|purge|erase|unsubscribe|subscribe|revoke|revert|deactivate|activate|disable|enable|approve|reject|cancel|reset|vote|toggle|add[ _-]?to[ _-]?(cart|basket)|checkout|_?(wp)?nonce|sectok|csrf|token)([^a-z]|$)/i;

/** Links sign out and delete by GET too. A link that says so, or carries a one-time token, is never followed unasked. */
export function mayChangeSomething(url: URL, label: string): boolean {
  const isCommand = label.length <= 30 && CHANGES_SOMETHING.test(label.split(/\s+/).slice(0, 3).join(' '));
  const pieces = [...url.pathname.split('/'), ...[...url.searchParams].flat()].filter((piece) => piece.length <= 24);
  return isCommand || pieces.some((piece) => CHANGES_SOMETHING.test(piece));
}
