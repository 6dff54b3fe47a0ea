import { expect, it } from 'vitest';
import type { Exchange } from '../../net/types.js';
import { WantedData } from './wanted-data.js';

const SITE = 'https://shop.example';
const get = (path: string, status = 0) =>
  ({ method: 'GET', url: new URL(path, SITE).href, sentAt: Date.now(), status }) as Exchange;

/** On a page whose list has loaded and whose news are a long poll, after an action for the input "fern". */
function isAwaited(path: string): boolean {
  const data = new WantedData();
  for (const earlier of [get('/api/list', 200), get('/api/news', 200)]) {
    data.started(earlier);
    data.ended(earlier);
  }
  data.started(get('/api/news'));
  data.beginAction([SITE], { query: 'fern' });
  data.started(get(path));
  return data.isOpenSince(Infinity);
}

it.each([
  ['https://chat.example/poll?since=2', true],
  ['https://chat.example/poll?about=red+fern', false],
  ['https://api.example/plants', false],
])('whether %s seems a long poll', (path, seems) => {
  const data = new WantedData();
  data.beginAction([SITE], { query: 'fern' });
  expect(data.seemsPoll(get(path))).toBe(seems);
});

it.each([
  '/api/search?q=Fern',
  '/api/plants/fern',
  '/live?q=Fern',
  'https://api.example/stream?q=fern',
  '/api/list?page=2',
  'https://api.example/?q=fern',
  'https://api.example/find?params=query%3Dfern%26page%3D0',
])('waits for %s', (path) => {
  expect(isAwaited(path)).toBe(true);
});

it.each([
  '/api/news?since=2',
  '/api/other',
  '/api/poll?since=2',
  'https://ads.example/collect?q=fern',
  'https://chat.example/?title=fern+-+Shop',
])('does not wait for %s', (path) => expect(isAwaited(path)).toBe(false));

it.each([
  ['a search', false, (data: WantedData) => answer(data, get('/api/search?q=fern', 200))],
  ['a page with the input', false, (data: WantedData) => data.beginDocument({ ...get('/?q=fern'), body: '<h1>Fern' })],
  ['an empty shell', true, (data: WantedData) => data.beginDocument({ ...get('/?q=fern'), body: '<div id="app">' })],
  ['telemetry', true, (data: WantedData) => answer(data, get('/collect?q=fern', 200))],
])("whether a request with the input and a poll's name is waited for after %s: %s", (_, isWaitedFor, before) => {
  const data = new WantedData();
  data.beginAction([SITE], { query: 'fern' });
  before(data);
  const first = get('/live?q=fern');
  data.started(first);
  expect(data.isOpenSince(Infinity)).toBe(isWaitedFor);

  // A poll stays one when it is renewed during a later action.
  data.beginAction([SITE]);
  data.ended(first);
  data.started(get('/live?q=fern&since=2'));
  expect(data.isOpenSince(Infinity)).toBe(isWaitedFor);
});

it("waits for an endpoint with a poll's name that had come to rest, though another request has answered the input", () => {
  const data = new WantedData();
  answer(data, get('/stream', 200));
  data.beginAction([SITE], { query: 'fern' });
  answer(data, get('/suggest?q=fern', 200));
  data.started(get('/stream?q=fern'));
  expect(data.isOpenSince(Infinity)).toBe(true);
});

it('waits for the first answer from the path that is known to bring the rows, and not for its renewal', () => {
  const data = new WantedData();
  const isPath = (path: string) => path === '/stream';
  data.beginAction([SITE], { query: 'fern' });
  answer(data, get('/suggest?q=fern', 200));
  const first = get('/stream?q=fern');
  data.started(first);
  expect([data.isOpenSince(Infinity), data.insistOn(isPath), data.isOpenSince(Infinity)]).toEqual([false, true, true]);
  data.ended(Object.assign(first, { status: 200 }));
  data.started(get('/stream?q=fern&since=2'));
  expect([data.insistOn(isPath), data.isOpenSince(Infinity)]).toEqual([false, false]);
});

function answer(data: WantedData, exchange: Exchange): void {
  data.started(exchange);
  data.ended(exchange);
}
