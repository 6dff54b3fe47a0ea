export interface Match {
  start: number;
  end: number;
}

const ROOT = 0;
const CHARACTERS = 0x10000;

/**
 * Finds any of many strings in one pass over a text (Aho-Corasick). A site that renews a long cookie with each answer
 * gives thousands, too many for a regular expression or for a search each.
 */
export class Finder {
  /** Most states have one way on, which is kept in these two arrays; the others' are in `branches`. */
  private readonly firstCode: Uint16Array;
  private readonly firstState: Int32Array;
  private readonly branches = new Map<number, number>();
  private readonly hasBranches: Uint8Array;
  private readonly fromRoot = new Int32Array(CHARACTERS);
  private readonly fallback: Int32Array;
  /** The length of the longest string that ends in each state. */
  private readonly found: Int32Array;
  private states = 1;

  constructor(strings: readonly string[]) {
    const size = strings.reduce((sum, { length }) => sum + length, 1);
    this.firstCode = new Uint16Array(size);
    this.firstState = new Int32Array(size);
    this.hasBranches = new Uint8Array(size);
    this.fallback = new Int32Array(size);
    this.found = new Int32Array(size);

    // Depth by depth, so that a state's fallback is complete before it is needed.
    let growing = strings.filter(Boolean).map((text) => ({ text, state: ROOT }));
    for (let depth = 0; growing.length > 0; depth++) {
      for (const each of growing) {
        const code = each.text.charCodeAt(depth);
        each.state = this.child(each.state, code) || this.addChild(each.state, code);
        if (depth === each.text.length - 1) this.found[each.state] = each.text.length;
      }
      for (const { state } of growing) this.found[state] ||= this.found[this.fallback[state]!]!;
      growing = growing.filter(({ text }) => text.length > depth + 1);
    }
  }

  /** In order. None lies within another, but neighbours may overlap. */
  matchesIn(text: string): Match[] {
    const matches: Match[] = [];
    if (this.states === 1) return matches;
    for (let end = 1, state = ROOT; end <= text.length; end++) {
      state = this.next(state, text.charCodeAt(end - 1));
      const start = end - this.found[state]!;
      if (start === end) continue;
      while (matches.length > 0 && matches.at(-1)!.start >= start) matches.pop();
      matches.push({ start, end });
    }
    return matches;
  }

  private child(state: number, code: number): number {
    if (state === ROOT) return this.fromRoot[code]!;
    if (this.firstCode[state] === code) return this.firstState[state]!;
    return this.hasBranches[state] ? (this.branches.get(state * CHARACTERS + code) ?? ROOT) : ROOT;
  }

  private next(from: number, code: number): number {
    for (let state = from; ; state = this.fallback[state]!) {
      const child = this.child(state, code);
      if (child !== ROOT || state === ROOT) return child;
    }
  }

  private addChild(parent: number, code: number): number {
    const state = this.states++;
    if (parent === ROOT) return (this.fromRoot[code] = state);
    this.fallback[state] = this.next(this.fallback[parent]!, code);
    if (this.firstState[parent] === ROOT) {
      this.firstCode[parent] = code;
      this.firstState[parent] = state;
    } else {
      this.hasBranches[parent] = 1;
      this.branches.set(parent * CHARACTERS + code, state);
    }
    return state;
  }
}
