import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { readSheet } from 'read-excel-file/node';
import { expect, it, onTestFinished } from 'vitest';
import { Reply } from '#engine/runtime/testing/site';
import { rulesOf } from '#services/retention/rules';
import { approveApp, endOf, expectProblem, importTool } from '../fixtures/api.js';
import { boardToolFile } from '../fixtures/board.js';
import { growerOf, startGrowers } from '../fixtures/growers.js';
import { readEverything } from '../fixtures/leaks.js';
import { callTool, connectMcp } from '../fixtures/mcp.js';
import { until } from '../fixtures/watching.js';
import { runCli } from '../support/cli.js';
import type { Answer, RequestOptions, TestStack } from '../support/stack.js';

const ids = (count: number) => Array.from({ length: count }, (_, id) => ({ id }));
const answered = (inputs: { id: number }[]) => inputs.map((input) => ({ input, result: growerOf(input.id) }));

export function batches(stackOf: () => TestStack): void {
  const api: TestStack['api'] = (...request) => stackOf().api(...request);
  const progressOf = async (id: string) => (await api('GET', `/v1/jobs/${id}`)).body.progress;

  async function start(tool: string, order: object, options?: RequestOptions): Promise<string> {
    const { status, body } = await api('POST', `/v1/tools/${tool}/batches`, order, options);
    expect(status, body.detail).toBe(202);
    return body.id;
  }

  async function resultsOf(id: string, query = '', cursor = '0'): Promise<Answer['body'][]> {
    const { items, next } = (await api('GET', `/v1/jobs/${id}/results?cursor=${cursor}${query}`)).body;
    return next ? [...items, ...(await resultsOf(id, query, next))] : items;
  }

  it("gives each input its result or error in order, within the site's limits, and retries the failed", async () => {
    const site = await startGrowers(stackOf());
    const { id: siteId } = (await api('POST', '/v1/sites', { url: site.origin })).body;
    await api('PUT', `/v1/sites/${siteId}/limits`, { concurrency: 3 });
    let refusals = 1;
    site.latencyMs = 5;
    site.instead = (id) => {
      if (id === 110 && refusals-- > 0) return new Reply(429, '', { 'retry-after': '1' });
      return id === 7 ? new Reply(404) : undefined;
    };
    const inputs = [...ids(120), { id: 'a private word among the inputs' }];
    const id = await start(site.tool, { inputs });
    const progress = { total: 121, succeeded: 119, failed: 2 };
    expect(await endOf(stackOf(), id)).toMatchObject({ kind: 'batch', status: 'succeeded', progress });
    expect(site.peak).toBe(3);
    expect(await resultsOf(id, '&status=failed')).toMatchObject([
      { index: 7, input: { id: 7 }, error: { code: 'not_found', next: expect.any(String) } },
      { index: 120, error: { code: 'invalid_input' } },
    ]);

    [site.instead, site.asked] = [() => undefined, []];
    expect((await api('POST', `/v1/jobs/${id}/retry`)).body).toMatchObject({ id, status: 'running' });
    expect((await endOf(stackOf(), id)).progress).toEqual({ total: 121, succeeded: 120, failed: 1 });
    expect(site.asked.map(([asked]) => asked)).toEqual([7]);
    expect((await resultsOf(id)).slice(0, 120)).toEqual(answered(ids(120)));
    const leaksOf = await readEverything(stackOf());
    expect(['a private word among the inputs', 'Grower 77","town":"Town'].flatMap(leaksOf)).toEqual([]);
  });

  it('stops when it is cancelled or its app loses a right, and goes on from there past a restart', async () => {
    const [site, app, other] = [
      await startGrowers(stackOf()),
      await approveApp(stackOf(), 'droplets'),
      await approveApp(stackOf(), 'droplets'),
    ];
    site.latencyMs = 40;
    const id = await start(site.tool, { inputs: ids(400), concurrency: 2 }, app);
    const goesOn = async () => {
      const { succeeded } = await progressOf(id);
      await until(async () => expect((await progressOf(id)).succeeded).toBeGreaterThan(succeeded));
    };
    await goesOn();
    expect((await api('GET', `/v1/jobs/${id}/results`, undefined, app)).body.pending).toBeGreaterThan(0);
    expectProblem(await api('GET', `/v1/jobs/${id}/results`, undefined, other), 404, 'not_found');
    expectProblem(await api('POST', `/v1/jobs/${id}/retry`, undefined, app), 409, 'conflict', /is running/);
    await api('DELETE', `/v1/jobs/${id}`, undefined, app);
    const stopped = await resultsOf(id, '&limit=500');
    expect([stopped.length, stopped[0].result, stopped[399].error.code]).toEqual([400, growerOf(0), 'cancelled']);

    await api('POST', `/v1/jobs/${id}/retry`, undefined, app);
    await goesOn();
    await api('PATCH', `/v1/clients/${app.id}`, { droplets: ['another'] });
    const error = { code: 'forbidden', remedy: { action: 'retry_batch' } };
    expect(await endOf(stackOf(), id)).toMatchObject({ status: 'failed', error });
    expectProblem(await api('GET', `/v1/jobs/${id}/results`, undefined, app), 403, 'forbidden');

    await api('PATCH', `/v1/clients/${app.id}`, { droplets: [site.tool.split('_')[1]] });
    await api('POST', `/v1/jobs/${id}/retry`, undefined, app);
    await goesOn();
    await stackOf().kill('worker', 'SIGTERM');
    site.latencyMs = 0;
    await stackOf().start('worker');
    expect((await endOf(stackOf(), id)).status).toBe('succeeded');
    expect(await resultsOf(id, '&limit=500')).toEqual(answered(ids(400)));
    // Only the inputs in flight at each stop are asked for again.
    expect(site.asked.length).toBeLessThan(440);
  });

  it('is refused for a write, for too many inputs and for a field that the tool lacks', async () => {
    const { tool, origin } = await startGrowers(stackOf());
    const write = await importTool(stackOf(), boardToolFile(origin, 'write', 'unbatched'));
    const refused = async (name: string, order: object, detail: RegExp) =>
      expectProblem(await api('POST', `/v1/tools/${name}/batches`, order), 422, 'invalid_input', detail);
    await refused(write, { inputs: [{}] }, /write tool/);
    await refused(tool, { inputs: ids(10_001) }, /more than 10000/);
    await refused(tool, { inputs: [] }, /empty/);
    await refused(tool, { inputs: [{ id: 1 }, 2] }, /inputs\[1\] must be an object/);
    await refused(tool, { inputs: ids(1), fields: ['age'] }, /no field "age"/);
  });

  it('runs over MCP, and keeps its results only for their lifetime', async () => {
    const { tool } = await startGrowers(stackOf());
    const client = await connectMcp(stackOf().url, await approveApp(stackOf(), 'droplets'));
    const { id } = (await callTool(client, 'run_batch', { name: tool, inputs: ids(3), fields: ['town'] })).json;
    expect((await callTool(client, 'get_job', { id, wait: 45 })).json.next).toContain('get_batch_results');
    const page = (await callTool(client, 'get_batch_results', { id, limit: 2 })).json;
    expect(page).toMatchObject({ next: '2', items: [{ result: { town: 'Town 0' } }, { result: { town: 'Town 1' } }] });

    const database = new pg.Client(stackOf().databaseUrl);
    await database.connect();
    onTestFinished(() => database.end());
    await database.query(`UPDATE jobs SET ended_at = now() - interval '8 days' WHERE id = $1`, [id]);
    await database.query(rulesOf({ batchDays: 7 } as never).find(({ records }) => records === 'batches')!.statement);
    expectProblem(await api('GET', `/v1/jobs/${id}/results`), 404, 'not_found', /no longer kept/);
    expect((await database.query('SELECT FROM batch_results WHERE job_id = $1', [id])).rowCount).toBe(0);
  });

  it('takes CSV and gives a workbook on the command line', async () => {
    const { tool } = await startGrowers(stackOf());
    const folder = mkdtempSync(join(stackOf().home, 'batch-'));
    const [file, output] = [join(folder, 'in.csv'), join(folder, 'out.xlsx')];
    writeFileSync(file, '\uFEFFNote;ID\r\nfirst;2\r\nlost;1000\r\n');
    const env = { ...process.env, TOOLDROP_URL: stackOf().url, TOOLDROP_API_KEY: stackOf().key };
    const ended = await runCli(['batch', tool, file, '--output', output], env);
    expect(ended).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/2 of 2 inputs run, 1 failed[^]*batch retry/),
    });
    expect(await readSheet(readFileSync(output))).toEqual([
      ['input_id', 'id', 'name', 'town', 'outcome', 'detail'],
      [2, 2, 'Grower 2', 'Town 2', 'ok', null],
      [1000, null, null, null, 'not_found', expect.any(String)],
    ]);
  });
}
