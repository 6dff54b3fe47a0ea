/** Tells whether a text has a part. Parts that are asked for in the text's own order cost one pass together. */
export function searchIn(text: string): (part: string) => boolean {
  let from = 0;
  return (part) => {
    let at = text.indexOf(part, from);
    if (at < 0 && from > 0) at = text.indexOf(part);
    if (at >= 0) from = at;
    return at >= 0;
  };
}

/** Finds which of many parts a text has, without trying each. None of them may be shorter than `shortest`. */
export function searchFor(parts: string[], shortest: number): (text: string) => string[] {
  const wanted = new Set(parts);
  const lengthsByStart = new Map<string, Set<number>>();
  for (const part of parts) {
    const start = part.slice(0, shortest);
    lengthsByStart.set(start, (lengthsByStart.get(start) ?? new Set<number>()).add(part.length));
  }
  return (text) => {
    const found = new Set<string>();
    for (let at = 0; at + shortest <= text.length; at++) {
      for (const length of lengthsByStart.get(text.slice(at, at + shortest)) ?? []) {
        const part = text.slice(at, at + length);
        if (wanted.has(part)) found.add(part);
      }
    }
    return [...found];
  };
}
