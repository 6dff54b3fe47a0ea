import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { Connections } from '#engine/net/http/connections';
import { nextAttemptTime, RETRY_FOR_MS } from './back-off.js';
import { sendPost, signedPost } from '../messages/post.js';
import { newSecret, signedHeaders, withNewSecret } from '../events/signing.js';

const HOUR_MS = 3_600_000;
const EVENT = { id: 'an-id', type: 'webhook.test', timestamp: new Date(), data: {} } as const;

async function postTo(answer: RequestListener, { host = '127.0.0.1', isAllowed = true, limitMs = 60_000 } = {}) {
  const paths: unknown[] = [];
  const server = createServer(answer).on('request', ({ url }) => paths.push(url));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const connections = new Connections();
  onTestFinished(async () => void (await connections.close(), server.close()));
  const origin = `http://${host}:${(server.address() as AddressInfo).port}`;
  const dispatcher = connections.to(origin, { privateOrigins: isAllowed ? [origin] : [] });
  const target = { url: `${origin}/hook?token=1`, secret: newSecret(), retired: [] };
  return { ...(await sendPost(dispatcher, signedPost(target, EVENT), limitMs)).attempt, paths };
}

test('a redirect is a failure, and is not followed', async () => {
  const posted = await postTo((_, response) => response.writeHead(307, { location: '/elsewhere' }).end());
  expect(posted).toMatchObject({ status: 307, error: expect.stringMatching(/redirects/), paths: ['/hook?token=1'] });
});

test('an answer without end counts by its status, and its connection is closed', async () => {
  let closed!: Promise<unknown>;
  const posted = await postTo((_, response) => {
    closed = once(response, 'close');
    response.write(Buffer.alloc(1_000_000));
  });
  expect(posted).toMatchObject({ status: 200, error: undefined });
  await closed;
});

test('a receiver that does not answer is given up on', async () => {
  expect((await postTo(() => undefined, { limitMs: 50 })).error).toBe('no answer within 0.05 seconds');
});

test.each(['127.0.0.1', 'localhost'])('%s is not connected to unless it is allowed', async (host) => {
  const posted = await postTo((_, response) => response.end(), { host, isAllowed: false });
  expect(posted).toMatchObject({ error: expect.stringMatching(/loopback/), paths: [] });
});

test('retries slow down to one an hour, and the last falls on the end of the day', () => {
  const times = [0];
  for (;;) {
    const next = nextAttemptTime({ queuedAt: new Date(0), failures: times.length }, times.at(-1));
    if (!next) break;
    times.push(next.getTime());
  }
  expect(times[1]).toBeLessThanOrEqual(2200);
  expect(times.at(-1)).toBe(RETRY_FOR_MS);
  expect(times.length).toBeGreaterThan(30);
  expect(times.length).toBeLessThan(40);
});

test.each([
  ['120', 120_000],
  [new Date(600_000).toUTCString(), 600_000],
  ['999999999', HOUR_MS],
  ['soon', 2000],
])('Retry-After: %s', (retryAfter, pauseMs) => {
  const time = nextAttemptTime({ queuedAt: new Date(0), failures: 1, retryAfter }, 0)!.getTime();
  expect([time >= pauseMs, time <= pauseMs * 1.1]).toEqual([true, true]);
});

test('a replaced secret signs until its overlap ends', () => {
  const target = withNewSecret({ secret: newSecret(), retired: [] }, HOUR_MS, new Date(0));
  const signaturesAt = (ms: number) => signedHeaders(target, 'id', '{}', new Date(ms))['webhook-signature']!.split(' ');
  expect([signaturesAt(HOUR_MS - 1).length, signaturesAt(HOUR_MS).length]).toEqual([2, 1]);
});
