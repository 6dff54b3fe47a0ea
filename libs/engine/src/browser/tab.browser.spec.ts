import { gzipSync } from 'node:zlib';
import iconv from 'iconv-lite';
import { afterAll, describe, expect, test } from 'vitest';
import { type ActionStep, selectAll, type Target, textOf } from '#recipes';
import { Engine } from '../runtime/engine.js';
import { accessTo, expectFailure, redirect, Reply, startEngine, startSite } from '../runtime/testing/site.js';
import type { Access } from '../runtime/types.js';
import type { Tab } from './tab.js';

const engine = new Engine();
afterAll(() => engine.close());

const home: ActionStep = { op: 'goto', url: '{{site}}/' };
const click = (...target: Target): ActionStep => ({ op: 'click', target });
const scopeOf = ({ site }: Access) => ({ site, input: {}, session: {}, loop: {}, vars: {} });
const shown = async (tab: Tab, css = 'body') => textOf(selectAll(css, (await tab.snapshot()).html));

function after<T>(access: Access, steps: ActionStep[], look: (tab: Tab) => T | Promise<T>, using = engine) {
  return using.withTab(access, async (tab) => {
    for (const step of steps) await tab.perform(step, scopeOf(access));
    return look(tab);
  });
}

test('every kind of selector finds its element, and a unique match beats an earlier ambiguous one', async () => {
  const site = await startSite({
    '/': () => `<button id=a>Save all</button><button id=b>Save</button><button id=c hidden>Save</button>
      <label>Name <input id=d></label><input id=e placeholder="Search [all]"><div id=host></div>
      <script>host.attachShadow({ mode: 'open' }).innerHTML = '<b id=f>Inner</b>'</script>`,
  });
  const targets: [Target, string][] = [
    [['aria/Save[role="button"]'], 'b'],
    [['aria/Name'], 'd'],
    [['aria/Search [all]'], 'e'],
    [['text/Save a'], 'a'],
    [['xpath///button[2]'], 'b'],
    [['pierce/#f'], 'f'],
    [[['#host', 'b']], 'f'],
    [['#none', '][', 'button', '#b'], 'b'],
    [['#none', 'button'], 'a'],
  ];
  await after(site.access, [home], async (tab) => {
    for (const [target, id] of targets) {
      expect(
        await (await tab.reach({ op: 'click', target }, scopeOf(site.access))).getAttribute('id'),
        String(target),
      ).toBe(id);
    }
    await expectFailure(
      tab.reach({ op: 'click', target: ['#c', 'text/Gone'] }, scopeOf(site.access)),
      'recipe_failed',
      '#c | text/Gone',
    );
  });
});

test("a snapshot's element leads to the live one, also where parsing adds a tbody", async () => {
  const site = await startSite({
    '/': () => `<template><a>no</a></template><a>first</a><table id=t></table><script>
      const row = t.appendChild(document.createElement('tr')); row.innerHTML = '<td><a class=next>second</a>'</script>`,
  });
  const text = await after(site.access, [home], async (tab) =>
    tab.locatorOf(selectAll('.next', (await tab.snapshot()).html)[0]!).textContent(),
  );
  expect(text).toBe('second');
});

describe('controls', () => {
  const form = () => `<input id=q><div id=note contenteditable></div><input id=n type=number><p id=out></p>
    <select id=s onchange="out.textContent = value"><option value=1>Open<option value=2>On hold</select><script>
    let timer; q.onkeyup = () => { clearTimeout(timer); timer = setTimeout(async () =>
      out.textContent = await (await fetch('/echo?q=' + q.value)).text(), 300) }</script>`;

  test.each(['tea', 'чай'])('a snapshot after typing %s waits for the debounced type-ahead', async (value) => {
    const site = await startSite({ '/': form, '/echo': ({ query }) => `found ${query.q}` });
    const steps: ActionStep[] = [home, { op: 'fill', target: ['#q'], value }];
    expect(await after(site.access, steps, (tab) => shown(tab, '#out'))).toBe(`found ${value}`);
  });

  test('a page sees no part of a typed text, whose slower answer would stay', async () => {
    const site = await startSite({
      '/': () => `<input id=q><p id=out></p><script>for (const type of ['input', 'keydown', 'keypress', 'keyup'])
        q.addEventListener(type, ({ keyCode }) => out.append([type, keyCode, q.value] + ' '))</script>`,
    });
    const steps: ActionStep[] = [home, { op: 'fill', target: ['#q'], value: 'tea' }];
    expect(await after(site.access, steps, (tab) => shown(tab, '#out'))).toBe(
      'input,,tea keydown,65,tea keypress,97,tea keyup,65,tea',
    );
  });

  test('editable text is filled, options are picked by label or value, and other values are refused', async () => {
    const site = await startSite({ '/': form });
    await after(site.access, [home], async (tab) => {
      const set = (op: 'fill' | 'choose', css: string, value: string) =>
        tab.perform({ op, target: [css], value }, scopeOf(site.access));
      await set('fill', '#note', 'a note');
      await set('fill', '#s', 'On hold');
      expect([await shown(tab, '#note'), await shown(tab, '#out')]).toEqual(['a note', '2']);
      await set('choose', '#s', '1');
      expect(await shown(tab, '#out')).toBe('1');
      await expectFailure(set('choose', '#s', 'Lost'), 'invalid_input', '"Open", "On hold"');
      await expectFailure(set('fill', '#n', 'many'), 'invalid_input');
    });
  });
});

describe('settling', () => {
  const slowly = (answer: unknown) => () => new Promise((resolve) => setTimeout(resolve, 400, answer));

  test.each<[string, ActionStep[]]>([
    ['a link', [click('#link')]],
    ['Enter', [click('input'), { op: 'press', key: 'Enter' }]],
    ['a link to a new window', [click('#blank')]],
    ['window.open', [click('#open')]],
    ['a timer after a dialog', [click('#later')]],
  ])('waits for the page that %s opens', async (_, steps) => {
    const site = await startSite({
      '/': () => `<a id=link href=/next>a</a> <a id=blank href=/next target=_blank>b</a><form action=/next><input></form>
        <p id=open onclick="window.open('/next')">c<p id=later onclick="alert(1); setTimeout(() => location = '/next', 300)">d`,
      '/next': slowly(
        `<body><script>fetch('/data').then((r) => r.text()).then((t) => document.body.append(t))</script>`,
      ),
      '/data': slowly('arrived'),
    });
    expect(await after(site.access, [home, ...steps], shown)).toBe('arrived');
  });

  test('ends on a page that never rests', async () => {
    const site = await startSite({
      '/': () => `<h1>Live</h1><p id=p><script>setInterval(() => p.textContent = Date.now(), 20);
        new EventSource('/events'); fetch('/events')</script>`,
      '/events': (_, response) => void response.writeHead(200, { 'content-type': 'text/event-stream' }).write(':\n\n'),
    });
    expect(await after(site.access, [home], (tab) => shown(tab, 'h1'))).toBe('Live');
  });
});

test('exchanges hold each hop, all headers, and decoded bodies of pages that were left at once', async () => {
  const leave = `fetch('/data', { method: 'POST', body: 'x=1' }).then(() => location = '/end')`;
  const markup = `<meta charset=koi8-r>привет<script>${leave}</script>`;
  const site = await startSite({
    '/': () => new Reply(302, '', { location: '/first', 'set-cookie': 'sid=1' }),
    '/first': () => new Reply(200, iconv.encode(markup, 'koi8-r'), { 'content-type': 'text/html' }),
    '/data': () => new Reply(200, gzipSync('żółw'), { 'content-type': 'text/plain', 'content-encoding': 'gzip' }),
    '/end': () => 'end',
  });
  expect(await after(site.access, [home], (tab) => tab.exchanges)).toMatchObject([
    { kind: 'document', status: 302, body: '', responseHeaders: { 'set-cookie': 'sid=1' } },
    { kind: 'document', redirectedFrom: `${site.origin}/`, body: markup },
    { kind: 'data', method: 'POST', requestBody: 'x=1', requestHeaders: { cookie: 'sid=1' }, body: 'żółw' },
    { kind: 'document', status: 200, body: 'end' },
  ]);
});

test('the cache stays on, and a revalidated response has its body', async () => {
  const script = `fetch('/data').then((r) => r.text()).then((t) => document.body.append(t))`;
  const site = await startSite({
    '/': () => '<body><script src=/app.js></script>',
    '/app.js': () => new Reply(200, script, { 'cache-control': 'max-age=600' }),
    '/data': ({ headers }) =>
      headers['if-none-match'] ? new Reply(304) : new Reply(200, 'rows', { etag: '"1"', 'cache-control': 'no-cache' }),
  });
  const last = await after(site.access, [home, home], (tab) => tab.exchanges.at(-1));
  expect(last).toMatchObject({ status: 200, body: 'rows' });
  expect(site.visits.map(({ path }) => path)).toEqual(['/', '/app.js', '/data', '/', '/data']);
});

test('a response past the limit is an error', async () => {
  const site = await startSite({ '/': () => `<script>fetch('/big')</script>`, '/big': () => 'a'.repeat(2000) });
  const small = startEngine({ limits: { responseBytes: 1000 } });
  await expectFailure(after(site.access, [home], shown, small), 'limit_exceeded', '/big');
});

test('a session is seeded, its headers stay with the site, and the next tab knows nothing of it', async () => {
  const other = await startSite({ '/': () => 'other' });
  const site = await startSite({
    '/': () =>
      `<body><script>document.body.append(localStorage.token + ' ' + document.cookie); fetch('/away')</script>`,
    '/away': () => redirect(other.origin),
  });
  const cookie = {
    name: 'sid',
    value: '1',
    domain: '127.0.0.1',
    path: '/',
    expires: -1,
    httpOnly: false,
    secure: false,
  };
  const session = {
    cookies: [{ ...cookie, sameSite: 'Lax' as const }],
    values: { token: 't' },
    headers: { 'x-key': 'k' },
  };
  const access = accessTo(site.origin, other.origin);
  await after({ ...access, session }, [home], async (tab) => {
    expect(await shown(tab)).toBe('t sid=1');
    expect(await tab.session.read()).toMatchObject(session);
  });
  expect(site.visits.map(({ headers }) => headers['x-key'])).toEqual(['k', 'k']);
  expect(other.visits.map(({ headers }) => headers['x-key'])).toEqual([undefined]);
  expect(await after(access, [home], shown)).toBe('undefined');
});

describe('where a tab may go', () => {
  test('nothing on a page reaches a private address that was not allowed', async () => {
    const other = await startSite({ '*': () => 'private' });
    const byName = other.origin.replace('127.0.0.1', 'localhost');
    const site = await startSite({
      '/': () => `<img src="${other.origin}/image"><iframe src="${byName}/frame"></iframe><p id=p></p><script>
        new Worker('/worker').onmessage = () => { new WebSocket('${other.origin.replace('http', 'ws')}').onclose =
          () => p.textContent = 'tried' }</script>`,
      '/worker': () =>
        new Reply(200, `fetch('${byName}').catch(() => postMessage(0))`, { 'content-type': 'text/javascript' }),
    });
    await after(site.access, [home, { op: 'wait', target: ['text/tried'] }], shown);
    await expectFailure(
      after({ ...other.access, network: site.access.network }, [home], shown),
      'forbidden',
      'private',
    );
    expect(other.visits).toEqual([]);
  });

  test('a navigation outside the origins is stopped before it is sent', async () => {
    const other = await startSite({ '/': () => 'other' });
    const site = await startSite({ '/': () => '<a href=/away>a</a>', '/away': () => redirect(other.origin) });
    const access = { ...accessTo(site.origin, other.origin), origins: [site.origin] };
    const ways: ActionStep[][] = [[home, click('a')], [{ op: 'goto', url: '{{site}}/away' }]];
    for (const steps of ways) await expectFailure(after(access, steps, shown), 'recipe_failed', 'outside');
    expect(other.visits).toEqual([]);
  });

  test('an unreachable site is named with the cause', async () => {
    const site = await startSite({});
    site.close();
    await expectFailure(after(site.access, [home], shown), 'site_unavailable', 'connection refused');
  });
});
