import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { Outbound } from '../../net/connecting/outbound.js';
import { GuardProxy } from './guard-proxy.js';

test.each(['', 'HTTP/1.1 408 Request Timeout\r\n\r\n'])(
  'an unused connection ends when the site gives it up with %j, also where the proxy verifies sites',
  async (farewell) => {
    const site = createServer((socket) => setTimeout(() => socket.end(farewell), 50)).listen(0, '127.0.0.1');
    await once(site, 'listening');
    const { port } = site.address() as AddressInfo;
    const route = { ours: '127.0.0.1', theirs: '127.0.0.1' };
    const policy = { privateOrigins: [`http://127.0.0.1:${port}`] };
    const proxy = new GuardProxy(policy, route, new Outbound({ authorities: [] }));
    onTestFinished(() => [proxy, site].forEach((each) => each.close()));

    const browser = connect(Number(new URL(await proxy.listen()).port), '127.0.0.1');
    const reply = async (bytes: number[]) => {
      browser.write(Buffer.from(bytes));
      return ((await once(browser, 'data')) as Buffer[])[0]![1];
    };
    await reply([5, 1, 0]);
    expect(await reply([5, 1, 0, 3, 9, ...Buffer.from('127.0.0.1'), port >> 8, port & 255])).toBe(0);
    await expect.poll(() => browser.closed, { timeout: 5000 }).toBe(true);
  },
);
