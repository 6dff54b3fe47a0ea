import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { type DemoShop, listOrdersBuild, orderRows, productRows, searchProductsBuild, startDemoShop } from '#demo-shop';
import { approveApp, endOf, EVENTUALLY, expectProblem } from '../fixtures/api.js';
import { callTool, connectMcp, failure } from '../fixtures/mcp.js';
import { partsOn, SESSION, startStockroom } from '../fixtures/stockroom.js';
import { runCli } from '../support/cli.js';
import { stack } from '../support/shared-stack.js';
import type { RequestOptions } from '../support/stack.js';

let shop: DemoShop;

const run = (tool: string, input: object, options?: RequestOptions) =>
  stack.api('POST', `/v1/tools/${tool}/run`, { input }, options);

/** Resolves while the browser is waiting for the slowed shop. */
async function startSlowBuild(request: object, options?: RequestOptions) {
  shop.latencyMs = 2000;
  const seen = shop.requests.length;
  const { body: job } = await stack.api('POST', '/v1/builds', request, options);
  await expect.poll(() => shop.requests.length, EVENTUALLY).toBeGreaterThan(seen);
  return job;
}

/** Gives the job once another worker has finished it, having published once. */
async function buildPast(signal: NodeJS.Signals, request: object, options?: RequestOptions) {
  const { id } = await startSlowBuild(request, options);
  await stack.kill('worker', signal);
  expect((await stack.api('GET', `/v1/jobs/${id}`)).body).toMatchObject({ status: 'running', stage: 'capture' });

  shop.latencyMs = 0;
  await stack.start('worker');
  const job = await endOf(stack, id);
  expect(job, job.error?.detail).toMatchObject({ status: 'succeeded', version: 1 });
  const { body: versions } = await stack.api('GET', `/v1/tools/${job.tool}/versions`);
  expect(versions.items).toMatchObject([{ version: 1, job: id }]);
  return job;
}

beforeAll(async () => {
  shop = await startDemoShop();
});
afterEach(() => void (shop.latencyMs = 0));
afterAll(() => shop?.close());

it('builds a tool from a recording that can be called at once, although its worker is stopped on the way', async () => {
  const job = await buildPast('SIGTERM', listOrdersBuild(shop.origin));
  expect(job.tool).toBe('droplet_demo-shop_list_orders');
  const { body } = await run(job.tool, { status: 'shipped' });
  expect(body).toMatchObject({ result: orderRows(shop.orders, 'shipped'), meta: { strategy: 'http_replay' } });
  expectProblem(await run(job.tool, { status: 'mislaid' }), 422, 'invalid_input');

  expect(job.log).toContainEqual({ at: expect.any(String), stage: 'capture', text: expect.any(String) });
  expect(job.report.proved).not.toEqual([]);
  expect((await stack.api('GET', `/v1/tools/${job.tool}`)).body.fallback.strategy).toBe('browser_script');
});

it('goes on with a failed build over MCP and the command line, with the login of its file', async () => {
  const order = await startStockroom();
  const failed = await stack.build({ ...order, name: 'parts' });
  expect(failed.error.missing).toEqual([{ row: 1, field: 'name', value: 'Wing nutt', nearest: 'Wing nut' }]);
  const { body: kept } = await stack.api('GET', `/v1/jobs/${failed.id}/request`);
  expect(kept).toMatchObject({ task: order.task, sample: order.sample, name: 'parts', file: 'curl' });
  expect(JSON.stringify([kept, failed])).not.toContain(SESSION);

  const app = await approveApp(stack, 'droplets', 'build');
  const mcp = await connectMcp(stack.url, app);
  expect(await callTool(mcp, 'resume_build', { id: failed.id })).toMatchObject(failure(/no job/));
  expectProblem(await stack.api('GET', `/v1/jobs/${failed.id}/request`, undefined, app), 404, 'not_found');
  const own = await endOf(stack, (await callTool(mcp, 'build_tool', order)).json.id);
  expect(await callTool(mcp, 'resume_build', { id: own.id, login: failed.login })).toMatchObject(failure(/login/));
  const resumed = await callTool(mcp, 'resume_build', { id: own.id, sample: partsOn('north') });
  expect(await endOf(stack, resumed.json.id)).toMatchObject({ status: 'succeeded', resumes: own.id, client: app.id });
  expectProblem(await stack.api('POST', `/v1/jobs/${own.id}/resume`, {}), 409, 'conflict', /has gone on already/);
  expectProblem(await stack.api('POST', `/v1/jobs/${resumed.json.id}/resume`, {}), 409, 'conflict', /has succeeded/);

  const env = { ...process.env, TOOLDROP_URL: stack.url, TOOLDROP_API_KEY: stack.key };
  const { stdout, stderr } = await runCli(['resume', failed.id, '--nearest'], env);
  expect(stdout, stderr).toBe('droplet_stockroom_parts\n');
  expect(stderr).toContain('going on with the pages that were captured before');
  expect((await run('droplet_stockroom_parts', { shelf: 'south' })).body.result).toEqual(partsOn('south'));
});

it('lets an app build on a known site, under derived names and past a killed worker, and see only its own jobs', async () => {
  const app = await approveApp(stack, 'droplets', 'build');
  const request = { ...searchProductsBuild(shop.origin), droplet: undefined, name: undefined };
  const job = await buildPast('SIGKILL', request, app);
  const tool = `droplet_local-${new URL(shop.origin).port}_search_products_by_name`;
  expect(job).toMatchObject({ tool, client: app.id });
  const { body } = await run(tool, { query: 'pot' }, app);
  expect(body).toMatchObject({ result: productRows(shop.products, 'pot'), meta: { strategy: 'html_fetch' } });

  expect((await stack.api('GET', '/v1/jobs', undefined, app)).body.items).toMatchObject([{ id: job.id }]);
  const other = await approveApp(stack, 'droplets', 'build');
  for (const method of ['GET', 'DELETE']) {
    expectProblem(await stack.api(method, `/v1/jobs/${job.id}`, undefined, other), 404, 'not_found');
  }
});

it('names the address that cannot be reached', async () => {
  const gone = await startDemoShop();
  await gone.close();
  const { status, error } = await stack.build({ ...listOrdersBuild(gone.origin), droplet: 'gone' });
  expect([status, error.code]).toEqual(['failed', 'site_unavailable']);
  expect(error.detail).toContain(new URL(gone.origin).host);
});

it('names the step of a recording that does not replay', async () => {
  const request = { ...listOrdersBuild(shop.origin), droplet: 'stale' };
  request.recording.steps.push({ type: 'click', selectors: [['#vanished']], offsetX: 1, offsetY: 1 });
  const { status, error } = await stack.build(request);
  expect([status, error.code]).toEqual(['failed', 'recording_failed']);
  expect(error.detail).toContain('#vanished');
});

it('cancels a running job, which wakes whoever waits for it', async () => {
  const { id, tool } = await startSlowBuild({ ...listOrdersBuild(shop.origin), droplet: 'cancelled' });
  expect((await stack.api('GET', `/v1/jobs/${id}?wait=0.1`)).body.status).toBe('running');
  const waiting = stack.api('GET', `/v1/jobs/${id}?wait=300`);
  expect((await stack.api('DELETE', `/v1/jobs/${id}`)).body.status).toBe('cancelled');
  expect((await waiting).body.status).toBe('cancelled');
  expectProblem(await run(tool, { status: 'open' }), 404, 'unknown_tool');
});

it('answers with a built tool while Temporal and the worker are stopped', async () => {
  await Promise.all([stack.kill('temporal'), stack.kill('worker')]);
  const { body } = await run('droplet_demo-shop_list_orders', { status: 'open' });
  expect(body.result).toEqual(orderRows(shop.orders, 'open'));
});
