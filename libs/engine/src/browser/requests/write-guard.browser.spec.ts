import { describe, expect, it } from 'vitest';
import { redirect, Reply, startEngine, startSite } from '../../runtime/testing/site.js';

const SCRIPT = { 'content-type': 'text/javascript' };
const SOCKET = `new Promise((end) => {
  try { new WebSocket(location.origin.replace('http', 'ws') + '/w/socket').onerror = () => end() } catch { end() } })`;
const WRITE = `fetch(location.origin + '/w/worker', { method: 'PUT' }).catch(() => {})`;

describe('the write guard', { timeout: 60_000 }, () => {
  it('stops and records writes from pages, frames, workers, redirects and sockets', async () => {
    const site = await startSite({
      '/': () => '<iframe src="/frame"></iframe>',
      '/frame': () => '<form method="post" action="/w/frame"></form><script>document.forms[0].submit()</script>',
      '/own.js': () => new Reply(200, `Promise.all([${WRITE}, ${SOCKET}]).then(() => postMessage(1))`, SCRIPT),
      '/shared.js': () =>
        new Reply(
          200,
          `onconnect = (e) => Promise.all([${WRITE}, ${SOCKET}]).then(() => e.ports[0].postMessage(1))`,
          SCRIPT,
        ),
      '/hop': () => redirect('/w/logout'),
      '/graphql': () => ({}),
      '/next': () => '<p>Next</p>',
    });
    const stopped = await startEngine().withGuardedTab(site.access, async (tab, guard) => {
      await tab.page.goto(site.origin);
      await tab.page.evaluate(`(async () => {
        const send = (url, init) => fetch(url, init).catch(() => {});
        const graphql = (query) => send('/graphql', { method: 'POST', body: JSON.stringify({ query }) });
        addEventListener('pagehide', () => {
          navigator.sendBeacon('/w/beacon');
          send('/w/keepalive', { method: 'POST', keepalive: true });
        });
        await Promise.all([
          send('/w/notes', { method: 'POST', body: 'text=hello' }), send('/hop'), ${SOCKET},
          graphql('mutation { wipe }'), graphql('query { lamps }'),
          new Promise((end) => (new Worker('/own.js').onmessage = end)),
          new Promise((end) => (new Worker(URL.createObjectURL(new Blob([${JSON.stringify(`${SOCKET}.then(() => postMessage(1))`)}]))).onmessage = end)),
          new Promise((end) => (new SharedWorker('/shared.js').port.onmessage = end)),
        ]);
      })()`);
      await tab.page.goto(`${site.origin}/next`);
      await tab.waits.settle();
      return guard.stopped;
    });
    expect(site.visits.filter(({ path }) => path.startsWith('/w/'))).toEqual([]);
    expect(site.visits.filter(({ method }) => method !== 'GET')).toMatchObject([
      { body: '{"query":"query { lamps }"}' },
    ]);
    expect(stopped.find(({ url }) => url.endsWith('/w/notes'))).toMatchObject({ method: 'POST', body: 'text=hello' });
    expect(stopped.find(({ url }) => url.endsWith('/w/logout'))).toMatchObject({ reason: 'command' });
    expect(stopped.filter(({ url }) => url.endsWith('/w/worker'))).toHaveLength(2);
  });

  it('holds each of two tabs to its own permit', async () => {
    const site = await startSite({ '*': () => '<p>Lamps</p>' });
    const engine = startEngine();
    const send = `fetch('/lamps', { method: 'POST', body: 'q=red' }).then(() => 'sent', () => 'stopped')`;
    const outcomes = await engine.withGuardedTab(site.access, (strict) =>
      engine.withGuardedTab(site.access, async (searching, guard) => {
        guard.permit = { search: ['red'] };
        return Promise.all(
          [strict, searching].map(({ page }) => page.goto(site.origin).then(() => page.evaluate(send))),
        );
      }),
    );
    expect(outcomes).toEqual(['stopped', 'sent']);
  });
});
