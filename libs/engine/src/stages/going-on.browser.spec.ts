import { describe, expect, test } from 'vitest';
import { Page } from '#recipes';
import { answering } from '../infer/testing/reading.js';
import { isSignInWall, LoginNeeded } from '../page/sign-in-wall.js';
import { FEW } from '../questions/few-options.js';
import { redirect, Reply, sharedEngine, startSite, type Visit } from '../runtime/testing/site.js';
import { importTraffic } from '../traffic/import.js';
import { captureTask } from './stages.js';
import { build, byBed, expectEveryBed } from './testing/building.js';
import { bedForm, inBed, named, page, plants, priced, table } from './testing/nursery.js';

const stock = { '/': ({ query }: Visit) => page(bedForm() + table(inBed(query.bed))) };
const [first, second] = priced(inBed('Shade'));

test.each([
  ['explored', undefined],
  ['recorded', byBed.steps],
])('a slip in the sample is named with its nearest value, on a way that is %s', async (_, steps) => {
  const sample = [first!, { ...second!, price: 47.45 }];
  await expect(build(stock, { ...byBed, steps, sample })).rejects.toMatchObject({
    message: expect.stringContaining(`The sample's price 47.45 was not found; the nearest is ${second!.price}.`),
    missing: [{ row: 1, field: 'price', value: 47.45, nearest: second!.price }],
  });
});

test('a capture is taken over for another sample, and not for other inputs, another session or when it is old', async () => {
  const site = await startSite(stock);
  const context = { engine: sharedEngine(), ...site.access, report: () => undefined };
  const request = { url: `${site.origin}/?bed=Shade`, task: 'List the plants.', sample: [first!, second!] };
  const earlier = await captureTask(request, context);
  const isTakenOver = async (changes: object, given = earlier, more = {}) =>
    (await captureTask({ ...request, ...changes }, { ...context, ...more }, given)).moments === given.moments;

  const visits = site.visits.length;
  expect(await isTakenOver({})).toBe(true);
  expect(await isTakenOver({ sample: priced(inBed('Shade').slice(1)) })).toBe(true);
  expect(site.visits).toHaveLength(visits);
  expect(await isTakenOver({ inputs: { bed: 'Shade' } })).toBe(false);
  expect(await isTakenOver({}, { ...earlier, basis: { ...earlier.basis!, takenAt: 0 } })).toBe(false);
  const sessions = { current: async () => ({ cookies: [], values: {}, headers: { 'x-key': 'other' } }) };
  expect(await isTakenOver({}, earlier, { sessions })).toBe(false);
});

describe('a sign-in wall', () => {
  const form = page('<h1>Welcome</h1><form method="post"><input name="u"><input type="password"></form>');
  const walled = { '/': () => redirect('/in'), '/in': () => form };
  const linked = { ...walled, '/': () => page('<a href="/mine">Plants</a>'), '/mine': () => redirect('/in') };

  test.each([
    ['at the start', walled, {}, '/in'],
    ['behind the link that the task names', linked, {}, '/in'],
    ['that answers 403', { '/': () => new Reply(403, form, { 'content-type': 'text/html' }) }, {}, '/'],
    ['at the end of a recording', walled, { steps: [] }, '/in'],
  ])('%s asks for a login, and for no action', async (_, routes, request, path) => {
    await expect(build(routes, request)).rejects.toMatchObject({ signInUrl: expect.stringMatching(`\\d${path}$`) });
  });

  test('at the start is not followed by a search of the public pages', async () => {
    const wall = page('<a href="/1">Lichen</a><form method="post"><input name="u"><input type="password"></form>');
    const site = await startSite({ '/': () => redirect('/in'), '*': () => wall });
    const context = { engine: sharedEngine(), ...site.access, report: () => undefined };
    await expect(captureTask({ url: site.origin, task: 'List the plants.' }, context)).rejects.toThrow(LoginNeeded);
    expect(site.visits.map(({ path }) => path)).not.toContain('/1');
  });

  test('is not a box at the side of a record', () => {
    const box = '<form><input name="u"><input type="password"></form>';
    const isWall = (text: string) => isSignInWall(new Page({ url: 'http://site.test/', text }));
    expect(isWall(`<main><h1>Welcome</h1>${box}</main>`)).toBe(true);
    expect(isWall(`<aside>${box}</aside><main><h1>Giant Fern</h1><p>$8.50</p></main>`)).toBe(false);
  });
});

test('a menu that nothing speaks for is one option of a few, and can be opened', async () => {
  const zones = Array.from({ length: 11 }, (_, at) => `<li><button type="button">UTC+${at}</button></li>`);
  const door = `<div class="door" style="cursor:pointer" onclick="location = '/cellar'">Amber door</div>`;
  const asker = answering('Choose among', 'none', 'Amber door');
  const routes = { '/': () => page(`<nav><ul>${zones.join('')}</ul></nav>${door}`), '*': () => page(table(plants)) };
  const site = await startSite(routes);
  const context = { engine: sharedEngine(), ...site.access, asker, report: () => undefined };
  const { moments } = await captureTask({ url: site.origin, task: 'List the plants.', fields: ['name'] }, context);
  expect(moments.at(-1)!.url).toContain('/cellar');
  expect(asker.asked[0]!.options.map(({ label }) => label)).toEqual([
    'Choose among "UTC+0", "UTC+1", "UTC+2", "UTC+3" and 7 more',
    'Click "Amber door"',
    expect.stringContaining('Stay'),
  ]);
  expect(asker.asked[1]!.options).toHaveLength(FEW);
});

describe('a cURL command with its own address as the start', () => {
  const api = {
    '/api': ({ method, query, body }: Visit) => {
      const { bed, q } = method === 'POST' ? JSON.parse(body) : query;
      return { plants: q ? named(q) : inBed(bed) };
    },
  };
  const from = (path: string, options = '') => {
    const { traffic } = importTraffic({ curl: `curl 'http://site.test${path}' ${options}` }, 'http://site.test');
    return { path, traffic: traffic.map((each) => ({ ...each, url: path })) };
  };

  test('builds with a sample', async () => {
    await expectEveryBed(await build(api, { ...byBed, steps: undefined, ...from('/api?bed=Shade') }));
  });

  test('is still held to the browser if it asks for a page', async () => {
    const request = { url: '/?bed=Shade', task: 'List the plants.', inputs: byBed.inputs, sample: byBed.sample };
    const site = await startSite(stock);
    const url = site.origin + request.url;
    const { traffic } = importTraffic({ curl: `curl '${url}'` }, site.origin);
    const context = { engine: sharedEngine(), ...site.access, report: () => undefined };
    expect((await captureTask({ ...request, url, traffic }, context)).moments.at(-1)!.html).toContain(first!.name);
  });

  test('builds from a POST', async () => {
    const posted = from('/api', `--json '{"bed": "Shade"}'`);
    await expectEveryBed(await build(api, { ...byBed, steps: undefined, ...posted }));
  });

  test('builds from the task alone, and takes the searched word for an input', async () => {
    const task = 'Search the plants, with name and price.';
    const { expectRows } = await build(api, { task, ...from('/api?q=Giant') });
    await expectRows({ query: 'Fern' }, priced(named('Fern')));
  });
});
