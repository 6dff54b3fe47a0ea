import { expect, test } from 'vitest';
import { AnswerNeeded } from '../questions/types.js';
import type { Visit } from '../runtime/testing/site.js';
import { itemsOf, listOf, startStudy } from './testing/lists.js';

/** Every list has the form, whose number is given by the shelf. */
async function learnWith(numbers: Record<string, number>) {
  const list = ({ query: { s = '' } }: Visit) =>
    `${listOf(itemsOf(s).map((item, at) => `<span id="row-${at + 1}">${item}</span>`))}
    <form method="post"><input type="hidden" name="n" value="${numbers[s]}"><button>Zimu</button></form>`;
  const { learn, site } = await startStudy({ '/': list });
  const outcome = await learn().catch((error: unknown) => error);
  expect(site.visits.filter(({ method }) => method === 'POST')).toEqual([]);
  return outcome;
}

test("a form with its record's id is no pager, though one id looks like an offset", async () => {
  const outcome = await learnWith({ short: 61, middle: 75, long: 30 });
  expect(outcome).toMatchObject({ op: 'http' });
  expect(outcome).not.toHaveProperty('paginate');
});

test.each([
  ['the same offset on every list', { short: 24, middle: 24, long: 24 }],
  ['0 where the list ends', { short: 0, middle: 0, long: 24 }],
  ['a value of the last row', { short: 61, middle: 75, long: 23 }],
])('a form that sends %s is asked about', async (_, numbers) => {
  expect(await learnWith(numbers)).toBeInstanceOf(AnswerNeeded);
});
