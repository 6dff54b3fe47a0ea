import type { Element } from 'domhandler';
import { selectAll, textOf, type Page } from '#recipes';
import { mayChangeSomething } from '../../net/safety.js';
import { childrenOf, lineage } from '../../page/dom.js';
import { addressWith } from '../../request/address-with.js';
import type { Part } from '../../request/shape.js';
import { placedLike } from '../../solve/html/peers.js';
import { sameText } from '../../values/text.js';
import { linksOf, onlyDifference, type Link } from './links.js';

/** The entry of a menu whose address lacks the part in which the others differ. */
export interface DefaultEntry {
  label: string;
  url: URL;
  /** Its count says that it has no rows. */
  isEmpty: boolean;
  /** Takes the entry's own page. A trail of breadcrumbs has no other choices, and does not lead on from there. */
  isOfMenu(page: Page): boolean;
}

const NUMBER = String.raw`\d(?:[\d,.\s]*\d)?[k+]?`;
const countAtAnEnd = (count: string): RegExp => new RegExp(String.raw`^${count}\s*|\s*${count}$`, 'i');
const BRACKETED_COUNT = countAtAnEnd(String.raw`[([（]${NUMBER}[)\]）]`);
const BARE_COUNT = countAtAnEnd(NUMBER);
const LEVELS_OF_AN_ENTRY = 3;
const MENUS_TRIED = 4;
const ENTRIES_TRIED = 20;

export const keyOfAddress = ({ origin, pathname, search }: URL): string =>
  origin + pathname.replace(/\/$/, '') + search;

/** A number is a count if it has brackets or an element of its own, or if the menu `isCounted`. Otherwise it is part of the name. */
function captionOf(entry: Element, isCounted: boolean): { label: string; count?: string } {
  const text = textOf(entry);
  const bare = BARE_COUNT.exec(text)?.[0];
  const isApart = selectAll('*', entry).some((inner) => textOf(inner) === bare?.trim());
  const count = BRACKETED_COUNT.exec(text)?.[0] ?? (isCounted || isApart ? bare : undefined);
  if (count === undefined || count === text) return { label: text };
  return { label: text.startsWith(count) ? text.slice(count.length) : text.slice(0, -count.length), count };
}

/** Where the example is shown without a link, an entry beside it that has another value in its place. */
function besideExample(others: Link[], example: string): Link | undefined {
  const isExample = (element: Element): boolean => sameText(captionOf(element, false).label, example);
  const hasExample = (menu: Element): boolean => childrenOf(menu).slice(0, ENTRIES_TRIED).some(isExample);
  return others
    .slice(0, ENTRIES_TRIED)
    .find(({ element }) => lineage(element).slice(1, LEVELS_OF_AN_ENTRY).some(hasExample));
}

/**
 * `address` is the example's, with the example in `part`. A menu often has no link to the page that it is on, so its
 * entries are gathered from all of `pages`.
 */
export function defaultEntryOf(part: Part, address: URL, example: string, pages: Page[]): DefaultEntry | undefined {
  const [own, bare] = [keyOfAddress(address), keyOfAddress(new URL(addressWith(address.href, [[part, null]])))];
  const links = pages.flatMap(linksOf).filter(({ url, text }) => text && url.origin === address.origin);
  const defaults = links.filter(({ url, text }) => keyOfAddress(url) === bare && !mayChangeSomething(url, text));
  if (defaults.length === 0) return undefined;
  const others = links.filter(({ url }) => onlyDifference(address, url)?.name === part.name);
  const namesExample = ({ element }: Link, isCounted: boolean): boolean =>
    sameText(captionOf(element, isCounted).label, example);
  const owns = links.filter(
    (link) => keyOfAddress(link.url) === own && (namesExample(link, false) || namesExample(link, true)),
  );

  for (const model of owns.length > 0 ? owns.slice(0, MENUS_TRIED) : [besideExample(others, example) ?? []].flat()) {
    const menuOn = (page: Page): Link[] => {
      const placed = new Set(placedLike(model.element, page));
      return linksOf(page).filter(({ element }) => placed.has(element));
    };
    const menu = new Set(pages.flatMap(menuOn));
    const entry = defaults.find((link) => menu.has(link));
    if (!entry) continue;
    const { label, count = '' } = captionOf(entry.element, owns.length > 0 && !namesExample(model, false));
    const isOfMenu = (page: Page): boolean =>
      others.some((link) => menu.has(link)) || menuOn(page).some(({ url }) => keyOfAddress(url) === own);
    return { label, url: entry.url, isEmpty: /^\D*0\D*$/.test(count), isOfMenu };
  }
  return undefined;
}
