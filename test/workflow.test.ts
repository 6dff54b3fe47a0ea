// The real workflow, activities, Temporal and Postgres around a scripted compiler, for the turns that no site takes on demand.
import 'reflect-metadata';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { INestApplicationContext } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { Client, Connection } from '@temporalio/client';
import { DefaultLogger, NativeConnection, Runtime, Worker } from '@temporalio/worker';
import { DataSource } from 'typeorm';
import { afterAll, beforeAll, beforeEach, describe, expect, it, vi } from 'vitest';
import { listOrdersBuild } from '#demo-shop';
import { captureTask, compileCapture, validateDraft } from '#engine/stages/stages';
import type { BuildContext, Draft, Verdict } from '#engine/spec/types';
import type { Capture } from '#engine/capture/types';
import type { ClosedQuestion } from '#engine/questions/types';
import { ToolError } from '#recipes';
import { Cipher } from '#services/vault/cipher';
import { Config } from '#services/config/config';
import { openDatabase } from '#services/database/open-database';
import { Installation } from '#services/temporal/installation';
import { CaptureRepository } from '#services/job-records/capture.repository';
import { JobRepository } from '#services/job-records/job.repository';
import { buildWorkflowId } from '#services/temporal/job-contract';
import { whenAborted } from '#services/process/lifecycle';
import { QuestionRepository } from '#services/questions/question.repository';
import { Retention } from '#services/retention/retention';
import { isDatabaseOutage } from '#services/errors';
import { buildActivities } from '../apps/worker/src/builds/build.activities.js';
import { guardActivities } from '../apps/worker/src/operation/guard-activities.js';
import { questionActivities } from '../apps/worker/src/builds/question.activities.js';
import { StageRunner } from '../apps/worker/src/builds/stage-runner.js';
import { WorkerModule } from '../apps/worker/src/worker.module.js';
import { approveApp, endOf, EVENTUALLY, expectProblem, importTool } from './fixtures/api.js';
import { ordersToolFile } from './fixtures/shop-tools.js';
import { type RequestOptions, startTestStack, type TestStack } from './support/stack.js';

vi.mock('#engine/stages/stages', () => ({ captureTask: vi.fn(), compileCapture: vi.fn(), validateDraft: vi.fn() }));

const VAULT_KEY = Buffer.alloc(32, 7).toString('base64');
const SITE = 'https://shop.example';
const SECRET = 'a-customer-of-the-shop';
const CAPTURE = { moments: [], seen: SECRET } as unknown as Capture;
const DRAFT: Draft = { candidates: [], unusedInputs: [], unmatchedInputs: [], rejections: [], notes: [SECRET] };
const REPORT = { proved: ['everything'], unproved: [], rejections: [], rows: [{ text: 'a\u0000b' }] };
const PASSED: Verdict = { passed: true, tool: ordersToolFile(SITE).tool, report: REPORT };
const rejection = (reason: string) => ({ strategy: 'http_replay' as const, reason });
const rejected = (reason: string, canRetry = true): Verdict => ({
  passed: false,
  rejections: [rejection(reason)],
  canRetry,
  explanation: reason,
});

const stopping = new AbortController();
let stack: TestStack;
let config: Config;
let services: INestApplicationContext;
let temporal: Client;
let working: Promise<void>;

async function start(name: string, options?: RequestOptions) {
  const request = { ...listOrdersBuild(SITE), droplet: 'scripted', name, task: `Find ${SECRET}.` };
  return (await stack.api('POST', '/v1/builds', request, options)).body;
}
const build = async (name: string) => endOf(stack, (await start(name)).id);
const workflowOf = (job: { id: string; tool: string }) => temporal.workflow.getHandle(buildWorkflowId(job));

/** Holds the next validation until `pass` is called. */
function holdValidation() {
  const release = new AbortController();
  vi.mocked(validateDraft).mockImplementationOnce(() => whenAborted(release.signal).then(() => PASSED));
  const reached = () => vi.waitFor(() => expect(validateDraft).toHaveBeenCalled(), EVENTUALLY);
  return { reached, pass: () => release.abort() };
}

beforeAll(async () => {
  stack = await startTestStack({ TOOLDROP_VAULT_KEY: VAULT_KEY });
  await stack.kill('worker', 'SIGTERM');
  const address = stack.temporalAddress;
  config = new Config({
    TOOLDROP_API_KEY: stack.key,
    TOOLDROP_VAULT_KEY: VAULT_KEY,
    TOOLDROP_DATABASE_URL: stack.databaseUrl,
    TOOLDROP_TEMPORAL_ADDRESS: address,
    TOOLDROP_MODEL: 'none',
  });
  services = await NestFactory.createApplicationContext(WorkerModule.with(config), { logger: false });
  temporal = new Client({ connection: await Connection.connect({ address }) });

  Runtime.install({ logger: new DefaultLogger('ERROR'), shutdownSignals: [] });
  const connection = await NativeConnection.connect({ address });
  const worker = await Worker.create({
    connection,
    taskQueue: services.get(Installation).jobQueue,
    workflowBundle: { codePath: join(import.meta.dirname, '../dist/apps/worker/workflow-bundle.js') },
    activities: guardActivities(
      {
        ...buildActivities(services.get(StageRunner), services.get(JobRepository), services.get(CaptureRepository)),
        ...questionActivities(services.get(QuestionRepository)),
      },
      services.get(DataSource),
    ),
    maxHeartbeatThrottleInterval: '1 second',
  });
  working = worker.runUntil(whenAborted(stopping.signal)).finally(() => connection.close());
});

beforeEach(() => {
  vi.mocked(captureTask).mockReset().mockResolvedValue(CAPTURE);
  vi.mocked(compileCapture).mockReset().mockResolvedValue(DRAFT);
  vi.mocked(validateDraft).mockReset().mockResolvedValue(PASSED);
});

afterAll(async () => {
  stopping.abort();
  await working;
  await Promise.all([services?.close(), temporal?.connection.close()]);
  await stack?.stop();
});

describe('validation', () => {
  it('sends its rejections back to the compiler', async () => {
    vi.mocked(validateDraft).mockResolvedValueOnce(rejected('one')).mockResolvedValueOnce(rejected('two'));
    expect(await build('learns')).toMatchObject({ status: 'succeeded', version: 1, report: REPORT });
    expect(vi.mocked(compileCapture).mock.calls.map(([, capture, evidence]) => [capture, evidence])).toEqual([
      [CAPTURE, []],
      [CAPTURE, [rejection('one')]],
      [CAPTURE, [rejection('one'), rejection('two')]],
    ]);
  });

  it.each([
    [true, 3],
    [false, 1],
  ])('fails the job with its explanation (canRetry %s: %i compiles)', async (canRetry, compiles) => {
    vi.mocked(validateDraft).mockResolvedValue(rejected('rows differ', canRetry));
    const { error } = await build('hopeless');
    expect(error).toMatchObject({
      code: 'build_failed',
      detail: 'rows differ',
      rejections: [rejection('rows differ')],
    });
    expect(compileCapture).toHaveBeenCalledTimes(compiles);
  });
});

describe('a failed stage', () => {
  it('is repeated when the browser was missing, and gives that cause in the end', async () => {
    vi.mocked(captureTask).mockRejectedValue(new ToolError('browser_unavailable', 'Chromium crashed'));
    const { error } = await build('crashes');
    expect(error).toMatchObject({ code: 'browser_unavailable', detail: 'Chromium crashed' });
    expect(captureTask).toHaveBeenCalledTimes(5);
  });

  it("is not repeated otherwise, and leaves nothing of the site in Temporal's history or the captures", async () => {
    vi.mocked(validateDraft).mockRejectedValue(new ToolError('site_unavailable', SECRET));
    const job = await build('private');
    expect(job.error).toMatchObject({ code: 'site_unavailable', detail: SECRET });
    expect(validateDraft).toHaveBeenCalledOnce();

    await expect(workflowOf(job).result()).rejects.toThrow();
    const { events } = await workflowOf(job).fetchHistory();
    const history = JSON.stringify(events, (key, value) => (key === 'data' ? atob(value) : value));
    expect(history).toContain('site_unavailable');
    expect(history).not.toContain(SECRET);

    const [row] = await services.get(DataSource).query('SELECT * FROM captures WHERE job_id = $1', [job.id]);
    expect(Buffer.concat([row.request, row.capture, row.draft]).includes(SECRET)).toBe(false);
    expect(readFileSync(join(stack.home, 'logs/api.log'), 'utf8')).not.toContain(SECRET);
  });
});

it('spends one attempt on an outage of Postgres, and goes on when it is back', async () => {
  const validation = holdValidation();
  const job = await start('outage');
  await validation.reached();
  await stack.kill('postgres', 'SIGINT');
  validation.pass();
  // Only an attempt that waits for Postgres goes on beating: one that fails does so at once.
  const outageBegan = Date.now();
  const attempt = async () => (await workflowOf(job).describe()).raw.pendingActivities![0]!;
  const lastBeat = async () => Number((await attempt()).lastHeartbeatTime?.seconds ?? 0) * 1000;
  await expect.poll(lastBeat, EVENTUALLY).toBeGreaterThan(outageBegan + 1500);
  expect((await attempt()).attempt).toBe(1);
  await stack.start('postgres');
  expect(await endOf(stack, job.id)).toMatchObject({ status: 'succeeded', version: 1 });
});

describe('publishing', () => {
  it("makes the operator's second build the next version, and a repeated publish nothing", async () => {
    await build('twice');
    const job = await build('twice');
    await services.get(JobRepository).publish(job.id, PASSED);
    const { body } = await stack.api('GET', `/v1/tools/${job.tool}/versions`);
    expect(body.items).toMatchObject([{ version: 2, job: job.id }, { version: 1 }]);
  });

  it('says that it replaces a tool, or waits to be told to', async () => {
    const { tool, replaces } = await build('replaced');
    expect(replaces).toBeUndefined();
    const order = { ...listOrdersBuild(SITE), droplet: 'scripted', name: 'replaced' };
    expectProblem(await stack.api('POST', '/v1/builds', { ...order, replace: false }), 409, 'needs_confirmation');
    const said = { replaces: 1, note: expect.stringContaining('replaces version 1') };
    const started = await start('replaced');
    expect([started, await endOf(stack, started.id)]).toMatchObject([said, { ...said, version: 2 }]);
    expect((await stack.api('GET', `/v1/tools/${tool}/versions/2`)).body.note).toEqual(said.note);
  });

  it('gives builds that start at once a derived name each', async () => {
    const order = { ...listOrdersBuild(SITE), droplet: 'scripted', name: undefined, task: 'List sales.' };
    const finish = async () => endOf(stack, (await stack.api('POST', '/v1/builds', order)).body.id);
    const jobs = await Promise.all([finish(), finish(), finish()]);
    expect(jobs.map(({ tool, version }) => `${tool} ${version}`).sort()).toEqual(
      ['', '_2', '_3'].map((suffix) => `droplet_scripted_list_sales${suffix} 1`),
    );
  });

  it("fails an app's build whose name was taken meanwhile", async () => {
    const validation = holdValidation();
    const { id, tool } = await start('raced', await approveApp(stack, 'droplets', 'build'));
    await validation.reached();
    await importTool(stack, ordersToolFile(SITE, 'scripted', 'raced'));
    validation.pass();
    expect(await endOf(stack, id)).toMatchObject({ status: 'failed', error: { code: 'conflict' } });
    expect((await stack.api('GET', `/v1/tools/${tool}/versions`)).body.items).toMatchObject([{ reason: 'import' }]);
  });

  it('never follows a cancel, even one that Temporal has not heard of', async () => {
    const validation = holdValidation();
    const job = await start('too_late');
    await validation.reached();
    await services.get(JobRepository).cancel(job.id);
    validation.pass();
    await expect(workflowOf(job).result()).rejects.toThrow();
    await services.get(JobRepository).publish(job.id, PASSED);
    expect(await services.get(DataSource).query('SELECT FROM versions WHERE job_id = $1', [job.id])).toEqual([]);
    expect((await endOf(stack, job.id)).status).toBe('cancelled');
  });
});

describe('a job that is stopped', () => {
  it.each([
    ['over REST', 'cancelled', (job: { id: string }) => stack.api('DELETE', `/v1/jobs/${job.id}`)],
    ['by a cancel in Temporal', 'cancelled', (job: { id: string; tool: string }) => workflowOf(job).cancel()],
    ['by the loss of its workflow', 'failed', (job: { id: string; tool: string }) => workflowOf(job).terminate()],
  ])('%s ends as %s, and its stage is aborted', async (_, status, stop) => {
    vi.mocked(captureTask).mockImplementation(async (_request, { signal }) => {
      await whenAborted(signal);
      throw new ToolError('cancelled', 'cancelled');
    });
    const job = await start('stopped');
    await vi.waitFor(() => expect(captureTask).toHaveBeenCalled(), EVENTUALLY);
    await stop(job);
    expect((await endOf(stack, job.id)).status).toBe(status);
    await whenAborted(vi.mocked(captureTask).mock.calls[0]![1].signal);
  });
});

describe('a question', () => {
  const LIST: ClosedQuestion = {
    key: 'list',
    kind: 'list',
    text: 'Which list is meant?',
    evidence: `Orders of ${SECRET}`,
    options: [
      { id: 'open', label: 'Open orders' },
      { id: 'closed', label: 'Closed orders' },
    ],
  };
  const answer = (job: { id: string; question: { id: string } }, given: unknown) =>
    stack.api('POST', `/v1/jobs/${job.id}/answers`, { question: job.question.id, answer: given });

  /** Makes the capture ask, and returns the answers that it got. */
  function captureAsks(questionAt: (run: number) => ClosedQuestion = () => LIST) {
    const answers: string[] = [];
    vi.mocked(captureTask).mockImplementation(async (_request, { asker }: BuildContext) => {
      answers.push(await asker!.ask(questionAt(vi.mocked(captureTask).mock.calls.length)));
      return CAPTURE;
    });
    return answers;
  }

  it('holds the job until one of its options is given, and is recorded outside the history', async () => {
    const answers = captureAsks();
    const job = await build('asks');
    expect(job).toMatchObject({ status: 'waiting', stage: 'capture' });
    expect(job.question).toMatchObject({
      kind: 'list',
      evidence: LIST.evidence,
      options: [...LIST.options, { id: 'none' }],
      schema: { type: 'string', enum: ['open', 'closed', 'none'] },
    });
    expectProblem(await answer(job, 'https://elsewhere.example'), 422, 'invalid_input', /"open", "closed", "none"/);
    expectProblem(await answer({ ...job, question: { id: 'older' } }, 'open'), 409, 'conflict');
    expect((await answer(job, 'closed')).status).toBe(200);

    expect(await endOf(stack, job.id)).toMatchObject({
      status: 'succeeded',
      questions: [{ key: 'list', answer: 'closed', answeredBy: 'operator' }],
      usage: { questions: 1, tokens: { prompt: 0, completion: 0 } },
    });
    expect(answers).toEqual(['closed']);
    expect(vi.mocked(compileCapture).mock.calls[0]![3].asker!.recall('list')).toBe('closed');
    expectProblem(await answer(job, 'open'), 409, 'conflict');

    const { events } = await workflowOf(job).fetchHistory();
    const history = JSON.stringify(events, (key, value) => (key === 'data' ? atob(value) : value));
    expect(history).toContain(job.question.id);
    expect(history).not.toMatch(new RegExp(`${SECRET}|closed|Which list`));
  });

  it('is stored encrypted', async () => {
    const answers = captureAsks();
    const job = await build('sealed');
    const database = services.get(DataSource);
    const stored = async () =>
      Object.values((await database.query('SELECT * FROM jobs WHERE id = $1', [job.id]))[0]).join();
    expect(await stored()).not.toMatch(/Which list|Orders of/);
    await answer(job, 'open');
    expect((await endOf(stack, job.id)).status).toBe('succeeded');
    expect(answers).toEqual(['open']);
  });

  it('stands although the stage swallowed it, and can be cancelled', async () => {
    vi.mocked(captureTask).mockImplementation((_request, { asker }) =>
      asker!.ask(LIST).then(
        () => CAPTURE,
        () => CAPTURE,
      ),
    );
    const job = await build('swallows');
    expect(job.status).toBe('waiting');
    expect((await stack.api('DELETE', `/v1/jobs/${job.id}`)).body.status).toBe('cancelled');
    await expect(workflowOf(job).result()).rejects.toThrow(/cancelled/i);
    expect(compileCapture).not.toHaveBeenCalled();
  });

  it('fails the job when nobody answers in time', async () => {
    const { questionLimitMs } = config;
    Object.assign(config, { questionLimitMs: 1 });
    captureAsks();
    const job = await start('unanswered');
    await expect(workflowOf(job).result()).rejects.toThrow();
    Object.assign(config, { questionLimitMs });
    expect((await endOf(stack, job.id)).error).toMatchObject({
      code: 'timeout',
      detail: `Nobody answered in time: ${LIST.text}`,
    });
  });

  it('goes on with an answer whose signal never left', async () => {
    const answers = captureAsks();
    const job = await build('unsignalled');
    await services.get(QuestionRepository).answer(job.id, job.question.id, { answer: 'open' }, 'operator');
    expect((await endOf(stack, job.id)).status).toBe('succeeded');
    expect(answers).toEqual(['open']);
  });

  it('is asked again once its answer is no option any more', async () => {
    const answers = captureAsks((run) => (run === 1 ? LIST : { ...LIST, options: LIST.options.slice(1) }));
    const job = await build('moved');
    await answer(job, 'open');
    const again = await endOf(stack, job.id);
    expect(again.question.schema.enum).toEqual(['closed', 'none']);
    await answer(again, 'closed');
    expect((await endOf(stack, job.id)).status).toBe('succeeded');
    expect(answers).toEqual(['closed']);
  });
});

describe('the local Temporal', () => {
  it('shows a build in its UI, and does not let it be stopped there', async () => {
    const validation = holdValidation();
    const job = await start('shown');
    await validation.reached();
    const ui = `${stack.env.TOOLDROP_TEMPORAL_UI_URL}/api/v1`;
    const url = `${ui}/namespaces/default/workflows/${encodeURIComponent(buildWorkflowId(job))}`;
    expect(await (await fetch(url)).text()).toContain(job.id);
    expect(await (await fetch(`${ui}/settings`)).json()).toMatchObject({ DisableWriteActions: true });
    for (const action of ['terminate', 'cancel']) {
      expect((await fetch(`${url}/${action}`, { method: 'POST', body: '{}' })).status).toBe(405);
    }
    validation.pass();
    expect((await endOf(stack, job.id)).status).toBe('succeeded');
  });

  it("serves apps' builds in turn", async () => {
    const app = await approveApp(stack, 'droplets', 'build');
    const job = await endOf(stack, (await start('fair', app)).id);
    expect((await workflowOf(job).describe()).priority?.fairnessKey).toBe(app.id);

    // On a queue that no worker empties.
    for (const workflowId of [...'123456'].map((n) => `greedy/${n}`).concat('modest/1')) {
      await temporal.workflow.start('build', {
        workflowId,
        taskQueue: 'idle',
        priority: { fairnessKey: workflowId.split('/')[0] },
      });
    }
    const queue = { namespace: 'default', taskQueue: { name: 'idle' } };
    const backlog = async () =>
      (await temporal.workflowService.describeTaskQueue({ ...queue, taskQueueType: 1, reportStats: true })).stats;
    await expect.poll(async () => Number((await backlog())?.approximateBacklogCount), EVENTUALLY).toBe(7);
    const poll = () => temporal.workflowService.pollWorkflowTaskQueue(queue);
    const next = async () => (await temporal.withDeadline(Date.now() + 60_000, poll)).workflowExecution?.workflowId;
    expect([await next(), await next(), await next()]).toContain('modest/1');
  });
});

describe('storage', () => {
  it('is migrated once by processes that start together, to the schema that the entities describe', async () => {
    await services.get(DataSource).query('CREATE DATABASE fresh');
    const url = Object.assign(new URL(stack.databaseUrl), { pathname: '/fresh' }).href;
    const databases = await Promise.all([1, 2, 3].map(() => openDatabase(url, services.get(Cipher))));
    const database = databases[0]!;
    try {
      const { upQueries } = await database.driver.createSchemaBuilder().log();
      expect(upQueries.map(({ query }) => query)).toEqual([]);
      await database.undoLastMigration();
      expect(await database.runMigrations()).toHaveLength(1);
    } finally {
      await Promise.all(databases.map((each) => each.destroy()));
    }
  });

  it('frees the lock of a transaction that has stalled, and gives up on a server that falls silent', async () => {
    const database = await openDatabase(stack.databaseUrl, services.get(Cipher), 500);
    const [stalled, silenced] = [database.createQueryRunner(), database.createQueryRunner()];
    const [{ pid }] = await silenced.query('SELECT pg_backend_pid() AS pid');
    process.kill(pid, 'SIGSTOP');
    try {
      await expect(silenced.query('SELECT 1')).rejects.toSatisfy(isDatabaseOutage);
      await stalled.query('BEGIN; SELECT pg_advisory_xact_lock(1)');
      await services.get(DataSource).query('SELECT pg_advisory_xact_lock(1)');
      await expect(stalled.query('COMMIT')).rejects.toSatisfy(isDatabaseOutage);
      await expect(database.query('SELECT pg_sleep(60)')).rejects.toSatisfy(isDatabaseOutage);
    } finally {
      process.kill(pid, 'SIGCONT');
      await database.destroy();
    }
  });

  it('drops old captures, but for those behind a version', async () => {
    const published = await build('kept');
    vi.mocked(validateDraft).mockResolvedValue(rejected('no', false));
    const failed = await build('dropped');
    const captures = services.get(CaptureRepository);
    await new Retention(config, services.get(DataSource)).prune({ ...config.operation.retention, captureDays: 0 });
    expect(await captures.find(published.id, 'capture')).toEqual(CAPTURE);
    expect(await captures.find(failed.id, 'capture')).toBeUndefined();
  });
});
