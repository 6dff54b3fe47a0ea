import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { messageOf, ToolError } from '#recipes';
import { NoProxy } from './no-proxy.js';

const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

/** With their descriptions, for docs/settings.md. */
export const OUTBOUND_VARIABLES = {
  TOOLDROP_PROXY:
    'Connections go through this `http://host:3128` or `https://user:password@host:3128`. Percent-encode the password.',
  TOOLDROP_NO_PROXY:
    'These are reached directly: domains with their subdomains, `host:port`, addresses, ranges such as `10.0.0.0/8`, or `*`. Commas separate them.',
  TOOLDROP_PROXY_RESOLVES: 'With `true`, the proxy resolves names, and must itself refuse private destinations.',
  TOOLDROP_CA_FILE: 'The authorities in this PEM file are trusted besides the usual ones.',
};

/** How connections to sites and receivers are made. */
export interface OutboundSettings {
  proxy?: ProxySettings;
  /** In PEM, trusted besides the usual ones. */
  authorities?: string[];
}

export interface ProxySettings {
  /** Without credentials, so that it may be shown. */
  origin: string;
  /** The `Proxy-Authorization` header. */
  authorization?: string;
  bypass: NoProxy;
  /** Whether it is given names that the operator has not allowed, in place of their checked addresses. */
  resolvesNames: boolean;
}

/** The machine's own `HTTPS_PROXY` and the like are not read. A refusal never repeats the proxy's address. */
export function outboundSettingsOf(variables: Record<string, string | undefined>): OutboundSettings {
  const read = (name: keyof typeof OUTBOUND_VARIABLES): string | undefined => variables[name]?.trim() || undefined;
  const [address, caFile] = [read('TOOLDROP_PROXY'), read('TOOLDROP_CA_FILE')];
  const resolves = read('TOOLDROP_PROXY_RESOLVES') ?? 'false';
  if (resolves !== 'true' && resolves !== 'false') throw invalid('TOOLDROP_PROXY_RESOLVES must be true or false');
  const bypass = new NoProxy(read('TOOLDROP_NO_PROXY') ?? '');
  return {
    proxy: address ? { ...parseProxy(address), bypass, resolvesNames: resolves === 'true' } : undefined,
    authorities: caFile ? readAuthorities(caFile) : undefined,
  };
}

function parseProxy(address: string): Pick<ProxySettings, 'origin' | 'authorization'> {
  const refusal = invalid(
    'TOOLDROP_PROXY must be like http://host:3128 or https://user:password@host:3128, with the password percent-encoded',
  );
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) throw refusal;
  const { origin, username, password, pathname, search, hash } = new URL(address);
  if (pathname !== '/' || search || hash) throw refusal;
  if (!username && !password) return { origin };
  try {
    const credentials = `${decodeURIComponent(username)}:${decodeURIComponent(password)}`;
    return { origin, authorization: `Basic ${Buffer.from(credentials).toString('base64')}` };
  } catch {
    throw refusal;
  }
}

function readAuthorities(path: string): string[] {
  let found: string[];
  try {
    found = (readFileSync(path, 'latin1').match(CERTIFICATE) ?? []).map((pem) => new X509Certificate(pem).toString());
  } catch (error) {
    throw invalid(`TOOLDROP_CA_FILE cannot be read: ${messageOf(error)}`);
  }
  if (found.length === 0) throw invalid('TOOLDROP_CA_FILE must hold at least one certificate in PEM');
  return found;
}

function invalid(detail: string): ToolError {
  return new ToolError('invalid_input', `${detail}.`);
}
