const SLOTS = 256;
/** V8 makes a part of this length a view of the whole string. */
const SHORTEST_VIEW = 13;

/** A copy, so that a value which is kept does not keep its page in memory. */
export function detached(text: string): string {
  return text.length < SHORTEST_VIEW ? text : ` ${text}`.slice(1);
}

/** Names, indents and classes repeat in every row. A Map would have each cut out and hashed before it knew it. */
export class RepeatedPieces<T> {
  private readonly slots = new Array<{ written: string; value: T } | undefined>(SLOTS);

  constructor(
    private readonly text: string,
    private readonly read: (written: string) => T,
  ) {}

  at(start: number, end: number): T {
    const { text, slots } = this;
    const length = end - start;
    const sample = text.charCodeAt(start) * 7 + text.charCodeAt(start + (length >> 1)) * 3 + text.charCodeAt(end - 1);
    const slot = (sample + length * 37) & (SLOTS - 1);
    const known = slots[slot];
    if (known?.written.length === length && text.startsWith(known.written, start)) return known.value;
    const written = detached(text.slice(start, end));
    return (slots[slot] = { written, value: this.read(written) }).value;
  }
}
