import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { Relay } from './relay.js';

const MAX_MESSAGE_BYTES = 33 * 1024 * 1024;
/** Apps wait two seconds after closing the input, and then send a signal. */
const DRAIN_LIMIT_MS = 1500;

/** Resolves when the app has closed the input, or the signal has fired. */
export async function serveUntilEnd(server: Server, signal: AbortSignal, relay?: Relay): Promise<void> {
  const ended = new Promise<void>((resolve) => {
    process.stdin.once('end', resolve);
    signal.addEventListener('abort', () => resolve());
    server.onclose = resolve;
    if (signal.aborted) resolve();
  });
  const transport = new StdioServerTransport(undefined, undefined, { maxBufferSize: MAX_MESSAGE_BYTES });
  await server.connect(transport);
  relay?.intercept(transport);
  await ended;
}

/** Gives the requests that have arrived a moment to be answered. */
export async function drain(answered: () => Promise<unknown>): Promise<void> {
  await nextTurn();
  await Promise.race([answered(), sleep(DRAIN_LIMIT_MS, undefined, { ref: false })]);
  await nextTurn();
}
