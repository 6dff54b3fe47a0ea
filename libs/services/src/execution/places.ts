import type { CallerId } from '#engine/net/pacing/fair-line';

/** An app holds at most so many places for each that is free: alone, three quarters of them. */
const HELD_PER_FREE = 3;

/** A bounded number of places that cannot be taken back, so that an app must leave some free for the others. */
export class Places {
  taken = 0;
  private readonly ofApps = new Map<string, number>();

  constructor(private readonly capacity: number) {}

  hasRoomFor(app: CallerId): boolean {
    const held = app ? (this.ofApps.get(app) ?? 0) : 0;
    return held < HELD_PER_FREE * (this.capacity - this.taken);
  }

  take(app: CallerId): void {
    this.taken++;
    if (app) this.ofApps.set(app, (this.ofApps.get(app) ?? 0) + 1);
  }

  giveBack(app: CallerId): void {
    this.taken--;
    if (!app) return;
    const held = this.ofApps.get(app)! - 1;
    if (held > 0) this.ofApps.set(app, held);
    else this.ofApps.delete(app);
  }
}
