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

/**
 * An address on loopback that a web page cannot find by trying ports. Linux answers on all of 127.0.0.0/8; a system that
 * does not gets the usual one.
 */
export async function unguessableAddress(): Promise<{ host: string; port: number }> {
  const host = `127.${randomInt(1, 255)}.${randomInt(256)}.${randomInt(1, 255)}`;
  try {
    return { host, port: await tryPort(host, randomInt(...SPARE)) };
  } catch {
    return { host: LOOPBACK, port: await freePort() };
  }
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
export function answersOk(url: string, headers?: Record<string, string>): Promise<boolean> {
  return new Promise((resolve) => {
    const options = { agent: false, headers, signal: AbortSignal.timeout(2000) };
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
