import { useSyncExternalStore } from 'react';
import { ApiError, Client, type Fetch, type JoinedUser } from '#client';
import { forgetAll } from './memory.js';
import { queryClient } from './queries.js';

/** Holds a session's token, never a person's key. */
const STORAGE_KEY = 'tooldrop-session';
/** Holds a sign-in's secret while the browser is at the provider. */
const PENDING_KEY = 'tooldrop-sign-in';

const changes = new EventTarget();
// Nothing that one person has read is shown to the next.
changes.addEventListener('change', () => queryClient.removeQueries());
// Signing in or out in one tab does so in all.
addEventListener(
  'storage',
  ({ key }) => (key ?? STORAGE_KEY) === STORAGE_KEY && changes.dispatchEvent(new Event('change')),
);

function token(): string | null {
  return localStorage.getItem(STORAGE_KEY);
}

function keep(next: string | undefined): void {
  if (!next) forgetAll();
  if (next) localStorage.setItem(STORAGE_KEY, next);
  else localStorage.removeItem(STORAGE_KEY);
  changes.dispatchEvent(new Event('change'));
}

const fetchInSession: Fetch = async (url, request) => {
  const sent = token();
  const response = await fetch(url, { ...request, headers: { ...request.headers, authorization: `Bearer ${sent}` } });
  if (response.status === 401 && token() === sent) keep(undefined);
  return response;
};

export const api = new Client({ url: '', fetch: fetchInSession });

export const keyless = new Client({ url: '' });

function subscribe(onChange: () => void): () => void {
  changes.addEventListener('change', onChange);
  return () => changes.removeEventListener('change', onChange);
}

/** Null while nobody is signed in. */
export function useSessionToken(): string | null {
  return useSyncExternalStore(subscribe, token);
}

export async function signInWithKey(key: string): Promise<void> {
  const refusal = new Error('That is not a key that can sign in.');
  // Anything else cannot stand in a header.
  if (!/^[!-~]+$/.test(key)) throw refusal;
  const session = await new Client({ url: '', key }).sessions.open().catch((error: unknown) => {
    throw error instanceof ApiError && [401, 403].includes(error.status) ? refusal : error;
  });
  keep(session.token);
}

export async function signInWithLink(linkToken: string): Promise<void> {
  keep((await keyless.sessions.redeemLink(encodeURIComponent(linkToken))).token);
}

export async function signInWithInvitation(invitationToken: string): Promise<JoinedUser> {
  const user = await keyless.users.acceptInvitation(encodeURIComponent(invitationToken));
  keep(user.session.token);
  return user;
}

export async function leaveForProvider(returnTo: string): Promise<void> {
  const { url, secret } = await keyless.oidc.begin();
  localStorage.setItem(PENDING_KEY, JSON.stringify({ secret, returnTo }));
  location.assign(url);
}

/** Gives the page at which the sign-in began. */
export async function signInWithProvider(answer: string): Promise<string> {
  const pending = localStorage.getItem(PENDING_KEY);
  localStorage.removeItem(PENDING_KEY);
  if (!pending) throw new Error('That sign-in was not begun in this browser. Sign in again.');
  const { secret, returnTo } = JSON.parse(pending) as { secret: string; returnTo: string };
  keep((await keyless.oidc.finish(answer, secret)).token);
  return returnTo;
}

/** This browser forgets the session even if the API cannot be told. */
export function signOut(): Promise<void> {
  return api.sessions.close().finally(() => keep(undefined));
}
