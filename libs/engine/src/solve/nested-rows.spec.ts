import { expect, test } from 'vitest';
import { compileField } from '#recipes';
import { pageOf, solve } from './testing/solving.js';

const note = (name: string, text: string | null, replies = '') =>
  `<div class="note"><div class="body"><h4>${name}</h4>${text ? `<p class="said">${text}</p>` : ''}${replies}</div></div>`;
const thread = (...notes: string[]) =>
  `<div id="notes">${notes.join('')}</div><aside><div class="note">Be kind</div></aside>`;
const [ADA, BOB, EVE] = [
  { name: 'Ada', text: 'Sow early' },
  { name: 'Bob', text: 'Net them' },
  { name: 'Eve', text: 'Mine froze' },
];
const FLAT = thread(note('Ada', 'Sow early'), note('Bob', 'Net them'), note('Kim', 'Water well'));
const NESTED = thread(note('Ada', 'Sow early'), note('Bob', 'Net them', note('Eve', 'Mine froze')));
const DEEP = thread(note('Ida', null, note('Jo', 'Why', note('Lu', 'Slugs'))), note('Max', 'Mulch'));
const ALL_DEEP = [
  { name: 'Ida', text: null },
  { name: 'Jo', text: 'Why' },
  { name: 'Lu', text: 'Slugs' },
  { name: 'Max', text: 'Mulch' },
];
const others = [thread(note('Ned', null), note('Oz', 'Prune'))];
const taking = (count: number) => (question) => question.options.find(({ rows }) => rows.length === count).id;

test('rows within rows are asked about, and then read at any depth with their own values', async () => {
  const { rows, read, questions } = await solve(NESTED, [ADA, BOB], { others, answer: taking(3) });
  expect([rows, read(DEEP), questions.length]).toEqual([[ADA, BOB, EVE], ALL_DEEP, 1]);
});

test('the outer rows alone take no value from those within them', async () => {
  const { read, guards } = await solve(NESTED, [ADA, BOB], { others, answer: taking(2) });
  expect(read(DEEP)).toEqual([ALL_DEEP[0], ALL_DEEP[3]]);
  expect(guards.map(({ what }) => what)).not.toContain('no row within a row');
});

test.each([[[ADA, EVE]], [[BOB, EVE]], [[EVE, ADA]]])(
  'a sample with an inner row has them all read: %j',
  async (sample) => {
    const { rows, read } = await solve(NESTED, sample, { others });
    expect([rows, read(DEEP)]).toEqual([[ADA, BOB, EVE], ALL_DEEP]);
  },
);

test('one that the build never saw fails the call', async () => {
  const { guards } = await solve(FLAT, [ADA, BOB]);
  const fails = (body: string) => guards.some(({ absent }) => compileField(absent!)({ page: pageOf(body) }));
  expect([fails(FLAT), fails(NESTED)]).toEqual([false, true]);
});

test('a wrapper that is called like its row is no row', async () => {
  const wrapped = ({ name, text }) =>
    `<div class="box"><div class="box"><div class="box"><h4>${name}</h4><p>${text}</p></div></div></div>`;
  expect((await solve(`<main>${[ADA, BOB, EVE].map(wrapped).join('')}</main>`, [ADA, BOB])).rows).toEqual([
    ADA,
    BOB,
    EVE,
  ]);
});
