import { lookup } from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import ipaddr from 'ipaddr.js';
import { ToolError } from '#recipes';
import type { NetworkPolicy } from '../types.js';

const GLOBAL_IPV6 = ipaddr.IPv6.parseCIDR('2000::/3');

export function isPublicAddress(address: string): boolean {
  if (!ipaddr.isValid(address)) return false;
  const parsed = ipaddr.process(address);
  if (parsed instanceof ipaddr.IPv4) return parsed.range() === 'unicast';
  // NAT64 carries an IPv4 address in its last four bytes.
  if (parsed.range() === 'rfc6052') return isPublicAddress(parsed.toByteArray().slice(12).join('.'));
  return parsed.range() === 'unicast' && parsed.match(GLOBAL_IPV6);
}

/** An IPv6 address without the brackets that it has in a URL. */
export function bare(host: string): string {
  return host.replace(/^\[|\]$/g, '');
}

/** By its spelling alone. */
export function isLoopbackHost(host: string): boolean {
  const address = bare(host);
  return isIP(address) ? ipaddr.process(address).range() === 'loopback' : /(^|\.)localhost\.?$/i.test(host);
}

export function endpointOf(url: URL): string {
  return `${url.hostname}:${url.port || (url.protocol === 'https:' ? 443 : 80)}`;
}

/** For a connection, which has a host and a port but no scheme. */
export function allowsPrivateEndpoint(policy: NetworkPolicy, endpoint: string): boolean {
  return policy.privateOrigins.some((origin) => URL.canParse(origin) && endpointOf(new URL(origin)) === endpoint);
}

function refusal(host: string): ToolError {
  return new ToolError('forbidden', `${host} is a private or loopback address that the operator has not allowed`);
}

/** Sockets skip `lookup` for an IP literal, so it needs a check of its own. */
export function refusalOfLiteral(host: string): ToolError | undefined {
  const address = bare(host);
  return isIP(address) && !isPublicAddress(address) ? refusal(host) : undefined;
}

/** Checks the very addresses that the socket will use, so a name cannot change between check and use. */
export const lookupPublic: LookupFunction = (host, options, callback) => {
  lookup(host, { ...options, all: true }, (error, found) => {
    if (error) return callback(error, '');
    const allowed = found.filter(({ address }) => isPublicAddress(address));
    const [first] = allowed;
    if (!first) callback(refusal(host), '');
    else if (options.all) callback(null, allowed);
    else callback(null, first.address, first.family);
  });
};

export function publicAddressOf(host: string): Promise<string> {
  return new Promise((resolve, reject) => {
    lookupPublic(host, {}, (error, address) => (error ? reject(error) : resolve(address as string)));
  });
}
