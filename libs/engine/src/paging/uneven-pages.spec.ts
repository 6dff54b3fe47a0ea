import { expect, test } from 'vitest';
import { AnswerNeeded, ONLY_READS, type Asker } from '../questions/types.js';
import type { Visit } from '../runtime/testing/site.js';
import { listOf, startStudy } from './testing/lists.js';

const itemsOf = (length = 0, mark = 'n') => Array.from({ length }, (_, at) => `${mark}${101 + at}`);

/** `cuts` gives the first row of a page and the one after its last. Later pages have another path than the first. */
function site(lengths: Record<string, number>, cuts: (page: number) => number[], caption = '↷') {
  const list = ({ query: { s = '', k = '0' } }: Visit) => {
    const [from, to] = cuts(Number(k)) as [number, number];
    const all = itemsOf(lengths[s], s[0]);
    const onward = to < all.length ? `<a href="/vo?s=${s}&k=${Number(k) + 1}">${caption}</a>` : '';
    return `<h1>Dalo</h1>${listOf(all.slice(from, to))}${onward}`;
  };
  return startStudy({ '*': list });
}

const firstOf = (first: number, size: number) => (page: number) =>
  page === 0 ? [0, first] : [first + (page - 1) * size, first + page * size];

test.each<[string, Record<string, number>, number[], string?]>([
  ['two lists are cut alike', { middle: 19, long: 30 }, [5, 20], 'Zimu'],
  ['a short list lacks the control', { short: 2, long: 20 }, [5, 20]],
  ['the later pages are equally long', { long: 70 }, [5, 20], 'Zimu'],
  ['the later pages come to an end', { long: 26 }, [5, 20]],
  ['it is the longest', { long: 45 }, [20, 6], 'Zimu'],
])('a first page with a size of its own is followed where %s', async (_, lengths, [first, size], caption) => {
  const { learn, read } = await site(lengths, firstOf(first!, size!), caption);
  expect(await read(await learn(), { shelf: 'long' })).toEqual(itemsOf(lengths.long, 'l'));
});

test.each([14, 40])('pages that repeat most of the one before are followed through %d rows', async (long) => {
  const { learn, read } = await site({ short: 2, long }, (page) => [page * 4, page * 4 + 12]);
  expect([...new Set(await read(await learn(), { shelf: 'long' }))]).toEqual(itemsOf(long, 'l'));
});

test.each<[string, Record<string, number>, (page: number) => number[], string?]>([
  ['of any size', { middle: 60, long: 60 }, (page) => [0, 5, 25, 28, 50, 60].slice(page, page + 2)],
  ['that start again', { short: 2, long: 30 }, (page) => [0, page === 0 ? 5 : 30]],
  ['once, by a word', { short: 2, long: 20 }, firstOf(5, 20), 'Zimu'],
  ['once, on the only list', { long: 20 }, firstOf(5, 20)],
  ['once, by a word on the only list', { long: 20 }, firstOf(5, 20), 'Zimu'],
])('a control that brings further rows %s is an error, and no end of the list', async (_, lengths, cuts, caption) => {
  const { learn } = await site(lengths, cuts, caption);
  await expect(learn()).rejects.toThrow('brings further rows');
});

test('equally long rankings with a link to another period are whole', async () => {
  const ranking = ({ query: { s, f } }: Visit) => listOf(itemsOf(10, `${s}${f}`)) + `<a href="/?s=${s}&f=1">Rumo</a>`;
  const { learn } = await startStudy({ '/': ranking });
  expect((await learn()).paginate).toBeUndefined();
});

test('a POST pager that short lists have too is asked about where the long ones end alike', async () => {
  const lengths: Record<string, number> = { short: 2, middle: 9, long: 14 };
  const list = ({ query, body }: Visit) => {
    const { s = '', k = '1' } = { ...query, ...Object.fromEntries(new URLSearchParams(body)) };
    const rows = itemsOf(lengths[s], s[0]).slice((Number(k) - 1) * 6, Number(k) * 6);
    if (rows.length === 0) return '<p>Nolu dema</p>';
    return `${listOf(rows)}<form method="post" action="/"><input type="hidden" name="s" value="${s}">
      <button name="k" value="${Number(k) + 1}">Zimu</button></form>`;
  };
  await expect((await startStudy({ '/': list })).learn()).rejects.toBeInstanceOf(AnswerNeeded);
  const asker: Asker = { ask: () => Promise.resolve(ONLY_READS), recall: () => undefined };
  const { learn, read } = await startStudy({ '/': list }, undefined, asker);
  expect(await read(await learn(), { shelf: 'long' })).toEqual(itemsOf(14, 'l'));
});
