import { once } from 'node:events';
import { connect } from 'node:net';
import type { TestStack } from '../support/stack.js';

export interface RawAnswer {
  status: number;
  head: string;
  body: { code?: string; detail?: string };
}

/** A request that no ordinary client would send. Its body goes on until it is answered, and need not end. */
export async function rawRequest(
  stack: TestStack,
  line: string,
  headers: string[],
  body: Iterable<string | Buffer> | AsyncIterable<string | Buffer> = [],
): Promise<RawAnswer> {
  const { hostname, port } = new URL(stack.urls[0]!);
  const socket = connect(Number(port), hostname).on('error', () => undefined);
  let received = '';
  const closed = new Promise((resolve) => socket.once('close', resolve));
  socket.on('data', (chunk) => (received += chunk).endsWith('}') && socket.destroy());
  await once(socket, 'connect');

  const common = [`Host: ${hostname}`, `Authorization: Bearer ${stack.key}`];
  socket.write([`${line} HTTP/1.1`, ...common, ...headers, '', ''].join('\r\n'));
  for await (const piece of body) {
    if (socket.destroyed) break;
    await new Promise((resolve) => socket.write(piece, () => setImmediate(resolve)));
  }
  await closed;
  const [head = '', text = ''] = received.split('\r\n\r\n');
  return { status: Number(head.split(' ')[1]), head, body: text ? JSON.parse(text) : {} };
}

export const CHUNKED = 'Transfer-Encoding: chunked';

/** Spaces, 64 KiB a chunk, and never the last chunk. */
export function* chunks(count = Infinity): Generator<string> {
  const chunk = `10000\r\n${' '.repeat(0x10000)}\r\n`;
  for (let sent = 0; sent < count; sent++) yield chunk;
}
