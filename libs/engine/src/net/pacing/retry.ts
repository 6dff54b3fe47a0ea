const PAUSES_MS = [100, 400];
const MAX_RETRY_AFTER_MS = 3000;

export function isOutage(status: number): boolean {
  return status >= 500 || status === 429;
}

/** The milliseconds that a `Retry-After` header asks for, if it can be read. */
export function askedPause(retryAfter: string | undefined, now = Date.now()): number | undefined {
  if (!retryAfter) return undefined;
  const asked = /^\d+(\.\d+)?$/.test(retryAfter.trim()) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - now;
  return Number.isNaN(asked) ? undefined : asked;
}

/** How long to wait after this many earlier retries, or undefined to give up. */
export function retryPause(retries: number, retryAfter?: string, now = Date.now()): number | undefined {
  const pause = PAUSES_MS[retries];
  const asked = askedPause(retryAfter, now);
  if (pause === undefined || asked === undefined) return pause;
  return asked > MAX_RETRY_AFTER_MS ? undefined : Math.max(pause, asked);
}
