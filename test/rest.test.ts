import { readFileSync } from 'node:fs';
import pg from 'pg';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { type DemoShop, listOrdersBuild, orderRows, startDemoShop } from '#demo-shop';
import { generatedFiles } from './api-types/generate.mjs';
import { approveApp, EVENTUALLY, expectProblem, importTool } from './fixtures/api.js';
import { ordersToolFile } from './fixtures/shop-tools.js';
import { batches } from './rest/batches.js';
import { chains } from './rest/chains.js';
import { files } from './rest/files.js';
import { folder } from './rest/folder.js';
import { type Answer, apiAt, type RequestOptions, startTestStack, type TestStack } from './support/stack.js';

const OPEN = { input: { status: 'open' } };

let stack: TestStack;
let shop: DemoShop;
let tool: string;

const run = (body: unknown = OPEN, options?: RequestOptions, name = tool) =>
  stack.api('POST', `/v1/tools/${name}/run`, body, options);
const listed = async (kind: string, options?: RequestOptions) =>
  (await stack.api('GET', `/v1/${kind}`, undefined, options)).body.items;
/** Runs are listed as they were stored, and in a fleet each API stores its own. */
const latestRun = async () =>
  ((await listed('runs')) as Answer['body'][]).toSorted((a, b) => b.startedAt.localeCompare(a.startedAt))[0];
/** Past a fleet's balancer. */
const runOnOneApi = (body: unknown, name = tool) =>
  apiAt(stack.urls[0]!, stack.key)('POST', `/v1/tools/${name}/run`, body);

beforeAll(async () => {
  [stack, shop] = await Promise.all([startTestStack(), startDemoShop()]);
  tool = await importTool(stack, ordersToolFile(shop.origin));
});
afterEach(() => void Object.assign(shop, { isDown: false, latencyMs: 0, design: 'classic' }));
afterAll(() => Promise.all([stack?.stop(), shop?.close()]));

describe('a call', () => {
  it('gives the rows of every page', async () => {
    const { body } = await run();
    expect(body.result).toEqual(orderRows(shop.orders, 'open'));
    expect(body.meta).toMatchObject({ strategy: 'http_replay', version: 1, durationMs: expect.any(Number) });
  });

  it('takes a limit and fields', async () => {
    const { body } = await run({ ...OPEN, limit: 2, fields: ['id'] });
    const [first, second] = orderRows(shop.orders, 'open');
    expect(body).toMatchObject({ meta: { hasMore: true } });
    expect(body.result).toEqual([{ id: first!.id }, { id: second!.id }]);
  });

  it('tells an outage from a changed site', async () => {
    // Pinned, so that the call fails instead of waiting for a heal.
    const name = await importTool(stack, ordersToolFile(shop.origin, 'pinned'));
    await stack.api('PUT', `/v1/tools/${name}/pin`);
    shop.isDown = true;
    expectProblem(await run(OPEN, {}, name), 502, 'site_unavailable', /503/);
    Object.assign(shop, { isDown: false, design: 'redesigned' });
    expectProblem(await run(OPEN, {}, name), 502, 'recipe_failed', /api\/orders answered 404/);
  });

  it('is cancelled when the caller hangs up', async () => {
    shop.latencyMs = 3000;
    const seen = shop.requests.length;
    const hangUp = new AbortController();
    const request = { method: 'POST', headers: { authorization: `Bearer ${stack.key}` }, body: JSON.stringify(OPEN) };
    const call = fetch(`${stack.url}/v1/tools/${tool}/run`, { ...request, signal: hangUp.signal });
    await expect.poll(() => shop.requests.length, EVENTUALLY).toBeGreaterThan(seen);
    hangUp.abort();
    await expect(call).rejects.toThrow();
    await expect.poll(async () => (await latestRun()).error?.code, EVENTUALLY).toBe('cancelled');
  });

  it('is in the run log at once, which pages without gaps', async () => {
    const name = await importTool(stack, ordersToolFile(shop.origin, 'logged'));
    for (const limit of [1, 2, 3]) await runOnOneApi({ ...OPEN, limit }, name);
    const { body: first } = await stack.api('GET', `/v1/runs?tool=${name}&limit=2`);
    const { body: second } = await stack.api('GET', `/v1/runs?tool=${name}&limit=2&cursor=${first.next}`);
    expect([...first.items, ...second.items].map(({ rowCount }) => rowCount)).toEqual([3, 2, 1]);
    expect(second.next).toBeUndefined();
    const { body } = await stack.api('GET', `/v1/runs/${first.items[0].id}`);
    expect(body).toMatchObject({ tool: name, status: 'succeeded', via: 'rest', strategy: 'http_replay' });
  });
});

describe('bad input', () => {
  it.each([
    ['malformed JSON', '{"input":', 400, 'invalid_input', /not valid JSON/],
    ['deep nesting', '['.repeat(100_000), 400, 'invalid_input', /nested/],
    ['a body that is no object', '[]', 422, 'invalid_input', /JSON object/],
    ['an unknown field', { inputs: {} }, 422, 'invalid_input', /no field "inputs".*input, limit/],
    ['a prototype key', '{"__proto__":{}}', 422, 'invalid_input', /__proto__/],
    ['an input of the wrong type', { input: { status: { is: 'open' } } }, 422, 'invalid_input', /status.*string/],
    ['a missing input', {}, 422, 'invalid_input', /status/],
    ['a limit of the wrong type', { ...OPEN, limit: '2' }, 422, 'invalid_input', /limit must be an integer/],
    ['a login', { ...OPEN, login: 'x' }, 422, 'invalid_input', /no login with the id/],
  ])('names the cause: %s', async (_, body, status, code, detail) => {
    expectProblem(await run(body), status, code, detail);
  });

  it.each([
    ['/v1/nothing', 404, 'not_found'],
    ['/v1/tools/%zz', 400, 'invalid_input'],
    ['/v1/tools/%00', 404, 'unknown_tool'],
    ['/v1/jobs/no-id', 404, 'not_found'],
    ['/v1/jobs/no-id?wait=soon', 422, 'invalid_input'],
    ['/v1/jobs?cursor=x', 422, 'invalid_input'],
    ['/v1/runs?limit=0', 422, 'invalid_input'],
    ['/v1/runs/99999999999999999999', 404, 'not_found'],
    ['/v1/clients/no-id', 404, 'not_found'],
    ['/v1/sites/no-id', 404, 'not_found'],
    ['/v1/droplets/no-id', 404, 'not_found'],
  ])('answers GET %s with a problem', async (path, status, code) => {
    expectProblem(await stack.api('GET', path), status, code);
  });

  it.each([
    [{ url: undefined }, /url is required/],
    [{ url: 'ftp://127.0.0.1/' }, /url|http/i],
    [{ droplet: 'Bad_Id' }, /droplet must be/],
    [{ name: 'n'.repeat(33) }, /name must be/],
    [{ recording: { steps: 'none' } }, /recording/i],
    [{ authority: 'admin' }, /authority must be one of/],
    [{ isDestructive: true }, /isDestructive needs authority/],
    [{ fields: { id: 'date' } }, /fields must be a list of names/],
    [{ login: 'x' }, /no login with the id/],
    [{ har: 'x' }, /har/i],
    [{ curl: 'x' }, /curl/i],
    [{ har: {}, curl: 'curl' }, /not both/],
    [{ openapi: 3 }, /openapi must be/],
  ])('refuses a build with %j', async (change, detail) => {
    const answer = await stack.api('POST', '/v1/builds', { ...listOrdersBuild(shop.origin), ...change });
    expectProblem(answer, 422, 'invalid_input', detail);
  });

  it('takes a large body only where a file is expected', async () => {
    const padding = ' '.repeat(1024 * 1024);
    expectProblem(await runOnOneApi(JSON.stringify(OPEN) + padding), 413, 'limit_exceeded', /1048576 bytes/);
    await importTool(stack, JSON.stringify(ordersToolFile(shop.origin, 'padded')) + padding);
  });
});

describe('tool files', () => {
  it('come back from an export as a working tool, saved with a BOM and CRLF too', async () => {
    const name = await importTool(stack, ordersToolFile(shop.origin, 'moved'));
    const { body: file } = await stack.api('GET', `/v1/tools/${name}/export`);
    expect(file).toEqual(ordersToolFile(shop.origin, 'moved'));

    expect((await stack.api('DELETE', `/v1/tools/${name}`)).status).toBe(204);
    expectProblem(await run(OPEN, {}, name), 404, 'unknown_tool');
    expectProblem(await stack.api('GET', '/v1/droplets/moved'), 404, 'not_found');

    await importTool(stack, `\uFEFF${JSON.stringify(file, null, 2).replaceAll('\n', '\r\n')}`);
    expect((await run(OPEN, {}, name)).body.result).toEqual(orderRows(shop.orders, 'open'));
  });

  it('replace a tool only when asked to, each as a version of its own', async () => {
    const file = ordersToolFile(shop.origin, 'replaced');
    const name = await importTool(stack, file);
    expectProblem(await stack.api('POST', '/v1/tools/import', file), 409, 'conflict', /exists/);
    await Promise.all([1, 2, 3].map(() => importTool(stack, file, '?replace=true')));
    expect(await listed(`tools/${name}/versions`)).toMatchObject([4, 3, 2, 1].map((version) => ({ version })));
    expect((await run(OPEN, {}, name)).body.meta.version).toBe(4);
  });

  it('are refused with the step at fault, or for a write that would be sent for each page', async () => {
    const file = ordersToolFile(shop.origin, 'refused');
    const send = (change: object) =>
      stack.api('POST', '/v1/tools/import', { ...file, tool: { ...file.tool, ...change } });
    const recipe = { strategy: 'http_replay', steps: [{ op: 'http' }] };
    expectProblem(await send({ recipe }), 422, 'invalid_recipe', /steps\[0\]\.url/);
    expectProblem(await send({ authority: 'write' }), 422, 'invalid_recipe', /a write cannot have "paginate"/);
    expectProblem(await stack.api('POST', '/v1/tools/import'), 422, 'invalid_recipe');
  });

  it('fill a droplet up to 100 tools', async () => {
    const files = Array.from({ length: 102 }, (_, index) => ordersToolFile(shop.origin, 'crowd', `orders_${index}`));
    const answers = await Promise.all(files.map((file) => stack.api('POST', '/v1/tools/import', file)));
    expect(answers.filter(({ status }) => status === 409)).toHaveLength(2);
    expect((await stack.api('GET', '/v1/droplets/crowd')).body.tools).toHaveLength(100);
    // Each later plan of a folder would go through them.
    expect((await stack.api('DELETE', '/v1/droplets/crowd')).status).toBe(204);
  });
});

it('has current generated types (`npm run generate:api-types` writes them)', async () => {
  const files = await generatedFiles((await stack.api('GET', '/openapi.json')).body);
  for (const [path, text] of Object.entries(files)) expect(readFileSync(path, 'utf8'), path).toBe(text);
});

describe('access', () => {
  it('needs no key for health and OpenAPI, and asks for one before it reads a body', async () => {
    for (const path of ['/healthz', '/readyz', '/openapi.json']) {
      expect((await stack.api('GET', path, undefined, { key: null })).status).toBe(200);
    }
    for (const key of [null, 'not-the-key']) expectProblem(await run('{', { key }), 401, 'unauthorized');
  });

  it("follows the MCP switch, the app's grants and its removal from the next request", async () => {
    const app = await approveApp(stack, 'droplets');
    expect((await run(OPEN, app)).status).toBe(200);

    await stack.api('PATCH', '/v1/settings', { mcp: false });
    expectProblem(await run(OPEN, app), 403, 'forbidden', /switched off/);
    await stack.api('PATCH', '/v1/settings', { mcp: true });

    await stack.api('PATCH', `/v1/clients/${app.id}`, { grants: ['build', 'delete', 'watch'] });
    expectProblem(await run(OPEN, app), 403, 'forbidden', /"droplets"/);

    await stack.api('DELETE', `/v1/clients/${app.id}`);
    expectProblem(await run(OPEN, app), 401, 'unauthorized');
  });

  it("keeps an app with every grant from the operator's routes", async () => {
    const app = await approveApp(stack, 'droplets', 'delete', 'build', 'watch');
    const { paths } = (await stack.api('GET', '/openapi.json')).body;
    const open: string[] = [];
    for (const [path, operations] of Object.entries<object>(paths)) {
      for (const method of Object.keys(operations).map((each) => each.toUpperCase())) {
        const { status } = await stack.api(method, path.replace(/\{\w+\}/, 'none'), undefined, app);
        if (status !== 403) open.push(`${method} ${path}`);
      }
    }
    // An app manages its own watches, by every route that they have.
    expect(open.filter((route) => !route.includes(' /v1/watches')).sort()).toEqual([
      'DELETE /v1/files/{id}',
      'DELETE /v1/jobs/{id}',
      'GET /healthz',
      'GET /readyz',
      'GET /v1/approvals',
      'GET /v1/approvals/{id}',
      'GET /v1/droplets',
      'GET /v1/droplets/{id}',
      'GET /v1/feeds/{token}',
      'GET /v1/files/{id}',
      'GET /v1/jobs',
      'GET /v1/jobs/{id}',
      'GET /v1/jobs/{id}/request',
      'GET /v1/jobs/{id}/results',
      'GET /v1/jobs/{id}/screenshot',
      'GET /v1/oidc',
      'GET /v1/schemas/recipe',
      'GET /v1/store',
      'GET /v1/tools',
      'GET /v1/tools/{name}',
      'GET /v1/tools/{name}/corrections',
      'PATCH /v1/droplets/{id}',
      'POST /v1/builds',
      'POST /v1/chains',
      'POST /v1/client-requests',
      'POST /v1/client-requests/{id}/key',
      'POST /v1/droplets/{id}/actions',
      'POST /v1/files',
      'POST /v1/invitations/accept',
      'POST /v1/jobs/{id}/answers',
      'POST /v1/jobs/{id}/resume',
      'POST /v1/jobs/{id}/retry',
      'POST /v1/oidc/sessions',
      'POST /v1/oidc/sign-ins',
      'POST /v1/sign-in-links/redeem',
      'POST /v1/tools/{name}/batches',
      'POST /v1/tools/{name}/corrections',
      'POST /v1/tools/{name}/run',
    ]);
  });

  it('lets an app build only with the grant, under a free name, on a site that the operator named', async () => {
    const build = (app: RequestOptions, body: object) => stack.api('POST', '/v1/builds', body, app);
    const request = listOrdersBuild(shop.origin);
    expectProblem(await build(await approveApp(stack, 'droplets'), request), 403, 'forbidden', /"build"/);

    const app = await approveApp(stack, 'droplets', 'build');
    expectProblem(await build(app, { ...request, droplet: 'shop', name: 'orders' }), 409, 'conflict');

    const unnamed = await startDemoShop();
    try {
      const elsewhere = listOrdersBuild(unnamed.origin);
      expectProblem(await build(app, elsewhere), 403, 'forbidden', /loopback/);
      const recording = { steps: [...request.recording.steps, ...elsewhere.recording.steps] };
      expectProblem(await build(app, { ...request, recording }), 403, 'forbidden', /loopback/);
      expectProblem(await build(app, { ...request, openapi: unnamed.origin }), 403, 'forbidden', /loopback/);
      expect(unnamed.requests).toEqual([]);
    } finally {
      await unnamed.close();
    }
    expect(await listed('sites')).toMatchObject([{ origin: shop.origin, isAllowed: true }]);
  });

  it('hides the tools of a droplet that is off', async () => {
    const app = await approveApp(stack, 'droplets');
    const name = await importTool(stack, ordersToolFile(shop.origin, 'switched'));
    expect((await stack.api('PATCH', '/v1/droplets/switched', { enabled: false }, app)).body.enabled).toBe(false);
    expect(await listed('tools', app)).not.toContainEqual(expect.objectContaining({ name }));
    expectProblem(await run(OPEN, app, name), 404, 'unknown_tool', /switched off/);
    await stack.api('PATCH', '/v1/droplets/switched', { enabled: true }, app);
    expect((await run(OPEN, app, name)).status).toBe(200);
  });

  it('hears of what another process changes, and stores no key', async () => {
    const app = await approveApp(stack, 'droplets');
    const database = new pg.Client(stack.databaseUrl);
    await database.connect();
    const { rows } = await database.query('DELETE FROM clients WHERE id = $1 RETURNING *', [app.id]);
    await database.end();
    expect(JSON.stringify([rows, await listed('clients')])).not.toContain(app.key);
    await expect.poll(async () => (await run(OPEN, app)).status, EVENTUALLY).toBe(401);
  });
});

describe('a file', () => files(() => stack));
describe('a batch', () => batches(() => stack));
describe('a chain', () => chains(() => stack));
describe('a folder of tools', () => folder(() => stack));

// Last, since it leaves Temporal stopped.
describe('with a part away', () => {
  it('keeps its tools and its last runs over a restart', async () => {
    await run({ ...OPEN, limit: 7 });
    await stack.kill('api', 'SIGTERM');
    await stack.start('api');
    expect(await latestRun()).toMatchObject({ tool, rowCount: 7 });
    expect((await run()).status).toBe(200);
  });

  it('serves the operator without Postgres, refuses apps after a while, and recovers', async () => {
    const app = await approveApp(stack, 'droplets');
    await stack.kill('postgres', 'SIGINT');
    await expect.poll(async () => (await stack.api('GET', '/v1/tools', undefined, app)).status, EVENTUALLY).toBe(503);
    expect((await run({ ...OPEN, limit: 5 })).body.result).toHaveLength(5);
    expectProblem(await stack.api('GET', '/v1/jobs'), 503, 'service_unavailable', /Postgres/);

    await stack.start('postgres');
    expect(await latestRun()).toMatchObject({ tool, rowCount: 5 });
    expect((await run(OPEN, app)).status).toBe(200);
  });

  it('starts and answers calls without Temporal, and refuses builds without leaving a job', async () => {
    const jobs = await listed('jobs');
    await stack.kill('temporal');
    expect((await run()).body.result).toEqual(orderRows(shop.orders, 'open'));
    await stack.kill('api');
    await stack.start('api');
    expect((await run()).body.result).toEqual(orderRows(shop.orders, 'open'));

    expectProblem(await stack.api('GET', '/readyz'), 503, 'service_unavailable', /Temporal/);
    const build = await stack.api('POST', '/v1/builds', listOrdersBuild(shop.origin));
    expectProblem(build, 503, 'service_unavailable', /Temporal/);
    expect(await listed('jobs')).toEqual(jobs);
  });
});
