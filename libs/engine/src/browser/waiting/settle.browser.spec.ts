import { afterAll, expect, test } from 'vitest';
import { selectAll, textOf } from '#recipes';
import { Engine } from '../../runtime/engine.js';
import { Reply, script, startSite } from '../../runtime/testing/site.js';
import { readActivity } from '../document/page-scripts.js';
import { isInert } from './inert.js';

const engine = new Engine();
afterAll(() => engine.close());

const LATE_MS = 350;
const LATE_WAYS = {
  timeout: `setTimeout(show, ${LATE_MS})`,
  'chain of timeouts': `setTimeout(() => setTimeout(show, 200), 150)`,
  interval: `let n = 0; const id = setInterval(() => ++n === 2 && (clearTimeout(id), show()), 180)`,
  frames: `const end = Date.now() + ${LATE_MS}; (function next() { Date.now() > end ? show() : requestAnimationFrame(next) })()`,
  messages: `const end = Date.now() + ${LATE_MS}, { port1, port2 } = new MessageChannel();
    port1.onmessage = () => Date.now() > end ? show() : port2.postMessage(0); port2.postMessage(0)`,
  animation: `out.animate([{ opacity: 0 }, {}], ${LATE_MS}).onfinish = show`,
  task: `scheduler.postTask(show, { delay: ${LATE_MS} })`,
  'animation in a shadow root': `out.appendChild(document.createElement('span')).attachShadow({ mode: 'open' })
    .appendChild(document.createElement('b')).animate([{ opacity: 0 }, {}], ${LATE_MS}).onfinish = show`,
  'timeout beyond one wait': `setTimeout(show, 680)`,
  'smooth scrolling': `out.style.height = '2000px'; onscrollend = show; scrollTo({ top: 400, behavior: 'smooth' });
    setTimeout(() => 'it takes some frames to begin', 100)`,
  untracked: `const end = Date.now() + ${LATE_MS};
    (function next() { Date.now() > end ? show() : crypto.subtle.digest('SHA-256', new Uint8Array(1e6)).then(next) })()`,
  stream: `new EventSource('/events').onmessage = show`,
};

test('the wait after typing outlasts whatever the page has set going, and knows when that is nothing', async () => {
  const site = await startSite({
    '/': () => `<input id=q><p id=out></p><script>const show = () => out.textContent = q.value;
      const ways = { ${Object.entries(LATE_WAYS).map(([name, code]) => `'${name}'() { ${code} }`)},
        cleared() { clearTimeout(setTimeout(show, 100)); setTimeout(show, 60_000) } };
      q.oninput = () => ways[q.value]()</script>`,
    '/events': (_, response) => {
      response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
      setTimeout(() => response.write('data: 1\n\n'), LATE_MS);
    },
  });
  const scope = { site: site.origin, input: {}, session: {}, loop: {}, vars: {} };
  await engine.withTab(site.access, async (tab) => {
    const type = async (value: string) => {
      await tab.perform({ op: 'goto', url: '{{site}}/' }, scope);
      await tab.perform({ op: 'fill', target: ['#q'], value }, scope);
      return textOf(selectAll('#out', (await tab.snapshot()).html));
    };
    for (const way of Object.keys(LATE_WAYS)) expect(await type(way)).toBe(way);
    await type('cleared');
    expect((await tab.page.evaluate(readActivity)).dueInMs).toBeGreaterThan(30_000);
  });
});

const PROMPT_WAYS = {
  timer: 'setTimeout(show, 60)',
  image: `Object.assign(new Image(), { src: '/slow', onerror: show })`,
  module: `import('/module').then(show)`,
  digest: `crypto.subtle.digest('SHA-512', new Uint8Array(8e6)).then(show)`,
  blob: `new Blob([new Uint8Array(2e6)]).text().then(show)`,
  observer: `new IntersectionObserver(() => fetch('/slow').then(show)).observe(out)`,
  body: `fetch('/halves').then((answer) => answer.arrayBuffer()).then(show)`,
  position: `navigator.geolocation.getCurrentPosition(show, show)`,
  workers: `navigator.serviceWorker.getRegistrations().then(show)`,
  form: `Object.assign(form, { action: '/shown' }).submit()`,
};

test('the wait after a click ends early only when nothing is left to come', async () => {
  const site = await startSite({
    '/': ({ query }) => `<button>Go</button><form id=form></form><p id=out>old</p><script>
      const show = () => out.textContent = 'new';
      document.querySelector('button').onclick = () => { ${PROMPT_WAYS[query.way]} }</script>`,
    '/slow': (_, response) => void setTimeout(() => response.end('late'), 60),
    '/module': () => new Reply(200, 'export default 1', { 'content-type': 'text/javascript' }),
    '/halves': (_, response) => {
      response.writeHead(200, { 'content-type': 'application/octet-stream' }).write('a');
      setTimeout(() => response.end('b'), 60);
    },
    '/shown': () => '<p id=out>new</p>',
  });
  const scope = { site: site.origin, input: {}, session: {}, loop: {}, vars: {} };
  await engine.withTab(site.access, async (tab) => {
    for (const way of Object.keys(PROMPT_WAYS)) {
      await tab.perform({ op: 'goto', url: `{{site}}/?way=${way}` }, scope);
      await tab.perform({ op: 'click', target: ['button'] }, scope);
      expect(await tab.page.evaluate('out.textContent'), way).toBe('new');
    }
  });
});

test('rows that come by a way that nothing tracks are waited for, also after the page has changed', async () => {
  const site = await startSite({
    '/': ({ query }) => `<input id=q><button id=go>Go</button><button id=next>Next</button><p id=note></p>
      <ul><li>old</li></ul><script>
      const list = document.querySelector('ul');
      const later = (work) => { const until = Date.now() + 250;
        (function again() { Date.now() > until ? work() : crypto.subtle.digest('SHA-256', new Uint8Array(1e6)).then(again) })() };
      const show = (text) => { ${query.first}; later(() => list.innerHTML = '<li>' + text + '</li>') };
      ${query.on} = () => show(q.value);
      next.onclick = () => { next.disabled = true; show('last') }</script>`,
  });
  const rowsAfter = async (on: string, first: string, paginate?: object) => {
    const recipe = script(
      { op: 'goto', url: '{{site}}/', query: { on, first } },
      { op: 'fill', target: ['#q'], value: '{{input.q}}' },
      ...(on === 'go.onclick' ? [{ op: 'click', target: ['#go'] }] : []),
      { op: 'read', paginate },
      { op: 'select', rows: 'li', fields: { text: {} } },
    );
    return (await engine.run(recipe, { ...site.access, input: { q: 'new' } })).rows.map(({ text }) => text);
  };
  const spinner = `note.append('…')`;
  expect(await rowsAfter('q.oninput', '')).toEqual(['new']);
  expect(await rowsAfter('go.onclick', 'list.replaceChildren()')).toEqual(['new']);
  expect(await rowsAfter('go.onclick', spinner, { next: { css: '#next' } })).toEqual(['new', 'last']);
});

test('only a served page without any way to act is inert', () => {
  const served = (body: string, headers = {}) =>
    isInert({ body, responseHeaders: { 'content-type': 'text/html; charset=utf-8', ...headers } });
  const form = '<form action=/search><input name=q><button>Go on</button></form>';
  expect(served(form)).toBe(true);
  const active = [
    '<SCRIPT>document.currentScript.remove()</SCRIPT>',
    '<svg><script href=a.js /></svg>',
    '<img src="x"onerror = "go()">',
    '<a href="javascript:go()">',
    '<frameset><frame src=a>',
    '<object data=a>',
    '<meta content=0 http-equiv="Refresh">',
  ];
  expect(active.filter((markup) => served(form + markup))).toEqual([]);
  expect(served(form, { refresh: '0' })).toBe(false);
  expect(served(form, { 'content-type': 'application/xml' })).toBe(false);
  expect(served('')).toBe(false);
});
