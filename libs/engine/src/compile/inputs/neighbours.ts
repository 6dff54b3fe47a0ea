import type { Element } from 'domhandler';
import { isObject, type Page, selectAll } from '#recipes';
import { isAnswered, pageOf } from '../../capture/pages.js';
import { mayChangeSomething } from '../../net/safety.js';
import type { Exchange } from '../../net/types.js';
import { addressOf, lineage } from '../../page/dom.js';
import { dataOf } from '../../runtime/json-of.js';
import { nodesOf } from '../../page/json-leaves.js';
import type { ListedRow } from '../../probe/row-changes.js';
import type { Study } from '../../probe/study.js';
import type { Probes } from '../../probe/types.js';
import { asText, unique } from '../../values/text.js';

const MIN_ROWS = 3;
const LISTS_TRIED = 3;

/** An address in pieces: path segments, names and values, with the signs between them. */
const piecesOf = (address: string): string[] => address.split('#')[0]!.split(/([/?&=])/);

/** The place of the one piece in which the address differs from the record's. */
function keyPlace(record: string[], address: string): number | undefined {
  const pieces = piecesOf(address);
  const differing = pieces.flatMap((piece, at) => (piece === record[at] ? [] : at));
  return pieces.length === record.length && differing.length === 1 && differing[0]! > 4 ? differing[0] : undefined;
}

/** The rows that link to addresses like the record's. Each is the largest element that links to no other. */
function linkedRows(page: Page, record: string[], at: number): ListedRow[] {
  const links = selectAll('a[href]', page.html).flatMap((link) => {
    const url = addressOf(link, page);
    const isAlike = url && (keyPlace(record, url.href) === at || url.href === record.join(''));
    return isAlike && !mayChangeSomething(url, '') ? { key: url.href, link } : [];
  });
  const onlyKeys = new Map<Element, string | null>();
  for (const { key, link } of links) {
    for (const holder of lineage(link))
      onlyKeys.set(holder, onlyKeys.has(holder) && onlyKeys.get(holder) !== key ? null : key);
  }
  return unique(links, ({ key }) => key).map(({ key, link }) => {
    const row = lineage(link).findLast((holder) => onlyKeys.get(holder) === key) ?? link;
    return { key, place: { page, nodes: [row] } };
  });
}

function listedObjects(page: Page, record: string[], at: number, member?: string): ListedRow[] {
  const lists = nodesOf(dataOf(page) ?? null).flatMap(({ value }) =>
    Array.isArray(value) ? [value.filter(isObject)] : [],
  );
  const objects =
    lists.find((list) => list.length > 0 && member !== undefined && list.every((each) => member in each)) ?? [];
  return objects.map((json) => ({
    key: record.with(at, encodeURIComponent(asText(json[member!]))).join(''),
    place: { page, json },
  }));
}

/** How to find the record's neighbours on this page, if it lists the record among them. */
function readerOfList(page: Page, address: string): ((page: Page) => ListedRow[]) | undefined {
  const record = piecesOf(address);
  const json = dataOf(page);
  const readers = [...record.keys()]
    .slice(5)
    .reverse()
    .flatMap((at) => {
      if (json === undefined) return (each: Page) => linkedRows(each, record, at);
      const own = nodesOf(json).find(
        ({ keys, value }) => typeof keys.at(-2) === 'number' && asText(value) === record[at],
      );
      return own ? (each: Page) => listedObjects(each, record, at, String(own.keys.at(-1))) : [];
    });
  return readers.find((read) => read(page).length >= MIN_ROWS && read(page).some(({ key }) => key === address));
}

/**
 * A tool for one record is learned from many. Where a list shows the record, a few of its neighbours are opened first;
 * if that changes them, the build makes do with one more record to learn from and one to check with.
 */
export async function sparingProbes(source: Exchange | undefined, study: Study): Promise<Probes> {
  const { prober, probes, approach, evidence, task } = study;
  if (study.returns !== 'record' || source?.method !== 'GET' || probes.study.length === 0) return probes;
  const earlier = approach
    .flatMap(({ exchanges }) => exchanges)
    .filter((each) => each.method === 'GET' && isAnswered(each));
  const lists = earlier
    .filter(({ url }) => url !== source.url)
    .map(pageOf)
    .reverse();
  const above = [new URL('.', source.url.replace(/\/$/, '')).href.replace(/\/$/, ''), `${task.site}/`];
  const read = async (url: string): Promise<Page | undefined> =>
    mayChangeSomething(new URL(url), '') ? undefined : prober.fetch(url);
  for (const list of [...lists.slice(0, LISTS_TRIED), ...unique(above)]) {
    const page = typeof list === 'string' ? await read(list) : list;
    const rowsOn = page && readerOfList(page, source.url);
    if (!rowsOn) continue;
    const rows = rowsOn(page).filter(({ key }) => key !== source.url);
    const readAgain = async (): Promise<ListedRow[] | undefined> =>
      read(page.url).then((again) => again && rowsOn(again));
    await prober.openings.try({ rows, readAgain, open: ({ key }) => read(key) }, (line) => study.report(line));
    break;
  }
  if (!prober.openings.change) return probes;
  return { ...probes, study: probes.study.slice(0, evidence.length + 1), unused: probes.unused.slice(0, 1) };
}
