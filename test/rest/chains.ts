import { expect, it } from 'vitest';
import { Reply } from '#engine/runtime/testing/site';
import { approveApp, endOf, expectProblem, importTool } from '../fixtures/api.js';
import { boardToolFile } from '../fixtures/board.js';
import { growerOf, growerToolFile, startGrowers } from '../fixtures/growers.js';
import { callTool, connectMcp, toolNames } from '../fixtures/mcp.js';
import { plant, plantsToolFile, startNursery, startWatch } from '../fixtures/watching.js';
import type { RequestOptions, TestStack } from '../support/stack.js';

const INPUT = { q: 'Plant' };
const joined = (id: number) => ({ id, grower: growerOf(id).name });

export function chains(stackOf: () => TestStack): void {
  const api: TestStack['api'] = (...request) => stackOf().api(...request);

  /** Plants of one site, each with its grower from another. The third has none. */
  async function setUp() {
    const [nursery, growers] = await Promise.all([startNursery(), startGrowers(stackOf())]);
    nursery.rows = [plant(2), plant(1), plant(1000), plant(4)];
    const plants = await importTool(stackOf(), plantsToolFile(nursery.origin));
    const order = (second: object = {}) => ({
      name: 'sourced',
      chain: [
        { tool: plants, fields: { id: 'id' } },
        { tool: growers.tool, input: { id: '{{row.id}}' }, fields: { grower: 'name' }, ...second },
      ],
    });
    const { status, body: tool } = await api('POST', '/v1/chains', order());
    expect(status, tool.detail).toBe(201);
    const path = `/v1/tools/${tool.name}`;
    const run = (body: object = {}, options?: RequestOptions) =>
      api('POST', `${path}/run`, { input: INPUT, ...body }, options);
    const rows = [joined(2), joined(1), { id: 1000, grower: null }, joined(4)];
    return { nursery, growers, plants, order, tool, path, run, rows };
  }

  it('is listed, called, batched and watched like any tool, and fails whole when a part fails', async () => {
    const { nursery, growers, tool, path, run, rows } = await setUp();
    expect(tool).toMatchObject({ strategy: 'chain', health: 'unverified', inputSchema: { required: ['q'] } });
    const parts = [{ calls: 1 }, { tool: growers.tool, calls: 4, unmatched: 1 }];
    expect((await run()).body).toMatchObject({ result: rows, meta: { version: 1, hasMore: false, parts } });
    const first = (await run({ limit: 1, fields: ['grower'] })).body;
    expect([first.result, first.meta.hasMore]).toEqual([[{ grower: 'Grower 2' }], true]);
    expectProblem(await run({ input: {} }), 422, 'invalid_input', /input.q is required/);

    const client = await connectMcp(stackOf().url, await approveApp(stackOf(), 'droplets'));
    expect(await toolNames(client)).toContain(tool.name);
    expect((await callTool(client, tool.name, INPUT)).json.result).toEqual(rows);

    const batch = (await api('POST', `${path}/batches`, { inputs: [INPUT, { q: 'Plant 4' }] })).body;
    await endOf(stackOf(), batch.id);
    const { items } = (await api('GET', `/v1/jobs/${batch.id}/results`)).body;
    expect(items).toMatchObject([{ result: rows }, { result: [joined(4)] }]);

    const watch = await startWatch(stackOf(), { tool: tool.name, input: INPUT, key: 'id' });
    nursery.rows.push(plant(5));
    expect(await watch.run()).toMatchObject({ outcome: 'changed', rowCount: 5 });
    growers.instead = (id) => (id === 4 ? new Reply(503) : undefined);
    expectProblem(await run(), 502, 'site_unavailable', /Step 2 of the chain, \S+grower with \{"id":4\}/);
    await watch.api('DELETE');
  });

  it('has versions, and comes back from an export', async () => {
    const { order, tool, path, run, rows } = await setUp();
    expectProblem(await api('POST', '/v1/chains', order()), 409, 'conflict', /exists/);
    await api('POST', '/v1/chains', { ...order({ ifNone: 'drop' }), replace: true });
    expect((await run()).body.result).toEqual([joined(2), joined(1), joined(4)]);
    expect((await api('GET', `${path}/compare`)).body.properties).toContainEqual(
      expect.objectContaining({ property: 'chain' }),
    );
    await api('POST', '/v1/chains', { ...order({ ifNone: 'fail' }), replace: true });
    expectProblem(await run(), 404, 'not_found', /Step 2.*1000/);
    expect((await api('POST', `${path}/rollback`, { version: 1 })).status).toBe(201);
    expect((await api('POST', `${path}/summary`, { title: 'Sourced plants' })).body.status).toBe('succeeded');
    expect((await run()).body).toMatchObject({ result: rows, meta: { version: 5 } });
    expectProblem(await api('POST', `${path}/heal`), 422, 'invalid_input', /is a chain.*its parts/);

    const [file, droplet] = [
      await api('GET', `${path}/export`),
      await api('GET', `/v1/droplets/${tool.droplet}/export`),
    ];
    await api('DELETE', path);
    await importTool(stackOf(), file.body);
    expect((await run()).body.result).toEqual(rows);
    await api('DELETE', `/v1/droplets/${tool.droplet}`);
    expect((await api('POST', '/v1/droplets', { file: droplet.body })).status).toBe(201);
    await api('PATCH', `/v1/droplets/${tool.droplet}`, { enabled: true });
    expect((await run()).body.result).toEqual(rows);
  });

  it('says so when a part is switched off, changed or deleted, and works again once it is back', async () => {
    const { growers, tool, path, run, rows } = await setUp();
    const part = `/v1/tools/${growers.tool}`;
    const replace = (types?: Record<string, string>) =>
      importTool(stackOf(), growerToolFile(growers.origin, types), '?replace=true');
    expect((await api('GET', `${part}/dependents`)).body.tools).toEqual([tool.name]);
    await api('PATCH', part, { enabled: false });
    expectProblem(await run(), 404, 'unknown_tool', /Step 2.*switched off/);
    await api('PATCH', part, { enabled: true });

    await replace({ name: '' });
    expectProblem(await run(), 409, 'conflict', /has changed.*grower has no field "name"/);
    await replace({ name: 'number' });
    expectProblem(await run(), 409, 'conflict', /field "grower".*another type/);
    await replace({ town: '' });
    expect((await run()).body.result).toEqual(rows);
    expectProblem(await api('POST', `${part}/rollback`, { version: 2 }), 409, 'needs_confirmation', /chain/);

    await api('DELETE', part);
    expectProblem(await run(), 409, 'conflict', /grower has been deleted/);
    const problem = { detail: expect.stringContaining('deleted'), remedy: { action: 'mend_chain' } };
    expect((await api('GET', `${path}/health`)).body).toMatchObject({ health: 'degraded', problem });
    await replace();
    expect((await run()).body.result).toEqual(rows);
  });

  it("acts with its caller's personal login where a part does, whose batch no admin can read", async () => {
    const { growers, path, run, rows } = await setUp();
    await api('PATCH', `/v1/droplets/${growers.tool.split('_')[1]}`, { actsAs: 'caller' });
    const user = async (name: string) =>
      (await api('POST', '/v1/users', { name, email: `${name}@chains.example`, roles: ['member'] })).body;
    const [ann, bo] = [await user('ann'), await user('bo')];
    const refusal = await run({}, ann);
    expectProblem(refusal, 403, 'login_required', /Step 2/);
    expect(refusal.body.connectUrl).toMatch(/\S/);
    expectProblem(await api('POST', `${path}/batches`, { inputs: [INPUT] }, ann), 403, 'login_required');

    await api('POST', '/v1/logins', { url: growers.origin, headers: { cookie: 'user=ann' }, personal: true }, ann);
    const job = `/v1/jobs/${(await api('POST', `${path}/batches`, { inputs: [INPUT] }, ann)).body.id}`;
    expect((await api('GET', `${job}?wait=60`, undefined, ann)).body.status).toBe('succeeded');
    expect((await api('GET', `${job}/results`, undefined, ann)).body.items).toEqual([{ input: INPUT, result: rows }]);
    expect(new Set(growers.asked.map(([, cookie]) => cookie))).toEqual(new Set(['user=ann']));
    expectProblem(await api('GET', `${job}/results`, undefined, bo), 404, 'not_found');
    expectProblem(await api('GET', `${job}/results`), 403, 'forbidden', /personal login/);
    for (const { id } of [ann, bo]) await api('DELETE', `/v1/users/${id}`);
  });

  it('needs the rights of all its parts, and takes no write', async () => {
    const { nursery, growers, order, tool, run } = await setUp();
    const app = await approveApp(stackOf(), 'droplets', 'build');
    const client = await connectMcp(stackOf().url, app);
    expect((await callTool(client, 'create_chain', { ...order(), name: 'own' })).json.name).toMatch(/_own$/);
    await api('PATCH', `/v1/clients/${app.id}`, { droplets: [tool.droplet] });
    expectProblem(await run({}, app), 403, 'forbidden');
    expectProblem(await api('POST', '/v1/chains', { ...order(), name: 'other' }, app), 403, 'forbidden');
    expect(await toolNames(client)).not.toContain(tool.name);
    expect(nursery.requests).toBe(0);

    const write = await importTool(stackOf(), boardToolFile(growers.origin, 'write', 'unchained'));
    const refusal = await api('POST', '/v1/chains', { ...order({ tool: write }), name: 'other' });
    expectProblem(refusal, 422, 'invalid_input', /made of read tools/);
  });
}
