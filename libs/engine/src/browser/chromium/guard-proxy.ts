import { once } from 'node:events';
import { type AddressInfo, createServer, isIPv6, type Socket } from 'node:net';
import { TLSSocket } from 'node:tls';
import { ToolError } from '#recipes';
import { allowsPrivateEndpoint, endpointOf } from '../../net/connecting/address-guard.js';
import { describeConnectionError } from '../../net/connecting/connection-errors.js';
import type { Outbound } from '../../net/connecting/outbound.js';
import type { NetworkPolicy } from '../../net/types.js';
import { standInCertificate } from './stand-in.js';

/** The addresses of this process and of the browser, as each sees the other. */
export interface ProxyRoute {
  ours: string;
  theirs: string;
}

const NO_AUTHENTICATION = Buffer.from([5, 0]);
const CONNECT_BY_NAME = Buffer.from([5, 1, 0, 3]);
const CONNECTED = Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]);
const REFUSED = Buffer.from([5, 5, 0, 1, 0, 0, 0, 0, 0, 0]);
const TLS_HANDSHAKE = 0x16;

/**
 * Makes every connection of one browser context, so that the address guard holds for workers, sockets and redirects
 * too. It speaks the part of SOCKS5 that Chromium uses, which leaves the bytes of HTTP untouched.
 */
export class GuardProxy {
  private readonly server = createServer({ noDelay: true }, (socket) => this.accept(socket));
  private readonly sockets = new Set<Socket>();
  private readonly failures = new Map<string, ToolError>();

  constructor(
    public policy: NetworkPolicy,
    private readonly route: ProxyRoute,
    private readonly outbound: Outbound,
  ) {}

  /** Chromium has no setting that adds an authority. So with a private one, TLS ends here and this proxy verifies. */
  get verifiesSites(): boolean {
    return this.outbound.hasPrivateAuthority;
  }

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
      void this.tunnel(client, received.toString('latin1', 5, hostEnd), received.readUInt16BE(hostEnd));
    };
    client.on('data', read);
  }

  private async tunnel(client: Socket, host: string, port: number): Promise<void> {
    const endpoint = `${isIPv6(host) ? `[${host}]` : host}:${port}`;
    let isConnected = false;
    try {
      if (host === '') throw new Error('no host');
      const site = await this.outbound.open({ host, port, isAllowed: allowsPrivateEndpoint(this.policy, endpoint) });
      this.tie(site, client);
      isConnected = true;
      client.write(CONNECTED);
      if (this.verifiesSites && (await startsTls(client, site))) await this.relayTls(client, site, host);
      else client.pipe(site).pipe(client);
      this.failures.delete(endpoint);
    } catch (error) {
      const failure =
        error instanceof ToolError ? error : new ToolError('site_unavailable', describeConnectionError(error));
      if (!client.destroyed) this.failures.set(endpoint, failure);
      if (failure.code === 'forbidden') this.policy.onRefusal?.(endpoint);
      if (isConnected) client.destroy();
      else client.resume().end(REFUSED);
    }
  }

  /** The browser's handshake is answered only once the site's certificate has been verified. */
  private async relayTls(client: Socket, site: Socket, host: string): Promise<void> {
    const secureContext = await standInCertificate();
    const outer = await this.outbound.secure(site, host);
    const inner = new TLSSocket(client, { isServer: true, secureContext });
    this.track(inner);
    this.tie(outer, inner);
    inner.pipe(outer).pipe(inner);
  }

  private tie(site: Socket, client: Socket): void {
    this.track(site);
    if (client.destroyed) site.destroy();
    client.once('close', () => site.destroy());
    site.once('error', () => client.destroy());
  }

  private track(socket: Socket): void {
    this.sockets.add(socket);
    socket.on('error', () => socket.destroy()).once('close', () => this.sockets.delete(socket));
  }
}

/** Looks at the first bytes, and leaves them to be read. */
function startsTls(client: Socket, site: Socket): Promise<boolean> {
  return new Promise((resolve) => {
    // The browser opens connections ahead of need, and must learn when the site has given one up.
    const hangUp = (): void => void client.destroy();
    site.once('data', hangUp).once('end', hangUp);
    client.once('close', () => resolve(false));
    client.once('data', (chunk: Buffer) => {
      site.pause().off('data', hangUp).off('end', hangUp);
      client.pause().unshift(chunk);
      resolve(chunk[0] === TLS_HANDSHAKE);
    });
    client.resume();
  });
}
