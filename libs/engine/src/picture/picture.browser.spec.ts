import { expect, it } from 'vitest';
import type { JsonObject } from '#recipes';
import { expectFailure, script, sharedEngine, type Site, startSite, toolAt } from '../runtime/testing/site.js';
import { pictureOfTask, type Sought } from './of-task.js';
import { pictureOfCall } from './of-tool.js';
import { MAX_HEIGHT } from './take.js';
import type { Picture } from './types.js';

const tableOf = (ids: number[]) =>
  `<table><thead><tr><th>Id<th>Lamp<tbody>${ids.map((id) => `<tr><td>${id}<td>Lamp no. ${id}`).join('')}</table>`;
const textsOf = ({ boxes }: Picture) => boxes.map(({ text }) => text);

function pictureOf({ origin, access }: Site, wish: { task?: string; inputs?: JsonObject } = {}, sought?: Sought) {
  const context = { ...access, engine: sharedEngine(), report: () => undefined };
  return pictureOfTask({ url: `${origin}/`, task: '', ...wish }, context, access, sought);
}

it('boxes what a visitor sees, with its name and its place in a list, and lets the page send no write', async () => {
  const site = await startSite({
    '/': () => `<!doctype html><h1>Lamps</h1>
      <table><thead><tr><th>Name<th>Sold by<tbody>
        <tr><td><a href="/lamps/1">Storm <mark>lan</mark>tern</a><td>Ada <small>(Oslo)</small>
        <tr><td>Night light<td>Bo <small>(Rome)</small><span hidden>unseen</span></table>
      <p style="position: absolute; left: 700px; top: 300px; margin: 0"><b>Stock:</b> 12</p>
      <p style="height: 0; overflow: hidden">folded away</p><input type="password" value="not-for-pictures">
      <script>fetch('/lamps/1', { method: 'DELETE' })</script>`,
  });
  const picture = await pictureOf(site);
  const box = (text: string) => picture.boxes.find((each) => each.text === text)!;

  expect(textsOf(picture).join('|')).toBe(
    'Lamps|Name|Sold by|Storm lantern|Ada|(Oslo)|Night light|Bo|(Rome)|Stock:|12',
  );
  expect(box('Storm lantern')).toMatchObject({ label: 'Name', link: `${site.origin}/lamps/1`, cell: { row: 0 } });
  expect(box('Night light').cell).toEqual({ ...box('Storm lantern').cell, row: 1 });
  expect(box('(Rome)').cell).toEqual({ ...box('(Oslo)').cell, row: 1 });
  expect(box('Bo').cell!.column).not.toBe(box('(Rome)').cell!.column);
  expect(box('Stock:')).toMatchObject({ x: 700, y: 300 });
  expect(Buffer.from(picture.jpeg, 'base64').toString('hex', 0, 2)).toBe('ffd8');
  expect(site.visits.map(({ method }) => method)).toEqual(['GET']);
});

it('finds the way to a row for an input, and shows that part of a long page', async () => {
  const many = Array.from({ length: 400 }, (_, at) => 1000 + at);
  const site = await startSite({
    '/': ({ query }) => `<form><input name="q" type="search"></form>${tableOf(query.q === 'storm' ? many : [1, 2])}`,
  });
  const sought = { row: { id: 1390, lamp: 'Lamp no. 1390' }, returns: 'list' } as const;
  const picture = await pictureOf(site, { task: 'Search the lamps.', inputs: { q: 'storm' } }, sought);

  expect(picture).toMatchObject({ url: `${site.origin}/?q=storm`, isCut: true });
  expect(picture.height).toBeLessThanOrEqual(MAX_HEIGHT);
  expect(textsOf(picture)).toContain('Lamp no. 1390');
  expect(textsOf(picture)).not.toContain('Lamp no. 1000');
  expect(picture.boxes.every(({ y, height }) => y >= 0 && y + height <= picture.height)).toBe(true);
});

it("turns to the page that has a call's row, also in a frame that scrolls", async () => {
  const second = Array.from({ length: 60 }, (_, at) => 3 + at);
  const site = await startSite({
    '/': () => `${tableOf([1, 2])}<a rel="next" href="/2">Next</a>`,
    '/2': () => `<body style="margin: 0"><div style="height: 100vh; overflow: auto">${tableOf(second)}</div>`,
  });
  const recipe = script(
    { op: 'goto', url: '{{site}}/' },
    { op: 'read', paginate: { next: { css: 'a[rel=next]' } } },
    { op: 'select', rows: 'tbody tr', fields: { id: { css: 'td', transforms: [{ op: 'number' }] } } },
  );
  const pictureAt = (position: number, access = site.access) =>
    pictureOfCall(toolAt(site, recipe), recipe, { input: {}, position }, sharedEngine(), access);

  expect((await pictureAt(2)).url).toBe(`${site.origin}/`);
  expect(textsOf(await pictureAt(3))).toContain('Lamp no. 62');
  await expectFailure(pictureAt(1, { ...site.access, network: { privateOrigins: [] } }), 'forbidden', /loopback/);
});
