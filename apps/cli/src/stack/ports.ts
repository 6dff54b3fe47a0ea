import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { get } from 'node:http';
import { createServer, type AddressInfo } from 'node:net';
import { codeOf, Failure, messageOf } from '../failure.js';

export const LOOPBACK = '127.0.0.1';

/** Below the ports that systems give to outgoing connections, one of which could take it before its server listens. */
const SPARE = [25_000, 32_000] as const;

/** The preferred port if it is free, or else any. */
export function freePort(preferred = 0): Promise<number> {
  return tryPort(LOOPBACK, preferred || randomInt(...SPARE)).catch(() => tryPort(LOOPBACK, 0));
}

export async function checkApiPort(host: string, port: number): Promise<void> {
  try {
    await tryPort(host, port);
  } catch (error) {
    throw new Failure(
      codeOf(error) === 'EADDRINUSE'
        ? `Port ${port} on ${host} is in use. Stop what listens there, or set TOOLDROP_PORT to another port.`
        : `Cannot listen on ${host}, port ${port}: ${messageOf(error)}. Check TOOLDROP_HOST and TOOLDROP_PORT.`,
    );
  }
}

/** Not with `fetch`, which refuses the ports that browsers block. */
export function answersOk(url: string): Promise<boolean> {
  return new Promise((resolve) => {
    const options = { agent: false, signal: AbortSignal.timeout(2000) };
    get(url, options, (response) => resolve(response.resume().statusCode === 200)).on('error', () => resolve(false));
  });
}

async function tryPort(host: string, port: number): Promise<number> {
  const server = createServer((socket) => socket.destroy()).listen(port, host);
  await once(server, 'listening');
  const address = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return address.port;
}
