import { type HeaderLink, type Json, linksInHeader, type Page, selectAll, textOf } from '#recipes';
import { pageOf } from '../../capture/pages.js';
import { API_LABELS, DESCRIPTION_KEYS, DESCRIPTION_NAMES } from '../../lexicon/apis.js';
import { containing, exactly } from '../../lexicon/match.js';
import { mayChangeSomething } from '../../net/safety.js';
import type { Moment } from '../../capture/types.js';
import { isWithin, withoutFragment } from '../../net/addresses.js';
import { leavesOf, lastName } from '../../page/json-leaves.js';
import { unique } from '../../values/text.js';
import type { ApiClient } from './client.js';
import { operationsIn, parseDescription } from './description.js';
import type { Operation } from './operation.js';

const MAX_ALTERNATES = 3;
const MAX_VARIANTS = 4;
const MAX_LEADS = 8;
const LEADS_OF_A_PAGE = 4;
const MAX_HOPS = 2;
const DESCRIBING = /(^|\s)(service-desc|service-doc|service|describedby|api-catalog|api|openapi|swagger)(\s|$)/;
/** A relation of the site's own is an address. */
const OWN_API_RELATION = /^https?:\/\/\S*\bapi\b/;
const PART_OF_PAGE = /alternate|manifest|preload|prefetch|next|prev|search/;
/** A quoted value, and the attribute or option that it is given to. */
const NAMED_VALUE = /\b([\w-]{1,30})["']?\s{0,3}[:=]\s{0,3}["'`]([^"'`\s<>]{1,300})["'`]/g;
const NO_DESCRIPTION = /\.(css|png|svg|ico|js|map|woff2?)$/i;

function relationsOf(moment: Moment, moments: Moment[]): HeaderLink[] {
  const served = moments
    .flatMap(({ exchanges }) => exchanges)
    .findLast(({ kind, url }) => kind === 'document' && url === withoutFragment(moment.url));
  const inMarkup = selectAll('link[href][rel], a[href][rel]', pageOf(moment).html).map(({ attribs }) => ({
    href: attribs.href!,
    rel: attribs.rel!.toLowerCase(),
    type: attribs.type?.toLowerCase() ?? '',
  }));
  return [...linksInHeader(served?.responseHeaders.link), ...inMarkup];
}

function linksNamed(label: RegExp, page: Page): string[] {
  return selectAll('a[href]', page.html).flatMap((link) => (label.test(textOf(link)) ? link.attribs.href! : []));
}

function onSite(hrefs: string[], base: string, site: string): string[] {
  const urls = hrefs.flatMap((href) => (URL.canParse(href, base) ? new URL(href, base) : []));
  const safe = urls.filter((url) => isWithin(url, [site]) && !mayChangeSomething(url, ''));
  return unique(safe.map(({ href }) => withoutFragment(href))).filter((href) => href !== withoutFragment(base));
}

/** The addresses at which the last page says that it can be had as JSON. */
export function alternatesOf(moments: Moment[], site: string): string[] {
  const moment = moments.at(-1)!;
  const declared = relationsOf(moment, moments).filter(
    ({ rel, type }) => rel.split(/\s+/).includes('alternate') && /json(?!\+oembed)/.test(type),
  );
  const hrefs = [...declared.map(({ href }) => href), ...linksNamed(/^\.?json$/i, pageOf(moment))];
  return onSite(hrefs, moment.url, site).slice(0, MAX_ALTERNATES);
}

/** The last page's links to one of its alternates with further parameters, such as for another shape of the same rows. */
export function variantsOf(alternate: string, moments: Moment[], site: string): string[] {
  const moment = moments.at(-1)!;
  const { pathname, searchParams: own } = new URL(alternate);
  const isVariant = (url: URL): boolean =>
    url.pathname === pathname &&
    url.searchParams.size > own.size &&
    [...own].every(([name, value]) => url.searchParams.getAll(name).includes(value));
  const links = onSite(linksNamed(/./, pageOf(moment)), moment.url, site);
  return links.filter((href) => isVariant(new URL(href))).slice(0, MAX_VARIANTS);
}

function leadsOf(moment: Moment, moments: Moment[], site: string): string[] {
  const related = relationsOf(moment, moments).filter(
    ({ rel, type }) =>
      DESCRIBING.test(rel) ||
      OWN_API_RELATION.test(rel) ||
      type.includes('openapi') ||
      (type.includes('json') && !PART_OF_PAGE.test(rel)),
  );
  return onSite(
    [...related.map(({ href }) => href), ...linksNamed(exactly(API_LABELS), pageOf(moment))],
    moment.url,
    site,
  );
}

/** Where a page of documentation, or the script that sets up its viewer, gets the description from. */
function mentionedIn(text: string): string[] {
  const found = [...text.matchAll(NAMED_VALUE)].flatMap(([, name, value]) => {
    const path = value!.split(/[?#]/)[0]!;
    if (/(swagger|redoc)[\w-]*(init|config)\w*\.js$/i.test(path)) return { value: value!, rank: 2 };
    if (!/[/.]/.test(path) || NO_DESCRIPTION.test(path)) return [];
    const clues = [
      containing(DESCRIPTION_NAMES).test(path),
      /\.(json|ya?ml)$/.test(path),
      containing(DESCRIPTION_KEYS).test(name!),
    ];
    const isLikely = clues[0] || (clues[1] && clues[2]) || /spec/i.test(name!);
    return isLikely ? { value: value!.replaceAll('&amp;', '&'), rank: clues[1] || clues[2] ? 0 : 1 } : [];
  });
  return found.sort((a, b) => a.rank - b.rank).map(({ value }) => value);
}

/** The descriptions that a catalog of APIs or an API's front page names. */
function listedIn(document: Json): string[] {
  return leavesOf(document).flatMap(({ keys, value }) => {
    const isAddress = typeof value === 'string' && /^(https?:\/)?\//.test(value);
    const isNamed = keys.includes('service-desc')
      ? lastName(keys) === 'href'
      : containing(DESCRIPTION_NAMES).test(keys.join(' '));
    return isAddress && (isNamed || containing(DESCRIPTION_NAMES).test(value)) ? value : [];
  });
}

function readLead(page: Page, site: string): { operations: Operation[]; onward: string[] } {
  try {
    const isJson = /^\s*[{[]/.test(page.text);
    if (isJson || /^["']?(openapi|swagger)["']?:/m.test(page.text)) {
      const document = parseDescription(page.text);
      const operations = operationsIn(document, page.url, site);
      return { operations, onward: operations.length === 0 && isJson ? listedIn(document) : [] };
    }
  } catch {
    // Then it is a page like any other.
  }
  return { operations: [], onward: mentionedIn(page.text) };
}

/** The operations of the first description that the pages lead to. Without such a link, nothing is sent. */
export async function advertisedOperations(moments: Moment[], site: string, client: ApiClient): Promise<Operation[]> {
  const first = unique([moments.at(-1)!, moments[0]!]).flatMap((moment) => leadsOf(moment, moments, site));
  const leads = unique(first)
    .slice(0, LEADS_OF_A_PAGE)
    .map((url) => ({ url, hops: 0 }));
  for (let at = 0; at < Math.min(leads.length, MAX_LEADS); at++) {
    const { url, hops } = leads[at]!;
    const page = await client.get(url);
    if (page?.status !== 200) continue;
    const { operations, onward } = readLead(page, site);
    if (operations.length > 0) return operations;
    const fresh = onSite(onward, page.url, site).filter((next) => !leads.some((lead) => lead.url === next));
    if (hops < MAX_HOPS) leads.push(...fresh.slice(0, LEADS_OF_A_PAGE).map((next) => ({ url: next, hops: hops + 1 })));
  }
  return [];
}
