/** Allows `size` uses at once, and then `perSecond`. */
export class TokenBucket {
  private tokens: number;
  private filledAt = performance.now();

  constructor(
    readonly size: number,
    readonly perSecond: number,
  ) {
    this.tokens = size;
  }

  /** 0 if a token was taken. Otherwise the milliseconds until there is one. */
  take(now = performance.now()): number {
    this.tokens = Math.min(this.size, this.tokens + ((now - this.filledAt) * this.perSecond) / 1000);
    this.filledAt = now;
    if (this.tokens < 1) return Math.ceil(((1 - this.tokens) * 1000) / this.perSecond);
    this.tokens--;
    return 0;
  }
}
