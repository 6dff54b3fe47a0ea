import { expect, test } from 'vitest';
import { compileUrl, NO_SCOPE, Page } from '#recipes';
import type { Study } from '../../probe/study.js';
import { learnDefaultChoices } from './default-choice.js';

const SITE = 'https://nursery.test';
const html = `<nav><a href="/beds/2/">Growing</a><a href="/beds/2/sold/">Sold</a><a href="/beds/2/lost/">Lost</a></nav><ul><li>Fern</li></ul>`;

async function pathsFor(served: Record<string, string>) {
  const binding = { input: 'state', placeholder: 'input.state', sent: 'sold', alternatives: [] };
  const fetch = async (url: string) => {
    const text = served[new URL(url).pathname];
    return text && new Page({ url, text });
  };
  const study = {
    task: { inputs: { state: 'sold' } },
    returns: 'list',
    bindings: [binding],
    approach: [{ url: `${SITE}/beds/2/sold/`, html, exchanges: [] }],
    prober: { fetch },
  };
  await learnDefaultChoices(study as unknown as Study, { op: 'select', rows: 'li' });
  const render = compileUrl(`${SITE}/beds/2/{{${binding.placeholder}}}/`);
  return ['growing', 'lost'].map((state) => render({ ...NO_SCOPE, input: { state } }).pathname);
}

test("a menu's entry without a segment of its own is asked for without one", async () => {
  expect(await pathsFor({ '/beds/2/': html })).toEqual(['/beds/2/', '/beds/2/lost/']);
});

test.each([
  ['the site knows it spelled out too', { '/beds/2/': html, '/beds/2/growing/': html }],
  ['it leads to another kind of page', { '/beds/2/': '<p>About this bed</p>' }],
])('it keeps its segment where %s', async (_, served) => {
  expect(await pathsFor(served)).toEqual(['/beds/2/growing/', '/beds/2/lost/']);
});
