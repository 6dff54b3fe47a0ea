import { createHash } from 'node:crypto';

const DIGEST = '#';
const DIGEST_LENGTH = 8;
/** The keys with a control's caption or a link's path, which may be a record's title. */
const QUOTES_PAGE = /^((named )?(link|address|form|script)|to|last row) /;

/** A sign's key in a form that still matches, and cannot be read. */
export function hiddenKey(key: string): string {
  return QUOTES_PAGE.test(key) ? DIGEST + createHash('sha256').update(key).digest('hex').slice(0, DIGEST_LENGTH) : key;
}

export function isUsualKey(key: string, usual: string[]): boolean {
  return usual.includes(key) || (usual.some((each) => each.startsWith(DIGEST)) && usual.includes(hiddenKey(key)));
}
