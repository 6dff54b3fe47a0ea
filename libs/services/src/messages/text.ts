/** Control characters, those that reorder text or show nothing, and those that XML forbids. */
const UNSAFE = /[\p{Cc}\p{Cs}\u200b\u202a-\u202e\u2060\u2066-\u2069\ufeff\ufffe\uffff\u{e0000}-\u{e007f}]/gu;

/** Text that cannot pass for a further line or header. `most` counts code points. */
export function oneLine(text: string, most: number): string {
  const start = text.replace(/\s+/g, ' ').trim();
  const characters = [...start.slice(0, 2 * most + 1).replace(UNSAFE, '')];
  const isWhole = characters.length <= most && start.length <= 2 * most + 1;
  return isWhole ? characters.join('') : `${characters.slice(0, most - 1).join('')}…`;
}

/** Enough for HTML's text and attributes. */
export function escapeHtml(text: string): string {
  return escapeAngles(text).replaceAll('"', '&quot;');
}

export function escapeAngles(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/** For readers that turn any address in plain text into a link. */
export function unlinked(text: string): string {
  return text.replaceAll('://', '[:]//').replace(/\b(www)\./gi, '$1[.]');
}
