import { expect, test } from 'vitest';
import { expectFailure, replay, Reply, script, startEngine, startSite, toolAt } from '../../runtime/testing/site.js';
import { WriteTool } from '../../write/write-tool.js';

const READ = script({ op: 'goto', url: '{{site}}/' }, { op: 'read' }, { op: 'select', fields: { text: 'p' } });

test("a site's long Retry-After silences plain requests and the browser, but no other site", async () => {
  const busy = () => new Reply(429, 'Slow down', { 'retry-after': '120' });
  const [first, second] = await Promise.all([startSite({ '/': busy }), startSite({ '/': busy })]);
  const engine = startEngine();
  expect((await engine.fetch({ url: first.origin }, first.access)).status).toBe(429);
  const refusal = await expectFailure(
    engine.run(READ, { ...first.access, input: {} }),
    'site_unavailable',
    'left alone',
  );
  expect(refusal.retryAfter).toBeGreaterThan(60);

  await expectFailure(engine.run(READ, { ...second.access, input: {} }), 'site_unavailable', 'answered 429');
  await expectFailure(engine.fetch({ url: second.origin }, second.access), 'site_unavailable', 'left alone');
  expect([first.visits.length, second.visits.length]).toEqual([1, 1]);
  expect(engine.queues.load).toEqual({ running: 0, waiting: 0 });
});

test("a page is read only once its script's request has had a turn, and a full queue for tabs refuses", async () => {
  const site = await startSite({
    '/': () =>
      `<p>early</p><script>fetch('/data').then((r) => r.text()).then((t) => (document.querySelector('p').textContent = t))</script>`,
    '/data': () => 'late',
  });
  const engine = startEngine({ maxTabs: 1, limits: { queueLength: 0 } });
  engine.queues.setLimits(new Map([[site.origin, { requestsPerSecond: 0.05 }]]));
  const reading = engine.run(READ, { ...site.access, input: {} });
  await expect.poll(() => engine.queues.load.waiting, { timeout: 60_000 }).toBe(1);
  await expectFailure(engine.run(READ, { ...site.access, input: {} }), 'overloaded', 'the browser');
  expect(site.visits).toHaveLength(1);
  engine.queues.setLimits(new Map());
  expect((await reading).rows).toEqual([{ text: 'late' }]);
});

test('a write passes a full queue, and one that gets no turn has not left', async () => {
  const held: (() => void)[] = [];
  const site = await startSite({
    '/slow': () => new Promise((resolve) => held.push(() => resolve([]))),
    '/notes': () => new Reply(201, '{"id":1}', { 'content-type': 'application/json' }),
  });
  const recipe = replay({ op: 'http', method: 'POST', url: '{{site}}/notes', json: { text: '{{input.q}}' } });
  const definition = toolAt(site, recipe, { authority: 'write', outputSchema: { type: 'object' } });
  const crowded = (queueMs: number) => {
    const engine = startEngine({ limits: { queueLength: 1, queueMs } });
    engine.queues.setLimits(new Map([[site.origin, { concurrency: 1 }]]));
    const read = () => engine.fetch({ url: `${site.origin}/slow` }, site.access);
    for (const each of [read(), read()]) each.catch(() => undefined);
    return { engine, read };
  };

  const { engine, read } = crowded(60_000);
  await expectFailure(read(), 'overloaded');
  const writing = new WriteTool(definition, engine).send({ q: 'a' }, site.access);
  await expect.poll(() => [held.length, engine.queues.load.waiting], { timeout: 30_000 }).toEqual([1, 2]);
  held[0]!();
  await writing;
  expect(site.visits.slice(0, 2).map(({ path }) => path)).toEqual(['/slow', '/notes']);

  const beforeSending = () => Promise.reject(new Error('It must not get so far'));
  const hopeless = new WriteTool(definition, crowded(50).engine);
  await expectFailure(hopeless.send({ q: 'b' }, { ...site.access, beforeSending }), 'overloaded', 'no turn came');
});
