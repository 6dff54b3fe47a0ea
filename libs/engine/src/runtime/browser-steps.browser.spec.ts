import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, describe, expect, test } from 'vitest';
import type { ReadStep, Step } from '#recipes';
import { Engine } from './engine.js';
import { expectFailure, Reply, script, type Site, startSite } from './testing/site.js';
import type { RunOptions } from './types.js';

const engine = new Engine();
afterAll(() => engine.close());

const IDS = [1, 2, 3, 4, 5, 6];
const open: Step = { op: 'goto', url: '{{site}}/', query: { q: '{{input.q}}' } };
const select: Step = { op: 'select', rows: 'li', fields: { id: { transforms: [{ op: 'number' }] } } };
const next = { css: '.next' };
const idsOn = (page: number) => IDS.slice(2 * page - 2, 2 * page);

async function run(site: Site, steps: Step[], options: Partial<RunOptions> = {}) {
  const result = await engine.run(script(open, ...steps), { ...site.access, input: { q: 'a' }, ...options });
  return { ...result, ids: result.rows.map(({ id }) => id) };
}

/** A list that its script loads page by page, on a click or a scroll. */
function startApp({ grows = false, api = (page: number): unknown => idsOn(page) } = {}) {
  return startSite({
    '/': () => `<style>li { height: 600px }</style><ul id=list></ul>
      <button class=next hidden></button><button id=more class=next onclick=load()>Next</button><script>
      let page = 0, isBusy = false;
      async function load() {
        if (isBusy) return; isBusy = true;
        const ids = await (await fetch('/api?page=' + ++page)).json();
        list.innerHTML = (${grows} ? list.innerHTML : '') + ids.map((id) => '<li>' + id).join('');
        more.disabled = ids.includes(6); isBusy = false;
      }
      load(); if (location.search === '?q=scroll') onscroll = () => more.disabled || load()</script>`,
    '/api': ({ query }) => api(Number(query.page)),
  });
}

describe.each<[string, Omit<ReadStep, 'op'>, boolean]>([
  ['a next button', { paginate: { next } }, false],
  ['a button that loads more', { paginate: { next, grows: true } }, true],
  ['scrolling', { paginate: { scroll: true } }, true],
  ['the responses behind a button', { response: '^/api$', paginate: { next } }, false],
  ['the responses behind scrolling', { response: '^/api$', paginate: { scroll: true } }, true],
])('%s', (_, read, grows) => {
  const rows: Step = read.response ? { op: 'map', path: '$[*]', fields: { id: '$' } } : select;
  const steps: Step[] = [{ op: 'read', ...read }, rows];
  const input = { q: read.paginate?.scroll ? 'scroll' : 'a' };

  test('gives every row once', async () => {
    expect(await run(await startApp({ grows }), steps, { input })).toMatchObject({ ids: IDS, hasMore: false });
  });

  test('stops at the limit', async () => {
    const result = await run(await startApp({ grows }), steps, { input, limit: 3 });
    expect(result).toMatchObject({ ids: [1, 2, 3], hasMore: true, requests: 3 });
  });
});

test.for([
  ['/api', undefined],
  ['/stream', '^/stream$'],
])(
  'a search at %s that takes longer than a long poll is given is waited for, and the long poll is not',
  async ([path, awaits]) => {
    const site = await startSite({
      '/': () => `<ul id=list><li>1<li>2</ul><script>
      fetch('/news');
      fetch('/suggest' + location.search);
      fetch('${path}' + location.search).then((answer) => answer.text()).then((rows) => (list.innerHTML = rows))</script>`,
      '/suggest': () => [],
      [path]: () => sleep(5600, '<li>2'),
      '/news': () => undefined,
    });
    expect((await run(site, [{ op: 'read', awaits }, select])).ids).toEqual([2]);
  },
);

test("a third party's long poll is waited for once, unless it has ever answered in time", async () => {
  let answerMs: number | undefined;
  const rows = new Reply(200, '<li>2', { 'access-control-allow-origin': '*' });
  const chat = await startSite({ '/poll': () => (answerMs === undefined ? undefined : sleep(answerMs, rows)) });
  const site = await startSite({
    '/': () => `<ul id=list><li>1</ul><script>
      fetch('${chat.origin}/poll').then((answer) => answer.text()).then((rows) => (list.innerHTML = rows))</script>`,
  });
  const network = { privateOrigins: [site.origin, chat.origin] };
  const read = async () => (await run(site, [{ op: 'read' }, select], { network })).ids;
  expect(await read()).toEqual([1]);
  // This answer would be shown if it were still waited for.
  answerMs = 4500;
  expect(await read()).toEqual([1]);

  answerMs = 0;
  await run(site, [{ op: 'wait', target: ['text/2'] }, { op: 'read' }, select], { network });
  answerMs = 1000;
  expect(await read()).toEqual([2]);
});

test("a shared worker's script, whose end the page never hears of, is not waited for", async () => {
  const site = await startSite({
    '/worker.js': () => new Reply(200, '', { 'content-type': 'text/javascript' }),
    '/': () =>
      `<ul id=list><li>1</ul><script>new SharedWorker('/worker.js'); setTimeout(() => (list.innerHTML = '<li>2'), 4500)</script>`,
  });
  expect((await run(site, [{ op: 'read' }, select])).ids).toEqual([1]);
});

test('a wait can last until an element is gone', async () => {
  const site = await startSite({
    '/': () => `<p id=busy>Wait</p><ul id=list><li>1</ul>
      <script>setTimeout(() => { busy.remove(); list.innerHTML = '<li>2' }, 1200)</script>`,
  });
  const gone: Step = { op: 'wait', target: ['#busy'], gone: true };
  expect((await run(site, [gone, { op: 'read' }, select])).ids).toEqual([2]);
});

test('a next control that does nothing is an error, unless it links to its own page', async () => {
  const steps: Step[] = [{ op: 'read', paginate: { next } }, select];
  const dead = await startSite({ '/': () => '<li>1</li><a class=next href="#">Next</a>' });
  await expectFailure(run(dead, steps), 'recipe_failed', /^the pages do not advance.* \(step 2\)$/);
  const linked = await startSite({
    '/': ({ query: { page = '1' } }) => `<li>${page}</li><a class=next href="?page=2">Next</a>${Math.random()}`,
  });
  expect((await run(linked, steps)).ids).toEqual([1, 2]);
});

test.each([
  [404, 'not_found', 'Gone'],
  [404, 'not_found', ''],
  [401, 'signed_out', 'Who?'],
  [503, 'site_unavailable', 'Down'],
  [500, 'site_unavailable', ''],
])('a document with status %i is %s', async (status, code, body) => {
  const site = await startSite({ '/': () => new Reply(status, body, { 'content-type': 'text/html' }) });
  await expectFailure(run(site, [{ op: 'read' }, select]), code, `answered ${status}`);
});

test('an outage behind a later page is an outage, not a short list', async () => {
  const site = await startApp({ grows: true, api: (page) => (page === 1 ? [1, 2] : new Reply(503)) });
  const steps: Step[] = [{ op: 'read', paginate: { next, grows: true } }, select];
  await expectFailure(run(site, steps), 'site_unavailable', '/api answered 503');
});

test('an outage of an API on another origin is an outage, and that of a counter there is none', async () => {
  const other = await startSite({ '*': () => new Reply(503, '', { 'access-control-allow-origin': '*' }) });
  const read = async (path: string) => {
    const site = await startSite({ '/': () => `<li>1<li>2<script>fetch('${other.origin}${path}')</script>` });
    return run(site, [{ op: 'read' }, select], { network: { privateOrigins: [site.origin, other.origin] } });
  };
  await expectFailure(read('/plants?word=a'), 'site_unavailable', '/plants answered 503');
  for (const path of ['/collect?word=a', '/weather']) expect((await read(path)).ids).toEqual([1, 2]);
});

test('a control that an outage kept from appearing is an outage', async () => {
  const site = await startApp({ api: () => new Reply(502) });
  await expectFailure(run(site, [{ op: 'click', target: ['li'] }]), 'site_unavailable', '/api answered 502');
});

test('plain requests and the tab share their cookies', async () => {
  const site = await startSite({
    '/': () => `<li>1<li>2<script>document.cookie = 'tab=1'</script>`,
    '/item': ({ headers }) => new Reply(200, `<p>${headers.cookie}`, { 'set-cookie': 'plain=1' }),
    '/view': ({ headers, query }) => `<p>${query.id}: ${headers.cookie}`,
  });
  const { rows } = await run(site, [
    { op: 'read' },
    select,
    {
      op: 'each',
      concurrency: 1,
      steps: [
        { op: 'http', url: '{{site}}/item' },
        { op: 'select', fields: { sent: 'p' } },
      ],
    },
    {
      op: 'each',
      steps: [
        { op: 'goto', url: '{{site}}/view?id={{row.id}}' },
        { op: 'read' },
        { op: 'select', fields: { shown: 'p' } },
      ],
    },
  ]);
  expect(rows).toEqual([
    { id: 1, sent: 'tab=1', shown: '1: tab=1; plain=1' },
    { id: 2, sent: 'tab=1; plain=1', shown: '2: tab=1; plain=1' },
  ]);
});

test.each([
  ['on a timer', '', 'setTimeout(draw, 400)'],
  [
    'in slices, over other rows',
    '<li>9',
    `const { port1, port2 } = new MessageChannel(); const end = Date.now() + 1200;
     port1.onmessage = () => (Date.now() < end ? port2.postMessage(0) : draw()); port2.postMessage(0)`,
  ],
])('rows that are drawn late, %s, are waited for', async (_, before, schedule) => {
  const site = await startSite({
    '/': () =>
      `<ul id=list>${before}</ul><script>const draw = () => (list.innerHTML = '<li>1<li>2'); ${schedule}</script>`,
  });
  expect((await run(site, [{ op: 'read' }, select])).ids).toEqual([1, 2]);
});
