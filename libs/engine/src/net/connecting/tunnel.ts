import http from 'node:http';
import https from 'node:https';
import { isIP, isIPv6, type Socket } from 'node:net';
import type { SecureContext } from 'node:tls';
import { ToolError } from '#recipes';
import { bare } from './address-guard.js';
import { describeConnectionError } from './connection-errors.js';
import { CONNECT_TIMEOUT_MS } from '../limits.js';
import type { ProxySettings } from './outbound-settings.js';

/** A connection to a host by way of the proxy's `CONNECT`. */
export function openTunnel(
  { origin, authorization }: ProxySettings,
  { host, port }: { host: string; port: number },
  secureContext?: SecureContext,
): Promise<Socket> {
  const target = `${isIPv6(host) ? `[${host}]` : host}:${port}`;
  const headers = { host: target, ...(authorization && { 'proxy-authorization': authorization }) };
  const { protocol, hostname } = new URL(origin);
  // Node would otherwise check the proxy's certificate against the name in the Host header.
  const tls = { secureContext, servername: isIP(bare(hostname)) ? '' : hostname };

  return new Promise((resolve, reject) => {
    const options = { method: 'CONNECT', path: target, headers, agent: false, ...tls };
    const request = (protocol === 'https:' ? https : http).request(origin, options);
    const timer = setTimeout(() => request.destroy(new Error('connection timed out')), CONNECT_TIMEOUT_MS);
    const fail = (what: string): void => {
      clearTimeout(timer);
      reject(new ToolError('site_unavailable', `the proxy in TOOLDROP_PROXY ${what}`));
    };
    request.on('error', (error) => fail(`cannot be used: ${describeConnectionError(error)}`));
    request.once('connect', ({ statusCode = 0 }, socket, early) => {
      if (statusCode < 200 || statusCode > 299) {
        socket.destroy();
        return fail(statusCode === 407 ? 'wants other credentials (407)' : `answered ${statusCode} for ${target}`);
      }
      clearTimeout(timer);
      if (early.length > 0) socket.unshift(early);
      resolve(socket.setNoDelay(true));
    });
    request.end();
  });
}
