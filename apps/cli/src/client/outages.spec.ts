import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, it, onTestFinished } from 'vitest';
import { EXIT } from '../failure.js';
import { clientAt } from './api.js';
import { patiently, sending } from './outages.js';

const hangUp: RequestListener = (request) => request.socket.destroy();
const answer =
  (status: number, body: object | string): RequestListener =>
  (_, response) =>
    response.writeHead(status).end(typeof body === 'string' ? body : JSON.stringify(body));

/** Treats each request in the next of these ways. */
async function startApi(...ways: RequestListener[]) {
  const server = createServer((request, response) => ways.shift()!(request, response)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return { server, api: clientAt(`http://127.0.0.1:${(server.address() as AddressInfo).port}`) };
}

it.each([
  ['its connection breaks', hangUp],
  ['a proxy gives up', answer(504, '<h1>Gateway Timeout</h1>')],
])('calls the outcome of an approval unknown when %s', async (_, way) => {
  const { api } = await startApi(way);
  await expect(sending(api.approvals.approve('one'), 'one')).rejects.toMatchObject({
    exitCode: EXIT.unknown,
    message: expect.stringContaining('tooldrop approvals show one'),
  });
});

it("keeps toolDrop's own refusal, and that of a port where nothing listens", async () => {
  const { api, server } = await startApi(answer(503, { code: 'service_unavailable', detail: 'Nothing was sent.' }));
  await expect(sending(api.approvals.approve('one'))).rejects.toMatchObject({ code: 'service_unavailable' });
  await once(server.close(), 'close');
  await expect(sending(api.approvals.approve('one'))).rejects.toMatchObject({ code: 'unreachable' });
});

it('follows a job through a restart, but not past a refusal', async () => {
  const { api } = await startApi(hangUp, answer(200, { id: 'one' }), answer(404, { code: 'not_found', detail: 'No.' }));
  const follow = () => patiently(() => api.jobs.get('one'), new AbortController().signal);
  expect(await follow()).toEqual({ id: 'one' });
  await expect(follow()).rejects.toMatchObject({ code: 'not_found' });
});
