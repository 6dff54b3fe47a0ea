import { ToolError } from '#recipes';
import type { Exchange } from '../net/types.js';

export const LIMITS = {
  curlCharacters: 4 * 1024 * 1024,
  /** A HAR's text; for a HAR given as an object, its addresses, headers and bodies together. */
  harCharacters: 64 * 1024 * 1024,
  requests: 10_000,
  /** Every distinct credential, in each spelling that is searched for. */
  credentialCharacters: 4 * 1024 * 1024,
};

/** A request as the file has it: to any origin, of any kind, with its credentials. */
export interface Entry extends Omit<Exchange, 'kind'> {
  kind: Exchange['kind'] | 'asset';
  /** The cookies that it sent, where the file says whom they are for. */
  sentCookies?: SentCookie[];
}

export interface SentCookie {
  name: string;
  value: string;
  domain?: string | null;
  path?: string | null;
  httpOnly?: boolean | null;
  secure?: boolean | null;
  sameSite?: string | null;
}

export function refusal(where: string, why: string): ToolError {
  return new ToolError('invalid_input', `${where}: ${why}`);
}

export function checkSize(where: string, characters: number, limit: number): void {
  if (characters > limit) throw refusal(where, `it is larger than ${limit / 1024 / 1024} MiB; save fewer requests`);
}

export function checkCount(where: string, requests: number): void {
  if (requests > LIMITS.requests) throw refusal(where, `it has more than ${LIMITS.requests} requests; save fewer`);
}

/** The address as it is sent, if it is one of the web. */
export function webAddress(text: string, base?: string): URL | undefined {
  const url = URL.canParse(text, base) ? new URL(text, base) : undefined;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') return undefined;
  url.hash = '';
  return url;
}
