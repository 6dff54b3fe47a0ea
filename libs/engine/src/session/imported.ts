import { validateHeaderName, validateHeaderValue } from 'node:http';
import { z } from 'zod';
import { ToolError } from '#recipes';
import { covers } from '../net/credentials/cookies.js';
import { haveOneDomain } from '../net/twins.js';
import type { Session, SessionCookie } from '../net/types.js';

const CONNECTION_HEADERS = /^(host|content-length|connection|transfer-encoding|upgrade|keep-alive|expect|te)$/;
const SAME_SITE: Record<string, SessionCookie['sameSite']> = { strict: 'Strict', none: 'None' };

const cookieText = z.string().regex(/^[^\p{Cc};]*$/u, 'must hold no semicolon or control character');
const storageState = z.object({
  cookies: z
    .array(
      z.object({
        name: cookieText,
        value: cookieText,
        domain: z.string(),
        path: z.string().startsWith('/').default('/'),
        expires: z.number().max(253_402_300_799, 'must be in seconds').default(-1),
        httpOnly: z.boolean().default(false),
        secure: z.boolean().default(false),
        sameSite: z.string().default('Lax'),
      }),
    )
    .default([]),
  origins: z
    .array(z.object({ origin: z.string(), localStorage: z.array(z.object({ name: z.string(), value: z.string() })) }))
    .default([]),
});

export interface CopiedSession {
  /** An API token, or a `Cookie` header. */
  headers?: Record<string, unknown>;
  /** Playwright's `storageState`. */
  session?: unknown;
}

/** A session from what a user copied out of a browser. What belongs to other sites than it and its provider is left out. */
export function importSession({ headers = {}, session = {} }: CopiedSession, site: string, provider?: string): Session {
  const { data: state, error } = storageState.safeParse(session);
  if (error) {
    const [issue] = error.issues;
    throw refusal(`${['session', ...(issue?.path ?? [])].join('.')}: ${issue?.message}`);
  }
  const { cookie = '', ...others } = checkedHeaders(headers);
  const { hostname } = new URL(site);
  const isApart = provider !== undefined && provider !== site;
  const saved = state.cookies.map((each) => ({
    ...each,
    expires: each.expires > 0 ? each.expires : -1,
    sameSite: SAME_SITE[each.sameSite.toLowerCase()] ?? 'Lax',
  }));
  const ofProvider = isApart ? saved.filter(({ domain }) => covers(domain, new URL(provider).hostname)) : [];
  const own = saved.filter(
    (each) =>
      covers(each.domain, hostname) ||
      (haveOneDomain(each.domain.replace(/^\./, ''), hostname) && !ofProvider.includes(each)),
  );
  const stored = state.origins.find(({ origin }) => origin === site)?.localStorage ?? [];
  const cookies = [...own, ...cookiesOf(cookie, site)];
  if (cookies.length + stored.length + Object.keys(others).length === 0) {
    throw refusal(`The session holds no header, cookie or local storage for ${site}`);
  }
  const values = Object.fromEntries(stored.map(({ name, value }) => [name, value]));
  return {
    cookies,
    values,
    headers: others,
    ...(isApart && { provider: { origins: [provider], cookies: ofProvider } }),
  };
}

/** No message quotes a header: a name with a mistake in it often holds the value too. */
function checkedHeaders(headers: Record<string, unknown>): Record<string, string> {
  const entries = Object.entries(headers).map(([given, value], index): [string, string] => {
    const name = given.trim().toLowerCase();
    const text = typeof value === 'string' ? value.trim() : '';
    try {
      validateHeaderName(name);
      validateHeaderValue(name, text || undefined!);
    } catch {
      throw refusal(`headers: number ${index + 1} needs a header's name, and one line of text as its value`);
    }
    if (CONNECTION_HEADERS.test(name)) throw refusal(`headers: ${name} is not a credential, and cannot be set`);
    return [name, text];
  });
  return Object.fromEntries(entries);
}

function cookiesOf(header: string, site: string): SessionCookie[] {
  const { hostname: domain, protocol } = new URL(site);
  const pairs = header.split(';').filter((pair) => pair.trim() !== '');
  return pairs.map((pair) => {
    const at = pair.indexOf('=');
    if (at < 0) throw refusal('headers: Cookie must be name=value pairs with semicolons between them');
    const [name, value] = [pair.slice(0, at).trim(), pair.slice(at + 1).trim()];
    const secure = protocol === 'https:';
    return { name, value, domain, path: '/', expires: -1, httpOnly: false, secure, sameSite: 'Lax' };
  });
}

function refusal(detail: string): ToolError {
  return new ToolError('invalid_input', detail);
}
