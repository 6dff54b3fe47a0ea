const SLOTS = 256;
/** V8 makes a part of this length a view of the whole string. */
const SHORTEST_VIEW = 13;
/** So that looking ahead never reads past the list. */
const ZEROS_AT_END = 4;

/** A copy, so that a value which is kept does not keep its page in memory. */
export function detached(text: string): string {
  return text.length < SHORTEST_VIEW ? text : ` ${text}`.slice(1);
}

/**
 * A text's UTF-16 units, and a few zeros after them. A string is asked at each character how it is stored, which a
 * list of numbers is not.
 */
export function codesOf(text: string): Uint16Array {
  const codes = new Uint16Array(text.length + ZEROS_AT_END);
  Buffer.from(codes.buffer).write(text, 'utf16le');
  return codes;
}

/** Names, indents and classes repeat in every row. A Map would have each cut out and hashed before it knew it. */
export class RepeatedPieces<T> {
  private readonly slots = new Array<{ start: number; length: number; value: T } | undefined>(SLOTS);

  constructor(
    private readonly text: string,
    private readonly codes: Uint16Array,
    private readonly read: (written: string) => T,
  ) {}

  at(start: number, end: number): T {
    const { text, codes, slots } = this;
    const length = end - start;
    const sample = codes[start]! * 7 + codes[start + (length >> 1)]! * 3 + codes[end - 1]!;
    const slot = (sample + length * 37) & (SLOTS - 1);
    const known = slots[slot];
    if (known?.length === length && areAlike(codes, known.start, start, length)) return known.value;
    return (slots[slot] = { start, length, value: this.read(detached(text.slice(start, end))) }).value;
  }
}

function areAlike(codes: Uint16Array, first: number, second: number, length: number): boolean {
  for (let at = 0; at < length; at++) if (codes[first + at] !== codes[second + at]) return false;
  return true;
}
