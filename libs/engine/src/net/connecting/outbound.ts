import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import {
  connect,
  getDefaultAutoSelectFamilyAttemptTimeout,
  isIP,
  setDefaultAutoSelectFamilyAttemptTimeout,
  type Socket,
} from 'node:net';
import tls, { type SecureContext, type TLSSocket } from 'node:tls';
import { buildConnector } from 'undici';
import { ToolError } from '#recipes';
import { bare, lookupPublic, publicAddressOf, refusalOfLiteral } from './address-guard.js';
import { CONNECT_TIMEOUT_MS } from '../limits.js';
import type { OutboundSettings, ProxySettings } from './outbound-settings.js';
import { openTunnel } from './tunnel.js';

/** For one of a host's addresses, before the next is tried. Node's 250 ms are less than a distant host needs. */
const ATTEMPT_MS = 2000;

export interface Destination {
  /** Without brackets. */
  host: string;
  port: number;
  /** The operator named it, so it may be private. */
  isAllowed: boolean;
}

/** Makes every connection that leaves: past the address guard, through the proxy if there is one, and verified. */
export class Outbound {
  /** Whether more authorities are trusted than a browser knows of. */
  readonly hasPrivateAuthority: boolean;
  /** Absent when only Node's own authorities are trusted. */
  readonly secureContext?: SecureContext;

  constructor(private readonly settings: OutboundSettings = {}) {
    const { authorities } = settings;
    const extra = extraAuthorities();
    // Naming any authority replaces Node's own.
    if (authorities)
      this.secureContext = tls.createSecureContext({ ca: [...tls.rootCertificates, ...extra, ...authorities] });
    this.hasPrivateAuthority = authorities !== undefined || extra.length > 0;
    // For the whole process, since `fetch` and the database's client take no such option.
    setDefaultAutoSelectFamilyAttemptTimeout(Math.max(ATTEMPT_MS, getDefaultAutoSelectFamilyAttemptTimeout()));
  }

  /** For undici. */
  connector(isAllowed: boolean): buildConnector.connector {
    const { secureContext } = this;
    const lookup = isAllowed ? undefined : lookupPublic;
    const direct = buildConnector({ timeout: CONNECT_TIMEOUT_MS, lookup, secureContext });
    return (options, callback) => {
      const isSecure = options.protocol === 'https:';
      const to = { host: bare(options.hostname), port: Number(options.port) || (isSecure ? 443 : 80), isAllowed };
      if (!this.proxyFor(to) && (isAllowed || !refusalOfLiteral(to.host))) return direct(options, callback);
      this.open(to)
        .then<Socket>((socket) => (isSecure ? this.secure(socket, to.host) : socket))
        .then(
          (socket) => callback(null, socket),
          (error: Error) => callback(error, null),
        );
    };
  }

  /** A connection without TLS. */
  async open(to: Destination): Promise<Socket> {
    const { host, port, isAllowed } = to;
    const refusal = isAllowed ? undefined : refusalOfLiteral(host);
    if (refusal) throw refusal;
    const proxy = this.proxyFor(to);
    if (proxy) return openTunnel(proxy, { host: await nameFor(proxy, to), port }, this.secureContext);
    return ready(connect({ host, port, noDelay: true, lookup: isAllowed ? undefined : lookupPublic }), 'connect');
  }

  /** TLS over a connection, with the host's certificate verified. */
  secure(socket: Socket, host: string): Promise<TLSSocket> {
    const { secureContext } = this;
    const servername = isIP(host) ? undefined : host;
    return ready(
      tls.connect({ socket, host, servername, secureContext, ALPNProtocols: ['http/1.1'] }),
      'secureConnect',
    );
  }

  private proxyFor({ host, port }: Destination): ProxySettings | undefined {
    const { proxy } = this.settings;
    return proxy?.bypass.has(host, port) ? undefined : proxy;
  }
}

/** The proxy is given the address that the guard has seen: it could resolve the name to another. */
async function nameFor({ resolvesNames }: ProxySettings, { host, isAllowed }: Destination): Promise<string> {
  if (isAllowed || isIP(host)) return host;
  try {
    const address = await publicAddressOf(host);
    return resolvesNames ? host : address;
  } catch (error) {
    if (resolvesNames && !(error instanceof ToolError)) return host;
    throw error;
  }
}

async function ready<Kind extends Socket>(socket: Kind, event: string): Promise<Kind> {
  const timer = setTimeout(() => socket.destroy(new Error('connection timed out')), CONNECT_TIMEOUT_MS);
  await once(socket, event).finally(() => clearTimeout(timer));
  return socket;
}

/** Those that Node has added to its own. It has warned already if it could not read them. */
function extraAuthorities(): string[] {
  const path = process.env.NODE_EXTRA_CA_CERTS;
  try {
    return path ? [readFileSync(path, 'latin1')] : [];
  } catch {
    return [];
  }
}
