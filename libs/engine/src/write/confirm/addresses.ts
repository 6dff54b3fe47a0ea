import type { Page } from '#recipes';
import { segmentsOf } from '../../net/safety.js';
import type { Attempt } from './types.js';

/** A sign-in page that offers to go back to the write's own address has stopped it on its way there. */
export function leadsBackToWrite({ url }: Page, attempt: Attempt): boolean {
  const { pathname } = new URL(attempt.url);
  return [...new URL(url).searchParams.values()].some(
    (value) => value.includes('/') && URL.canParse(value, url) && new URL(value, url).pathname === pathname,
  );
}

function idsIn(address: string, segments: (all: string[]) => string[] = (all) => all): string[] {
  const { pathname, searchParams } = new URL(address);
  const named = [...searchParams].flatMap(([name, value]) => (/(^|[_-])id$|[a-z]Id$/.test(name) ? value : []));
  return [...segments(segmentsOf(pathname)), ...named].filter((part) => /\d/.test(part));
}

/** The address ends in an id that neither the write nor the form's page had. */
export function isNewRecordAddress({ url }: Page, { url: target, formPage }: Attempt): boolean {
  const { pathname, search } = new URL(url);
  if (formPage?.text.includes(`${pathname}${search}"`)) return false;
  const known = [target, formPage?.url ?? target].flatMap((address) => idsIn(address));
  return idsIn(url, (all) => all.slice(-1)).some((id) => !known.includes(id));
}
