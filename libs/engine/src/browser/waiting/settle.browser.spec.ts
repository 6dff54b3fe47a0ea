import { afterAll, expect, test } from 'vitest';
import { selectAll, textOf } from '#recipes';
import { Engine } from '../../runtime/engine.js';
import { startSite } from '../../runtime/testing/site.js';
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
