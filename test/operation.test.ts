import 'reflect-metadata';
import { randomUUID } from 'node:crypto';
import type { DataSource } from 'typeorm';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { RunRepository } from '#services/runs/run.repository';
import { Cipher } from '#services/vault/cipher';
import { Config } from '#services/config/config';
import { AdvisoryLock } from '#services/database/advisory-lock';
import { openDatabase } from '#services/database/open-database';
import type { RetentionSettings } from '#services/config/operation-settings';
import { Retention, RETENTION_LOCK } from '#services/retention/retention';
import { answersOk, freePort } from '../apps/cli/src/stack/ports.js';
import { approveApp, endOf, EVENTUALLY, expectProblem, importTool } from './fixtures/api.js';
import { type Board, boardToolFile, startBoard } from './fixtures/board.js';
import { callTool, connectMcp } from './fixtures/mcp.js';
import { figureIn, logLines, logText } from './fixtures/operating.js';
import { startSecondApi } from './fixtures/second-api.js';
import { until, watchNursery } from './fixtures/watching.js';
import { apiAt, type RequestOptions, startTestStack, type TestStack } from './support/stack.js';

const METRICS_KEY = 'a-key-for-prometheus-alone';

let stack: TestStack;
let board: Board;
let database: DataSource;
let worker: TestStack['api'];
let reads: string;
let writes: string;

const run = (tool: string, input: object = {}, options?: RequestOptions) =>
  stack.api('POST', `/v1/tools/${tool}/run`, { input }, options);
const read = async (path: string) => (await stack.api('GET', path)).body;
const withId = (id: string) => ({ headers: { 'x-request-id': id } });
const scrape = async (api = stack.api): Promise<string> =>
  (await api('GET', '/metrics', undefined, { key: METRICS_KEY })).body;
const ask = async (text: string): Promise<string> => (await run(writes, { text })).body.approval.id;
const approve = (id: string, options?: RequestOptions) =>
  stack.api('POST', `/v1/approvals/${id}`, { decision: 'approve' }, options);

function hold(route: string) {
  const release = board.hold(route);
  const before = board.requests.length;
  onTestFinished(release);
  const arrivals = () => board.requests.slice(before).filter((request) => request.route === route).length;
  return { release, reached: (count: number) => expect.poll(arrivals, EVENTUALLY).toBe(count) };
}

beforeAll(async () => {
  const port = await freePort();
  const env = {
    TOOLDROP_METRICS_KEY: METRICS_KEY,
    TOOLDROP_WORKER_PORT: String(port),
    TOOLDROP_DRAIN_SECONDS: '1',
    TOOLDROP_KEEP_AUDIT_DAYS: '365',
  };
  [stack, board] = await Promise.all([startTestStack(env, false), startBoard()]);
  database = await openDatabase(stack.databaseUrl, new Cipher(new Config(stack.env).vaultKeys));
  worker = apiAt(`http://127.0.0.1:${port}`, stack.key);
  reads = await importTool(stack, boardToolFile(board.origin, 'read'));
  writes = await importTool(stack, boardToolFile(board.origin, 'write'));
});

afterAll(async () => {
  await database?.destroy();
  await Promise.all([stack?.stop(), board?.close()]);
});

describe('a request id', () => {
  it('is the one given if that is well formed, and is made otherwise, on every kind of answer', async () => {
    const idOf = async (path: string, options?: RequestOptions) =>
      (await stack.api('GET', path, undefined, options)).headers.get('x-request-id');
    expect(await idOf('/healthz', withId('trace-1:a'))).toBe('trace-1:a');
    const made = await Promise.all([
      ...['two words', '"}', 'x'.repeat(129)].map((id) => idOf('/healthz', withId(id))),
      ...['/v1/tools', '/nowhere', '/v1/tools/%zz'].map((path) => idOf(path, { key: null })),
    ]);
    expect(made).toEqual(made.map(() => expect.stringMatching(/^[\da-f]{12}-\w+$/)));
    expect(new Set(made).size).toBe(made.length);
  });

  it("leads from a caller's error to the run and the log, which holds nothing that the caller sent", async () => {
    const app = await approveApp(stack, 'droplets');
    const path = `/v1/tools/${reads}/run?token=private-query`;
    const failed = await stack.api('POST', path, { input: { text: ['private-input'] } }, app);
    await stack.api('GET', '/private-path', undefined, { key: 'private-key' });
    expectProblem(failed, 422, 'invalid_input');
    const { requestId } = failed.body;
    expect(failed.headers.get('x-request-id')).toBe(requestId);
    expect((await read(`/v1/runs?requestId=${requestId}`)).items).toMatchObject([{ requestId, status: 'failed' }]);

    await until(() => expect(logLines(stack, 'api').at(-1)).toMatchObject({ route: 'none', status: 404 }));
    const about = { service: 'api', requestId, code: 'invalid_input', client: app.id };
    expect(logLines(stack, 'api').filter((line) => line.requestId === requestId)).toMatchObject([
      { ...about, level: 'warn', tool: reads },
      { ...about, level: 'info', route: '/v1/tools/:name/run', status: 422 },
    ]);
    expect(logText(stack, 'api')).not.toMatch(new RegExp(`private-|${app.key}|${stack.key}`));
  });

  it('is kept with a call over MCP and with an approved write, which succeed without a line', async () => {
    await callTool(await connectMcp(stack.url, await approveApp(stack, 'droplets')), reads);
    await approve(await ask('Hello'), withId('the-decision'));
    expect((await read('/v1/runs?limit=2')).items).toMatchObject([
      { tool: writes, requestId: 'the-decision' },
      { tool: reads, via: 'mcp', requestId: expect.any(String) },
    ]);
    await until(() => expect(logText(stack, 'api')).toContain('Approval succeeded'));
    expect(logText(stack, 'api')).not.toContain('Answered');
  });
});

describe('metrics', () => {
  it('need a key, and theirs opens nothing else', async () => {
    const app = await approveApp(stack, 'droplets');
    for (const api of [stack.api, worker]) {
      for (const key of [null, 'wrong', app.key]) {
        expectProblem(await api('GET', '/metrics', undefined, { key }), 401, 'unauthorized');
      }
      expect((await api('GET', '/metrics')).body).toContain('process_resident_memory_bytes');
    }
    expectProblem(await stack.api('GET', '/v1/tools', undefined, { key: METRICS_KEY }), 401, 'unauthorized');
  });

  it("count the API's calls and approvals, without a series for what a caller makes up", async () => {
    const tool = await importTool(stack, boardToolFile(board.origin, 'read', 'counted'));
    await Promise.all([run(tool), run(tool, { topic: 'a' }), run(tool, { text: [] }), run('droplet_made_up')]);
    const approval = await ask('Waits');
    const text = await scrape();
    await stack.api('POST', `/v1/approvals/${approval}`, { decision: 'deny' });
    expect(figureIn(text, 'tooldrop_calls_total', { tool, strategy: 'http_replay', outcome: 'ok' })).toBe(2);
    expect(figureIn(text, 'tooldrop_calls_total', { tool, outcome: 'invalid_input' })).toBe(1);
    expect(figureIn(text, 'tooldrop_call_duration_seconds_count', { tool })).toBe(3);
    expect(figureIn(text, 'tooldrop_approvals_open', { status: 'pending' })).toBe(1);
    expect(figureIn(text, 'tooldrop_tools', { health: 'degraded' })).toBe(0);
    expect(figureIn(await scrape(), 'tooldrop_approvals_total', { status: 'denied' })).toBe(1);
    expect(figureIn(text, 'tooldrop_site_requests', { state: 'waiting' })).toBe(0);
    expect(text).not.toContain('made_up');
  });

  it("count the worker's jobs, watches and deliveries, whose lines carry their ids", async () => {
    expect((await worker('GET', '/readyz', undefined, { key: null })).body).toEqual({ status: 'ready' });
    const job = await endOf(stack, (await stack.api('POST', `/v1/tools/${reads}/test`)).body.id);
    const { site, watch } = await watchNursery(stack);
    site.rows[0]!.price = 1;
    await watch.run();
    await watch.delivered();

    const text = await scrape(worker);
    expect(figureIn(text, 'tooldrop_jobs_ended_total', { kind: 'test', status: 'succeeded' })).toBe(1);
    expect(figureIn(text, 'tooldrop_watch_runs_total', { outcome: 'changed' })).toBe(1);
    expect(figureIn(text, 'tooldrop_delivery_attempts_total', { outcome: 'delivered' })).toBe(1);
    const lines = logLines(stack, 'worker');
    const ids = { service: 'worker', job: job.id, workflowId: job.workflow.id, tool: reads };
    expect(lines).toContainEqual(expect.objectContaining({ ...ids, msg: 'Stage started', attempt: 1 }));
    expect(lines).toContainEqual(expect.objectContaining({ watch: watch.id, outcome: 'changed' }));
  });
});

describe('retention', () => {
  const daysAgo = (days: number) => new Date(Date.now() - days * 24 * 3600_000);
  const column = async (query: string) => (await database.query(query)).map((row: object) => Object.values(row)[0]);
  const retention = () => new Retention(new Config(stack.env), database);
  async function prune(changes: Partial<RetentionSettings> = {}) {
    const keep = { ...new Config(stack.env).operation.retention, ...changes };
    await until(async () => expect(await retention().prune(keep)).toBe(true));
  }
  async function insert(table: string, row: object) {
    const places = Object.keys(row).map((_, at) => `$${at + 1}`);
    await database.query(`INSERT INTO ${table} (${Object.keys(row)}) VALUES (${places})`, Object.values(row));
  }

  it('deletes runs by age and number, over several batches, and in one process at a time', async () => {
    await database.query(`INSERT INTO runs (tool_name, version, via, duration_ms, started_at)
      SELECT 'aged', 1, 'rest', 1, now() - CASE WHEN n <= 10500 THEN interval '31 days' ELSE interval '29 days' END
      FROM generate_series(1, 10510) n`);
    const left = async () => (await column(`SELECT id FROM runs WHERE tool_name = 'aged'`)).length;
    const lock = await AdvisoryLock.open(stack.databaseUrl, RETENTION_LOCK);
    expect(await lock.tryToTake()).toBe(true);
    expect(await retention().prune()).toBe(false);
    await lock.close();
    await prune({ runDays: Infinity });
    expect(await left()).toBe(10_510);
    await prune();
    expect(await left()).toBe(10);
    await read('/v1/runs');
    await prune({ runCount: 4 });
    expect(await column('SELECT id FROM runs')).toHaveLength(4);
  });

  it('deletes old jobs and captures, but not what a version, a heal or a health report needs', async () => {
    const tool = await importTool(stack, boardToolFile(board.origin, 'read', 'aged'));
    const ids: Record<string, string> = {};
    const jobs = [
      ['published', 'build', 40],
      ['publishedLately', 'build', 2],
      ['failed', 'build', 40],
      ['failedLately', 'build', 2],
      ['failedToday', 'build', 0],
      ['earlierTest', 'test', 41],
      ['lastTest', 'test', 40],
    ] as const;
    for (const [name, kind, days] of jobs) {
      const id = (ids[name] = randomUUID());
      const facts = { kind, status: 'failed', stage: name, tool_name: tool, may_replace: true };
      await insert('jobs', { id, ...facts, ended_at: daysAgo(days) });
      await insert('captures', { job_id: id, request: 'a', capture: 'b', screenshot: 'c', picture: 'd' });
    }
    const behind = 'UPDATE versions SET job_id = $2, build_job_id = $3 WHERE tool_name = $1';
    await database.query(behind, [tool, ids.publishedLately, ids.published]);
    await prune();

    const left = await database.query(
      `SELECT stage, num_nonnulls(request, capture, screenshot, picture) AS parts
       FROM jobs LEFT JOIN captures ON job_id = id WHERE tool_name = $1`,
      [tool],
    );
    expect(Object.fromEntries(left.map(Object.values))).toEqual({
      published: 1,
      publishedLately: 4,
      failedLately: 0,
      failedToday: 4,
      lastTest: 0,
    });
  });

  it('deletes ended approvals and old audit entries, but remembers an Idempotency-Key for 30 days', async () => {
    const keyed = () => run(writes, { text: 'Keyed' }, { headers: { 'idempotency-key': 'once' } });
    const [withKey, withoutKey, open] = [(await keyed()).body.approval.id, await ask('Plain'), await ask('Open')];
    await Promise.all([approve(withKey), approve(withoutKey)]);
    await database.query('UPDATE approvals SET ended_at = $1 WHERE ended_at IS NOT NULL', [daysAgo(2)]);
    await insert('audit_log', { type: 'old.entry', actor: 'operator', data: '{}', created_at: daysAgo(366) });
    await prune({ approvalDays: 1 });

    expect((await column('SELECT id FROM approvals')).sort()).toEqual([withKey, open].sort());
    expect((await keyed()).status).toBe(200);
    expect(board.writesOf('Keyed')).toHaveLength(1);
    const types = await column('SELECT type FROM audit_log');
    expect(types).toContain('write.succeeded');
    expect(types).not.toContain('old.entry');
  });

  it("deletes a watch's events by number and age, and an undelivered one only after 30 days", async () => {
    const { site, receiver, watch } = await watchNursery(stack);
    for (const price of [1, 2, 3]) {
      await watch.delivered();
      if (price === 3) receiver.answer = () => 410;
      site.rows[0]!.price = price;
      await watch.run();
    }
    await receiver.got(3);
    const sequences = async () => (await watch.history()).map(({ sequence }) => sequence);
    await prune({ eventCount: 2 });
    expect(await sequences()).toEqual([2, 3]);
    for (const [days, left] of [
      [2, [3]],
      [31, []],
    ] as const) {
      await database.query('UPDATE webhook_events SET queued_at = $1', [daysAgo(days)]);
      await until(async () => (await prune({ eventDays: 1 }), expect(await sequences()).toEqual(left)));
    }
  });
});

describe('a worker that is told to stop', () => {
  it('turns unready, and finishes the delivery that it is posting', async () => {
    const { site, receiver, watch } = await watchNursery(stack);
    const refusal = async () => expectProblem(await worker('GET', '/readyz'), 503, 'service_unavailable', /stopping/);
    receiver.answer = () => until(refusal).then(() => 204);
    site.rows[0]!.price = 1;
    await watch.run();
    await receiver.got(1);
    await stack.kill('worker', 'SIGTERM');
    expect((await watch.read('/deliveries')).items).toMatchObject([{ status: 'delivered' }]);
    expect(logLines(stack, 'worker').at(-1).msg).toBe('Stopped');
  });
});

describe('an API that is told to stop', () => {
  it('turns unready, ends its waits, finishes its calls and writes, and records their runs', async () => {
    const mcp = await connectMcp(stack.url, await approveApp(stack, 'droplets'));
    const [sent, undecided] = [await ask('Under way'), await ask('Undecided')];
    const posts = hold('POST /messages');
    const hangUp = new AbortController();
    const request = { method: 'POST', headers: { authorization: `Bearer ${stack.key}` }, signal: hangUp.signal };
    void fetch(`${stack.url}/v1/approvals/${sent}`, { ...request, body: '{"decision":"approve"}' }).catch(() => {});
    await posts.reached(1);
    hangUp.abort();
    const gets = hold('GET /messages');
    const waiting = read(`/v1/approvals/${undecided}?wait=60`);
    const overRest = run(reads, { topic: 'rest' }, withId('last-call'));
    await gets.reached(1);
    const overMcp = callTool(mcp, reads, { topic: 'mcp' });
    await gets.reached(2);

    const stopped = stack.kill('api', 'SIGTERM');
    await until(async () => expectProblem(await stack.api('GET', '/readyz'), 503, 'service_unavailable', /stopping/));
    expect((await waiting).status).toBe('pending');
    expect(await answersOk(`${stack.url}/healthz`)).toBe(false);
    gets.release();
    expect((await overRest).body.result).toHaveLength(1);
    expect((await overMcp).json.result).toHaveLength(1);
    posts.release();
    await stopped;

    expect(logLines(stack, 'api').at(-1).msg).toBe('Stopped');
    expect(logText(stack, 'api')).not.toContain('cut short');
    expect(await database.query('SELECT status FROM approvals WHERE id = $1', [sent])).toEqual([
      { status: 'succeeded' },
    ]);
    expect(await database.query(`SELECT error FROM runs WHERE request_id = 'last-call'`)).toEqual([{ error: null }]);
  });

  it('cancels what outlasts its limit', async () => {
    const { api, stop } = await startSecondApi(stack, { TOOLDROP_DRAIN_SECONDS: '0', TOOLDROP_SHUTDOWN_SECONDS: '0' });
    const gets = hold('GET /messages');
    const cut = expect(api('POST', `/v1/tools/${reads}/run`, {}, withId('too-long'))).rejects.toThrow();
    await gets.reached(1);
    expect(await stop()).toBe(0);
    await cut;
    const runs = new RunRepository(database, new Cipher(new Config(stack.env).vaultKeys));
    expect((await runs.list({ requestId: 'too-long', limit: 9 })).items).toMatchObject([
      { error: { code: 'cancelled' } },
    ]);
  });
});
