import type { Element } from 'domhandler';
import { escapePattern, selectAll, textOf, type Page, type Reader, queryOf } from '#recipes';
import { addressOf } from '../../page/dom.js';
import { partId, shapeOfAddress, type Part } from '../../request/shape.js';
import { escapeRegExp } from '../../values/text.js';
import { mayChangeSomething } from '../../net/safety.js';

export interface Link {
  element: Element;
  url: URL;
  text: string;
}

const links = new WeakMap<Page, Link[]>();

export function linksOf(page: Page): Link[] {
  if (!links.has(page)) {
    const found = selectAll('a[href]', page.html).flatMap((element) => {
      const url = addressOf(element, page);
      return url ? { element, url, text: textOf(element) } : [];
    });
    links.set(page, found);
  }
  return links.get(page)!;
}

/** The one part in which two addresses of a site differ, as the second has it. */
export function onlyDifference(a: URL, b: URL): Part | undefined {
  if (a.origin !== b.origin) return undefined;
  const [ours, theirs] = [shapeOfAddress(a.href).parts, shapeOfAddress(b.href).parts];
  if (ours.length !== theirs.length || ours.some((part, at) => partId(part) !== partId(theirs[at]!))) return undefined;
  const different = theirs.filter((part, at) => part.value !== ours[at]!.value);
  return different.length === 1 ? different[0] : undefined;
}

/** Reads one part of an address from a link. */
export function partReader({ place, name, endsAtSemicolon }: Part): Reader {
  if (place === 'query') {
    // `url` takes a `;` for a part of the value before it.
    const cut = { op: 'pattern', pattern: `^(.*?[?&;]${escapePattern(name)}=[^&;#]*)` } as const;
    return { attribute: 'href', transforms: [...(endsAtSemicolon ? [cut] : []), { op: 'url', param: name }] };
  }
  const pattern =
    place === 'fragment' ? '#(.+)' : `${escapePattern('://')}[^/]+(?:/[^/?#]*){${Number(name)}}/([^/?#]+)`;
  return { attribute: 'href', transforms: [{ op: 'url' }, { op: 'pattern', pattern }, { op: 'decode' }] };
}

function decodedPath(url: URL): string {
  try {
    return decodeURIComponent(url.pathname + (url.hash.startsWith('#/') ? url.hash : ''));
  } catch {
    return url.pathname;
  }
}

/** What other links have where `address` has `value`. */
export function valuesInPlaceOf(value: string, address: URL, others: Link[]): string[] {
  const around = (text: string, inside: string): RegExp | undefined => {
    const at = text.lastIndexOf(value);
    return at < 0
      ? undefined
      : new RegExp(`^${escapeRegExp(text.slice(0, at))}(${inside})${escapeRegExp(text.slice(at + value.length))}$`);
  };
  const inPath = around(decodedPath(address), '.+');
  const inQuery = [...queryOf(address)].flatMap(([name, text]) => {
    const pattern = around(text, '.+');
    return pattern ? { name, pattern } : [];
  });
  // What also hangs below the value's own page, as its history does, is a view of a page and no value. Numbers recur anyway.
  const below = decodedPath(address).replace(/\/?$/, '/');
  const paths = below.endsWith(`/${value}/`) ? others.map(({ url }) => decodedPath(url)) : [];
  const views = new Set(
    paths.flatMap((path) => /^(\D+?)\/?$/.exec(path.startsWith(below) ? path.slice(below.length) : '')?.[1] ?? []),
  );
  const values = others
    .filter(({ url, text }) => url.origin === address.origin && !mayChangeSomething(url, text))
    .flatMap(({ url, text }) => {
      const fromPath = inPath?.exec(decodedPath(url))?.[1];
      // A longer path is usually another kind of page, unless the link is named by all of it.
      const isOneValue = fromPath && (fromPath.split('/').length <= value.split('/').length || text === fromPath);
      const fromQuery = inQuery.flatMap(({ name, pattern }) => pattern.exec(queryOf(url).get(name) ?? '')?.[1] ?? []);
      return [...(isOneValue ? [fromPath] : []), ...(url.pathname === address.pathname ? fromQuery : [])];
    });
  // Tags may all be combined with each other.
  return values.every((each) => each === value || views.has(each)) ? values : values.filter((each) => !views.has(each));
}
