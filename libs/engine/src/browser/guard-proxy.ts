import { once } from 'node:events';
import { type AddressInfo, connect, createServer, isIPv6, type Socket } from 'node:net';
import { ToolError } from '#recipes';
import { allowsPrivateEndpoint, endpointOf, lookupPublic, refusalOfLiteral } from '../net/address-guard.js';
import { describeConnectionError } from '../net/connection-errors.js';
import { CONNECT_TIMEOUT_MS } from '../net/connections.js';
import type { NetworkPolicy } from '../net/types.js';

/** The addresses of this process and of the browser, as each sees the other. */
export interface ProxyRoute {
  ours: string;
  theirs: string;
}

const NO_AUTHENTICATION = Buffer.from([5, 0]);
const CONNECT_BY_NAME = Buffer.from([5, 1, 0, 3]);
const CONNECTED = Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]);
const REFUSED = Buffer.from([5, 5, 0, 1, 0, 0, 0, 0, 0, 0]);

/**
 * Makes every connection of one browser context, so that the address guard holds for workers, sockets and redirects
 * too. It speaks the part of SOCKS5 that Chromium uses, which leaves the bytes of HTTP and TLS untouched.
 */
export class GuardProxy {
  private readonly server = createServer({ noDelay: true }, (socket) => this.accept(socket));
  private readonly sockets = new Set<Socket>();
  private readonly failures = new Map<string, ToolError>();

  constructor(
    private readonly policy: NetworkPolicy,
    private readonly route: ProxyRoute,
  ) {}

  /** Resolves to the proxy's address. */
  async listen(): Promise<string> {
    const { ours } = this.route;
    await once(this.server.listen(0, ours), 'listening');
    return `socks5://${isIPv6(ours) ? `[${ours}]` : ours}:${(this.server.address() as AddressInfo).port}`;
  }

  /** Why the latest connection for this address failed; the browser only knows that it did. */
  failureAt(url: URL): ToolError | undefined {
    return this.failures.get(endpointOf(url));
  }

  close(): void {
    this.server.close();
    for (const socket of this.sockets) socket.destroy();
  }

  private accept(client: Socket): void {
    this.track(client);
    if (client.remoteAddress !== this.route.theirs) return void client.destroy();
    let received = Buffer.alloc(0);
    let isGreeted = false;
    const read = (chunk: Buffer): void => {
      received = Buffer.concat([received, chunk]);
      if (received[0] !== 5) return void client.destroy();
      if (!isGreeted) {
        if (received.length < 2 + (received[1] ?? 0)) return;
        isGreeted = true;
        received = Buffer.alloc(0);
        return void client.write(NO_AUTHENTICATION);
      }
      const hostEnd = 5 + (received[4] ?? 0);
      if (received.length < hostEnd + 2) return;
      client.off('data', read).pause();
      if (!received.subarray(0, 4).equals(CONNECT_BY_NAME)) return void client.end(REFUSED);
      this.tunnel(client, received.toString('latin1', 5, hostEnd), received.readUInt16BE(hostEnd));
    };
    client.on('data', read);
  }

  private tunnel(client: Socket, host: string, port: number): void {
    const endpoint = `${isIPv6(host) ? `[${host}]` : host}:${port}`;
    const refuse = (error: unknown): void => {
      const failure =
        error instanceof ToolError ? error : new ToolError('site_unavailable', describeConnectionError(error));
      this.failures.set(endpoint, failure);
      client.resume().end(REFUSED);
    };
    const isAllowed = allowsPrivateEndpoint(this.policy, endpoint);
    const refusal = isAllowed ? undefined : refusalOfLiteral(host);
    if (refusal || host === '') return refuse(refusal ?? new Error('no host'));

    const site = connect({ host, port, noDelay: true, lookup: isAllowed ? undefined : lookupPublic });
    this.track(site);
    site.setTimeout(CONNECT_TIMEOUT_MS, () => site.destroy(new Error('connection timed out')));
    site.once('error', refuse);
    client.once('close', () => site.destroy());
    site.once('connect', () => {
      this.failures.delete(endpoint);
      site.setTimeout(0).off('error', refuse);
      site.once('error', () => client.destroy());
      client.write(CONNECTED);
      client.pipe(site).pipe(client);
    });
  }

  private track(socket: Socket): void {
    this.sockets.add(socket);
    socket.on('error', () => socket.destroy()).once('close', () => this.sockets.delete(socket));
  }
}
