import { hash, randomBytes, timingSafeEqual } from 'node:crypto';

export function newAppKey(): string {
  return `tda_${randomBytes(32).toString('base64url')}`;
}

export function newUserKey(): string {
  return `tdu_${randomBytes(32).toString('base64url')}`;
}

export function newRequestToken(): string {
  return `tdr_${randomBytes(32).toString('base64url')}`;
}

export function newFeedToken(): string {
  return `tdf_${randomBytes(32).toString('base64url')}`;
}

/** Keys are random and long, so a fast hash protects them as well as a slow one would. */
export function hashKey(key: string): string {
  return hash('sha256', key);
}

export function isSameHash(one: string, other: string): boolean {
  return timingSafeEqual(Buffer.from(one), Buffer.from(other));
}
