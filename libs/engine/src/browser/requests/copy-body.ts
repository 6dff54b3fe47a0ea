import type { CDPSession } from 'playwright-core';
import { messageOf } from '#recipes';
import { MESSAGE_TOO_LARGE } from '../chromium/bounded-messages.js';
import type { MemoryWatch } from '../chromium/memory-watch.js';

/** More than the largest responses of all tabs together make the browser grow by. */
const MAX_GROWTH_BYTES = 250_000_000;

/** A paused response's body. Undefined if the browser has none to give, and `excess` for a bomb or an endless one. */
export async function copyOfBody(
  cdp: CDPSession,
  requestId: string,
  memory: MemoryWatch | undefined,
): Promise<Buffer | 'excess' | undefined> {
  const copying = cdp.send('Fetch.getResponseBody', { requestId }).then(
    ({ body, base64Encoded }) => Buffer.from(body, base64Encoded ? 'base64' : 'utf8'),
    (error: unknown) => (messageOf(error).includes(MESSAGE_TOO_LARGE) ? 'excess' : undefined),
  );
  return memory ? memory.unlessGrownBy(MAX_GROWTH_BYTES, copying) : copying;
}
