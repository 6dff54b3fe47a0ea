import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { makeAuthority, startProxy, startTlsSite } from '#engine/net/testing/private-network';
import { replay, Reply, startSite, toolAt } from '#engine/runtime/testing/site';
import { Runtime } from '#runtime';
import { approveApp, EVENTUALLY, expectProblem, importTool } from './fixtures/api.js';
import { callTool, connectMcp, failure } from './fixtures/mcp.js';
import { startModule } from './fixtures/modules.js';
import { startSecondApi } from './fixtures/second-api.js';
import { runCli } from './support/cli.js';
import { type Answer, startTestStack, type TestStack } from './support/stack.js';

const authority = makeAuthority();
const [proxy, machineProxy] = await Promise.all([startProxy({ credentials: 'ada:secret' }), startProxy()]);
const outbound = { proxy: `http://ada:secret@${proxy.host}`, caFile: authority.file };
let stack: TestStack;

beforeAll(async () => {
  stack = await startTestStack({
    TOOLDROP_MAX_CALLS: '6',
    TOOLDROP_QUEUE_LENGTH: '2',
    TOOLDROP_MAX_OPEN_BUILDS: '1',
    TOOLDROP_CACHE_MB: '1',
    TOOLDROP_PROXY: outbound.proxy,
    TOOLDROP_CA_FILE: outbound.caFile,
    ...Object.fromEntries(
      ['http_proxy', 'https_proxy', 'HTTPS_PROXY'].map((name) => [name, `http://${machineProxy.host}`]),
    ),
    no_proxy: '',
    NO_PROXY: '',
  });
});
afterAll(async () => {
  await stack?.stop();
  authority.remove();
});

const until = <T>(check: () => T | Promise<T>) => vi.waitFor(check, { ...EVENTUALLY, interval: 20 });
const run = (tool: string, body: object = {}, key?: string) =>
  stack.api('POST', `/v1/tools/${tool}/run`, body, { key });
const gauge = async (name: string) =>
  Number(new RegExp(`^tooldrop_${name} (\\d+)`, 'm').exec((await stack.api('GET', '/metrics')).body)![1]);
const inProgress = (count: number) => until(async () => expect(await gauge('calls_in_progress')).toBe(count));
const tooldrop = async (...args: string[]) => {
  const ended = await runCli(args, { TOOLDROP_HOME: stack.home });
  expect(ended.code, ended.stderr).toBe(0);
  return ended.stderr;
};

function expectRefusal(answer: Answer, status: number, code: string, detail: RegExp): void {
  expectProblem(answer, status, code, detail);
  expect(answer.headers.get('retry-after')).toMatch(/^[1-9]\d*$/);
}

const READ = replay(
  { op: 'http', url: '{{site}}/count', query: { q: '{{input.q}}' } },
  { op: 'map', path: '$.rows[*]', fields: { id: '$.id', user: '$.user' } },
);
const ROWS = { type: 'array', items: { type: 'object', properties: { id: { type: 'number' }, user: {} } } };

/** A number that a write raises. While the site is held, each read waits with the number that it found. */
async function startCounter() {
  const counter = { value: 0, status: 200, released: Promise.resolve(), release: () => {} };
  const site = await startSite({
    '/count': async ({ headers, query }) => {
      const rows = [{ id: counter.value, user: (headers['x-user'] ?? 'nobody') + ' '.repeat(Number(query.q) || 0) }];
      await counter.released;
      return counter.status === 200 ? { rows } : new Reply(counter.status, '', { 'retry-after': '90' });
    },
    '/raise': () => new Reply(201, JSON.stringify({ id: ++counter.value }), { 'content-type': 'application/json' }),
  });
  const add = (name: string, tool: object) =>
    importTool(stack, { format: 1, droplet: `counter-${new URL(site.origin).port}`, name, tool });
  const tool = await add('read', toolAt(site, READ, { outputSchema: ROWS }));
  const write = replay({ op: 'http', method: 'POST', url: '{{site}}/raise', json: {} });
  const writer = await add('raise', toolAt(site, write, { authority: 'write', outputSchema: { type: 'object' } }));
  return Object.assign(counter, {
    site,
    tool,
    read: (q = 'a', more: object = {}, key?: string) => run(tool, { input: { q }, ...more }, key),
    reads: () => site.visits.filter(({ path }) => path === '/count').length,
    hold: () => void (counter.released = new Promise((resolve) => (counter.release = resolve))),
    async raise() {
      const { approval } = (await run(writer)).body;
      expect((await stack.api('POST', `/v1/approvals/${approval.id}`, { decision: 'approve' })).status).toBe(200);
    },
    addLogin: async (user: string): Promise<string> =>
      (await stack.api('POST', '/v1/logins', { url: site.origin, headers: { 'x-user': user } })).body.id,
  });
}

describe('identical reads in flight', () => {
  it('share one request and outlast its first caller, but not across logins, inputs or grants', async () => {
    const counter = await startCounter();
    const [login, shutOut] = [await counter.addLogin('ada'), await approveApp(stack)];
    counter.hold();
    const hangUp = new AbortController();
    const request = { method: 'POST', headers: { authorization: `Bearer ${stack.key}` }, body: '{"input":{"q":"a"}}' };
    fetch(`${stack.url}/v1/tools/${counter.tool}/run`, { ...request, signal: hangUp.signal }).catch(() => undefined);
    await inProgress(1);
    const calls = [counter.read(), counter.read(), counter.read('b'), counter.read('a', { login })];
    await inProgress(5);
    expectProblem(await counter.read('a', {}, shutOut.key), 403, 'forbidden');
    calls.push(counter.read('a', { limit: 1 }));
    await inProgress(6);
    expectRefusal(await counter.read(), 503, 'overloaded', /6 calls in progress/);
    hangUp.abort();
    await inProgress(5);
    counter.release();

    const answers = (await Promise.all(calls)).map(({ body }) => body);
    expect(answers.map(({ result }) => result[0].user)).toEqual(['nobody', 'nobody', 'nobody', 'ada', 'nobody']);
    expect(answers.map(({ meta }) => meta.shared === true)).toEqual([true, true, false, false, false]);
    expect(counter.reads()).toBe(4);
    expect((await stack.api('GET', `/v1/runs?tool=${counter.tool}`)).body.items).toHaveLength(6);
  });

  it('are neither joined nor cached once the site has been written to, or the login replaced', async () => {
    const counter = await startCounter();
    const options = { login: await counter.addLogin('ada'), maxAge: 600 };
    counter.hold();
    const calls = [counter.read('a', options)];
    await until(() => expect(counter.reads()).toBe(1));
    await counter.raise();
    calls.push(counter.read('a', options));
    await until(() => expect(counter.reads()).toBe(2));
    await stack.api('PATCH', `/v1/logins/${options.login}`, { headers: { 'x-user': 'bo' } });
    calls.push(counter.read('a', options));
    await until(() => expect(counter.reads()).toBe(3));
    counter.release();
    const rows = [...(await Promise.all(calls)), await counter.read('a', options)].map(({ body }) => body.result[0]);
    expect(rows.map(({ id, user }) => `${user} ${id}`)).toEqual(['ada 0', 'ada 1', 'bo 1', 'bo 1']);
  });
});

describe('the cache', () => {
  it('answers only when asked to, says so, and ends with its lifetime, version, login or site', async () => {
    const counter = await startCounter();
    const isCached = async (options?: object) => (await counter.read('a', options)).body.meta.cached === true;
    expect([await isCached(), await isCached({ maxAge: 600 })]).toEqual([false, false]);
    const mcp = await connectMcp(stack.url, await approveApp(stack, 'droplets'));
    const { meta } = (await callTool(mcp, counter.tool, { q: 'a', maxAge: 600 })).json;
    expect(meta).toMatchObject({ cached: true, requests: 0, version: 1 });
    expect(Date.parse(meta.fetchedAt)).toBeLessThanOrEqual(Date.now());
    await sleep(2);
    expect([await isCached(), await isCached({ maxAge: 0.001 })]).toEqual([false, false]);

    await tooldrop('tools', '--cache', counter.tool, '--for', '600');
    expect([await isCached(), await isCached({ maxAge: 0 })]).toEqual([true, false]);
    expect(await tooldrop('run', counter.tool, '--input', 'q=a', '--max-age', '60')).toContain('From the cache');
    await importTool(stack, (await stack.api('GET', `/v1/tools/${counter.tool}/export`)).body, '?replace=true');
    expect([await isCached(), await isCached()]).toEqual([false, true]);

    const login = await counter.addLogin('ada');
    expect([await isCached({ login }), await isCached({ login })]).toEqual([false, true]);
    await stack.api('DELETE', `/v1/logins/${login}`);
    expectProblem(await counter.read('a', { login }), 422, 'invalid_input');

    const { id } = (await stack.api('POST', '/v1/sites', { url: counter.site.origin })).body;
    await stack.api('PATCH', `/v1/sites/${id}`, { isAllowed: false });
    expectProblem(await counter.read(), 403, 'forbidden');
  });

  it('is emptied by a write in another process, and keeps to its size', async () => {
    const counter = await startCounter();
    await stack.api('PUT', `/v1/tools/${counter.tool}/cache`, { seconds: 600 });
    const second = await startSecondApi(stack);
    const read = async () => (await second.api('POST', `/v1/tools/${counter.tool}/run`, { input: { q: 'a' } })).body;
    await until(async () => expect((await read()).meta.cached).toBe(true));
    await counter.raise();
    expect((await read()).result[0].id).toBe(1);

    // The site pads its answer with so many spaces.
    for (let size = 100_000; size < 100_008; size++) await counter.read(String(size));
    expect(await gauge('cache_bytes')).toBeLessThanOrEqual(1e6);
    expect((await counter.read('100007')).body.meta.cached).toBe(true);
    expect((await counter.read('100000')).body.meta.cached).toBeUndefined();
  });
});

describe('a site', () => {
  it("is held to the operator's limits, and a full queue is no fault of the tool", async () => {
    const counter = await startCounter();
    expect(await tooldrop('sites', 'limit', counter.site.origin, '--concurrency', '1')).toMatch(
      /1 at once, at any rate/,
    );
    counter.hold();
    const calls = ['a', 'b', 'c'].map((q) => counter.read(q));
    await inProgress(3);
    expectRefusal(await counter.read('d'), 503, 'overloaded', /2 others are waiting/);
    expect(counter.reads()).toBe(1);

    const { id, ownLimits } = (await stack.api('POST', '/v1/sites', { url: counter.site.origin })).body;
    expect(ownLimits).toEqual({ concurrency: 1 });
    expectProblem(await stack.api('PUT', `/v1/sites/${id}/limits`, { requestsPerSecond: 0 }), 422, 'invalid_input');
    await stack.api('PUT', `/v1/sites/${id}/limits`, {});
    await until(() => expect(counter.reads()).toBe(3));
    counter.release();
    expect((await Promise.all(calls)).map(({ status }) => status)).toEqual([200, 200, 200]);

    counter.status = 429;
    expectRefusal(await counter.read(), 502, 'site_unavailable', /answered 429/);
    expectRefusal(await counter.read('b'), 502, 'site_unavailable', /left alone/);
    expect(counter.reads()).toBe(4);
    const { health, lastHeal } = (await stack.api('GET', `/v1/tools/${counter.tool}/health`)).body;
    expect([health, lastHeal]).toEqual(['healthy', undefined]);
  });

  it('is reached through the proxy by a watch, its webhook and the library, past the cache', async () => {
    let [value, events] = [0, ''];
    const port = await startTlsSite(authority.issue('DNS:wiki.test,DNS:hooks.test'), (request, response) => {
      request.on('data', (chunk) => (events += chunk));
      response.end(JSON.stringify({ rows: [{ id: value++, user: 'ada' }] }));
    });
    const origin = `https://wiki.test:${port}`;
    const file = { format: 1, droplet: 'wiki', name: 'read', tool: toolAt({ origin }, READ, { outputSchema: ROWS }) };
    const runtime = new Runtime(outbound);
    expect((await runtime.load(file).call({ q: 'a' })).result).toEqual([{ id: 0, user: 'ada' }]);
    await runtime.close();

    const tool = await importTool(stack, file);
    await stack.api('PUT', `/v1/tools/${tool}/cache`, { seconds: 600 });
    const watch = { tool, input: { q: 'a' }, every: '1h', webhook: `https://hooks.test:${port}/` };
    const { id } = (await stack.api('POST', '/v1/watches', watch)).body;
    await until(async () => {
      await stack.api('POST', `/v1/watches/${id}/run`);
      expect(events).toContain('watch.changed');
    });
    await stack.api('DELETE', `/v1/watches/${id}`);
    expect(new Set(proxy.targets)).toEqual(new Set([`wiki.test:${port}`, `hooks.test:${port}`]));
    expect(machineProxy.targets).toEqual([]);
  });
});

it("counts an app's requests over REST and MCP together, and no other's", async () => {
  const [counter, app, other] = [
    await startCounter(),
    await approveApp(stack, 'droplets'),
    await approveApp(stack, 'droplets'),
  ];
  await stack.api('PATCH', `/v1/clients/${app.id}`, { requestsPerMinute: 2 });
  const mcp = await connectMcp(stack.url, app);
  expect((await counter.read('a', {}, app.key)).status).toBe(200);
  expect((await callTool(mcp, 'run_tool', { name: counter.tool, input: { q: 'a' } })).isError).toBeUndefined();
  expectRefusal(await counter.read('a', {}, app.key), 429, 'rate_limited', /2 requests a minute/);
  expect(await callTool(mcp, counter.tool, { q: 'a' })).toMatchObject(failure(/rate_limited.*Try again in \d+ s/s));
  expect((await counter.read('a', {}, other.key)).status).toBe(200);
  await stack.api('PATCH', `/v1/clients/${app.id}`, { requestsPerMinute: 'none' });
  expect((await counter.read('a', {}, app.key)).status).toBe(200);
});

it("bounds a module's calls, the callers that wait for a heal, and open builds", async () => {
  await startModule(stack, 'slow', 'export default offering({ wait: () => sleep(60_000) });');
  const waiting = [run('droplet_slow_wait'), run('droplet_slow_wait')];
  await inProgress(2);
  expectRefusal(await run('droplet_slow_wait'), 503, 'overloaded', /droplet slow/);
  await stack.api('PATCH', '/v1/droplets/slow', { enabled: false });
  await Promise.all(waiting);

  await stack.kill('worker');
  const counter = await startCounter();
  counter.status = 418;
  const calls = [counter.read(), counter.read(), counter.read()];
  const refused = await Promise.race(calls);
  expectRefusal(refused, 503, 'overloaded', /wait for heals/);
  await stack.api('DELETE', `/v1/jobs/${refused.body.job}`);
  await Promise.all(calls);

  const build = () => stack.api('POST', '/v1/builds', { url: counter.site.origin, task: 'List the counts.' });
  const [first, second] = (await Promise.all([build(), build()])).sort((a, b) => a.status - b.status);
  expect(first!.status).toBe(202);
  expectRefusal(second!, 429, 'rate_limited', /builds that run or wait/);
});

it('takes a login to https where its own address redirects there, and only then', async () => {
  const port = await startTlsSite(authority.issue('IP:127.0.0.1'), ({ headers }, response) => {
    response.end(JSON.stringify({ rows: [{ id: 1, user: headers['x-user'] }] }));
  });
  const origin = `https://127.0.0.1:${port}`;
  const file = { format: 1, droplet: 'moved', name: 'read', tool: toolAt({ origin }, READ, { outputSchema: ROWS }) };
  const tool = await importTool(stack, file);
  const callAs = async (url: string) => {
    const login = (await stack.api('POST', '/v1/logins', { url, headers: { 'x-user': 'ada' } })).body.id;
    return run(tool, { input: { q: 'a' }, login });
  };
  const staying = await startSite({ '/': () => '<p>Here' });
  expectProblem(await callAs(staying.origin), 422, 'invalid_input', /cannot be used on/);
  const moved = await startSite({ '/': () => new Reply(301, '', { location: `${origin}/` }) });
  expect((await callAs(moved.origin)).body.result).toEqual([{ id: 1, user: 'ada' }]);
  expect(moved.visits.map(({ headers }) => headers['x-user'])).toEqual([undefined]);
});

it('allows a private origin from the command line', async () => {
  const { origin } = await startSite({});
  await tooldrop('sites', 'allow', `${origin}/api`);
  expect((await stack.api('GET', '/v1/sites')).body.items).toContainEqual(
    expect.objectContaining({ origin, isAllowed: true }),
  );
});
