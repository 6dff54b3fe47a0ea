import type { Element } from 'domhandler';
import { type Page, selectAll, textOf } from '#recipes';
import { segmentsOf } from '../../net/safety.js';
import { addressOf, lineage } from '../../page/dom.js';
import { envelopeOf } from '../../page/json-leaves.js';
import { jsonOf } from '../../runtime/json-of.js';
import { unique } from '../../values/text.js';
import { isInCollection, knownPages, wasLinked } from './addresses.js';
import { Comparison } from './comparison.js';
import { idIn } from './data.js';
import { essence, marksOf } from './tone.js';
import type { Attempt } from './types.js';

/** The record that was written, as far as the site has shown which it is. */
export interface Whereabouts {
  id?: string;
  url?: string;
}

/** An id in an address, with the segment or parameter that says of what. */
interface Id {
  of: string;
  value: string;
}

const ID_PARAMETER = /(^|[_\-[])(id|pk)\]?$|[a-z]I[dD]$/;
/** `261`, `261-a-title`, `261.html`; or else a key such as `OPS-12`, a UUID or a hash. */
const ID_SEGMENT = /^(\d+)(?:-\p{L}{2}.*|\.[a-z]+)?$|^([A-Za-z]{0,12}[-_]?\d+|[\da-f-]{8,}|(?=\w*\d)\w{8,})$/iu;

function idsIn(address: string): Id[] {
  const { pathname, searchParams, hash } = new URL(address);
  const segments = segmentsOf(`${pathname}/${hash.slice(1).split('?')[0]}`);
  const inPath = segments.flatMap((segment, at) => {
    const isUuid = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(segment);
    const [, number, key] = isUuid ? [] : (ID_SEGMENT.exec(segment) ?? []);
    const value = isUuid ? segment : (number ?? key);
    // The parts of a date are no ids.
    const isOfDate = /\/(19|20)\d\d\/[01]?\d(\/|$)/.test(pathname) && /^((19|20)\d\d|\d\d?)$/.test(segment);
    return value && /\d/.test(value) && !isOfDate ? { of: segments[at - 1] ?? '', value } : [];
  });
  const named = [...searchParams].flatMap(([of, value]) =>
    ID_PARAMETER.test(of) && /\d/.test(value) ? { of, value } : [],
  );
  // An anchor such as `#comment-55` names a record within the page.
  const anchored = hash.includes('/') ? undefined : /^#([a-z_-]+?)[_-]?(\d+)$/i.exec(hash);
  const own = anchored ? inPath.filter(({ value }) => `#${value}` !== hash) : inPath;
  return [...own, ...named, ...(anchored ? [{ of: anchored[1]!, value: anchored[2]! }] : [])];
}

function knownIds({ url, formPage }: Attempt): Id[] {
  return [url, formPage?.url ?? url].flatMap(idsIn);
}

function newIdsIn(address: string, attempt: Attempt): Id[] {
  const known = knownIds(attempt);
  return idsIn(address).filter(({ of, value }) => !known.some((each) => each.of === of && each.value === value));
}

/** The page that the write led to, if it is the new record's own. */
function asLanding(seen: Comparison): Whereabouts | undefined {
  const { page, view, attempt } = seen;
  const address = page.url + (page.url.includes('#') ? '' : new URL(page.requestedUrl).hash);
  const isHeaded = marksOf(attempt.values).some((mark) => essence(view.headings).includes(mark));
  // An id that was sent is that of a parent or a choice, unless the page is about the input.
  const ids = newIdsIn(address, attempt).filter(
    ({ value }) => isHeaded || !attempt.sent.some(([, sent]) => sent === value),
  );
  const isAnchored = ids.length > 0 && address.includes('#') && newIdsIn(address.split('#')[0]!, attempt).length === 0;
  if (isAnchored) return { id: ids.at(-1)!.value, url: address };
  if (
    ids.length > 0 &&
    !wasLinked(page, attempt) &&
    (isHeaded || isInCollection(page, attempt) || view.present.some(Boolean))
  ) {
    return { id: ids.at(-1)!.value, url: page.url };
  }
  const { pathname, searchParams } = new URL(page.url);
  const names = [
    ...segmentsOf(pathname).slice(-1),
    ...[...searchParams].flatMap(([name, value]) => (ID_PARAMETER.test(name) ? value : [])),
  ];
  const slug = names.find((name) =>
    attempt.values.some((value) => essence(value) !== '' && essence(name.split(':').at(-1)!) === essence(value)),
  );
  return slug !== undefined && isHeaded && !wasLinked(page, attempt) ? { id: slug, url: page.url } : undefined;
}

/** The one record that a list has gained, or that the site's message links to. Two are nobody's guess. */
function amongLinks(seen: Comparison): Whereabouts | undefined {
  const { page, twin, attempt } = seen;
  const wanted = attempt.values.map(essence).filter(Boolean);
  const said = seen.said('success');
  const linksOn = (each: Page): [Element, string][] =>
    selectAll('a[href]', each.html).flatMap((link) => {
      const url = addressOf(link, each);
      return url?.origin === new URL(each.url).origin ? [[link, url.href] as [Element, string]] : [];
    });
  const old = new Set(
    knownPages(attempt)
      .flatMap(linksOn)
      .map(([, url]) => url),
  );
  const isInMessage = (link: Element): boolean =>
    said !== undefined &&
    lineage(link)
      .slice(1, 3)
      .some((outer) => textOf(outer) !== textOf(link) && said.includes(textOf(outer)));
  const isNamed = (link: Element): boolean => {
    const row = lineage(link).find(({ name }) => name === 'tr');
    const cells = row ? selectAll('td, th', row).map((cell) => essence(textOf(cell))) : [];
    return (
      wanted.some((each) => essence(textOf(link)).endsWith(each)) ||
      (wanted.length > 0 && wanted.every((each) => cells.includes(each)))
    );
  };
  const named = linksOn(page).filter(([link, url]) => !old.has(url) && isNamed(link));
  const announced = named.filter(([link]) => isInMessage(link));
  const found = (announced.length > 0 || !twin ? announced : named).flatMap(([, url]) => {
    const id = newIdsIn(url, attempt).at(-1)?.value;
    return id === undefined ? [] : { id, url };
  });
  return unique(found, ({ id }) => id).length === 1 ? found[0] : undefined;
}

function inData(page: Page): Whereabouts {
  const json = jsonOf(page);
  const { location } = page.headers;
  const given =
    location !== undefined && URL.canParse(location, page.url) ? new URL(location, page.url).href : undefined;
  const id = idIn(json) ?? (given && idsIn(given).at(-1)?.value);
  const addresses = envelopeOf(json ?? null).flatMap(({ value }) =>
    typeof value === 'string' && /^(https?:\/)?\/\S*$/.test(value) && URL.canParse(value, page.url)
      ? new URL(value, page.url).href
      : [],
  );
  return { id, url: given ?? addresses.find((address) => idsIn(address).at(-1)?.value === id && id !== undefined) };
}

/** `page` is what showed the success. With `looksFurther`, the list is read again for a new record that it did not name. */
export async function findRecord(page: Page, attempt: Attempt, looksFurther: boolean): Promise<Whereabouts> {
  const own = idsIn(attempt.formPage?.url ?? attempt.url).at(-1) ?? idsIn(attempt.url).at(-1);
  if (!/html/i.test(page.headers['content-type'] ?? '') || jsonOf(page) !== undefined) {
    const { id, url } = inData(page);
    return { id: id ?? (attempt.isEdit ? idsIn(attempt.url).at(-1)?.value : undefined), url };
  }
  const isOwnPage = own !== undefined && idsIn(page.url).at(-1)?.value === own.value;
  if (attempt.isDestructive) return {};
  const seen = new Comparison(page, attempt);
  const made = attempt.isEdit ? undefined : (asLanding(seen) ?? amongLinks(seen));
  if (made) return made;
  if (!attempt.isCreating)
    return isOwnPage ? { id: own.value, url: page.url } : { id: attempt.isEdit ? own?.value : undefined };
  const list = looksFurther && !seen.twin && attempt.parentPage && (await attempt.read(attempt.parentPage.url));
  return (list && amongLinks(new Comparison(list, attempt))) || {};
}
