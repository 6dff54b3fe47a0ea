import { type Page, selectAll } from '#recipes';
import { segmentsOf } from '../../net/safety.js';
import { addressOf } from '../../page/dom.js';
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

/** The pages that were read before the write. */
export function knownPages({ formPage, parentPage }: Attempt): Page[] {
  return [formPage ?? [], parentPage ?? []].flat();
}

export function parentAddress(address: string | URL): string | undefined {
  const { origin, pathname } = new URL(address);
  const above = pathname.replace(/\/[^/]+\/?$/, pathname.endsWith('/') ? '/' : '') || '/';
  return above === pathname ? undefined : origin + above;
}

/** The same page, though `later` may have further parameters, as for a message. */
export function isSamePlace(earlier: string, later: string): boolean {
  const [a, b] = [new URL(earlier), new URL(later)];
  const pathOf = ({ origin, pathname }: URL): string => origin + pathname.replace(/\/$/, '');
  return pathOf(a) === pathOf(b) && [...a.searchParams].every(([name, value]) => b.searchParams.get(name) === value);
}

/** A page that was read before the write led here, so the write has not made this place. */
export function wasLinked({ url }: Page, attempt: Attempt): boolean {
  const isHere = (link?: URL): boolean =>
    link !== undefined && isSamePlace(link.href, url) && (link.search !== '' || idsIn(url, () => []).length === 0);
  return knownPages(attempt).some(
    (known) => isSamePlace(url, known.url) || selectAll('a[href]', known.html).some((a) => isHere(addressOf(a, known))),
  );
}

/** The address ends in an id that neither the write nor a page before it had. */
export function isNewRecordAddress(page: Page, attempt: Attempt): boolean {
  const known = [attempt.url, attempt.formPage?.url ?? attempt.url].flatMap((address) => idsIn(address));
  return idsIn(page.url, (all) => all.slice(-1)).some((id) => !known.includes(id)) && !wasLinked(page, attempt);
}

/** As `/notes/7` is for a write to `/notes` or a form at `/notes/new`. */
export function isInCollection({ url }: Page, { url: target, formPage }: Attempt): boolean {
  const collection = segmentsOf(new URL(url).pathname).slice(0, -1);
  const isWithin = (address: string): boolean =>
    collection.every((segment, at) => segmentsOf(new URL(address).pathname)[at] === segment);
  return collection.length > 0 && [target, formPage?.url ?? target].some(isWithin);
}
