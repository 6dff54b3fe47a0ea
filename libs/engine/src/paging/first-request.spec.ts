import { expect, test } from 'vitest';
import type { Visit } from '../runtime/testing/site.js';
import { firstPageByRequest } from './first-request.js';
import { itemsOf, listOf, SIZE, startStudy } from './testing/lists.js';

const ROWS = { op: 'select', rows: 'li' } as const;
const pageAt = (offset: number) => listOf(itemsOf('middle').slice(offset, offset + SIZE));

/** The capture clicked from the first page to the second, and no browser could do that again. */
async function firstPageOf(answer: (visit: Visit) => string) {
  const { site, lists, study } = await startStudy({ '/': answer }, `/?s=middle&k=${SIZE}`);
  const moment = (op: string, offset: number) => ({
    action: { op },
    url: `${site.origin}/`,
    html: pageAt(offset),
    charset: 'utf-8',
    exchanges: [],
  });
  study.approach = [moment('goto', 0), moment('click', SIZE)];
  return firstPageByRequest(lists.route, lists.firstPages[0]!.exchanges[0]!, ROWS, undefined, study);
}

test('a request for a later page is taken back to the rows that the capture saw first', async () => {
  const route = await firstPageOf(({ query }) => pageAt(Number(query.k ?? 0)));
  expect(route.fetch.query).toEqual({ s: '{{input.shelf}}' });
});

test('a later page is not taken for the first when no request gives that', async () => {
  await expect(firstPageOf(() => pageAt(SIZE))).rejects.toThrow(/the sample is on a later page/);
});
