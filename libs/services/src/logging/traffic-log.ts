import { log } from './log.js';

export const MAX_TRAFFIC_LINES_A_SECOND = 200;

let secondEndsAt = 0;
let written = 0;
let leftOut = 0;

/** For lines that callers cause. Short of the level `debug` they are rationed, so that a flood cannot fill the disk. */
export function logTraffic(level: 'info' | 'warn', fields: object, message: string): void {
  if (!log.isLevelEnabled(level)) return;
  const now = Date.now();
  if (now >= secondEndsAt) [secondEndsAt, written] = [now + 1000, 0];
  if (written++ < MAX_TRAFFIC_LINES_A_SECOND || log.isLevelEnabled('debug')) return log[level](fields, message);
  if (leftOut++ === 0) setTimeout(reportLeftOut, secondEndsAt - now).unref();
}

function reportLeftOut(): void {
  log.warn({ count: leftOut }, 'Lines about requests and calls were left out');
  leftOut = 0;
}
