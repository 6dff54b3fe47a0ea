import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { Webhook } from 'standardwebhooks';
import { DataSource } from 'typeorm';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { startDemoShop } from '#demo-shop';
import { hashKey } from '#services/access/keys';
import { Config } from '#services/config/config';
import { InitialSchema } from '#services/database/migrations/initial-schema';
import { Logins } from '#services/database/migrations/logins';
import { buildWorkflowId } from '#services/temporal/job-contract';
import { Temporal } from '#services/temporal/temporal';
import { temporalVersionIn } from '../apps/cli/src/stack/temporal.js';
import { endOf } from './fixtures/api.js';
import { startSecondApi } from './fixtures/second-api.js';
import { ordersToolFile } from './fixtures/shop-tools.js';
import { until } from './fixtures/watching.js';
import { startSite } from './homes/site.mjs';
import { unpackHome } from './homes/unpack.js';
import { startTestStack, type TestStack } from './support/stack.js';

const TOOL = 'droplet_shop_orders';
const APP_KEY = 'tda_from-before-the-upgrade';

async function withDatabase(url: string, use: (database: DataSource) => Promise<unknown>) {
  const database = await new DataSource({ type: 'postgres', url, migrations: [InitialSchema, Logins] }).initialize();
  await use(database).finally(() => database.destroy());
}

let site: Awaited<ReturnType<typeof startSite>>;
let home: Awaited<ReturnType<typeof unpackHome>>;
let stack: TestStack;

beforeAll(async () => {
  site = await startSite();
  home = await unpackHome('0.1.0');
  stack = await startTestStack({ TOOLDROP_HOME: home.path });
});

afterAll(async () => {
  await stack?.stop();
  site?.close();
  if (home) rmSync(home.path, { recursive: true, force: true });
});

describe('a home that release 0.1.0 wrote', () => {
  const read = async (path: string) => (await stack.api('GET', `/v1/${path}`)).body;
  const arrivals = () => site.sailings.map(({ vessel, docked }: Record<string, string>) => ({ vessel, docked }));
  const call = async (body = {}, key?: string) => {
    const answer = await stack.api('POST', `/v1/tools/${home.facts.tool}/run`, body, { key });
    return answer.body.result ?? answer.body;
  };

  it('answers all that it answered then', async () => {
    // These move on with the clock, or with the ports of the day.
    const lasting = (key: string, value: unknown) =>
      ['nextRunAt', 'lastRun', 'workflow', 'usage'].includes(key) ? undefined : value;
    for (const [path, answer] of Object.entries(home.facts.answers)) {
      expect(await read(path), path).toMatchObject(JSON.parse(JSON.stringify(answer, lasting)));
    }
    expect(temporalVersionIn(home.path)).toMatch(/^\d+\.\d+$/);
  });

  it('has its operator as the first admin, whose all that it holds is', async () => {
    const me = await read('me');
    expect(me).toMatchObject({ roles: ['admin'], isOperator: true, isAlone: true });
    expect((await read('users')).items).toMatchObject([{ id: me.id }]);
    for (const kind of ['clients', 'jobs', 'watches']) {
      expect(new Set((await read(kind)).items.map(({ user }: { user: string }) => user)), kind).toEqual(
        new Set([me.id]),
      );
    }
    expect((await read('audit?type=client.approved')).items[0].user).toEqual({ id: me.id, name: me.name });
    expect((await read('logins')).items.map(({ personal }: { personal: boolean }) => personal)).toEqual([false, false]);
  });

  it('moves its open job and its schedules to queues of its own', async () => {
    const temporal = new Temporal(new Config(stack.env));
    onTestFinished(() => temporal.onApplicationShutdown());
    const { workflow, schedule } = temporal.client;
    const job = await read(`jobs/${home.facts.job}`);
    await until(async () => {
      const { taskQueue } = await workflow.getHandle(buildWorkflowId(job)).describe();
      expect(taskQueue).toMatch(/^tooldrop-\w{12}$/);
      const { action } = await schedule.getHandle(`watch/${home.facts.watch}`).describe();
      expect(action.taskQueue).toBe(`${taskQueue}-watches`);
      await expect(schedule.getHandle('daily-tests').describe()).rejects.toThrow();
    });
  });

  it("runs its tool with the saved session, with an app's key and token, and with the password", async () => {
    expect(await call()).toEqual(arrivals());
    expect(await call({ login: home.facts.tokenLogin }, home.facts.appKey)).toEqual(arrivals());
    expect(site.signIns).toBe(0);
    site.session = 'second-session-of-the-pilot';
    expect([await call(), site.signIns]).toEqual([arrivals(), 1]);
  });

  it('finishes the job that was waiting, once it has its answer', async () => {
    const { id, question: first } = await read(`jobs/${home.facts.job}`);
    const answer = async (question: typeof first) => {
      expect(question.text).toBe(first.text);
      const option = question.options.find(({ label }: { label: string }) => label.includes('Time in'));
      await stack.api('POST', `/v1/jobs/${id}/answers`, { question: question.id, answer: option.id });
      return endOf(stack, id);
    };
    const job = await answer(first);
    // A compiler that finds other columns than the release did asks again, and does not guess which was meant.
    expect(job.status === 'waiting' ? await answer(job.question) : job).toMatchObject({
      status: 'succeeded',
      report: { rows: site.sailings.map(({ vessel, docked }: Record<string, string>) => ({ vessel, time: docked })) },
    });
  });

  it("compares with its watch's baseline, and signs with its secret", async () => {
    const before = arrivals()[0];
    site.sailings[0].docked = '08:55';
    expect((await stack.api('POST', `/v1/watches/${home.facts.watch}/run`)).status).toBeLessThan(300);
    await until(() => expect(site.deliveries).toHaveLength(1));
    const { body, headers } = site.deliveries[0];
    expect(new Webhook(home.facts.secret).verify(body, headers)).toMatchObject({
      data: { created: [], updated: [{ before, after: arrivals()[0] }], deleted: [] },
    });
  });
});

it('serves the tools, apps, jobs and runs of a database from before questions, heals and approvals', async () => {
  const shop = await startDemoShop();
  onTestFinished(() => shop.close());
  const url = Object.assign(new URL(stack.databaseUrl), { pathname: '/earlier' }).href;
  const [job, app] = [randomUUID(), randomUUID()];
  const rows = {
    sites: { id: randomUUID(), origin: shop.origin, is_allowed: true },
    droplets: { id: 'shop', enabled: true },
    tools: { name: TOOL, droplet_id: 'shop', version: 1 },
    jobs: { id: job, status: 'succeeded', stage: 'publish', tool_name: TOOL, may_replace: false, version: 1 },
    versions: {
      id: randomUUID(),
      tool_name: TOOL,
      number: 1,
      reason: 'build',
      job_id: job,
      definition: JSON.stringify(ordersToolFile(shop.origin).tool),
    },
    runs: { tool_name: TOOL, version: 1, via: 'rest', row_count: 777, duration_ms: 4, started_at: new Date() },
    clients: { id: app, name: 'Desk', key_hash: hashKey(APP_KEY), grants: ['droplets'] },
    settings: { name: 'mcp', value: 'true' },
  };
  await withDatabase(stack.databaseUrl, (database) => database.query('CREATE DATABASE earlier'));
  await withDatabase(url, async (database) => {
    await database.runMigrations();
    for (const [table, row] of Object.entries(rows)) {
      const places = Object.keys(row).map((_, at) => `$${at + 1}`);
      await database.query(
        `INSERT INTO ${table} (${Object.keys(row).join()}) VALUES (${places.join()})`,
        Object.values(row),
      );
    }
  });

  const { api } = await startSecondApi(stack, { TOOLDROP_DATABASE_URL: url });
  const call = await api('POST', `/v1/tools/${TOOL}/run`, { input: { status: 'open' } }, { key: APP_KEY });
  expect(call.body.result).toHaveLength(shop.orders.filter(({ status }) => status === 'open').length);
  expect((await api('GET', `/v1/tools/${TOOL}/versions`)).body.items).toMatchObject([{ reason: 'build' }]);
  expect((await api('GET', `/v1/jobs/${job}`)).body).toMatchObject({ status: 'succeeded', tool: TOOL });
  expect((await api('GET', `/v1/clients/${app}`)).body).toMatchObject({ name: 'Desk', grants: ['droplets'] });
  expect((await api('GET', '/v1/runs')).body.items).toContainEqual(expect.objectContaining({ rowCount: 777 }));
});
