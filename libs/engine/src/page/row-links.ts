import type { Element } from 'domhandler';
import { textOf, type Row } from '#recipes';
import { DETAIL_BUTTONS } from '../lexicon/markup.js';
import { containing } from '../lexicon/match.js';
import { segmentsOf } from '../net/safety.js';
import { sameText } from '../values/text.js';

export interface Link {
  element: Element;
  url: URL;
  label: string;
}

/** The addresses to which only `isUnexplained` links lead. Such a link may act on its row or list, in words that are not known. */
export function actingAddresses(links: Link[], isUnexplained: (link: Link) => boolean): Set<string> {
  const explained = links.filter((link) => !isUnexplained(link) || saysDetails(link.label, link.url));
  const addresses = new Set(links.map(({ url }) => url.href));
  for (const { url } of explained) addresses.delete(url.href);
  return addresses;
}

/** A link that says one of its row's values leads to that thing. Any other may act on the row, in whatever language. */
export function namesRow(link: Element, row: Row): boolean {
  return Object.values(row).some((value) => typeof value === 'string' && sameText(value, textOf(link)));
}

function saysDetails(caption: string, { pathname }: URL): boolean {
  return containing(DETAIL_BUTTONS).test(`${caption} ${segmentsOf(pathname).at(-1)}`);
}
