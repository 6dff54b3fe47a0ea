// The real compiler and healer, against the demo shop and a nursery.
import { afterAll, beforeAll, expect, it } from 'vitest';
import { type DemoShop, productRows, searchProductsBuild, startDemoShop } from '#demo-shop';
import { approveApp, endOf, EVENTUALLY, expectProblem } from '../fixtures/api.js';
import { readEverything } from '../fixtures/leaks.js';
import { callTool, connectMcp } from '../fixtures/mcp.js';
import { startNursery } from '../fixtures/nursery.js';
import { startSecondApi } from '../fixtures/second-api.js';
import { runCli } from '../support/cli.js';
import { stack } from '../support/shared-stack.js';

const TOOL = 'droplet_demo-shop_search_products';
const QUERIES = ['fern', 'pot'];

let shop: DemoShop;

const heals = async () => (await stack.api('GET', `/v1/jobs?tool=${TOOL}&kind=heal`)).body.items;
const call = (query: string, api = stack.api) => api('POST', `/v1/tools/${TOOL}/run`, { input: { query } });

beforeAll(async () => {
  shop = await startDemoShop();
  const build = searchProductsBuild(shop.origin);
  const sample = build.sample.map(({ sku, name, price }) => ({ sku, name, price }));
  expect(await stack.build({ ...build, sample })).toMatchObject({ status: 'succeeded' });
});

afterAll(() => shop?.close());

it('adds a field by building again, although the sample of the first build is gone', async () => {
  for (const product of shop.products) product.price += 1;
  const { status, body } = await stack.api('POST', `/v1/tools/${TOOL}/fields`, { name: 'category' });
  expect(status, body.detail).toBe(202);
  const job = await endOf(stack, body.id);
  expect(job, job.error?.detail).toMatchObject({ status: 'succeeded', version: 2 });
  expect((await call('pot')).body.result).toEqual(productRows(shop.products, 'pot'));
});

it('is corrected over MCP, the CLI and REST, and keeps that over a new field and a heal', async () => {
  const nursery = await startNursery();
  const app = await approveApp(stack, 'droplets', 'build');
  // An app may build on a loopback site only once the operator has named it.
  await stack.api('POST', '/v1/logins', { url: nursery.origin, headers: { 'x-any': 'any' } });
  const succeeded = async ({ id }: { id: string }) => {
    const job = await endOf(stack, id);
    expect(job.status, job.error?.detail ?? job.question?.text).toBe('succeeded');
    return job;
  };
  const { tool } = await succeeded((await stack.api('POST', '/v1/builds', nursery.build, app)).body);
  const run = (bed: string) => stack.api('POST', `/v1/tools/${tool}/run`, { input: { bed } });
  const correct = (body: object) => stack.api('POST', `/v1/tools/${tool}/corrections`, body);
  const input = { bed: 'pond' };
  nursery.isLater = true;

  const doubt = await run('pond');
  expectProblem(doubt, 409, 'ambiguous');
  const [, soldOut, bulrush] = nursery.rowsIn('pond');
  const { correction } = doubt.body.readings.find(({ value }: { value: number }) => value === bulrush!.pots);
  expect(correction).toEqual({ input, rows: [bulrush], notRows: [{ ...bulrush, pots: bulrush!.pots + 3 }] });
  const agent = await connectMcp(stack.url, app);
  expect((await callTool(agent, tool, input)).text).toContain(JSON.stringify({ name: tool, ...correction }));
  const chosen = await succeeded((await callTool(agent, 'correct_tool', { name: tool, ...correction })).json);
  expect(chosen.report.changes[0]).toMatchObject({ input, errorBefore: expect.stringContaining('read as') });
  expect((await run('rock')).body).toMatchObject({ result: nursery.rowsIn('rock'), meta: { version: 2 } });

  const env = { ...process.env, TOOLDROP_URL: stack.url, TOOLDROP_API_KEY: stack.key };
  const cli = await runCli(['correct', tool, '--input', 'bed=pond', '--not-row', `{"name": "${soldOut!.name}"}`], env);
  expect(cli.stdout, cli.stderr).toContain(`bed: "pond": 1 changed\n  - name: "${soldOut!.name}"`);
  expect(cli.stdout).toMatch(/bed: "(rock|meadow|hedge)": 1 changed/);
  expect((await run('rock')).body.result).toEqual(nursery.rowsIn('rock').toSpliced(1, 1));

  const invented = await correct({ input, rows: [{ name: 'Triffid', pots: 777 }] });
  const failed = await endOf(stack, invented.body.id);
  expect(failed).toMatchObject({ status: 'failed', error: { detail: expect.stringContaining('Triffid') } });
  expectProblem(await correct({ input, rows: [bulrush], notRows: [bulrush] }), 422, 'invalid_input', /rules out/);
  const { items } = (await stack.api('GET', `/v1/tools/${tool}/corrections`)).body;
  expect(items).toMatchObject([{ ...correction, version: 2 }, { version: 3 }]);
  await stack.api('PATCH', `/v1/tools/${tool}`, { enabled: false });
  expectProblem(await stack.api('POST', `/v1/tools/${tool}/corrections`, correction, app), 404, 'unknown_tool', /off/);
  await stack.api('PATCH', `/v1/tools/${tool}`, { enabled: true });
  // Postgres, Temporal and the logs have no corrected row in the clear.
  expect((await readEverything(stack))(soldOut!.name)).toEqual(['/v1/jobs', `/v1/tools/${tool}/export`]);

  const onSale = (bed: string) =>
    nursery
      .plantsIn(bed)
      .flatMap(({ name, evening, grower, isSoldOut }) => (isSoldOut ? [] : { name, pots: evening, grower }));
  const widening = await stack.api('POST', `/v1/tools/${tool}/fields`, { name: 'grower' });
  await stack.api('POST', `/v1/tools/${tool}/summary`, { title: 'Plants on sale' });
  await succeeded(widening.body);
  expect((await stack.api('GET', `/v1/tools/${tool}`)).body.title).toBe('Plants on sale');
  expect((await run('meadow')).body).toMatchObject({ result: onSale('meadow'), meta: { version: 5 } });

  nursery.isRedesigned = true;
  const healed = (await run('hedge')).body;
  expect(healed, healed.detail).toMatchObject({ result: onSale('hedge'), meta: { version: 6 } });

  // As the export of a tool with a login is.
  const { body: file } = await stack.api('GET', `/v1/tools/${tool}/export`);
  await stack.api('POST', '/v1/tools/import?replace=true', { ...file, tool: { ...file.tool, corrections: undefined } });
  const { body: imported } = await stack.api('GET', `/v1/tools/${tool}/versions/7`);
  expect(imported.tool.corrections).toHaveLength(2);
}, 300_000);

it('answers 50 calls across two APIs from one heal, whose worker is killed on the way', async () => {
  const second = await startSecondApi(stack);
  const { body: before } = await stack.api('GET', `/v1/tools/${TOOL}`);
  shop.design = 'redesigned';
  const queries = Array.from({ length: 50 }, (_, index) => QUERIES[index % QUERIES.length]!);
  const calls = Promise.all(queries.map((query, index) => call(query, index < 25 ? stack.api : second.api)));

  await expect.poll(async () => (await heals())[0]?.stage, EVENTUALLY).toBe('capture');
  await stack.kill('worker');
  await stack.start('worker');

  const answers = await calls;
  const [heal, ...others] = await heals();
  expect(others).toEqual([]);
  const ended = await endOf(stack, heal.id);
  expect(ended, ended.error?.detail).toMatchObject({ status: 'succeeded', version: before.version + 1 });
  for (const [index, { body }] of answers.entries()) {
    expect(body.result, body.detail).toEqual(productRows(shop.products, queries[index]!));
  }

  const { body: after } = await stack.api('GET', `/v1/tools/${TOOL}`);
  expect([after.inputSchema, after.outputSchema]).toEqual([before.inputSchema, before.outputSchema]);
  const { body: version } = await stack.api('GET', `/v1/tools/${TOOL}/versions/${after.version}`);
  expect(version).toMatchObject({ reason: 'heal', job: heal.id, note: expect.stringMatching(/\S/) });
  expect(version.evidence.proved).not.toEqual([]);
  expect(version.diff.steps).toContainEqual(expect.objectContaining({ kind: 'changed' }));
}, 300_000);
