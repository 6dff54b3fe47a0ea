// A site's text must not drive the terminal: control characters and those that reorder text are never printed.
const UNSAFE = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;
/** These show nothing, so they can carry a text past whoever reads a preview. */
const INVISIBLE = /[\u200b\u2060\ufeff\u{e0000}-\u{e007f}]/gu;

export function printable(text: string): string {
  return text.replace(UNSAFE, '');
}

/** For a table's cell or a line of progress, where a line break could pass for another row. */
export function oneLine(text: string): string {
  return printable(text.replace(/\s+/g, ' ')).trim();
}

/** JSON that keeps every character, the unsafe and invisible ones as escapes. */
export function printableJson(value: unknown, indent = 2): string {
  const escape = (character: string): string =>
    character.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return JSON.stringify(value, null, indent).replace(UNSAFE, escape).replace(INVISIBLE, escape);
}

let hasStatus = false;

/** A line on a terminal that the next output replaces. */
export function setStatus(text: string): void {
  if (!process.stderr.isTTY || process.env.TERM === 'dumb' || !(text || hasStatus)) return;
  process.stderr.write(`\r\u001b[K${oneLine(text)}`);
  hasStatus = text !== '';
}

/** A result, on stdout. */
export function print(text = ''): void {
  setStatus('');
  process.stdout.write(`${printable(text)}\n`);
}

/** Text as it is, and anything else as JSON. */
export function printValue(value: unknown): void {
  print(typeof value === 'string' ? value : printableJson(value));
}

/** Progress or an error, on stderr. */
export function note(text: string): void {
  setStatus('');
  process.stderr.write(`${printable(text)}\n`);
}

export function formatDuration(ms: number): string {
  if (ms >= 1000) return `${(ms / 1000).toFixed(1)} s`;
  return `${ms.toFixed(ms < 10 ? 1 : 0)} ms`;
}
