import { useSyncExternalStore } from 'react';
import { ApiError, Client, type Fetch } from '#client';
import { forgetAll } from './memory.js';

/** Holds a session's token, never the operator's key. */
const STORAGE_KEY = 'tooldrop-session';

const changes = new EventTarget();
// Signing in or out in one tab does so in all.
addEventListener('storage', () => changes.dispatchEvent(new Event('change')));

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

function subscribe(onChange: () => void): () => void {
  changes.addEventListener('change', onChange);
  return () => changes.removeEventListener('change', onChange);
}

export function useIsSignedIn(): boolean {
  return useSyncExternalStore(subscribe, token) !== null;
}

export async function signInWithKey(key: string): Promise<void> {
  const refusal = new Error('That is not the operator’s key.');
  // Anything else cannot stand in a header.
  if (!/^[!-~]+$/.test(key)) throw refusal;
  const session = await new Client({ url: '', key }).sessions.open().catch((error: unknown) => {
    throw error instanceof ApiError && [401, 403].includes(error.status) ? refusal : error;
  });
  keep(session.token);
}

export async function signInWithLink(linkToken: string): Promise<void> {
  keep((await new Client({ url: '' }).sessions.redeemLink(encodeURIComponent(linkToken))).token);
}

/** This browser forgets the session even if the API cannot be told. */
export function signOut(): Promise<void> {
  return api.sessions.close().finally(() => keep(undefined));
}
