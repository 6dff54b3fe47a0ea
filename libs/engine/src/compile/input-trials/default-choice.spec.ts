import { expect, test } from 'vitest';
import { compileUrl, NO_SCOPE, Page } from '#recipes';
import type { Study } from '../../probe/study.js';
import type { Binding } from '../../request/binding.js';
import { learnDefaultChoices } from './default-choice.js';

const SITE = 'https://nursery.test';
const ROWS = '<ol><li>Fern</li></ol>';
const link = (path: string, caption: string) => `<a href="/beds/2/${path}">${caption}</a>`;
const menuOf = (...entries: string[]) => `<nav>${entries.join('')}</nav>${ROWS}`;
const [growing, sold, lost] = [link('', 'Growing'), link('sold/', 'Sold'), link('lost/', 'Lost')];
const html = menuOf(growing, sold, lost);

/** `seen` has the pages on the way by their paths, the example's last. */
async function learn(seen: Record<string, string>, served: Record<string, string>, own: Partial<Binding> = {}) {
  const binding = { input: 'state', placeholder: 'input.state', sent: 'sold', alternatives: [], ...own };
  const fetch = async (url: string) => {
    const text = served[url.slice(SITE.length)];
    return text && new Page({ url, text });
  };
  const study = {
    task: { inputs: { state: 'sold' } },
    returns: 'list',
    bindings: [binding],
    approach: Object.entries(seen).map(([path, html]) => ({ url: `${SITE}/beds/2/${path}`, html, exchanges: [] })),
    prober: { fetch },
  };
  await learnDefaultChoices(study as unknown as Study, { op: 'select', rows: 'ol > li' });
  return binding;
}

async function pathsFor(seen: Record<string, string>, served: Record<string, string> = { '/beds/2/': html }) {
  const render = compileUrl(`${SITE}/beds/2/{{${(await learn(seen, served)).placeholder}}}/`);
  return ['growing', 'lost'].map((state) => render({ ...NO_SCOPE, input: { state } }).pathname);
}

const counted = (caption: (name: string, count: number) => string) => ({
  'sold/': menuOf(link('', caption('Growing', 1204)), link('sold/', caption('Sold', 3)), lost),
});

test.each([
  ['a plain link', { 'sold/': html }],
  ['counts in brackets', counted((name, count) => `${name} (${count.toLocaleString('en')})`)],
  ['counts in badges', counted((name, count) => `${name}<b>${count}</b>`)],
  ['counts before the names', counted((name, count) => `${count} ${name}`)],
  ['a count of its own alone', { 'sold/': menuOf(link('', 'Growing [12]'), sold, lost) }],
  ["no link to the example's page", { 'sold/': menuOf(growing, '<b>Sold (3)</b>', lost) }],
  [
    'no link to itself',
    { '': menuOf('<b>Growing (12)</b>', sold, lost), 'sold/': menuOf(growing, '<b>Sold</b>', lost) },
  ],
  ['two entries', { 'sold/': menuOf(growing, sold) }],
])("a menu's entry without a segment of its own is asked for without one: %s", async (_, seen) => {
  expect(await pathsFor(seen)).toEqual(['/beds/2/', '/beds/2/lost/']);
});

test('so is one whose count says that it has no rows', async () => {
  const seen = { 'sold/': menuOf(link('', 'Growing (0)'), sold, lost) };
  expect(await pathsFor(seen, { '/beds/2/': '<p>None</p>' })).toEqual(['/beds/2/', '/beds/2/lost/']);
});

test.each([
  ['the site knows it spelled out too', html, { '/beds/2/': html, '/beds/2/growing/': html }],
  ['it leads to another kind of page', html, { '/beds/2/': '<p>About this bed</p>' }],
  ['a number is part of its name', menuOf(link('', 'Growing 2'), sold, lost), { '/beds/2/': html }],
  ['the links are a trail', menuOf(growing, sold), { '/beds/2/': menuOf(growing) }],
])('it keeps its segment where %s', async (_, menu, served) => {
  expect(await pathsFor({ 'sold/': menu }, served)).toEqual(['/beds/2/growing/', '/beds/2/lost/']);
});

test('an entry without a parameter joins the choices that are looked up', async () => {
  const seen = { '?s=7': menuOf(link('', 'Growing (12)'), link('?s=7', 'Sold (3)'), link('?s=8', 'Lost (1)')) };
  const lookup = { op: 'lookup', input: 'state', as: 'state', choices: { Sold: '7', Lost: '8' } } as const;
  const binding = await learn(seen, { '/beds/2/': html }, { placeholder: 'vars.state', sent: '7', lookup });
  const render = compileUrl(`${SITE}/beds/2/`, { s: `{{${binding.placeholder}}}` });
  const searchFor = (label: string) => render({ ...NO_SCOPE, vars: { state: binding.lookup!.choices[label]! } }).search;
  expect(['Growing', 'Lost'].map(searchFor)).toEqual(['', '?s=8']);
});
