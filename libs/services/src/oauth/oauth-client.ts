import { z } from 'zod';
import { isLoopbackHost } from '#engine/net/connecting/address-guard';
import { ServiceError } from '../errors.js';

const MAX_NAME_LENGTH = 100;
/** A browser does something of its own with these, and hands them to no app. */
const BROWSER_SCHEME = /^(about|blob|chrome.*|data|file|filesystem|ftp|javascript|vbscript|view-source|wss?):$/;

/** A program that may ask for a person's approval. All are public clients, which prove themselves by PKCE. */
export interface OAuthClient {
  id: string;
  /** Its own word. */
  name: string;
  redirectUris: string[];
}

/** A code may travel over TLS, within the person's machine, or to a program there by its own scheme. */
export function isSafeRedirect(uri: string): boolean {
  if (!URL.canParse(uri) || /[#\s\p{C}]/u.test(uri)) return false;
  const { protocol, hostname, username, password } = new URL(uri);
  if (username || password) return false;
  return protocol === 'http:' ? isLoopbackHost(hostname) : !BROWSER_SCHEME.test(protocol);
}

/** Who gets a code that is sent there, and whether that is a program on the person's own computer. */
export function recipientOf(redirectUri: string): { recipient: string; isLocal: boolean } {
  const { protocol, host, hostname } = new URL(redirectUri);
  if (/^https?:$/.test(protocol)) return { recipient: host, isLocal: isLoopbackHost(hostname) };
  return { recipient: `${protocol}//${host}`, isLocal: true };
}

const metadata = z.object({
  client_name: z.string().default(''),
  redirect_uris: z
    .array(
      z
        .string()
        .max(1000)
        .refine(isSafeRedirect, "must be https, http on loopback or an app's scheme, without a fragment"),
    )
    .min(1)
    .max(20),
});

/** From the fields of RFC 7591, which a client metadata document has too. */
export function clientOf(id: string, given: unknown): OAuthClient {
  const { data, error } = metadata.safeParse(given);
  if (error) {
    const { path, message } = error.issues[0]!;
    throw new ServiceError('invalid_input', `${path.join('.')}: ${message}.`);
  }
  // Control and direction characters could make a name look like another.
  const name = [...data.client_name.replace(/\p{C}/gu, '').trim()].slice(0, MAX_NAME_LENGTH).join('');
  return { id, name: name || 'An MCP client', redirectUris: data.redirect_uris };
}
