/** An app's id. The operator and toolDrop itself have none. */
export type CallerId = string | null | undefined;

/** A waiting line in which callers are served in turn, and each one's items in their order. */
export class FairLine<Item> implements Iterable<Item> {
  /** Whose turn is next comes first. No set is empty. */
  private readonly byCaller = new Map<string | null, Set<Item>>();
  private count = 0;

  get size(): number {
    return this.count;
  }

  sizeOf(caller: CallerId): number {
    return this.byCaller.get(caller ?? null)?.size ?? 0;
  }

  add(caller: CallerId, item: Item): void {
    this.byCaller.set(caller ?? null, (this.byCaller.get(caller ?? null) ?? new Set<Item>()).add(item));
    this.count++;
  }

  delete(caller: CallerId, item: Item): void {
    const items = this.byCaller.get(caller ?? null);
    if (!items?.delete(item)) return;
    this.count--;
    if (items.size === 0) this.byCaller.delete(caller ?? null);
  }

  /** The first item of the next caller that `isReady`, who then goes to the back. It stays until it is deleted. */
  next(isReady: (caller: CallerId) => boolean = () => true): Item | undefined {
    for (const [caller, items] of this.byCaller) {
      if (!isReady(caller)) continue;
      this.byCaller.delete(caller);
      this.byCaller.set(caller, items);
      const [first] = items;
      return first;
    }
    return undefined;
  }

  /** What must make room in a full line: the last item of whoever has the most, if that is more than `caller` would have. */
  surplusOver(caller: CallerId): Item | undefined {
    let most: Set<Item> | undefined;
    for (const items of this.byCaller.values()) if (items.size > (most?.size ?? this.sizeOf(caller) + 1)) most = items;
    return most && [...most].at(-1);
  }

  *[Symbol.iterator](): Iterator<Item> {
    for (const items of this.byCaller.values()) yield* items;
  }
}
